package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/report"
)

func newDetectCommand() *cobra.Command {
	var (
		in     inputFlags
		detect detectFlags
		top    int
	)
	out := outputFlags{series: report.DetectionSeries()}
	cmd := &cobra.Command{
		Use:   "detect FILE...",
		Short: "Find and rank the events in files of posts",
		Long: `Find what went on: crowds, lulls and bursts of tags, each with when, where,
how many against how many are usual, and how rarely chance would give it.`,
		Example: `  throng detect posts.csv
  throng detect exports/ -o report.html
  throng detect posts.csv --as-live --false-alarms 1/7d --format json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if top < 0 {
				return usagef("--top cannot be negative")
			}
			if err := detect.check(); err != nil {
				return err
			}
			if err := out.check(paths...); err != nil {
				return err
			}
			data, err := in.read(cmd, paths, detectLoad)
			if err != nil {
				return err
			}
			result, err := detect.run(cmd, data)
			if err != nil {
				return err
			}
			document := report.Detection(result, data, top)
			if out.options.Format == report.FormatHTML {
				if err := addPictures(cmd, document.Page, detect.settings.Methods); err != nil {
					return err
				}
			}
			return out.write(cmd, document)
		},
	}
	in.register(cmd)
	detect.register(cmd)
	out.register(cmd)
	cmd.Flags().IntVar(&top, "top", 20, "how many events the table shows; other formats hold all")
	return cmd
}

// detectFlags are the settings of a detection, for every command that runs one.
type detectFlags struct {
	settings                      throng.DetectOptions
	falseAlarms, planned, exclude string
	pileUps, notPileUps           []string
}

func (f *detectFlags) register(cmd *cobra.Command) {
	f.settings = throng.DefaultDetectOptions()
	flags := cmd.Flags()
	flags.BoolVar(&f.settings.AsLive, "as-live", false, "judge each quarter hour against earlier days only, as the server does")
	flags.StringVar(&f.falseAlarms, "false-alarms", fmt.Sprintf("1/%gd", f.settings.FalseAlarmDays), "the `rate` at which chance alone may give an event")
	flags.StringSliceVar(&f.settings.Methods, "methods", nil, "which `methods` propose events: "+strings.Join(throng.Methods(), ", ")+" (default all)")
	flags.StringVar(&f.planned, "planned", "", "a `CSV` of scheduled events: labelled, muted, and kept out of the baseline")
	flags.StringVar(&f.exclude, "exclude", "", "a `CSV` of spans to keep out of the baseline")
	flags.StringArrayVar(&f.pileUps, "pile-up", nil, "a `LAT,LON` whose posts count only citywide; may be repeated")
	flags.StringArrayVar(&f.notPileUps, "not-pile-up", nil, "a `LAT,LON` that is a real place, however busy; may be repeated")
	flags.IntVar(&f.settings.Samples, "samples", 0, "show the texts of `N` posts with each event")
}

// check reads the flags that need no data.
func (f *detectFlags) check() (err error) {
	if f.settings.FalseAlarmDays, err = throng.ParseFalseAlarms(f.falseAlarms); err != nil {
		return usagef("--false-alarms: %w", err)
	}
	if f.settings.PileUps, err = pointsFlag("--pile-up", f.pileUps); err != nil {
		return err
	}
	if f.settings.NotPileUps, err = pointsFlag("--not-pile-up", f.notPileUps); err != nil {
		return err
	}
	if err := f.settings.Validate(); err != nil {
		return usageError{err}
	}
	return nil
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

// detectLoad is the columns that a detection needs.
const detectLoad = throng.LoadAuthors | throng.LoadTags | throng.LoadText

// options returns the settings after check. Times in their files that have no offset are local to the largest region.
func (f *detectFlags) options(data *throng.Data) (options throng.DetectOptions, err error) {
	options = f.settings
	if f.planned != "" {
		if options.Planned, err = throng.ReadKnown(f.planned, data.Regions[0].Zone); err != nil {
			return options, err
		}
	}
	if f.exclude != "" {
		options.Exclude, err = throng.ReadKnown(f.exclude, data.Regions[0].Zone)
	}
	return options, err
}

// run detects with a progress bar, and prints the notes that the detection adds.
func (f *detectFlags) run(cmd *cobra.Command, data *throng.Data) (*throng.Result, error) {
	options, err := f.options(data)
	if err != nil {
		return nil, err
	}
	var stop func()
	options.Progress, stop = newProgress(cmd)
	result, err := throng.Detect(cmd.Context(), data, options)
	stop()
	if err != nil {
		return nil, err
	}
	printNotes(cmd, result.Notes[len(data.Notes):])
	return result, nil
}
