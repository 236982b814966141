package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/evaluate"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/report"
)

const (
	demoRegion = "made-up city"
	demoTop    = 20
)

func newDemoCommand() *cobra.Command {
	var city cityFlags
	var live liveDemo
	page := outputFlags{formats: []report.Format{report.FormatHTML}, options: report.Options{Format: report.FormatHTML}, paths: make([]string, 1)}
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Simulate a city, find its events, and write a report to open in a browser",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if live.on {
				return live.run(cmd, &city)
			}
			return runDemo(cmd, &city, &page)
		},
	}
	city.register(cmd)
	cmd.Flags().StringVarP(&page.paths[0], "output", "o", "throng-demo.html", "write the report to an HTML `FILE`")
	live.register(cmd)
	return cmd
}

func runDemo(cmd *cobra.Command, city *cityFlags, page *outputFlags) error {
	if err := page.check(); err != nil {
		return err
	}
	if page.targets[0].path == "" {
		return usagef("-o needs a file, since the table goes to standard output")
	}
	simulation, err := city.simulate(cmd)
	if err != nil {
		return err
	}
	data, err := demoData(simulation)
	if err != nil {
		return err
	}
	cmd.PrintErrln(data.Notes[0])

	options := throng.DefaultDetectOptions()
	progress, stop := newProgress(cmd)
	options.Progress = progress
	result, document, err := detectDocument(cmd, data, options, page, demoTop)
	stop()
	if err != nil {
		return err
	}
	if err := document.Write(cmd.OutOrStdout(), report.Options{Format: report.FormatTable}); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "\n%s\n", demoVerdict(result, simulation.Known))
	if err := page.write(cmd, document); err != nil {
		return err
	}
	cmd.PrintErrln("Open it in a browser, then try your own data: throng detect FILE")
	return nil
}

// demoData says in its only note that the city is made up, so that the report does too.
func demoData(s *throng.Simulation) (*throng.Data, error) {
	data, err := throng.NewData(s.Posts, throng.ReadOptions{Zone: s.Zone})
	if err != nil {
		return nil, err
	}
	data.Regions[0].Name = demoRegion
	data.Notes = []string{fmt.Sprintf("This city is simulated: %s, with %s planted in them. Only the place names are real.",
		words.Plural(data.Input.Posts, "made-up post"), words.Plural(len(s.Known), "event"))}
	return data, nil
}

func demoVerdict(result *throng.Result, planted []throng.Known) string {
	score := evaluate.ScoreResult(result, planted, evaluate.DefaultPerDay)
	var missed []string
	for i, outcome := range score.Outcomes {
		if outcome.EventRank == 0 {
			missed = append(missed, planted[i].Name)
		}
	}
	verdict := fmt.Sprintf("Found %d of %s, and %s.",
		len(planted)-len(missed), words.Plural(len(planted), "planted event"), words.Plural(score.OtherEvents, "other"))
	if len(missed) > 0 {
		verdict += " Missed: " + strings.Join(missed, ", ") + "."
	}
	return verdict
}
