package collect

import (
	"context"
	"time"
)

// layerHistory is an ArcGIS layer that keeps its rows. Its order is their own time.
type layerHistory struct {
	*ArcGIS
	zone *time.Location
	told bool
}

// Count asks the layer how many rows a span holds.
func (h *layerHistory) Count(ctx context.Context, from, to time.Time) (int, error) {
	if err := h.describe(ctx); err != nil {
		return 0, err
	}
	return h.count(ctx, h.within(from, to, h.zone))
}

// Fetch lists a day at a time, or longer while there is little to list. A page reaches only as far as its newest row.
func (h *layerHistory) Fetch(ctx context.Context, from, to time.Time, take func(Page) error) error {
	const day, longest = 24 * time.Hour, 32 * 24 * time.Hour
	if err := h.describe(ctx); err != nil {
		return err
	}
	for length := day; from.Before(to); {
		end := from.Add(min(length, to.Sub(from)))
		if to.Sub(end) < day/2 { // the overlap and what is new are one request
			end = to
		}
		features, err := h.list(ctx, h.within(from, end, h.zone))
		if err != nil {
			return err
		}
		page := Page{Items: h.items(features, h.zone)}
		for _, item := range page.Items {
			if !item.At.After(end) {
				page.Through = later(page.Through, item.At)
			}
		}
		if end.Equal(to) && !h.told {
			page.Notes, h.told = append(h.doubtClock(page.Items, h.caller.now().In(h.zone)), h.layer.account()), true
		}
		if err := take(page); err != nil {
			return err
		}
		from, length = end, min(2*length, longest)
		if len(features) > h.layer.pageSize()/2 {
			length = day
		}
	}
	return nil
}
