package main

import (
	"io"

	"github.com/spf13/cobra"
)

func newExportCommand() *cobra.Command {
	var remote remoteFlags
	var region, output string
	cmd := &cobra.Command{
		Use:   "export --server URL --region NAME",
		Short: "Get a region's stored posts back from a server",
		Long: `Get a region's stored posts back from a server, as JSON Lines that every command reads.
Authors and ids are keyed hashes. It takes the operator's token.`,
		Example: "  throng export --server http://127.0.0.1:8080 --region houston -o houston.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := remote.connect(cmd)
			if err != nil {
				return err
			}
			var failure error // the server's, which is no fault of the file
			export := func(w io.Writer) error {
				failure = c.Export(cmd.Context(), region, w)
				return failure
			}
			if output == "" || output == "-" {
				return export(cmd.OutOrStdout())
			}
			if err := writeWhole(cmd.Context(), output, 0o600, export); failure == nil {
				return err
			}
			return failure
		},
	}
	remote.register(cmd)
	cmd.Flags().StringVar(&region, "region", "", "the region's `NAME`")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to a `FILE` that only you can read")
	_ = cmd.MarkFlagRequired("server")
	_ = cmd.MarkFlagRequired("region")
	return cmd
}
