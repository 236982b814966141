package main

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/region"
	"github.com/throng/throng/report"
)

func newSimulateCommand() *cobra.Command {
	var city cityFlags
	var postsPath, knownPath string
	cmd := &cobra.Command{
		Use:   "simulate",
		Short: "Make up a city with planted events, and list them",
		Long: `Make up a city's posts as CSV: venues with weekly habits, authors, topics, two sources, bots,
and planted events (gatherings, a parade, a citywide burst of a tag, a closure).
The same flags give the same file.`,
		Example: "  throng simulate -o city.csv\n  throng evaluate city.csv --known city.known.csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			postsPath, knownPath, err := simulationPaths(postsPath, knownPath)
			if err != nil {
				return err
			}
			simulation, err := city.simulate(cmd)
			if err != nil {
				return err
			}
			return cmp.Or(writeSimulation(cmd, simulation, postsPath, knownPath), bundleSimulation(cmd, simulation))
		},
	}
	city.register(cmd)
	cmd.Flags().StringVarP(&postsPath, "output", "o", "", "write the posts to a CSV `FILE` instead of standard output")
	cmd.Flags().StringVar(&knownPath, "known", "", "write the planted events to a CSV `FILE` (default: NAME.known.csv beside -o NAME.csv)")
	return cmd
}

// simulationPaths settles where the two files go, and checks that they can.
func simulationPaths(postsPath, knownPath string) (posts, events string, err error) {
	if postsPath == "-" {
		postsPath = ""
	}
	if postsPath != "" {
		if report.FormatOf(postsPath) != report.FormatCSV {
			return "", "", usagef("-o %s: the posts are CSV, so the name must end in .csv", postsPath)
		}
		knownPath = cmp.Or(knownPath, strings.TrimSuffix(postsPath, filepath.Ext(postsPath))+".known.csv")
		if filepath.Clean(knownPath) == filepath.Clean(postsPath) {
			return "", "", usagef("-o and --known name the same file")
		}
		err = checkWritable(postsPath)
	}
	if err == nil && knownPath != "" {
		err = checkWritable(knownPath)
	}
	return postsPath, knownPath, err
}

func writeSimulation(cmd *cobra.Command, s *throng.Simulation, postsPath, knownPath string) error {
	ctx := cmd.Context()
	if postsPath == "" {
		if err := s.WriteCSV(ctx, cmd.OutOrStdout()); err != nil {
			return err
		}
	} else {
		if err := writeWhole(ctx, postsPath, 0o666, func(w io.Writer) error { return s.WriteCSV(ctx, w) }); err != nil {
			return err
		}
		cmd.PrintErrf("Wrote %s to %s\n", words.Plural(s.Posts.Len(), "made-up post"), postsPath)
	}
	if knownPath == "" {
		return nil
	}
	err := writeWhole(ctx, knownPath, 0o666, s.WriteKnown)
	if err == nil {
		cmd.PrintErrf("Wrote %s to %s\n", words.Plural(len(s.Known), "planted event"), knownPath)
	}
	return err
}

// cityFlags describe a made-up city.
type cityFlags struct {
	given               throng.SimulateOptions
	centre, zone, start string
	untilNow            bool
}

func (f *cityFlags) register(cmd *cobra.Command) {
	f.given = throng.DefaultSimulateOptions()
	flags, o := cmd.Flags(), &f.given
	flags.Uint64Var(&o.Seed, "seed", o.Seed, "the `NUMBER` that decides everything left to chance")
	flags.IntVar(&o.Days, "days", o.Days, "how many `DAYS` to simulate")
	flags.IntVar(&o.PostsPerDay, "posts-per-day", o.PostsPerDay, "the average `NUMBER` of posts a day")
	flags.IntVar(&o.Events, "events", o.Events, "the `NUMBER` of events to plant; 0 gives an event-free city")
	flags.Float64Var(&o.Strength, "strength", o.Strength, "the size of planted crowds, as a log likelihood `RATIO`; 25 is faint")
	flags.StringVar(&f.centre, "centre", "", "the city's centre as `LAT,LON` (default: Berlin's)")
	flags.StringVar(&f.zone, "tz", "", "the city's time `ZONE` (default: from the centre)")
	flags.StringVar(&f.start, "start", o.Start.String(), "the first `DATE`")
	flags.BoolVar(&f.untilNow, "until-now", false, "end at the present moment, as the history of a live feed does")
	cmd.MarkFlagsMutuallyExclusive("start", "until-now")
}

func (f *cityFlags) options() (o throng.SimulateOptions, err error) {
	o = f.given
	if o.Start.UnmarshalText([]byte(f.start)) != nil {
		return o, usagef("--start: %q is not a date such as 2025-01-06", f.start)
	}
	if f.centre != "" {
		points, err := pointsFlag("--centre", []string{f.centre})
		if err != nil {
			return o, err
		}
		o.Centre = points[0]
	}
	if err := o.Validate(); err != nil {
		return o, usageError{err}
	}
	if f.zone != "" {
		o.Zone, err = zoneFlag("--tz", f.zone)
	} else if f.centre != "" {
		o.Zone, err = region.ZoneAt(o.Centre)
	}
	return o, err
}

func (f *cityFlags) simulate(cmd *cobra.Command) (*throng.Simulation, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	progress, stop := newProgress(cmd)
	defer stop()
	options.Progress = progress
	if !f.untilNow {
		return throng.Simulate(cmd.Context(), options)
	}
	now := time.Now()
	options.Start = clock.New(options.Zone).Date(now.Unix()) + 1 - clock.Date(options.Days)
	city, err := throng.Simulate(cmd.Context(), options)
	if err == nil {
		city.Posts = city.Posts.Between(0, now.Unix())
		city.Known = slices.DeleteFunc(city.Known, func(k throng.Known) bool { return k.Start.After(now) })
	}
	return city, err
}
