package live

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/throng/throng/internal/api"
)

// maxMutes bounds a region's mutes, which are stored with its settings.
const maxMutes = 200

// deskItem is a review as it is stored.
type deskItem struct {
	Born  int64  `json:"born"`
	Event string `json:"event"`
	api.Review
}

// desk is the outcome of a region's reviews, as far as they have been read.
type desk struct {
	mu       sync.Mutex
	position uint64
	byEvent  map[string]api.Handling
}

// handling returns a copy of what has been done about each event.
func (d *desk) handling(ctx context.Context, store *store, region definition) (map[string]api.Handling, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byEvent == nil {
		d.byEvent = map[string]api.Handling{}
	}
	for {
		found, err := store.next(ctx, deskStream, deskPrefix+region.Name, d.position)
		if found == nil || err != nil {
			return maps.Clone(d.byEvent), err
		}
		var item deskItem
		if err := json.Unmarshal(found.Data, &item); err != nil {
			return nil, err
		}
		if item.Born == region.Born {
			d.byEvent[item.Event] = d.byEvent[item.Event].With(item.Review, found.Time.UTC().Truncate(time.Second))
		}
		d.position = found.Sequence
	}
}

func (s *Service) markAcknowledged(ctx context.Context, region definition, alerts []api.OpenAlert) error {
	if len(alerts) == 0 {
		return nil
	}
	handling, err := s.archives.of(region).desk.handling(ctx, s.store, region)
	for i, alert := range alerts {
		alerts[i].Acknowledged = handling[alert.ID].Acknowledged || handling[alert.ID].Verdict != ""
	}
	return err
}

// Event returns one of a region's events.
func (s *Service) Event(ctx context.Context, name, id string) (api.EventState, error) {
	events, err := s.Events(ctx, name)
	if at := slices.IndexFunc(events, func(e api.EventState) bool { return e.ID == id }); at >= 0 {
		return events[at], nil
	}
	return api.EventState{}, cmp.Or(err, refuse(ErrNotFound, "the region %q has no event %.40q", name, id))
}

// Review returns once a change to an event's handling is durable.
func (s *Service) Review(ctx context.Context, name, id string, review api.Review) (api.EventState, error) {
	region, err := s.definition(ctx, name)
	if err != nil {
		return api.EventState{}, err
	}
	if _, err := s.Event(ctx, name, id); err != nil {
		return api.EventState{}, err
	}
	if err := s.store.putJSON(ctx, deskPrefix+name, deskItem{region.Born, id, review}); err != nil {
		return api.EventState{}, err
	}
	return s.Event(ctx, name, id)
}

// Mute keeps some of a region's events from raising alerts for a time.
func (s *Service) Mute(ctx context.Context, name string, request api.MuteRequest) (api.Mute, error) {
	mute, err := request.Mute(time.Now())
	if err != nil {
		return mute, refuse(ErrInvalid, "%v", err)
	}
	return mute, s.redefine(ctx, name, false, func(region *definition) error {
		region.Mutes = append(slices.DeleteFunc(region.mutesAt(time.Now()), func(m api.Mute) bool { return m.ID == mute.ID }), mute)
		if len(region.Mutes) > maxMutes {
			return refuse(ErrConflict, "a region may have %d mutes at a time", maxMutes)
		}
		return nil
	})
}

// Unmute ends a mute, if it has not ended. What it held back and is still going on opens with the next slot.
func (s *Service) Unmute(ctx context.Context, name, id string) error {
	return s.redefine(ctx, name, false, func(region *definition) error {
		region.Mutes = slices.DeleteFunc(region.mutesAt(time.Now()), func(m api.Mute) bool { return m.ID == id })
		return nil
	})
}

func (d definition) mutesAt(now time.Time) []api.Mute {
	return slices.DeleteFunc(slices.Clone(d.Mutes), func(m api.Mute) bool { return !now.Before(m.Until) })
}

// Changes returns a channel that is signalled when there is news, a review, a change of settings or of a webhook's health.
func (s *Service) Changes(ctx context.Context) <-chan struct{} {
	return s.store.bell(ctx, newsPrefix+">", deskPrefix+"*", regionPrefix+"*", webhookPrefix+"*")
}
