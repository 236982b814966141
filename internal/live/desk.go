package live

import (
	"context"

	"github.com/throng/throng/internal/api"
)

// Desk takes what operators say of events.
type Desk struct {
	store   *store
	regions *Regions
	events  *Events
}

// Review returns once a change to an event's handling is durable.
func (d *Desk) Review(ctx context.Context, name, id string, review api.Review) (api.EventState, error) {
	region, err := d.regions.definition(ctx, name)
	if err != nil {
		return api.EventState{}, err
	}
	if _, err := d.events.Get(ctx, name, id); err != nil {
		return api.EventState{}, err
	}
	if err := d.store.putJSON(ctx, deskPrefix+name, deskItem{region.Born, id, review}); err != nil {
		return api.EventState{}, err
	}
	return d.events.Get(ctx, name, id)
}
