package main

import (
	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/report"
)

func newEntropyCommand() *cobra.Command {
	shared := methodFlags{out: outputFlags{series: report.EntropySeries()}}
	options := throng.DefaultEntropyOptions()
	cmd := &cobra.Command{
		Use:   "entropy FILE...",
		Short: "Rank days by the entropy of the path of the posts' centroid",
		Long: `Follow the centroid of the posts across a grid, slot by slot, and rank each day by
how much it changes the entropy of its weekday's path. The first weeks only fill
the window. This is one published method, with all its series; it states no
false-alarm rate. For events that you can trust, use detect.`,
		Example: `  throng entropy posts.csv
  throng entropy posts.csv --slot 30m --side 7 --weeks 6
  throng entropy posts.csv --series slots -o slots.csv`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := options.Validate(); err != nil {
				return usageError{err}
			}
			return shared.run(cmd, paths, throng.LoadAuthors, func(data *throng.Data, _ throng.Progress) (*throng.Result, report.Document, error) {
				result, err := throng.Entropy(cmd.Context(), data, options)
				if err != nil {
					return nil, report.Document{}, err
				}
				return &result.Result, report.Entropy(result, data, int(shared.top)), nil
			})
		},
	}
	flags := cmd.Flags()
	flags.DurationVar(&options.Slot, "slot", options.Slot, "T, the `LENGTH` of a slot; it must divide a day")
	flags.IntVar(&options.PostsPerSlot, "posts-per-slot", 0, "end each slot after `N` posts, not by the clock")
	flags.IntVar(&options.Centroids, "centroids", options.Centroids, "sum up each slot by `N` centroids: 1, 2 or 3")
	flags.IntVar(&options.Side, "side", options.Side, "S, the `CELLS` along each side of the grid")
	flags.StringVar((*string)(&options.Span), "span", string(options.Span), "`WHAT` the grid spans: area or centroids")
	flags.IntVar(&options.Weeks, "weeks", options.Weeks, "W, the `WEEKS` of the window and of the warm-up")
	flags.BoolVar(&options.Cumulative, "cumulative", false, "score days by the entropy of all weeks so far, not of the window")
	cmd.MarkFlagsMutuallyExclusive("slot", "posts-per-slot")
	complete(cmd, "span", []string{string(throng.SpanArea), string(throng.SpanCentroids)})
	shared.register(cmd)
	return cmd
}
