package main

import (
	"cmp"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/known"
	"github.com/throng/throng/internal/known/weatherfile"
)

const openMeteoKeyVariable = "OPEN_METEO_API_KEY"

// areaFileFlags are those of the collectors that write a whole file about an area.
type areaFileFlags struct{ area, output string }

func (f *areaFileFlags) register(cmd *cobra.Command, format string) {
	cmd.Flags().StringVar(&f.area, "area", "", "the `AREA`: LAT,LON,RADIUS or WEST,SOUTH,EAST,NORTH or a GeoJSON file")
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write a "+format+" `FILE`, or - for standard output")
	_ = cmd.MarkFlagRequired("area")
	_ = cmd.MarkFlagRequired("output")
}

func (f *areaFileFlags) check() error {
	switch {
	case f.area == "" || f.output == "":
		return usagef("--area and -o cannot be empty")
	case f.output == "-":
		return nil
	case sameFile(f.output, f.area):
		return usagef("-o would replace the file of --area")
	}
	return checkWritable(f.output)
}

func (f *areaFileFlags) write(cmd *cobra.Command, write func(io.Writer) error) error {
	if f.output == "-" {
		return write(cmd.OutOrStdout())
	}
	return writeWhole(cmd.Context(), f.output, 0o644, write)
}

func newCollectWeatherCommand() *cobra.Command {
	var file areaFileFlags
	var o collect.WeatherOptions
	var zone, from, to string
	cmd := &cobra.Command{
		Use:   "weather",
		Short: "Write an area's hourly weather, past and forecast",
		Long: `Write the hourly weather at an area's centre, from Open-Meteo. Its free service is for non-commercial use.
With a subscription, give its addresses, and your key in ` + openMeteoKeyVariable + `.`,
		Example: "  throng collect weather --area 52.52,13.405,15km --from 2025-01-01 -o weather.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			area, local, err := areaAndZone(file.area, zone)
			if err := cmp.Or(file.check(), err); err != nil {
				return err
			}
			o.At, o.Zone, o.Key = area.Bounds().Centre(), local, os.Getenv(openMeteoKeyVariable)
			o.From, o.To, err = spanFlags(cmp.Or(from, time.Now().AddDate(-1, 0, 0).Format(time.DateOnly)), to, local)
			if err != nil {
				return err
			}
			series, err := collect.Weather(cmd.Context(), o)
			if err != nil {
				return harmless(err)
			}
			if err := file.write(cmd, func(w io.Writer) error { return weatherfile.Write(w, series, o.At, collect.WeatherCredit) }); err != nil {
				return err
			}
			cmd.PrintErrf("Collected %s, from %s to %s. %s\n", words.Plural(len(series), "hour"),
				series[0].Start.Format(time.DateTime), series[len(series)-1].End().Format(time.DateTime), collect.WeatherCredit)
			return nil
		},
	}
	file.register(cmd, "CSV")
	flags := cmd.Flags()
	flags.StringVar(&zone, "tz", "", "the city's time `ZONE` (default: from --area)")
	flags.StringVar(&from, "from", "", "start at this local date or `TIME` (default: a year ago)")
	flags.StringVar(&to, "to", "", "stop before this local date or `TIME` (default: the forecast's end, 16 days ahead)")
	flags.StringVar(&o.ForecastURL, "url", collect.ForecastURL, "the `URL` of the forecast")
	flags.StringVar(&o.ArchiveURL, "archive-url", collect.ArchiveURL, "the `URL` of the archive")
	return cmd
}

func newCollectPlacesCommand() *cobra.Command {
	var file areaFileFlags
	var address string
	cmd := &cobra.Command{
		Use:   "places",
		Short: "Write an area's stadiums, halls, parks and stations, for --places",
		Long: `Write an area's named stadiums, halls, parks and stations, from OpenStreetMap.
The public Overpass service is run by volunteers: ask once, and keep the file.`,
		Example: "  throng collect places --area 52.52,13.405,15km -o places.geojson",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			area, _, err := areaAndZone(file.area, "UTC")
			if err := cmp.Or(file.check(), err); err != nil {
				return err
			}
			places, err := collect.Places(cmd.Context(), address, area)
			if err != nil {
				return harmless(err)
			}
			if err := file.write(cmd, func(w io.Writer) error { return known.WritePlaces(w, places, collect.PlacesCredit) }); err != nil {
				return err
			}
			cmd.PrintErrf("Collected %s, %s\n", words.Plural(len(places), "place"), collect.PlacesCredit)
			return nil
		},
	}
	file.register(cmd, "GeoJSON")
	cmd.Flags().StringVar(&address, "url", collect.OverpassURL, "the `URL` of an Overpass service")
	return cmd
}
