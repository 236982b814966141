package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/weather"
)

// detectFlags are the settings of a detection, for every command that runs one.
type detectFlags struct {
	settings                                       throng.DetectOptions
	falseAlarms, planned, weather, exclude, places string
	pileUps                                        pileUpFlags
}

func (f *detectFlags) register(cmd *cobra.Command) {
	f.settings = throng.DefaultDetectOptions()
	flags := cmd.Flags()
	flags.BoolVar(&f.settings.AsLive, "as-live", false, "judge each quarter hour against earlier days only, as the server does")
	flags.StringVar(&f.falseAlarms, "false-alarms", fmt.Sprintf("1/%gd", f.settings.FalseAlarmDays), "the `rate` at which chance alone may give an event")
	flags.StringSliceVar(&f.settings.Methods, "methods", nil, "which `methods` propose events: "+strings.Join(throng.Methods(), ", ")+" (default all)")
	flags.StringVar(&f.planned, "planned", "", "a CSV or iCalendar `FILE` of scheduled events: labelled, muted, and kept out of the baseline")
	flags.StringVar(&f.weather, "weather", "", weatherUsage)
	flags.StringVar(&f.exclude, "exclude", "", "a `CSV` of spans to keep out of the baseline")
	flags.StringVar(&f.places, "places", "", placesUsage)
	f.pileUps.register(cmd)
	flags.StringVar(&f.settings.Holidays, "holidays", "", holidaysUsage)
	flags.IntVar(&f.settings.Samples, "samples", 0, "show the texts of `N` posts with each event")
}

const weatherUsage = "a `FILE` of hourly or daily weather: time or date, rain_mm, and perhaps temp_c and snow_cm"

const holidaysUsage = "the `CODE` of the public holidays: a country or a part of one, such as DE-BY, or none (default: from the place)"

// check reads the flags that need no data.
func (f *detectFlags) check() (err error) {
	f.settings.FalseAlarmDays, err = throng.ParseFalseAlarms(f.falseAlarms)
	if err != nil {
		return usagef("--false-alarms: %w", err)
	}
	f.settings.PileUps, f.settings.NotPileUps, err = f.pileUps.points()
	if err != nil {
		return err
	}
	f.settings.Places, err = placesFlags(nil, f.places)
	if err != nil {
		return err
	}
	if err := f.settings.Validate(); err != nil {
		return usageError{err}
	}
	return nil
}

type pileUpFlags struct{ given, denied []string }

func (f *pileUpFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.given, "pile-up", nil, "a `LAT,LON` whose posts count only citywide; may be repeated")
	cmd.Flags().StringArrayVar(&f.denied, "not-pile-up", nil, "a `LAT,LON` that is a real place, however busy; may be repeated")
}

func (f *pileUpFlags) points() (given, denied []throng.Point, err error) {
	given, givenErr := pointsFlag("--pile-up", f.given)
	denied, deniedErr := pointsFlag("--not-pile-up", f.denied)
	return given, denied, cmp.Or(givenErr, deniedErr)
}

func pointsFlag(flag string, texts []string) ([]throng.Point, error) {
	points := make([]throng.Point, len(texts))
	for i, text := range texts {
		if _, err := fmt.Sscanf(text+"\n", "%f,%f\n", &points[i].Lat, &points[i].Lon); err != nil {
			return nil, usagef("%s: %q is not a latitude and longitude such as 29.763,-95.383", flag, text)
		}
	}
	return points, nil
}

// load returns the columns that a detection needs.
func (f *detectFlags) load() throng.Load {
	load := throng.LoadAuthors | throng.LoadTags | throng.LoadWords | throng.LoadVenues
	if f.settings.Samples > 0 {
		load |= throng.LoadText
	}
	return load
}

// options returns the settings after check. Times in their files that have no offset are local to the largest region.
func (f *detectFlags) options(cmd *cobra.Command, data *throng.Data) (options throng.DetectOptions, err error) {
	options = f.settings
	options.Planned, err = readPlanned(cmd, f.planned, data, throng.PlannedOptions{Places: options.Places, DaysAhead: throng.DefaultForecastOptions().Days})
	if err != nil {
		return options, err
	}
	options.Weather, err = readWeather(cmd, f.weather, data.Regions[0])
	if err != nil {
		return options, err
	}
	if f.exclude != "" {
		options.Exclude, err = throng.ReadKnown(f.exclude, data.Regions[0].Zone)
	}
	return options, err
}

// readPlanned reads the file of --planned, if any, and prints what the user should know of it.
func readPlanned(cmd *cobra.Command, path string, data *throng.Data, options throng.PlannedOptions) ([]throng.Known, error) {
	if path == "" {
		return nil, nil
	}
	planned, notes, err := throng.ReadPlanned(path, data, options)
	printNotes(cmd, notes)
	return planned, err
}

// readWeather is readPlanned for --weather.
func readWeather(cmd *cobra.Command, path string, region throng.Region) (weather.Series, error) {
	if path == "" {
		return nil, nil
	}
	series, notes, err := throng.ReadWeather(cmd.Context(), path, region)
	printNotes(cmd, notes)
	return series, err
}
