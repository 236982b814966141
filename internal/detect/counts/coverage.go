package counts

import (
	"math"
	"slices"
	"sort"

	"github.com/throng/throng/internal/detect/form"
	"github.com/throng/throng/internal/locale/clock"
)

// Coverage says what part of the usual posts had the chance to come in, slot by slot.
type Coverage struct {
	// Span is the record. Edge is how many slots are partial where it, or a feed, starts or stops.
	Span clock.Span
	Edge clock.Slot
	// Ended says that the record's last slot is partial too, as an archive's is.
	Ended bool
	// Outages are by feed; the first is all sources together.
	Outages [][]Outage
	// Untimed are the days that have lost a share of their posts, which had no time.
	Untimed []Outage
	// Undercounted are in doubt, though some posts came.
	Undercounted []Outage
}

// Covered returns what is known now of the history's outages. It shares no memory with it.
func (h *History) Covered(ended bool) Coverage {
	c := Coverage{Span: h.Span, Edge: 1, Ended: ended, Undercounted: slices.Clone(h.Undercounted)}
	if h.Form.Periods.At(h.Span.To).Step() > 1 { // a row is then all of its step
		c.Edge = 0
	}
	for _, pile := range h.Form.Untimed {
		if lost, matters := h.lostTo(pile, ended); matters {
			c.Untimed = append(c.Untimed, lost)
		}
	}
	for i, feed := range h.Feeds {
		if i == 0 || len(feed.Outages) > 0 {
			c.Outages = append(c.Outages, slices.Clone(feed.Outages))
		}
	}
	return c
}

// lostTo returns the share of a day's posts that had no time. Until the day has ended that is in doubt, and goes by the days before.
func (h *History) lostTo(pile form.Pile, ended bool) (lost Outage, matters bool) {
	const slight, leeway = 0.05, 1.5
	posts, rows := &h.Feeds[0].Posts, float64(pile.Rows)
	lost = Outage{Span: pile.Day, Share: rows / (rows + posts.Sum(pile.Day)), Gap: true}
	if !ended && pile.Day.To > h.Span.To {
		quietest := math.Inf(1)
		for _, days := range [2]clock.Slot{1, 7} {
			quietest = min(quietest, posts.Sum(pile.Day.Shift(-days*clock.SlotsPerDay)))
		}
		lost.Share, lost.Gap = min(1, leeway*rows/max(quietest, 1)), false
	}
	return lost, lost.Share >= slight
}

// overlapping returns the outages that share a slot with the span.
func overlapping(outages []Outage, span clock.Span) []Outage {
	from := sort.Search(len(outages), func(i int) bool { return outages[i].Span.To > span.From })
	to := from
	for to < len(outages) && outages[to].Span.From < span.To {
		to++
	}
	return outages[from:to]
}

// Whole reports whether the span is fully covered.
func (c *Coverage) Whole(span clock.Span) bool {
	touched := func(outages []Outage) bool { return len(overlapping(outages, span.Widen(c.Edge))) > 0 }
	return span.Within(c.inner()) == span && !slices.ContainsFunc(c.Outages, touched) && !touched(c.Untimed) && !touched(c.Undercounted)
}

// Complete reports whether a span lies in the record and in no gap.
func (c *Coverage) Complete(span clock.Span) bool {
	for slot := span.From; slot < span.To; slot++ {
		if _, most := c.ofFeeds(slot); most < 1 {
			return false
		}
	}
	return true
}

// inner returns the record without its partial slots.
func (c *Coverage) inner() clock.Span {
	inner := clock.Span{From: c.Span.From + c.Edge, To: c.Span.To}
	if c.Ended {
		inner.To -= c.Edge
	}
	return inner
}

// At returns the bounds of a slot's coverage. They differ at the edge of an outage
// and in a silence that is in doubt. A surge must stand against the most, and a lull against the least.
func (c *Coverage) At(slot clock.Slot) (least, most float64) {
	least, most = c.ofFeeds(slot)
	for _, lost := range overlapping(c.Untimed, slot.Span()) {
		least, most = least*(1-lost.Share), most*c.Timed(slot)
	}
	if len(overlapping(c.Undercounted, slot.Span())) > 0 {
		least = 0
	}
	return least, most
}

// Timed returns the share of the posts on a slot's day that are known to have had a time.
func (c *Coverage) Timed(slot clock.Slot) float64 {
	if lost := overlapping(c.Untimed, slot.Span()); len(lost) > 0 && lost[0].Gap {
		return 1 - lost[0].Share
	}
	return 1
}

func (c *Coverage) ofFeeds(slot clock.Slot) (least, most float64) {
	if slot.Span().Overlap(c.Span) == 0 {
		return 0, 0
	}
	least, most = 1, 1
	if slot.Span().Overlap(c.inner()) == 0 {
		least = 0
	}
	for _, outages := range c.Outages {
		var perhaps, surely float64
		for _, outage := range overlapping(outages, slot.Span().Widen(c.Edge)) {
			perhaps = max(perhaps, outage.Share)
			if outage.Gap && outage.Span.Overlap(slot.Span()) > 0 {
				surely = outage.Share
			}
		}
		least, most = least-perhaps, most-surely
	}
	return max(least, 0), max(most, 0)
}

// Resumed returns the end of the last gap of all sources that lies in the span, or else where the span enters the record.
func (c *Coverage) Resumed(span clock.Span) clock.Slot {
	from := max(span.From, c.Span.From)
	for _, outage := range overlapping(c.Outages[0], span) {
		if outage.Gap {
			from = max(from, outage.Span.To)
		}
	}
	return from
}
