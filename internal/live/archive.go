package live

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sync"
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
	used time.Time // guarded by archives.mu

	mu       sync.Mutex
	position uint64
	latest   map[string]throng.Change
}

type archives struct {
	mu       sync.Mutex
	byRegion map[string]*archive
}

func (a *archives) of(region definition) *archive {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byRegion == nil {
		a.byRegion = map[string]*archive{}
	}
	found := a.byRegion[region.Name]
	if found == nil || found.born != region.Born {
		found = &archive{born: region.Born, latest: map[string]throng.Change{}}
		a.byRegion[region.Name] = found
	}
	found.used = time.Now()
	return found
}

func (a *archives) forgetIdle() {
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.byRegion, func(_ string, found *archive) bool { return time.Since(found.used) > archiveLife })
}

// happenings returns a region's events in rank order, and its gaps in time order.
func (s *Service) happenings(ctx context.Context, region definition) ([]api.EventState, []throng.Gap, error) {
	a := s.archives.of(region)
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.catchUp(ctx, s.store, region.Name, math.MaxUint64); err != nil {
		return nil, nil, err
	}
	var ranked []throng.Event
	gaps := []throng.Gap{}
	for _, change := range a.latest {
		if change.Gap != nil {
			gaps = append(gaps, *change.Gap)
		} else if change.Event.MergedInto == "" {
			ranked = append(ranked, *change.Event)
		}
	}
	throng.Rank(ranked)
	slices.SortFunc(gaps, func(a, b throng.Gap) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Source, b.Source)) })
	events := make([]api.EventState, len(ranked))
	for i, found := range ranked {
		events[i] = api.EventState{Event: found, Open: a.latest[found.ID].Stage != event.Closed}
	}
	return events, gaps, nil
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
			a.latest[subjectOf(item.Alert.Change)] = item.Alert.Change
		}
	}
}
