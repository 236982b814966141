package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/report"
)

func newInspectCommand() *cobra.Command {
	var in inputFlags
	out := outputFlags{formats: []report.Format{report.FormatTable, report.FormatJSON}}
	cmd := &cobra.Command{
		Use:   "inspect FILE...",
		Short: "Show what was read, what was skipped and why, and what the data can support",
		Long: `Read files as every other command does, and show the columns that were chosen, the
rows that were skipped, and each region's span, area, rhythm, gaps, authors and tags.
Run it first on a new export.`,
		Example: `  throng inspect posts.csv
  throng inspect exports/ --rejects skipped.csv
  throng inspect trips.csv --time started_at --lat start_lat --lon start_lng`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := out.check(paths...); err != nil {
				return err
			}
			var inspection *throng.Inspection
			if err := in.withOptions(cmd, paths, func(options throng.ReadOptions) (err error) {
				inspection, err = throng.Inspect(cmd.Context(), paths, options)
				return err
			}); err != nil {
				return err
			}
			if bundleFolder(cmd) != "" || !slices.Contains(out.targets, target{format: report.FormatTable}) { // which shows them itself
				printNotes(cmd, inspection.Notes)
			}
			return out.write(cmd, report.Inspection(inspection))
		},
	}
	in.register(cmd)
	out.register(cmd)
	return cmd
}
