package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
)

const (
	// catchUpTime is how long Region waits for its figures to count what was acknowledged before the call.
	catchUpTime = 3 * time.Second
	minute      = "Mon 2 Jan 2006 15:04"
)

// Reports says how the regions stand, from what their owners have committed or will answer.
type Reports struct {
	store   *store
	regions *Regions
	events  *Events
	reviews *reviews
}

// Region returns a region's settings and progress. Unless the owner is far
// behind, which Backlog then says, they count every write acknowledged so far.
func (r *Reports) Region(ctx context.Context, name string) (api.Region, error) {
	return r.status(ctx, name, catchUpTime)
}

// Regions returns every region as it stands, in order of name.
func (r *Reports) Regions(ctx context.Context) ([]api.Region, error) {
	names, err := r.regions.names(ctx)
	if err != nil {
		return nil, err
	}
	regions := make([]api.Region, len(names))
	var group errgroup.Group
	group.SetLimit(16)
	for i, name := range names {
		group.Go(func() (err error) {
			regions[i], err = r.status(ctx, name, 0)
			if errors.Is(err, ErrNotFound) {
				return nil
			}
			return err
		})
	}
	err = group.Wait()
	return slices.DeleteFunc(regions, func(region api.Region) bool { return region.Name == "" }), err
}

// RegionNow is Region without the wait.
func (r *Reports) RegionNow(ctx context.Context, name string) (api.Region, error) {
	return r.status(ctx, name, 0)
}

func (r *Reports) status(ctx context.Context, name string, patience time.Duration) (api.Region, error) {
	region, err := r.regions.definition(ctx, name)
	if err != nil {
		return api.Region{}, err
	}
	log, err := r.store.state(ctx, logStream(name), "")
	if err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) { // as when a deletion was cut short
		return api.Region{}, err
	}
	done, err := r.awaitProgress(ctx, region, log.LastSeq, patience)
	if err != nil {
		return api.Region{}, err
	}
	status := api.Region{
		Name: name, Settings: region.Settings, Tally: done.Tally, OpenEvents: done.OpenEvents, RecentGaps: done.RecentGaps,
		Alerts: append([]api.OpenAlert{}, done.Alerts...), Mutes: region.mutesAt(time.Now()),
		Backlog: max(0, int(log.LastSeq)-int(done.Applied)), Worker: done.Worker, Problem: done.Problem,
	}
	status.State, status.Reason = done.state(region.Settings, time.Now())
	if zone, err := region.Settings.Zone(); err == nil && status.State == api.Learning {
		status.WatchingBy = done.watchingBy(zone)
	}
	if status.State == api.Stale && r.isCatchingUp(ctx, name) {
		status.State, status.Reason = api.Learning, "it is taking in its feed's history, and has reached "+done.JudgedUntil.Format(minute)
	}
	if !status.WatchingBy.IsZero() {
		status.Reason += "; if posts keep coming, it should be watching by " + status.WatchingBy.Format(minute)
	}
	if !done.JudgedUntil.IsZero() {
		status.JudgedUntil = &done.JudgedUntil
	}
	if status.Feeds == nil {
		status.Feeds = []api.Feed{}
	}
	status.Holes, err = r.store.holes(ctx, region)
	if loss := lossOf(status.Holes); loss != nil {
		status.Problem = cmp.Or(status.Problem, loss.Error())
	}
	return status, errors.Join(err, r.markAcknowledged(ctx, region, status.Alerts))
}

// isCatchingUp reports whether the last that was heard of a region's collectors came just now, from a first poll.
func (r *Reports) isCatchingUp(ctx context.Context, name string) bool {
	const lately = 5 * time.Minute
	last, _, err := load[api.Collector](ctx, r.store, stateStream, collectorPrefix+name+".*")
	return err == nil && last.State == api.Starting && time.Since(last.LastHeard) < lately
}

func (r *Reports) markAcknowledged(ctx context.Context, region definition, alerts []api.OpenAlert) error {
	if len(alerts) == 0 {
		return nil
	}
	byEvent, err := r.reviews.of(ctx, region)
	for i, alert := range alerts {
		alerts[i].Acknowledged = byEvent[alert.ID].now(sighting{Round: alert.Round}).Handled()
	}
	return err
}

// state says whether a crowd would raise an alert now, and if not, why.
func (p progress) state(settings api.Settings, now time.Time) (api.State, string) {
	const longestReplayStep = time.Hour
	replaying := now.Sub(p.Replayed) < longestReplayStep
	behind := now.Sub(p.JudgedUntil) > settings.Delay()+2*throng.Slot
	switch {
	case p.Problem != "":
		return api.Stopped, p.Problem
	case p.JudgedUntil.IsZero():
		return api.Learning, "nothing has been judged yet, and it needs two days of posts"
	case behind && !replaying && settings.Clock == api.ManualClock:
		return api.Stale, "it has judged only until " + p.JudgedUntil.Format(minute) + "; send later posts with watermarks, or put it on the wall clock"
	case behind && !replaying:
		return api.Stale, "it has judged only until " + p.JudgedUntil.Format(minute)
	case !p.SilentSince.IsZero():
		return api.Stale, "no posts have come since " + p.SilentSince.Format(minute)
	case !p.Judging:
		return api.Learning, "it needs two days of posts from the last ten weeks"
	case behind:
		return api.Replaying, "the past is being played back"
	}
	return api.Watching, ""
}

func (r *Reports) awaitProgress(ctx context.Context, region definition, record uint64, patience time.Duration) (progress, error) {
	for deadline := time.Now().Add(patience); ; {
		done, err := r.store.progress(ctx, region)
		if err != nil || done.Applied >= record || done.Problem != "" || !time.Now().Before(deadline) || !sleep(ctx, commitIdle/2, nil) {
			return done, err
		}
	}
}
