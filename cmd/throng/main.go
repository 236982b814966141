// Command throng finds what is going on in a city from geotagged posts.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/throng/throng/read/advice"
)

const (
	exitFailed   = 1
	exitUsage    = 2
	exitUnjudged = 3
)

// usageError is a mistake in the command line, as opposed to one in the data.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	root, started := newRootCommand(), false
	// Cobra checks required flags after this hook, so ask it first.
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case bundleFolder(cmd) != "":
		return tellFailure(cmd, err, !started)
	case !started || errors.As(err, new(usageError)):
		fmt.Fprintf(os.Stderr, "throng: %s\nSee '%s --help'.\n", advice.Phrase(err, asFlag), cmd.CommandPath())
		return exitUsage
	case errors.As(err, new(unjudgedError)):
		fmt.Fprintf(os.Stderr, "throng: %v\n", err)
		return exitUnjudged
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "throng: interrupted")
	default:
		fmt.Fprintf(os.Stderr, "throng: %s\n", explain(err, os.Args[1:]))
	}
	return exitFailed
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "throng",
		Short:         "Find what is going on in a city from geotagged posts: when, where, what, and how sure",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newDetectCommand(),
		newBriefCommand(),
		newInspectCommand(),
		newPlacesCommand(),
		newForecastCommand(),
		newDemoCommand(),
		newEvaluateCommand(),
		newServeCommand(),
		newPushCommand(),
		newExportCommand(),
		newCollectCommand(),
		newEntropyCommand(),
		newClustersCommand(),
		newTopicsCommand(),
		newMoranCommand(),
		newSimulateCommand(),
	)
	registerBundle(root)
	refuseSecondFiles(root)
	return root
}

// refuseSecondFiles makes it a mistake to repeat a flag that takes one file, where the second would replace the first in silence.
func refuseSecondFiles(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if takes, _ := pflag.UnquoteUsage(flag); flag.Value.Type() == "string" && slices.Contains([]string{"FILE", "CSV", "JSON"}, takes) {
			flag.Value = &givenOnce{Value: flag.Value}
		}
	})
	for _, child := range cmd.Commands() {
		refuseSecondFiles(child)
	}
}

type givenOnce struct {
	pflag.Value
	given bool
}

func (g *givenOnce) Set(text string) error {
	if g.given {
		return fmt.Errorf("it takes one file, and has %s", g.Value)
	}
	g.given = true
	return g.Value.Set(text)
}
