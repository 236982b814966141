package live

import (
	"context"
	"slices"
	"time"

	"github.com/throng/throng/internal/api"
)

// maxMutes bounds a region's mutes, which are stored with its settings.
const maxMutes = 200

// Mute keeps some of a region's events from raising alerts for a time.
func (r *Regions) Mute(ctx context.Context, name string, request api.MuteRequest) (api.Mute, error) {
	mute, err := request.Mute(time.Now())
	if err != nil {
		return mute, refuse(ErrInvalid, "%v", err)
	}
	return mute, r.redefine(ctx, name, false, func(region *definition) error {
		region.Mutes = append(slices.DeleteFunc(region.mutesAt(time.Now()), func(m api.Mute) bool { return m.ID == mute.ID }), mute)
		if len(region.Mutes) > maxMutes {
			return refuse(ErrConflict, "a region may have %d mutes at a time", maxMutes)
		}
		return nil
	})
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
