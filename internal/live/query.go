package live

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/post"
)

const (
	// catchUpTime is how long Region waits for its figures to count what was acknowledged before the call.
	catchUpTime = 3 * time.Second
	// reportedEvents bounds a Report. Open events are added beyond it.
	reportedEvents = 500
)

// Region returns a region's settings and progress. Unless the owner is far
// behind, which Backlog then says, they count every write acknowledged so far.
func (s *Service) Region(ctx context.Context, name string) (api.Region, error) {
	return s.status(ctx, name, catchUpTime)
}

// Regions returns every region as it stands, in order of name.
func (s *Service) Regions(ctx context.Context) ([]api.Region, error) {
	names, err := s.regionNames(ctx)
	if err != nil {
		return nil, err
	}
	regions := make([]api.Region, len(names))
	var group errgroup.Group
	group.SetLimit(16)
	for i, name := range names {
		group.Go(func() (err error) {
			if regions[i], err = s.status(ctx, name, 0); errors.Is(err, ErrNotFound) {
				return nil
			}
			return err
		})
	}
	err = group.Wait()
	return slices.DeleteFunc(regions, func(region api.Region) bool { return region.Name == "" }), err
}

// RegionNow is Region without the wait.
func (s *Service) RegionNow(ctx context.Context, name string) (api.Region, error) {
	return s.status(ctx, name, 0)
}

func (s *Service) status(ctx context.Context, name string, patience time.Duration) (api.Region, error) {
	region, err := s.definition(ctx, name)
	if err != nil {
		return api.Region{}, err
	}
	log, err := s.store.state(ctx, logStream(name), "")
	if err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) { // as when a deletion was cut short
		return api.Region{}, err
	}
	done, err := s.awaitProgress(ctx, region, log.LastSeq, patience)
	status := api.Region{
		Name: name, Settings: region.Settings, Tally: done.Tally, OpenEvents: done.OpenEvents,
		Backlog: max(0, int(log.LastSeq)-int(done.Applied)), Worker: done.Worker, Problem: done.Problem,
	}
	if !done.JudgedUntil.IsZero() {
		status.JudgedUntil = &done.JudgedUntil
	}
	if status.Feeds == nil {
		status.Feeds = []api.Feed{}
	}
	return status, err
}

func (s *Service) awaitProgress(ctx context.Context, region definition, record uint64, patience time.Duration) (progress, error) {
	for deadline := time.Now().Add(patience); ; {
		done, err := s.progress(ctx, region)
		if err != nil || done.Applied >= record || done.Problem != "" || !time.Now().Before(deadline) || !sleep(ctx, commitIdle/2, nil) {
			return done, err
		}
	}
}

// Events returns a region's events in rank order.
func (s *Service) Events(ctx context.Context, name string) ([]api.EventState, error) {
	region, err := s.definition(ctx, name)
	if err != nil {
		return nil, err
	}
	events, _, err := s.happenings(ctx, region)
	return events, err
}

// Report returns what the page shows of a region.
func (s *Service) Report(ctx context.Context, name string) (api.Report, error) {
	region, err := s.definition(ctx, name)
	if err != nil {
		return api.Report{}, err
	}
	done, progressErr := s.progress(ctx, region)
	events, gaps, newsErr := s.happenings(ctx, region)
	view, _, viewErr := load[overview](ctx, s.store, stateStream, overviewPrefix+name)
	if view.Born != region.Born {
		view = overview{}
	}
	tally := done.Tally
	info := throng.RegionInfo{Name: name, Zone: region.Settings.TZ, Posts: tally.Posts, First: tally.First, Last: tally.Last, Timeline: view.Timeline}
	settings, settingsErr := json.Marshal(region.Settings)
	if err := errors.Join(progressErr, newsErr, viewErr, settingsErr, json.Unmarshal(settings, &info.Settings)); err != nil {
		return api.Report{}, err
	}
	report := api.Report{
		Result: throng.Result{
			Schema: throng.Schema, Regions: []throng.RegionInfo{info},
			Input:  throng.Input{Rows: tally.Posts + tally.Repeats, Posts: tally.Posts, Skipped: map[string]int{}},
			Events: []throng.Event{}, Days: append([]throng.Day{}, view.Days...), Gaps: gaps,
		},
		Open: []string{}, Density: view.Density,
	}
	if tally.Repeats > 0 {
		report.Input.Skipped["sent before"] = tally.Repeats
	}
	for rank, found := range events {
		if found.Open {
			report.Open = append(report.Open, found.ID)
		}
		if found.Open || rank < reportedEvents {
			report.Events = append(report.Events, found.Event)
		}
	}
	return report, nil
}

// Export hands over the posts that a region holds now, in the order in which they came, and without repeats.
func (s *Service) Export(ctx context.Context, name string, take func(*post.Posts, *time.Location) error) error {
	region, err := s.definition(ctx, name)
	if err != nil {
		return err
	}
	zone, err := region.Settings.Zone()
	if err != nil {
		return err
	}
	log, err := s.store.state(ctx, logStream(name), "")
	var seen repeats
	for position := uint64(0); err == nil && position < log.LastSeq; {
		var entry *record
		if entry, err = s.store.next(ctx, logStream(name), logSubject(name), position); entry == nil || err != nil {
			break
		}
		position, err = entry.Sequence, export(entry, &seen, func(posts *post.Posts) error { return take(posts, zone) })
	}
	return err
}

func export(entry *record, seen *repeats, take func(*post.Posts) error) error {
	switch entry.Header.Get(kindKey) {
	case kindPosts:
		posts, _, err := seen.fresh(entry)
		if err != nil {
			return err
		}
		return take(posts)
	case kindWatermark:
		var mark api.Watermark
		err := json.Unmarshal(entry.Data, &mark)
		seen.pass(mark.Time)
		return err
	}
	return nil
}
