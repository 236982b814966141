package main

import (
	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/report"
)

func newPlacesCommand() *cobra.Command {
	job := detection{out: outputFlags{series: report.PlacesSeries()}}
	cmd := &cobra.Command{
		Use:   "places FILE...",
		Short: "Say where events happen, and what each place's are like",
		Long: `Detect, and give a row for each place that has events or is named in --places: how
many it had, their usual size, days and hours, and its ordinary week. Districts get totals.
Places, districts and categories that slowly rise or fall against the rest get a trend.`,
		Example: `  throng places posts.csv
  throng places posts.csv --places districts.geojson --format csv
  throng places posts.csv --places city.osm.pbf -o places.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return job.run(cmd, paths, func(data *throng.Data, detect throng.DetectOptions) (*throng.Result, report.Document, error) {
				options := throng.PlacesOptions{DetectOptions: detect}
				options.Totals = true
				if job.out.writes(report.FormatHTML) {
					options.Profiles, options.Spreads = report.ProfilesFor(data), report.MaxSpreads
				}
				result, err := throng.Places(cmd.Context(), data, options)
				if err != nil {
					return nil, report.Document{}, err
				}
				return &result.Result, report.Places(result, data, job.top), nil
			})
		},
	}
	job.register(cmd, "places")
	return cmd
}
