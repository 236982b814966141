// Package baseline knows what is usual in a region: how many people are at this
// place at this time of the week, and how much that varies.
//
// Its types export their fields so that a detector's snapshot can hold them.
package baseline

import (
	"github.com/throng/throng/internal/clock"
)

// History is a region's counts by slot: in all, by place, by tag and by source.
type History struct {
	// Known is the span whose counts are whole. It leaves out the partial first slot.
	Known clock.Span
	// All counts everyone; Located leaves out those known only to be in the city.
	All, Located Running
	Grid         Grid
	Tags         Tags
	// Feeds[0] is all sources together; the rest are the named ones.
	Feeds []Feed

	// Usual is the expected citywide count, and Ratios each day's count over
	// what was expected before any trend. Both come from Model.
	Usual  Running
	Ratios map[clock.Date]float64
	Spread Spread
	// WholeDays says that the posts have dates but no times.
	WholeDays bool
}

// NewHistory returns an empty history that begins in the given slot.
func NewHistory(first clock.Slot, wholeDays bool) *History {
	h := &History{Feeds: []Feed{{}}, Spread: cautiousSpread(), WholeDays: wholeDays}
	h.Known = clock.Span{From: first + h.edge(), To: first + h.edge()}
	h.Tags.reindex()
	h.All.Add(first, 0)
	h.Located.Add(first, 0)
	return h
}

// edge is how many slots are partial where the data starts or stops.
func (h *History) edge() clock.Slot {
	if h.WholeDays {
		return 0
	}
	return 1
}

// EndAt says in which slot an archive ends.
func (h *History) EndAt(last clock.Slot) { h.Known.To = max(h.Known.From, last+1-h.edge()) }

// Add records a slot's arrivals. Slots may come in any order, and more than once.
func (h *History) Add(a *Arrivals) {
	if a.Slot < h.All.First || a.Posts == 0 {
		return
	}
	all, located := 0, 0
	for _, cell := range a.Cells {
		all += int(cell.Count)
		if h.Placed(cell.ID) {
			located += int(cell.Count)
			h.Grid.add(cell.ID, a.Slot, int(cell.Count))
		}
	}
	h.All.Add(a.Slot, float64(all))
	h.Located.Add(a.Slot, float64(located))
	for _, tag := range a.Tags {
		h.Tags.Counts[tag.ID].Add(a.Slot, int(tag.Count))
	}
	h.Feeds[0].Posts.Add(a.Slot, a.Posts)
	for _, feed := range a.Feeds {
		h.Feeds[feed.ID].Posts.Add(a.Slot, int(feed.Count))
	}
}

// Placed reports whether people in a finest cell count as being there.
func (h *History) Placed(id int32) bool { return id != NoCell && !h.Grid.Links[id].PileUp }

// MarkPileUp makes a finest cell's posts, past and future, count only citywide.
func (h *History) MarkPileUp(id int32) {
	cell := &h.Grid.Cells[id]
	h.Located.subtract(&cell.Counts)
	for above := h.Grid.Links[id].Parent; above != NoCell; above = h.Grid.Links[above].Parent {
		h.Grid.Cells[above].Counts.subtract(&cell.Counts)
	}
	cell.Counts, h.Grid.Links[id].PileUp = Series{}, true
}

// Reindex builds what a snapshot leaves out, and makes sums over what has been added so far quicker.
func (h *History) Reindex() {
	h.Grid.reindex()
	for i := range h.Grid.Cells {
		h.Grid.Cells[i].Counts.reindex()
	}
	h.Tags.reindex()
	for i := range h.Feeds {
		h.Feeds[i].Posts.reindex()
	}
}

// Forget drops everything before a day.
func (h *History) Forget(date clock.Date, before clock.Slot) {
	if before <= h.Known.From {
		return
	}
	h.Known.From = before
	h.All.forget(before)
	h.Located.forget(before)
	h.Usual.forget(before)
	for i := range h.Grid.Cells {
		h.Grid.Cells[i].Counts.forget(before)
	}
	for i := range h.Feeds {
		h.Feeds[i].forget(before)
	}
	for old := range h.Ratios {
		if old < date {
			delete(h.Ratios, old)
		}
	}
}
