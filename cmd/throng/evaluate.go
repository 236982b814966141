package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/evaluate"
	"github.com/throng/throng/report"
)

func newEvaluateCommand() *cobra.Command {
	var f evaluateFlags
	cmd := &cobra.Command{
		Use:   "evaluate FILE...",
		Short: "Score the methods against known events, or find the smallest crowd that would be caught",
		Long: `Score detect and each published method against a list of known events: places found, special days
ranked high, events named by their tags and, with --as-live, delay. With --plant, add crowds to your own
posts and see how large one must be to raise an alert, and how soon; that needs no list.`,
		Example: `  throng evaluate posts.csv --known known.csv
  throng evaluate posts.csv --known holidays.txt --sweep -o evaluation.html
  throng evaluate posts.csv --plant`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.register(cmd)
	return cmd
}

type evaluateFlags struct {
	in     inputFlags
	out    outputFlags
	detect detectFlags

	settings      evaluate.Options
	known, gaps   string
	sweep, plant  bool
	grid          evaluate.Grid
	plantSettings evaluate.PlantOptions
	top           uint16
}

func (f *evaluateFlags) register(cmd *cobra.Command) {
	f.settings, f.grid, f.plantSettings = evaluate.DefaultOptions(), evaluate.DefaultGrid(), evaluate.DefaultPlantOptions()
	flags, o, grid, plant := cmd.Flags(), &f.settings, &f.grid, &f.plantSettings
	flags.StringVar(&f.known, "known", "", "a `CSV` of known events, or a list of dates")
	flags.StringSliceVar(&o.Methods, "compare", o.Methods, "the `METHODS` to score against --known")
	flags.Float64Var(&o.PerDay, "per-day", o.PerDay, "count only the best `N` events for each day of data")
	flags.StringVar(&f.gaps, "gaps", "", "a `CSV` of known outages, to see what share is reported as gaps")
	flags.BoolVar(&f.sweep, "sweep", false, "try the entropy method with every combination of the --sweep-* values")
	flags.DurationSliceVar(&grid.Slots, "sweep-slots", grid.Slots, "the `LENGTHS` of a slot, T")
	flags.IntSliceVar(&grid.Sides, "sweep-sides", grid.Sides, "the `CELLS` along the grid's side, S")
	flags.IntSliceVar(&grid.Weeks, "sweep-weeks", grid.Weeks, "the `WEEKS` of the window, W; 0 is cumulative")
	flags.BoolVar(&f.plant, "plant", false, "plant crowds of rising size, and detect them as if live")
	flags.IntSliceVar(&plant.Sizes, "plant-sizes", plant.Sizes, "the numbers of `PEOPLE` to try")
	flags.IntVar(&plant.Trials, "plant-trials", plant.Trials, "plant at most `N` crowds of each size")
	flags.DurationVar(&plant.Duration, "plant-duration", plant.Duration, "the `LENGTH` of each crowd")
	flags.Uint64Var(&plant.Seed, "plant-seed", plant.Seed, "the `NUMBER` that decides where and when they gather")
	flags.Uint16Var(&f.top, "top", 10, "show `N` top days and settings in a table, or all if 0")
	complete(cmd, "compare", evaluate.Methods())
	f.out = outputFlags{
		formats: []report.Format{report.FormatTable, report.FormatJSON, report.FormatCSV, report.FormatHTML},
		series:  report.EvaluationSeries(),
	}
	f.in.register(cmd)
	f.detect.register(cmd)
	f.out.register(cmd)
}

// check finds what is wrong with the flags before the posts are read.
func (f *evaluateFlags) check(cmd *cobra.Command, paths []string) error {
	tuned := func(names ...string) bool { return slices.ContainsFunc(names, cmd.Flags().Changed) }
	if f.sweep || tuned("sweep-slots", "sweep-sides", "sweep-weeks") {
		f.settings.Sweep = &f.grid
	}
	if f.plant || tuned("plant-sizes", "plant-trials", "plant-duration", "plant-seed") {
		f.settings.Plant = &f.plantSettings
	}
	switch {
	case f.known == "" && f.settings.Sweep != nil:
		return usagef("--sweep needs --known")
	case f.known == "" && f.gaps == "" && f.settings.Plant == nil:
		return usagef("say what to measure: --known CSV, --gaps CSV or --plant")
	}
	if err := f.settings.Validate(); err != nil {
		return usageError{err}
	}
	if err := cmp.Or(f.detect.check(), f.checkSeries(), f.out.check(append([]string{f.known, f.gaps}, paths...)...)); err != nil {
		return err
	}
	for _, path := range []string{f.known, f.gaps} {
		if _, err := os.Stat(path); path != "" && err != nil {
			return err
		}
	}
	return nil
}

func (f *evaluateFlags) checkSeries() error {
	series := f.out.options.Series
	flag, measured := "known", f.known != ""
	switch series {
	case "sweep":
		flag, measured = series, f.settings.Sweep != nil
	case "plant":
		flag, measured = series, f.settings.Plant != nil
	case "gaps":
		flag, measured = series, f.gaps != ""
	}
	if slices.Contains(f.out.series, series) && !measured {
		return usagef("--series %s needs --%s", series, flag)
	}
	return nil
}

func (f *evaluateFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.check(cmd, paths); err != nil {
		return err
	}
	data, err := f.in.read(cmd, paths, f.detect.load())
	if err != nil {
		return err
	}
	options, err := f.options(cmd, data)
	if err != nil {
		return err
	}
	progress, stop := newProgress(cmd)
	options.Detect.Progress = progress
	result, err := evaluate.Run(cmd.Context(), data, options)
	stop()
	if err != nil {
		return err
	}
	printNotes(cmd, result.Notes[len(data.Notes):])
	return f.out.write(cmd, report.Evaluation(result, data, int(f.top)))
}

func (f *evaluateFlags) options(cmd *cobra.Command, data *throng.Data) (o evaluate.Options, err error) {
	o = f.settings
	o.Known, err = readList(f.known, data.Regions[0].Zone)
	if err != nil {
		return o, err
	}
	o.Gaps, err = readList(f.gaps, data.Regions[0].Zone)
	if err != nil {
		return o, err
	}
	if o.Gaps != nil && len(o.Gaps) == 0 {
		return o, fmt.Errorf("%s lists no outage", f.gaps)
	}
	o.Detect, err = f.detect.options(cmd, data)
	return o, err
}

func readList(path string, zone *time.Location) ([]throng.Known, error) {
	if path == "" {
		return nil, nil
	}
	return throng.ReadKnown(path, zone)
}
