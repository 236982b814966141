package main

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/report"
)

func newMoranCommand() *cobra.Command {
	shared := methodFlags{out: outputFlags{series: report.MoranSeries()}}
	options := throng.DefaultMoranOptions()
	cmd := &cobra.Command{
		Use:   "moran FILE...",
		Short: "Find the days and places at which the posts of a topic gathered",
		Long: `Count each topic's posts on a fishnet, day by day, and measure how clustered they are
with Moran's I. Test each topic's series of that global event index (GEI) for outliers,
and place them by the local event index (LEI). Without hashtags, all posts are one topic.
This is one published method, with all its series; it often flags ordinary days. For
events that you can trust, use detect.`,
		Example: `  throng moran posts.csv
  throng moran posts.csv --segment 6h --series gei
  throng moran posts.csv --topic texans --date 2017-09-10 -o lei.geojson`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := options.Validate(); err != nil {
				return usageError{err}
			}
			return shared.run(cmd, paths, throng.LoadAuthors|throng.LoadTags, func(data *throng.Data, progress throng.Progress) (*throng.Result, report.Document, error) {
				options.Progress = progress
				result, err := throng.Moran(cmd.Context(), data, options)
				if err != nil {
					return nil, report.Document{}, err
				}
				return &result.Result, report.Moran(result, data, int(shared.top)), nil
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Topic, "topic", "", "measure one `TOPIC` only: its number, one of its tags, or 0 for all posts together")
	flags.StringVar(&options.Date, "date", "", "give the LEI maps of this local `DATE` in place of those of the events")
	flags.IntVar(&options.Maps, "maps", options.Maps, "give the LEI maps of the top `N` events")
	registerPattern(cmd, &options.Pattern)
	registerTopicModel(cmd, &options.Model)
	shared.register(cmd)
	return cmd
}

func registerPattern(cmd *cobra.Command, o *throng.PatternOptions) {
	flags := cmd.Flags()
	flags.Func("cell", "the side of a fishnet cell, a `DISTANCE` (default 100m)", func(text string) (err error) {
		o.CellM, err = geo.ParseDistance(text)
		return err
	})
	flags.Func("segment", "the `LENGTH` of a segment of time, such as 30m, 6h or 7d (default 24h)", func(text string) (err error) {
		o.Segment, err = parseSegment(text)
		return err
	})
	flags.StringVar((*string)(&o.Contiguity), "neighbours", string(o.Contiguity), "the `RULE` for which cells are neighbours: queen or rook")
	flags.StringVar((*string)(&o.Weights), "weights", string(o.Weights), "the `KIND` of spatial weights: row (standardised) or binary")
	flags.Float64Var(&o.Scale, "scale", o.Scale, "the `FACTOR` c in GEI = -c ln(1 - |I|), and in LEI")
	flags.Float64Var(&o.Alpha, "alpha", o.Alpha, "the significance `LEVEL` of the outlier test")
	flags.Float64Var(&o.MaxOutliers, "max-outliers", o.MaxOutliers, "look for outliers in up to this `SHARE` of the segments")
	flags.IntVar(&o.MinPosts, "min-posts", o.MinPosts, "an outlier needs `N` posts of its topic in its segment")
	flags.Float64Var(&o.LEIPeak, "lei-peak", o.LEIPeak, "scale each topic's largest |local I| to this `NUMBER`")
	flags.Float64Var(&o.SpotShare, "spot-share", o.SpotShare, "an event covers adjoining high-high cells with this `SHARE` of the top one's local I")
	complete(cmd, "neighbours", []string{"queen", "rook"})
	complete(cmd, "weights", []string{"row", "binary"})
}

func parseSegment(text string) (time.Duration, error) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return time.Duration(days) * 24 * time.Hour, nil
	}
	length, err := time.ParseDuration(text)
	if err != nil {
		return 0, errors.New("not a length of time such as 30m, 6h or 7d")
	}
	return length, nil
}
