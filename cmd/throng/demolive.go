package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/service/server"
)

// liveDemo shows a simulated city unfolding on a server of its own.
type liveDemo struct {
	on     bool
	speed  float64
	listen string
}

func (d *liveDemo) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&d.on, "live", false, "serve the city as it unfolds, in place of the report")
	cmd.Flags().Float64Var(&d.speed, "speed", 3600, "with --live, unfold `N` times faster than life")
	cmd.Flags().StringVar(&d.listen, "listen", "127.0.0.1:0", "with --live, the `ADDRESS` to answer on; port 0 is any that is free")
	cmd.MarkFlagsMutuallyExclusive("live", "output")
}

func (d *liveDemo) run(cmd *cobra.Command, city *cityFlags) error {
	if !(d.speed >= slowestReplay) {
		return usagef("--speed must be %v or more", slowestReplay)
	}
	simulation, err := city.simulate(cmd)
	if err != nil {
		return err
	}
	options := server.DefaultOptions()
	options.Listen, options.Tokens = d.listen, server.Tokens{Operator: rand.Text(), Viewer: rand.Text()}
	options.Live.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	options.Live.Dir, err = os.MkdirTemp("", "throng-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(options.Live.Dir)
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	s, err := server.Open(ctx, options)
	if err != nil {
		return err
	}
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx) }()

	err = d.unfold(cmd, simulation, s.URL(), options.Tokens)
	if ctx.Err() != nil { // Ctrl-C is the way to end it
		err = nil
	} else if err != nil {
		stop()
	}
	return errors.Join(err, <-served)
}

func (d *liveDemo) unfold(cmd *cobra.Command, city *throng.Simulation, url string, tokens server.Tokens) error {
	c, err := client.New(client.Options{Server: url, Token: tokens.Operator})
	if err != nil {
		return err
	}
	send := func(posts *throng.Posts, options push.Options) error {
		_, err := push.Region(cmd.Context(), c, throng.Region{Name: "made-up-city", Zone: city.Zone, Posts: posts}, options)
		return err
	}
	cut := city.Posts.Search(demoPresent(city).Unix())
	cmd.PrintErrln("This city is simulated; only the place names are real. Loading its past...")
	if err := send(city.Posts.Slice(0, cut), push.Options{History: true}); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Open %s/#token=%s\n", url, tokens.Viewer)
	cmd.PrintErrf("An hour passes every %v. Stop with Ctrl-C.\n", time.Duration(float64(time.Hour)/d.speed).Round(time.Millisecond))
	if err := send(city.Posts.Slice(cut, city.Posts.Len()), push.Options{Speed: d.speed, Complete: true}); err != nil {
		return err
	}
	cmd.PrintErrln("The simulation has ended. The page stays up until Ctrl-C.")
	return nil
}

// demoPresent is where the replay begins: long enough before the first planted event to open the page.
func demoPresent(city *throng.Simulation) time.Time {
	const notice = 10 * time.Hour
	present := time.Unix(city.Posts.Time[city.Posts.Len()*3/4], 0)
	for _, planted := range city.Known {
		if start := planted.Start.Add(-notice); start.Before(present) {
			present = start
		}
	}
	return present.Truncate(throng.Slot)
}
