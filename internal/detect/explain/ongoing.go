package explain

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/track"
)

// GoesOn reports whether the latest slots look more like an event than like the usual. It goes by as few
// of them as can tell the two apart: one or two for a crowd, and more for a trickle.
func (s *Scene) GoesOn(t *track.Track, now clock.Slot) bool {
	const (
		longest = 3 * clock.SlotsPerHour
		// These are how far apart the square roots of the two counts must be. The deviation of each is a half.
		plain, plainInOneSlot = 1.5, 2.5
	)
	if s.Model.View.WholeDays {
		return s.Calendar.Date(t.Span().To-1) == s.Calendar.Date(now-1)
	}
	h := s.outline(t)
	var observed, usual, during float64
	for slots := clock.Slot(1); slots <= longest && (slots == 1 || now-slots >= h.span.From); slots++ {
		latest := clock.Span{From: now - slots, To: now}
		observed = h.selection.Sum(latest)
		usual = s.forecast(&h, latest, observed, "").Mean()
		during = usual * max(h.observed, 0.5) / h.expected
		if h.lead.Kind != event.Lull && !h.lead.Citywide() { // a crowd adds to the usual, whatever the hour
			during = usual + (h.observed-h.expected)*float64(slots)/float64(h.span.Len())
		}
		apart := math.Abs(math.Sqrt(during) - math.Sqrt(usual))
		if apart >= plainInOneSlot || slots > 1 && apart >= plain {
			break
		}
	}
	if during == usual {
		return false
	}
	return observed*math.Log(during/max(usual, 0.01)) > during-usual // the ratio of their Poisson likelihoods
}
