package live

import (
	"context"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
)

// A clock that is far behind waits while old posts keep coming: the history of a
// new region, or what feeds kept through an outage. Judged without them, that
// time would be a gap. It waits for a pause as long as the lateness, within these bounds.
const (
	shortestPause, longestPause = 2 * time.Second, 15 * time.Second
	longestHold                 = 10 * time.Minute
)

// wallClock decides when a region's owner writes a watermark of its own.
type wallClock struct {
	heard     time.Time // when old posts last came
	heldSince time.Time
}

// hear notes a batch of posts. Those of the present do not hold the clock back.
func (c *wallClock) hear(now time.Time, lateness time.Duration, newest time.Time) {
	if now.Sub(newest) > lateness+throng.Slot {
		c.heard = now
	}
}

// due returns the watermark to write now, or the zero time.
func (c *wallClock) due(now time.Time, lateness time.Duration, judgedUntil time.Time) time.Time {
	target := now.Add(-lateness).Truncate(throng.Slot)
	if !target.After(judgedUntil) {
		c.heldSince = time.Time{}
		return time.Time{}
	}
	if target.Sub(judgedUntil) > throng.Slot {
		if c.heldSince.IsZero() {
			c.heldSince = now
		}
		quiet := min(now.Sub(c.heard), now.Sub(c.heldSince))
		if quiet < min(max(lateness, shortestPause), longestPause) && now.Sub(c.heldSince) < longestHold {
			return time.Time{}
		}
	}
	return target
}

// tick writes a watermark if the wall clock calls for one, and says when to look again.
func (o *owner) tick(ctx context.Context) (time.Duration, error) {
	settings, now := o.ledger.Region.Settings, time.Now()
	if settings.Clock != api.WallClock || o.ledger.Posts == 0 {
		return pollEvery, nil
	}
	if o.worker.store.writable() != nil { // to the feeds, that is an outage too
		o.clock = wallClock{}
		return pollEvery, nil //nolint:nilerr // a full disk holds the clock; it is no fault of this region
	}
	if target := o.clock.due(now, settings.Delay(), o.judgedUntil); !target.IsZero() {
		return pollEvery, o.worker.store.appendJSON(ctx, o.name, kindWatermark, api.Watermark{Time: target})
	}
	behind := now.Add(-settings.Delay())
	return min(pollEvery, behind.Truncate(throng.Slot).Add(throng.Slot).Sub(behind)), nil
}
