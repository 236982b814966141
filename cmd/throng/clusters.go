package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/report"
)

func newClustersCommand() *cobra.Command {
	shared := methodFlags{out: outputFlags{series: report.ClustersSeries()}}
	options := throng.DefaultClustersOptions()
	cmd := &cobra.Command{
		Use:   "clusters FILE...",
		Short: "Compare each half hour's crowds with the usual ones, and rank days by the difference",
		Long: `Cluster the posts of each slot with DBSCAN, compare the clusters with those that are
usual for that weekday and time, and rank days by their Degree of Anomaly. This is
one published method, with all its series; it finds outliers on every day. For
events that you can trust, use detect.`,
		Example: `  throng clusters posts.csv
  throng clusters posts.csv --eps 100m --min-points 5 --test-from 2016-02-15
  throng clusters posts.csv -o outliers.geojson`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := options.Validate(); err != nil {
				return usageError{err}
			}
			return shared.run(cmd, paths, throng.LoadAuthors, func(data *throng.Data, progress throng.Progress) (*throng.Result, report.Document, error) {
				options.Progress = progress
				result, err := throng.Clusters(cmd.Context(), data, options)
				if err != nil {
					return nil, report.Document{}, err
				}
				return &result.Result, report.Clusters(result, data, int(shared.top)), nil
			})
		},
	}
	flags := cmd.Flags()
	flags.DurationVar(&options.Slot, "slot", options.Slot, "the `LENGTH` of a slot; it must divide a day")
	flags.Func("eps", "DBSCAN's radius, a `DISTANCE` such as 100m (default: from the data)", func(text string) (err error) {
		options.EpsM, err = geo.ParseDistance(text)
		return err
	})
	flags.IntVar(&options.MinPoints, "min-points", 0, "the `POSTS` within eps that make a crowd (default: from the data)")
	flags.TimeVar(&options.TestFrom, "test-from", time.Time{}, []string{time.DateOnly},
		"train on the days before this `DATE` and judge the rest (default: train on all, judge all)")
	flags.IntVar(&options.MinWeeks, "min-weeks", options.MinWeeks, "judge only with so many training `WEEKS`")
	flags.Float64Var(&options.Moderate, "moderate", options.Moderate, "the moderate fences, in interquartile `RANGES` from the quartiles")
	flags.Float64Var(&options.Extreme, "extreme", options.Extreme, "the extreme fences, in interquartile `RANGES` from the quartiles")
	flags.BoolVar(&options.AllClusters, "all-clusters", false, "list the normal clusters too, not only the outliers")
	flags.IntVar(&options.EventsPerDay, "events-per-day", options.EventsPerDay, "make events of each day's `N` strongest runs of outliers")
	shared.register(cmd)
	return cmd
}
