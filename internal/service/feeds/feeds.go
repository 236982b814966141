// Package feeds runs collectors inside the server, each on the process that owns its region.
package feeds

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/service/live"
)

// Feed is one entry of the feeds file. It has either a Source or Weather.
type Feed struct {
	Region, Name, Kind string
	// Source returns a new one for each run.
	Source  func() (collect.Source, error)
	Weather *collect.WeatherOptions
	// Zone is nil if the feed is to tell it.
	Zone *time.Location
	// Options needs Every. Its Area and Clock are heeded too.
	Options collect.Options
	// From, if not empty, is the local date or time at which a new collection starts.
	From string
	// Adapt, if set, changes the timing that suits the kind of feed.
	Adapt func(collect.Timing) collect.Timing
}

func (f Feed) timing(feed collect.Feed) collect.Timing {
	if f.Adapt == nil {
		return collect.TimingOf(feed)
	}
	return f.Adapt(collect.TimingOf(feed))
}

func (f Feed) clock() collect.Clock { return f.Options.ClockOrSystem() }

// Runner is one process's part in collecting some feeds.
type Runner struct {
	live     *live.Service
	log      *slog.Logger
	feeds    []Feed
	byRegion map[string][]Feed
	started  time.Time
}

// New returns a runner that has made no request. Its Collect is for the service's worker to call.
func New(service *live.Service, feeds []Feed, log *slog.Logger) *Runner {
	r := &Runner{live: service, log: log, feeds: feeds, byRegion: map[string][]Feed{}, started: time.Now()}
	for _, feed := range feeds {
		r.byRegion[feed.Region] = append(r.byRegion[feed.Region], feed)
	}
	return r
}

// Collect polls a region's feeds until ctx ends.
func (r *Runner) Collect(ctx context.Context, region string) {
	if len(r.byRegion[region]) == 0 {
		return
	}
	pace := &pace{write: r.watermarks(region)}
	var collectors []*collector
	for _, feed := range r.byRegion[region] {
		collectors = append(collectors, &collector{Feed: feed, live: r.live, log: r.logOf(feed), pace: pace, place: pace.join()})
	}
	var group sync.WaitGroup
	for _, c := range collectors {
		group.Go(func() { c.keepRunning(ctx) })
	}
	group.Wait()
}

func (r *Runner) logOf(feed Feed) *slog.Logger {
	return r.log.With("region", feed.Region, "feed", feed.Name)
}
