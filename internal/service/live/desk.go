package live

import (
	"cmp"
	"context"
	"errors"
	"time"
	"unicode/utf8"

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
	for {
		if err := d.try(ctx, region, id, review); err == nil {
			return d.events.Get(ctx, name, id)
		} else if !errors.Is(err, errOvertaken) {
			return api.EventState{}, err
		}
	}
}

// try stores the whole outcome of a review, unless another comes first.
func (d *Desk) try(ctx context.Context, region definition, id string, review api.Review) error {
	subject := deskPrefix + region.Name
	_, sequence, lastErr := load[struct{}](ctx, d.store, deskStream, subject)
	found, err := d.events.Get(ctx, region.Name, id)
	if err := cmp.Or(err, lastErr); err != nil {
		return err
	}
	outcome := found.With(review, time.Time{})
	if utf8.RuneCountInString(outcome.Note) > api.MaxNote {
		return refuse(ErrConflict, "someone else has written a note meanwhile, and the two have more than %d characters", api.MaxNote)
	}
	item := deskItem{region.Born, id, api.Review{Acknowledged: &outcome.Acknowledged, Verdict: &outcome.Verdict, Note: &outcome.Note}, sightingOf(&found.Event, found.Round)}
	if found.Open { // whether it alerts again must follow from the log alone
		if err := d.store.appendJSON(ctx, region.Name, kindReview, item); err != nil {
			return err
		}
	}
	message, err := jsonMessage(subject, item)
	if err == nil {
		_, err = d.store.putAfter(ctx, message, subject, sequence)
	}
	return err
}
