package feeds

import (
	"context"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/weather"
)

// revised is how far back a forecast's own account of the past may still change.
const revised = 3 * 24 * time.Hour

// collectWeather needs no cursor but the time of its last poll.
// A region that has none waits for the first attempt, so that they can explain its history.
func (c *collector) collectWeather(ctx context.Context, zone *time.Location) error {
	for {
		held, err := c.live.Logs.Weather(ctx, c.Region)
		if err != nil {
			return err
		}
		if len(held) > 0 {
			c.excuse(ctx, true)
		}
		options := *c.Weather
		options.Zone, options.From = zone, firstWanted(held, c.health.Through, c.clock().Now())
		series, err := collect.Weather(ctx, options)
		if err != nil {
			return err
		}
		c.health.LastPoll, err = c.live.Logs.AddWeather(ctx, c.Region, series)
		if err != nil {
			return err
		}
		c.excuse(ctx, true)
		c.health.Through = c.clock().Now()
		c.health.pass(ctx, 0)
		if err := c.clock().Sleep(ctx, c.Options.Every); err != nil {
			return err
		}
	}
}

// firstWanted goes back to a little before the last poll or, for a region that has no weather, as far as a baseline does.
func firstWanted(held weather.Series, lastPoll, now time.Time) time.Time {
	oldest := now.Add(-api.MinRetention)
	if from := lastPoll.Add(-revised); len(held) > 0 && from.After(oldest) {
		return from
	}
	return oldest
}
