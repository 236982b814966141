package main

import (
	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/report"
)

func newForecastCommand() *cobra.Command {
	var (
		in                                inputFlags
		at                                []string
		pileUps                           pileUpFlags
		places, planned, weather, exclude string
	)
	options := throng.DefaultForecastOptions()
	out := outputFlags{
		formats: []report.Format{report.FormatTable, report.FormatJSON, report.FormatCSV, report.FormatHTML},
		series:  report.ForecastSeries(),
	}
	cmd := &cobra.Command{
		Use:   "forecast FILE...",
		Short: "Say how many to expect in each hour ahead",
		Long: `Give the count to expect in each hour after the posts, or after --to, with a
range that holds 95%. With no place, it is the whole city's.`,
		Example: `  throng forecast posts.csv
  throng forecast posts.csv --days 14 --at 52.5251,13.3694,300m -o station.html
  throng forecast posts.csv --places venues.csv --planned games.ics --weather weather.csv --check`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			options.Places, err = placesFlags(at, places)
			if err != nil {
				return err
			}
			options.PileUps, options.NotPileUps, err = pileUps.points()
			if err != nil {
				return err
			}
			if err := options.Validate(); err != nil {
				return usageError{err}
			}
			if err := out.check(paths...); err != nil {
				return err
			}
			data, err := in.read(cmd, paths, throng.LoadAuthors)
			if err != nil {
				return err
			}
			options.Planned, err = readPlanned(cmd, planned, data, throng.PlannedOptions{Places: options.Places, DaysAhead: options.Days})
			if err != nil {
				return err
			}
			options.Weather, err = readWeather(cmd, weather, data.Regions[0])
			if err != nil {
				return err
			}
			if exclude != "" {
				options.Exclude, err = throng.ReadKnown(exclude, data.Regions[0].Zone)
				if err != nil {
					return err
				}
			}
			result, err := throng.Forecast(cmd.Context(), data, options)
			if err != nil {
				return err
			}
			printNotes(cmd, result.Notes[len(data.Notes):])
			return out.write(cmd, report.Forecast(result))
		},
	}
	in.register(cmd)
	out.register(cmd)
	pileUps.register(cmd)
	flags := cmd.Flags()
	flags.IntVar(&options.Days, "days", options.Days, "how many days to forecast")
	flags.StringArrayVar(&at, "at", nil, "a place to forecast, as `LAT,LON,RADIUS`; may be repeated")
	flags.StringVar(&places, "places", "", placesUsage)
	flags.StringVar(&planned, "planned", "", "a CSV or iCalendar `FILE` of scheduled events: the past ones teach what the future ones bring")
	flags.StringVar(&weather, "weather", "", weatherUsage)
	flags.BoolVar(&options.Check, "check", false, "also forecast the last four weeks, and say how far off that was")
	flags.StringVar(&options.Holidays, "holidays", "", holidaysUsage)
	flags.StringVar(&exclude, "exclude", "", "a `CSV` of spans to keep out of what is learned")
	return cmd
}

const placesUsage = "a `FILE` of your places: CSV (name,lat,lon,radius_m), GeoJSON, or an OpenStreetMap .pbf"

// placesFlags returns the places of --at, each named by its text, and then those of --places.
func placesFlags(at []string, path string) (places []throng.Place, err error) {
	for _, text := range at {
		area, _ := geo.ParseArea(text)
		circle, ok := area.(geo.Circle)
		if !ok {
			return nil, usagef("--at: %q is not a latitude, longitude and radius such as 52.5251,13.3694,300m", text)
		}
		places = append(places, throng.Place{Name: text, Centre: circle.Centre, RadiusM: circle.RadiusM})
	}
	if path == "" {
		return places, nil
	}
	listed, err := throng.ReadPlaces(path)
	return append(places, listed...), err
}
