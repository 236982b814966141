package main

import (
	"io"

	"github.com/spf13/cobra"
)

func newExportCommand() *cobra.Command {
	var remote remoteFlags
	var region, output string
	var partial bool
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
			download := c.Export
			if partial {
				download = c.Salvage
			}
			var failure error // the server's, which is no fault of the file
			export := func(w io.Writer) error {
				failure = download(cmd.Context(), region, w)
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
	cmd.Flags().BoolVar(&partial, "partial", false, "if the server has lost posts, write the rest and do not fail")
	_ = cmd.MarkFlagRequired("server")
	_ = cmd.MarkFlagRequired("region")
	return cmd
}
