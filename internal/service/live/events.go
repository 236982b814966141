package live

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

// archiveLife is how long the events of a region stay in memory after they were last asked for.
const archiveLife = 10 * time.Minute

// archive is the last change of each event and gap in a region's news, as far as it has been read.
type archive struct {
	born int64
	used time.Time // guarded by Events.mu

	mu       sync.Mutex
	position uint64
	latest   map[string]api.Alert

	overview atomic.Pointer[overview]
}

// Events knows the latest state of each event of the regions that someone has lately asked about.
type Events struct {
	store   *store
	regions *Regions
	reviews *reviews

	mu       sync.Mutex
	byRegion map[string]*archive
}

func (e *Events) of(region definition) *archive {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.byRegion == nil {
		e.byRegion = map[string]*archive{}
	}
	found := e.byRegion[region.Name]
	if found == nil || found.born != region.Born {
		found = &archive{born: region.Born, latest: map[string]api.Alert{}}
		e.byRegion[region.Name] = found
	}
	found.used = time.Now()
	return found
}

func (e *Events) forgetIdle() {
	e.mu.Lock()
	defer e.mu.Unlock()
	maps.DeleteFunc(e.byRegion, func(_ string, found *archive) bool { return time.Since(found.used) > archiveLife })
}

// List returns a region's events in rank order.
func (e *Events) List(ctx context.Context, name string) ([]api.EventState, error) {
	region, err := e.regions.definition(ctx, name)
	if err != nil {
		return nil, err
	}
	events, _, err := e.happenings(ctx, region, time.Time{})
	return events, err
}

// Get returns one of a region's events.
func (e *Events) Get(ctx context.Context, name, id string) (api.EventState, error) {
	events, err := e.List(ctx, name)
	if at := slices.IndexFunc(events, func(found api.EventState) bool { return found.ID == id }); at >= 0 {
		return events[at], nil
	}
	return api.EventState{}, cmp.Or(err, refuse(ErrNotFound, "the region %q has no event %.40q", name, id))
}

// happenings returns a region's events in rank order, and its gaps in time order. An open gap lasts until the time given.
func (e *Events) happenings(ctx context.Context, region definition, until time.Time) ([]api.EventState, []throng.Gap, error) {
	a := e.of(region)
	byEvent, err := e.reviews.of(ctx, region)
	if err != nil {
		return nil, nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.catchUp(ctx, e.store, region.Name, math.MaxUint64); err != nil {
		return nil, nil, err
	}
	var ranked []throng.Event
	gaps := []throng.Gap{}
	for _, alert := range a.latest {
		switch {
		case alert.Gap != nil:
			gap := *alert.Gap
			if alert.Stage != event.Closed && until.After(gap.End) {
				gap.End = until
			}
			gaps = append(gaps, gap)
		case alert.Event.MergedInto == "":
			ranked = append(ranked, *alert.Event)
		}
	}
	passOn(byEvent, a.mergedInto)
	throng.Rank(ranked)
	slices.SortFunc(gaps, func(a, b throng.Gap) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Source, b.Source)) })
	events := make([]api.EventState, len(ranked))
	for i, found := range ranked {
		last := a.latest[found.ID]
		events[i] = api.EventState{Event: found, Open: last.Stage != event.Closed, Round: last.Round, Handling: byEvent[found.ID].now(sightingOf(&found, last.Round))}
		events[i].Muted, events[i].Again = last.Muted == api.MutedByOperator, last.Again
	}
	return events, gaps, nil
}

// survivor returns the id of the event that one has become part of, or else its own. It goes by what happenings has read.
func (e *Events) survivor(region definition, id string) string {
	a := e.of(region)
	a.mu.Lock()
	defer a.mu.Unlock()
	for a.mergedInto(id) != "" {
		id = a.mergedInto(id)
	}
	return id
}

func (a *archive) mergedInto(id string) string {
	if found := a.latest[id].Event; found != nil {
		return found.MergedInto
	}
	return ""
}

// catchUp reads the news that the log's records brought, up to and including one.
func (a *archive) catchUp(ctx context.Context, store *store, region string, lastRecord uint64) error {
	for {
		item, sequence, err := store.nextNews(ctx, newsOf(region), a.position)
		if sequence == 0 || err != nil {
			return err
		}
		a.position = sequence
		if item.Origin.Born == a.born && item.Origin.Record <= lastRecord {
			a.keep(item.Alert)
		}
	}
}

// keep also works out, for an alert of an older release, whether anyone has been alerted to its event, and to what.
func (a *archive) keep(alert api.Alert) {
	subject := subjectOf(alert.Change)
	if alert.Event != nil && len(alert.AlertedAs) == 0 {
		alert.AlertedAs = a.latest[subject].AlertedAs
		if alert.Muted == "" {
			alert.AlertedAs = []event.Novelty{alert.Event.Novelty.OrSurprise()}
		}
	}
	before := a.latest[subject]
	if before.Event != nil && len(alert.Earlier) == 0 {
		alert.Earlier = before.Earlier
		if before.Muted == "" {
			alert.Earlier = api.TraitsOf(before.Event).Join(before.Earlier)
		}
	}
	if alert.Stage == event.Closed {
		alert.Earlier = nil
	}
	alert.Again = cmp.Or(alert.Again, before.Again)
	a.latest[subject] = alert
}
