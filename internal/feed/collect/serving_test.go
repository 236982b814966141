//go:build unix

package collect_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/service/feeds"
	"github.com/throng/throng/internal/service/server"
)

// TestMain makes a copy of the test binary a server if it is asked to. The command itself could not be given a recording's clock.
func TestMain(m *testing.M) {
	spec := os.Getenv(collect.ServingVariable)
	if spec == "" {
		os.Exit(m.Run())
	}
	go func() { // the test has died
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	if err := serve(spec); err != nil {
		panic(err)
	}
}

func serve(spec string) error {
	var serving collect.Serving
	if err := json.Unmarshal([]byte(spec), &serving); err != nil {
		return err
	}
	options := server.DefaultOptions()
	options.Listen, options.Tokens, options.Live.Dir, options.Live.Reserve = serving.Listen, server.Tokens{Operator: "token"}, serving.Dir, 0
	if serving.Layer.URL != "" {
		clock := &playedClock{url: serving.Player}
		if err := clock.ask("/now"); err != nil {
			return err
		}
		options.Feeds = []feeds.Feed{{
			Region: "city", Name: "calls", Options: collect.Options{Every: nextPoll, Clock: clock},
			Source: func() (collect.Source, error) {
				layer, err := collect.NewArcGIS(serving.Layer)
				layer.UseClock(clock)
				return layer, err
			},
		}}
	}
	s, err := server.Open(context.Background(), options)
	if err != nil {
		return err
	}
	fmt.Println(s.URL())
	return s.Serve(context.Background())
}

// nextPoll is longer than any pause between two tries.
const nextPoll = 10 * time.Minute

// playedClock jumps to the time of a recording's next poll, which the test tells.
type playedClock struct {
	url string
	now time.Time
}

func (c *playedClock) Now() time.Time { return c.now }

func (c *playedClock) Sleep(_ context.Context, d time.Duration) error {
	if d == nextPoll {
		return c.ask("/next")
	}
	c.now = c.now.Add(max(d, 0))
	return nil
}

func (c *playedClock) ask(path string) error {
	answer, err := http.Get(c.url + path)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	return json.NewDecoder(answer.Body).Decode(&c.now)
}
