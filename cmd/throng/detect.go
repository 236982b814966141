package main

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/report"
)

func newDetectCommand() *cobra.Command {
	job := detection{out: outputFlags{series: report.DetectionSeries()}}
	cmd := &cobra.Command{
		Use:   "detect FILE...",
		Short: "Find and rank the events in files of posts",
		Long: `Find what went on: crowds, lulls and bursts of tags, each with when, where,
how many against how many are usual, and how rarely chance would give it. The table
leads with the surprises, and folds what was to be expected by place.

With --since, --until, --from or --previous, the exit status is 3 if under half of the
time could be judged. With --since or --previous it is also 3 if the feed has stopped.`,
		Example: `  throng detect posts.csv
  throng detect exports/ --places venues.csv -o report.html
  throng detect posts.csv --since 24h --previous yesterday.json -o today.json
  throng detect posts.csv --novelty surprise,continuing --sort time
  throng detect posts.csv --as-live --false-alarms 1/7d --format json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return job.run(cmd, paths, func(data *throng.Data, options throng.DetectOptions) (*throng.Result, report.Document, error) {
				return detectDocument(cmd, data, options, &job.out, job.top)
			})
		},
	}
	job.register(cmd, "stories")
	return cmd
}

// detectDocument detects. For a page, it also measures the places and runs the published methods.
func detectDocument(cmd *cobra.Command, data *throng.Data, options throng.DetectOptions, out *outputFlags, top int) (*throng.Result, report.Document, error) {
	if out.writes(report.FormatHTML) {
		return report.Full(cmd.Context(), data, options, top)
	}
	result, err := throng.Detect(cmd.Context(), data, options)
	if err != nil {
		return nil, report.Document{}, err
	}
	return result, report.Detection(result, data, top), nil
}

// detection is what the commands that report a detection share.
type detection struct {
	in      inputFlags
	detect  detectFlags
	choice  choiceFlags
	out     outputFlags
	members string
	top     int
}

func (d *detection) register(cmd *cobra.Command, rows string) {
	d.in.register(cmd)
	d.detect.register(cmd)
	d.choice.register(cmd)
	d.out.register(cmd)
	cmd.Flags().StringVar(&d.members, "members", "", "write the rows behind the events to a CSV `FILE` that only you can read")
	cmd.Flags().IntVar(&d.top, "top", 20, "how many "+rows+" the table shows; other formats hold all")
}

func (d *detection) check(paths []string) error {
	switch {
	case d.top < 0:
		return usagef("--top cannot be negative")
	case d.members == "":
	case isAmong(d.members, paths):
		return usagef("--members %s would be among the files to read", d.members)
	case slices.ContainsFunc(d.out.paths, func(path string) bool { return sameFile(path, d.members) }):
		return usagef("--members and -o name the same file")
	default:
		if err := checkWritable(d.members); err != nil {
			return err
		}
	}
	return cmp.Or(d.choice.apply(&d.detect.settings), d.detect.check(), d.out.check(paths...))
}

// run reads the files, lets work detect, and writes what comes of it.
func (d *detection) run(cmd *cobra.Command, paths []string, work func(*throng.Data, throng.DetectOptions) (*throng.Result, report.Document, error)) error {
	if err := d.check(paths); err != nil {
		return err
	}
	d.out.options.Unfolded = d.choice.asksForList()
	load := d.detect.load()
	if d.members != "" {
		load |= throng.LoadRows
	}
	data, err := d.in.read(cmd, paths, load)
	if err != nil {
		return err
	}
	options, err := d.detect.options(cmd, data)
	if err != nil {
		return err
	}
	if cut := data.Regions[0].Until; !cut.IsZero() && cut.Before(time.Now()) { // the run is as of then
		options.Selection.Now = cut
	}
	options.Totals = slices.Contains(report.TotalsSeries(), d.out.options.Series) || bundleFolder(cmd) != ""
	var stop func()
	options.Progress, stop = newProgress(cmd)
	result, document, err := work(data, options)
	stop()
	if err != nil {
		return err
	}
	printNotes(cmd, result.Notes[len(data.Notes):])
	if err := cmp.Or(d.writeMembers(cmd, data, result.Events), d.out.write(cmd, document)); err != nil {
		return err
	}
	if slices.ContainsFunc(result.Regions, func(r throng.RegionInfo) bool { return r.Period.Stale }) {
		return errStale
	}
	if !result.JudgedEnough() && slices.ContainsFunc([]string{"since", "until", "from", "previous"}, cmd.Flags().Changed) {
		return errUnjudged
	}
	return nil
}

// unjudgedError says that a lack of events is no all-clear.
type unjudgedError struct{ error }

var (
	errUnjudged = unjudgedError{errors.New("under half of the time could be judged; to ask about recent days, give all the posts with --since, not --from")}
	errStale    = unjudgedError{errors.New("the posts are out of date; to ask about their last days, however old, add --until end")}
)

func (d *detection) writeMembers(cmd *cobra.Command, data *throng.Data, events []throng.Event) error {
	if d.members == "" {
		return nil
	}
	header, rows, err := data.Members(events)
	if err != nil {
		return err
	}
	return writeWhole(cmd.Context(), d.members, 0o600, func(w io.Writer) error { return report.WriteRows(w, header, rows) })
}
