// Package counts keeps a region's people by cell, tag and slot, finds the gaps in
// its feeds, and offers views of both through masks.
//
// Its types export their fields so that a detector's snapshot can hold them.
package counts

import (
	"math"
	"slices"
	"sync"

	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/internal/detect/form"
	"github.com/throng/throng/internal/locale/clock"
)

// History is a region's counts by slot: in all, by place, by tag and by source.
type History struct {
	// Span is the slots that have been counted.
	Span clock.Span
	// All counts everyone, and Busiest those in each slot's busiest block of the coarsest level.
	All, Busiest Series
	// Packed counts those in the cells that are crowded beside how widely the slot's people are spread.
	Packed Series
	Grid   Grid
	Tags   Tags
	// Feeds[0] is all sources together; the rest are the named ones.
	Feeds []Feed
	// Posts and Rows are totals, which differ if a row can stand for many posts.
	Posts, Rows int
	// Late are the arrivals of slots that had been counted. They wait for Settle,
	// so that a view stays as it was when it was taken.
	Late []Arrivals
	// Authored says that some posts have had authors.
	Authored bool
	// Repeats says that posts with no author, from one point within minutes, are one incident.
	Repeats bool
	// Collapsed is how many rows were not counted, since they were of an incident that had been.
	Collapsed int
	// Weighted says that some rows have been counts.
	Weighted bool
	Stations Stations
	// Undercounted are the slots that may lack posts, by the word of the feed's collector.
	Undercounted []Outage
	// Heard is the end of the last slot that had posts.
	Heard clock.Slot
	// Form is measured before posts are counted.
	Form form.Gauge

	pyramid      Pyramid
	blocks       []Tally
	blockTallier Tallier
}

// NewHistory returns an empty history that begins in the given slot.
func NewHistory(first clock.Slot) *History {
	return &History{Span: clock.Span{From: first, To: first}, Feeds: []Feed{{}}}
}

// Add records a slot's arrivals, which may be none.
func (h *History) Add(a *Arrivals) {
	switch {
	case a.Slot >= h.Span.To:
		h.Span.To = a.Slot + 1
		h.enter(a, func(s *Series, count int) { s.Add(entry(a.Slot, count)) })
	case a.Slot >= h.Span.From:
		h.Late = append(h.Late, a.Clone())
	}
}

// AddAll is Add for the arrivals of later slots, in order. It counts the places and the tags at the same time.
func (h *History) AddAll(all []Packed) {
	var work sync.WaitGroup
	for _, enter := range []func(*Arrivals, func(*Series, int)){h.enterPeople, h.enterTags} {
		work.Go(func() {
			var a Arrivals
			for i := range all {
				all[i].Unpack(&a)
				enter(&a, func(s *Series, count int) { s.add(entry(a.Slot, count), roomy) })
			}
		})
	}
	work.Wait()
	if len(all) > 0 {
		h.Span.To = all[len(all)-1].Slot + 1
	}
}

// Settle takes in the late arrivals.
func (h *History) Settle() {
	entries := map[*Series][]Entry{}
	for _, a := range h.Late {
		h.enter(&a, func(s *Series, count int) { entries[s] = append(entries[s], entry(a.Slot, count)) })
	}
	for series, late := range entries {
		series.Merge(late)
	}
	h.Late = nil
	h.Stations.settle()
}

func entry(slot clock.Slot, count int) Entry { return Entry{slot, uint32(min(count, math.MaxUint32))} }

// enter calls add for each series that the arrivals count in.
func (h *History) enter(a *Arrivals, add func(*Series, int)) {
	h.enterPeople(a, add)
	h.enterTags(a, add)
}

func (h *History) enterTags(a *Arrivals, add func(*Series, int)) {
	var loaded byte
	for _, tag := range a.Tags {
		if data := h.Tags.Counts[tag.ID].Data; len(data) > 0 {
			loaded |= data[len(data)-1]
		}
	}
	memory.Loaded(loaded)
	for _, tag := range a.Tags {
		add(&h.Tags.Counts[tag.ID], int(tag.Count))
	}
}

func (h *History) enterPeople(a *Arrivals, add func(*Series, int)) {
	for _, cell := range h.pyramid.Sum(&h.Grid, a.Cells, nil) {
		add(&h.Grid.Counts[cell.ID], int(cell.Count))
		if link := &h.Grid.Links[cell.ID]; link.Parent == NoCell {
			for _, block := range link.Blocks {
				h.blockTallier.Add(block, int(cell.Count))
			}
		}
	}
	busiest := 0
	h.blocks = h.blockTallier.Take(h.blocks[:0])
	for _, block := range h.blocks {
		busiest = max(busiest, int(block.Count))
	}
	add(&h.All, a.People())
	add(&h.Busiest, busiest)
	add(&h.Packed, packed(h.pyramid.Level(venueLevel)))
	add(&h.Feeds[0].Posts, a.Posts)
	for _, feed := range a.Feeds {
		add(&h.Feeds[feed.ID].Posts, int(feed.Count))
	}
	h.Posts, h.Rows = h.Posts+a.Posts, h.Rows+a.Rows
}

// venueLevel is that of the cells which hold one venue's crowd.
const venueLevel = 2

func packed(cells []Tally) (people int) {
	const handful, cellsEach = 5, 4 // a packed cell has a person for every few cells that have any
	for _, cell := range cells {
		if int(cell.Count) > max(len(cells)/cellsEach, handful) {
			people += int(cell.Count)
		}
	}
	return people
}

// Forget drops what came before a slot.
func (h *History) Forget(before clock.Slot) {
	h.Tags.forgetUses(before)
	if before <= h.Span.From {
		return
	}
	h.Span.From = before
	h.Stations.forget(before)
	h.Form.Forget(before)
	h.Undercounted = slices.DeleteFunc(h.Undercounted, func(o Outage) bool { return o.Span.To < before })
	h.All.forget(before)
	h.Busiest.forget(before)
	h.Packed.forget(before)
	for i := range h.Grid.Counts {
		h.Grid.Counts[i].forget(before)
	}
	for i := range h.Tags.Counts {
		h.Tags.Counts[i].forget(before)
	}
	for i := range h.Feeds {
		h.Feeds[i].forget(before)
	}
}

// Rest frees the room that counting has taken.
func (h *History) Rest() { h.pyramid, h.blocks, h.blockTallier = Pyramid{}, nil, Tallier{} }
