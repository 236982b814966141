package feeds

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/retry"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/service/live"
)

// lookEvery is how soon a region that was deleted is made again.
const lookEvery = 5 * time.Second

// MakeRegions sees to it that the feeds' regions exist, until ctx ends. Every process does, since a missing region has no owner.
func (r *Runner) MakeRegions(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	for region, feeds := range r.byRegion {
		group.Go(func() {
			for pause := time.Duration(0); retry.Sleep(ctx, pause) == nil; {
				pause = lookEvery
				if r.lacks(ctx, region) && !r.makeRegion(ctx, feeds) {
					pause = slices.MinFunc(feeds, func(a, b Feed) int { return cmp.Compare(a.Options.Every, b.Options.Every) }).Options.Every
				}
			}
		})
	}
}

func (r *Runner) lacks(ctx context.Context, region string) bool {
	_, err := r.live.Regions.Settings(ctx, region)
	return errors.Is(err, live.ErrNotFound)
}

// makeRegion takes the zone of the first feed of posts that tells one, and reports whether any did.
func (r *Runner) makeRegion(ctx context.Context, feeds []Feed) bool {
	for _, feed := range feeds {
		if feed.Source == nil {
			continue
		}
		err := shielded(func() error { return r.makeRegionOf(ctx, feed) })
		if err == nil {
			return true
		}
		health := &health{store: r.live.Collectors, log: r.logOf(feed)}
		if health.load(ctx, feed) == nil {
			health.fail(ctx, err)
		}
	}
	return false
}

func (r *Runner) makeRegionOf(ctx context.Context, f Feed) error {
	source, err := f.Source()
	if err != nil {
		return err
	}
	feed, zone, err := collect.Start(ctx, source, new(collect.Cursor), f.Zone)
	if err != nil || !r.lacks(ctx, f.Region) { // the survey may have been long
		return err
	}
	timing := f.timing(feed)
	settings, err := json.Marshal(collect.ServerOptions{Zone: zone, Lateness: timing.Lateness, Patience: timing.Patience}.Settings())
	if err != nil {
		return err
	}
	r.logOf(f).Info("making the feed's region", "tz", zone.String())
	return r.live.Regions.Put(ctx, f.Region, settings)
}

// watermarks returns what moves a region's watermark forward, if it is on the manual clock.
func (r *Runner) watermarks(name string) func(context.Context, api.Watermark) error {
	var written *time.Time
	return func(ctx context.Context, mark api.Watermark) error {
		if written == nil { // a watermark of history must not be written again, since it mutes the gaps of the next hour
			region, err := r.live.Reports.RegionNow(ctx, name)
			if err != nil {
				return err
			}
			written = cmp.Or(region.JudgedUntil, new(time.Time))
		}
		if !mark.Time.After(*written) {
			return nil
		}
		settings, err := r.live.Regions.Settings(ctx, name)
		if err == nil && settings.Clock == api.ManualClock {
			_, err = r.live.Logs.Watermark(ctx, name, mark)
		}
		if err == nil {
			written = &mark.Time
		}
		return err
	}
}
