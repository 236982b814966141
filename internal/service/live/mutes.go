package live

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

// maxMutes bounds a region's mutes, which are stored with its settings.
const maxMutes = 200

// Mute keeps some of a region's events from raising alerts for a time. If the same are muted already, it can only prolong that mute.
func (r *Regions) Mute(ctx context.Context, name string, request api.MuteRequest) (api.Mute, error) {
	mute, err := request.Mute(time.Now())
	if err != nil {
		return mute, refuse(ErrInvalid, "%v", err)
	}
	err = r.redefine(ctx, name, false, func(region *definition) error {
		region.Mutes = region.mutesAt(time.Now())
		if at := slices.IndexFunc(region.Mutes, func(m api.Mute) bool { return m.Same(mute.Cover) }); at >= 0 {
			standing := region.Mutes[at]
			mute.ID, mute.Note = standing.ID, cmp.Or(mute.Note, standing.Note)
			mute.Until = slices.MaxFunc([]time.Time{mute.Until, standing.Until}, time.Time.Compare)
			region.Mutes = slices.Delete(region.Mutes, at, at+1)
		}
		region.Mutes = append(region.Mutes, mute)
		if len(region.Mutes) > maxMutes {
			return refuse(ErrConflict, "a region may have %d mutes at a time", maxMutes)
		}
		return nil
	})
	return mute, err
}

// Unmute ends a mute, if it has not ended. What it held back and is still going on opens with the next slot.
func (r *Regions) Unmute(ctx context.Context, name, id string) error {
	return r.redefine(ctx, name, false, func(region *definition) error {
		region.Mutes = slices.DeleteFunc(region.mutesAt(time.Now()), func(m api.Mute) bool { return m.ID == id })
		return nil
	})
}

func (d definition) mutesAt(now time.Time) []api.Mute {
	return slices.DeleteFunc(slices.Clone(d.Mutes), func(m api.Mute) bool { return !now.Before(m.Until) })
}

func mutesByEvent(mutes []api.Mute, events []event.Event) map[string][]api.Mute {
	byEvent := map[string][]api.Mute{}
	for _, mute := range mutes {
		for i := range events {
			if mute.Covers(&events[i]) {
				byEvent[events[i].ID] = append(byEvent[events[i].ID], mute)
			}
		}
	}
	return byEvent
}
