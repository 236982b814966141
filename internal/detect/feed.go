package detect

import (
	"context"
	"slices"
	"strings"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// Feed is what has been learned of how a region's posts come in.
type Feed struct {
	Gaps    []event.Gap
	PileUps []geo.Point
	// Step is the slots from one of its latest times to the next.
	Step    clock.Slot
	Changes []event.FormChange
	// Untimed is how many rows were stamped midnight for want of a time, on UntimedDays days.
	Untimed, UntimedDays int
	Stations             []event.Station
	Unit                 string
	// Undercounted are the times that its collector polled late.
	Undercounted []event.Break
}

// describeFeed fills in what a history says of its feed.
func (r *region) describeFeed(h *counts.History, feed *Feed) {
	calendar, periods := clock.NewCalendar(r.zone), h.Form.Periods
	feed.Step, feed.Unit, feed.Stations = periods.At(h.Span.To).Step(), h.Unit(), h.StationTable(calendar, &r.params.Counts.Stations)
	feed.Untimed, feed.UntimedDays, feed.Changes = h.Form.UntimedRows, h.Form.UntimedDays, r.formChanges(h)
	for _, late := range h.Undercounted {
		feed.Undercounted = append(feed.Undercounted, event.Break{Start: calendar.Time(late.Span.From), End: calendar.Time(late.Span.To)})
	}
}

func (r *region) formChanges(h *counts.History) (changes []event.FormChange) {
	calendar, periods := clock.NewCalendar(r.zone), h.Form.Periods
	for i := 1; i < len(periods); i++ {
		if what := periods.Changes(i); len(what) > 0 {
			changes = append(changes, event.FormChange{At: calendar.Time(periods[i].From), What: strings.Join(what, ", and ")})
		}
	}
	return changes
}

// Survey returns what Archive would find of the feed, without looking for events.
func Survey(ctx context.Context, name string, in paper.Input) (feed Feed, err error) {
	r, in := wholeRegion(name, in, Options{})
	feed.PileUps = r.findPileUps(ctx, in)
	bare := withoutTalk(in.Posts)
	if len(bare.Weight) == 0 { // only stations need places and people, so spare the counting of those
		bare.Author, bare.Flags = nil, slices.Repeat([]post.Flag{post.Coarse}, bare.Len())
	}
	rec := r.count(ctx, bare)
	feed.Gaps = r.findGaps(rec, r.stretches(rec, endOf(in)))
	r.describeFeed(rec.History, &feed)
	return feed, ctx.Err()
}
