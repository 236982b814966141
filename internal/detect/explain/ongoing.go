package explain

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// GoesOn reports whether the latest slots look more like the happening than like the usual. It goes by as few
// of them as can tell the two apart: one or two for a crowd, and more for a trickle.
func (h *Happening) GoesOn(now clock.Slot) bool {
	if view := &h.judge.Model.View; view.Step > 1 {
		return Aligned(clock.NewCalendar(view.Zone), h.track.Span(), view.Step).To >= now
	}
	var observed, usual, during float64
	for slots := clock.Slot(1); slots <= h.rules.Track.Quiet && (slots == 1 || now-slots >= h.span.From); slots *= 2 {
		latest := clock.Span{From: now - slots, To: now}
		observed = h.selection.Sum(latest)
		usual = h.forecast(latest, observed, "").Mean()
		during = usual * max(h.observed, 0.5) / h.expected
		if h.lead.Kind != event.Lull && !h.lead.Citywide() { // a crowd adds to the usual, whatever the hour
			during = usual + (h.observed-h.expected)*float64(slots)/float64(h.span.Len())
		}
		// People come in waves, so one slot alone must be plainer.
		if math.Abs(math.Sqrt(during)-math.Sqrt(usual)) >= h.rules.Explain.Plain+float64(1/slots) {
			break
		}
	}
	return during != usual && observed*math.Log(during/max(usual, 0.01)) > during-usual // the ratio of their Poisson likelihoods
}

// Unseen reports whether the feeds that brought most of its posts may be out, so that the latest slot says nothing of it.
func (h *Happening) Unseen(now clock.Slot) bool {
	feeds, out := h.judge.Model.View.Feeds, map[string]bool{}
	for i := range feeds {
		if h.mayBeOut(&feeds[i], now) {
			out[feeds[i].Name] = true
		}
	}
	// One source's outage is a fall of the whole too.
	if allOut := out[""] && (feeds[0].Silence.Len() > 0 || h.judge.Model.View.OutSince() == 0); allOut || len(out) == 0 {
		return allOut
	}
	all, lost := 0, 0
	for row := range h.members(h.span) {
		all++
		source := ""
		if len(row.Source) > 0 {
			source = row.SourceNames[row.Source[row.I]]
		}
		if out[source] {
			lost++
		}
	}
	return 2*lost > all
}

func (h *Happening) mayBeOut(feed *counts.Feed, now clock.Slot) bool {
	m, rules := h.judge.Model, &h.rules.Explain
	before := clock.Span{From: h.span.From - clock.SlotsPerWeek, To: h.span.From}
	share := feed.Posts.Sum(before) / max(1, m.View.Feeds[0].Posts.Sum(before))
	isLow := func(slot clock.Slot) bool {
		return -negbin.PoissonDeviance(feed.Posts.Sum(slot.Span()), share*m.Usual(slot.Span())) >= rules.Fall
	}
	if feed.Silence.Len() == 0 {
		return m.View.Step == 1 && isLow(now-1) && !isLow(now-2)
	}
	return feed.Ongoing() != nil || share*m.Usual(clock.Span{From: feed.Silence.From, To: now + h.rules.Track.Quiet}) >= rules.Due
}
