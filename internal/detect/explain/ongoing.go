package explain

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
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
