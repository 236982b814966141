// Package push sends a region's posts to a server in time order, with watermarks.
package push

import (
	"context"
	"errors"
	"fmt"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/weather"
)

// Options say how posts are sent.
type Options struct {
	// History keeps the events from raising alerts.
	History bool
	// Speed replays the posts so many times faster than life. Zero is as fast as can be.
	Speed float64
	// Late also sends the posts of a judged time whose part of the log is gone, though they may have been counted.
	Late bool
	// Complete says that no more posts of the last slot will come, so that it can be judged.
	Complete bool
	// Places, if any, replace the region's.
	Places []throng.Place
	// Planned, if not nil, replaces the region's entries of its time and later.
	Planned []throng.Known
	// Weather is sent before the posts.
	Weather weather.Series
	// Holidays, if given, replaces the region's code for them.
	Holidays string
	// Sent, if set, is told of each number of posts that is done with.
	Sent func(posts int)
}

// Summary accounts for every post.
type Summary struct {
	api.Receipt
	Comparison
	// Repeats and Late are how many more of each the region has since the push began.
	Repeats, Late int
	// Weather accounts for the observations.
	Weather api.Receipt
	// Region is the server's, once it has taken everything in.
	Region api.Region
}

// Region sends the posts that it lacks to the server's region of the same name,
// which it makes, on the manual clock, if need be.
func Region(ctx context.Context, c *client.Client, region throng.Region, options Options) (Summary, error) {
	summary := Summary{Receipt: api.Receipt{Skipped: map[string]int{}}}
	remote, err := prepare(ctx, c, region)
	if err == nil {
		err = configure(ctx, c, remote, region.Posts, options)
	}
	if err == nil {
		summary.Weather, err = c.SendWeather(ctx, region.Name, options.Weather)
	}
	if err != nil {
		return summary, err
	}
	plan, err := newPlan(ctx, c, remote, region.Posts, options.Late)
	if err != nil {
		return summary, err
	}
	summary.Comparison = plan.Comparison
	if options.Sent == nil {
		options.Sent = func(int) {}
	}
	s := sender{plan: plan, client: c, name: region.Name, options: options, receipt: &summary.Receipt}
	if err := s.send(ctx, remote.JudgedUntil); err != nil {
		return summary, err
	}
	summary.Region, err = settled(ctx, c, region.Name)
	summary.Repeats, summary.Late = summary.Region.Repeats-remote.Repeats, summary.Region.Late-remote.Late
	return summary, err
}

func prepare(ctx context.Context, c *client.Client, region throng.Region) (api.Region, error) {
	remote, err := settled(ctx, c, region.Name)
	if errors.Is(err, client.ErrNotFound) {
		return c.PutRegion(ctx, region.Name, map[string]any{"tz": region.Zone.String(), "clock": api.ManualClock})
	}
	if err == nil && remote.TZ != region.Zone.String() {
		err = fmt.Errorf("the server has it in %s, but the posts were read in %s; if it is the same city, give --tz %[1]s", remote.TZ, region.Zone)
	}
	return remote, err
}

// settled returns the region once the server has taken in what it was sent.
// The server holds each answer for a while, which paces the loop.
func settled(ctx context.Context, c *client.Client, name string) (api.Region, error) {
	for {
		remote, err := c.Region(ctx, name)
		if err == nil && remote.State == api.Stopped {
			err = fmt.Errorf("the server cannot judge it: %s", remote.Problem)
		}
		if err != nil || remote.Backlog == 0 {
			return remote, err
		}
	}
}
