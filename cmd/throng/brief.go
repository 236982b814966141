package main

import (
	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/report"
)

func newBriefCommand() *cobra.Command {
	job := detection{out: outputFlags{formats: report.BriefFormats()}}
	var wording report.BriefOptions
	cmd := &cobra.Command{
		Use:   "brief FILE...",
		Short: "Write one page on a day, a week or a quarter",
		Long: `Say in plain sentences how whole the data is, what the total and the surprises were, what
was planned, explained or routine, what is changing, and what the week ahead should bring.
A quiet period gets three lines. The exit status is as for detect.`,
		Example: `  throng brief calls.csv --since 7d --places districts.geojson -o week.html
  throng brief trips.csv --planned games.ics --weather weather.csv --unit trips -o quarter.md
  throng brief calls.csv --since 24h --previous last.json -o last.json -o -`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			return job.run(cmd, paths, func(data *throng.Data, options throng.DetectOptions) (*throng.Result, report.Document, error) {
				result, err := throng.Brief(cmd.Context(), data, options)
				if err != nil {
					return nil, report.Document{}, err
				}
				return &result.Result, report.Brief(result, wording), nil
			})
		},
	}
	job.in.register(cmd)
	job.detect.register(cmd)
	job.choice.registerPeriod(cmd)
	job.out.registerFormat(cmd)
	cmd.Flags().StringVar(&wording.Unit, "unit", "", "the plural `NOUN` for what is counted, such as trips (default: posts, people or incidents)")
	cmd.Flags().StringVar(&wording.Title, "title", "", "the `TEXT` that heads the page, before its dates (default: the city's name)")
	_ = cmd.Flags().MarkHidden("samples")
	return cmd
}
