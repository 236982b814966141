package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/base/words"
)

const tokenVariable = "THRONG_TOKEN"

// remoteFlags say which server a command talks to.
type remoteFlags struct{ server, caFile string }

func (f *remoteFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.server, "server", "", "the server's `URL`; its token comes from "+tokenVariable)
	cmd.Flags().StringVar(&f.caFile, "ca", "", "trust the certificates in this PEM `FILE` for the server")
}

func (f *remoteFlags) connect(cmd *cobra.Command) (*client.Client, error) {
	token := os.Getenv(tokenVariable)
	if token == "" {
		return nil, usagef("set %s to the server's token; a server that was given none keeps its own in the file \"token\" of its data folder", tokenVariable)
	}
	c, err := client.New(client.Options{
		Server: f.server, Token: token, CAFile: f.caFile,
		OnRetry: func(err error, pause time.Duration) {
			if pause >= time.Second { // a blip is not worth a line
				fmt.Fprintf(cmd.ErrOrStderr(), "Trying again in %v: %s\n", pause, words.Harmless(err.Error()))
			}
		},
	})
	if err != nil {
		return nil, usageError{err}
	}
	return c, nil
}
