package feeds

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/service/live"
	"github.com/throng/throng/read"
)

// collector is one feed, for as long as this process owns its region.
type collector struct {
	Feed
	live   *live.Service
	log    *slog.Logger
	pace   *pace
	place  *place
	health *health
	// lateness is how far the feed's mark stays behind what has been read.
	lateness time.Duration
	// failingSince is by the feed's clock, and of this owner's time only.
	failingSince time.Time
	// told says that the log has been told how the region stands.
	told bool
}

// keepRunning starts again from the stored cursor after any fault, since someone may mend the feed or the disk.
func (c *collector) keepRunning(ctx context.Context) {
	c.health = &health{store: c.live.Collectors, log: c.log}
	for {
		err := shielded(func() error { return c.run(ctx) })
		if ctx.Err() != nil {
			return
		}
		c.fail(ctx, err)
		if c.clock().Sleep(ctx, c.Options.Every) != nil {
			return
		}
	}
}

// shielded keeps what one feed sends from bringing down every region.
func shielded(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return run()
}

func (c *collector) run(ctx context.Context) error {
	if err := c.health.load(ctx, c.Feed); err != nil {
		return err
	}
	settings, err := c.live.Regions.Settings(ctx, c.Region)
	if err != nil {
		return err
	}
	zone, err := settings.Zone()
	if err != nil {
		return err
	}
	if c.Weather != nil {
		return c.collectWeather(ctx, zone)
	}
	if c.Zone != nil && c.Zone.String() != settings.TZ {
		return fmt.Errorf("the region keeps %s time, but the feed's times are in %s", zone, c.Zone)
	}
	return c.collectPosts(ctx, zone)
}

func (c *collector) collectPosts(ctx context.Context, zone *time.Location) error {
	if err := c.pace.move(ctx, func() { c.place.historyUntil = c.health.HistoryUntil }); err != nil {
		return err
	}
	source, err := c.Source()
	if err != nil {
		return err
	}
	store, err := c.live.Collectors.Cursor(ctx, c.Region, c.Name)
	if err != nil {
		return err
	}
	cursor, err := collect.NewCursor(store, source)
	if errors.Is(err, collect.ErrOtherCollection) {
		return errors.New("its address or its choice of rows has changed since it began; give it another name, and a from, to start anew")
	} else if err != nil {
		return err
	}
	feed, _, err := collect.Start(ctx, source, cursor, zone)
	if err != nil {
		return err
	}
	options, timing := c.Options, c.timing(feed)
	options.Overlap, options.Patience, c.lateness = timing.Overlap, timing.Patience, timing.Lateness
	options.Report = func(poll collect.Poll) { c.report(ctx, poll, cursor.Gaps) }
	if c.From != "" && cursor.IsNew() {
		options.From, _, err = read.ParseTime(c.From, zone)
		if err != nil {
			return err
		}
	}
	return collect.Run(ctx, feed, c, cursor, options)
}

// Store takes a page's posts as a request with them would be taken.
func (c *collector) Store(ctx context.Context, batch collect.Batch) (refused map[string]int, err error) {
	if len(batch.Posts) > 0 {
		refused, err = c.append(ctx, batch)
		if err != nil {
			return nil, err
		}
	}
	mark := batch.Through.Add(-c.lateness)
	if batch.History { // it must outlast a crash, since the watermark may be waiting for another feed
		c.health.Through, c.health.HistoryUntil = batch.Through, mark
		c.health.save(ctx)
	}
	return refused, c.pace.move(ctx, func() { c.place.mark, c.place.historyUntil = mark, c.health.HistoryUntil })
}

func (c *collector) append(ctx context.Context, batch collect.Batch) (refused map[string]int, err error) {
	key, lines, err := batch.Lines()
	if err != nil {
		return nil, err
	}
	inlet, err := c.live.Logs.Inlet(ctx, c.Region)
	if err != nil {
		return nil, err
	}
	result, err := read.Batch(ctx, bytes.NewReader(lines), read.Options{Load: read.LoadAll})
	if err != nil {
		return nil, err
	}
	result.Posts.Localize(inlet.Zone)
	receipt, err := inlet.Append(ctx, key, result.Posts)
	receipt.Add(api.Receipt{Skipped: result.Skipped})
	return receipt.Skipped, err
}

func (c *collector) report(ctx context.Context, poll collect.Poll, gaps []collect.Gap) {
	if poll.Fatal || ctx.Err() != nil {
		return
	}
	c.health.take(poll, gaps)
	if poll.Outage != nil {
		c.fail(ctx, poll.Outage)
		return
	}
	c.failingSince = time.Time{}
	c.excuse(ctx, poll.Silence > 0)
	c.health.pass(ctx, poll.Silence)
	if c.told {
		return
	}
	c.told = true
	if region, err := c.live.Reports.Region(ctx, c.Region); err == nil {
		c.log.Info("collecting", "posts", region.Posts, "state", region.State, "reason", region.Reason)
	}
}

func (c *collector) fail(ctx context.Context, err error) {
	now := c.clock().Now()
	if c.failingSince.IsZero() {
		c.failingSince = now
	}
	c.excuse(ctx, c.Weather != nil || now.Sub(c.failingSince) >= longestWait)
	c.health.fail(ctx, err)
}

func (c *collector) excuse(ctx context.Context, excused bool) {
	if err := c.pace.move(ctx, func() { c.place.excused = excused }); err != nil && ctx.Err() == nil {
		c.log.Warn("the watermark waits for the next poll", "error", err)
	}
}
