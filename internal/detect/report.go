package detect

import (
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/paper"
)

// Report is what was found in one region.
type Report struct {
	// End is the time of the last post, but for any strays that are dated well after the rest.
	End      time.Time
	Events   []event.Event
	Days     []event.Day
	Gaps     []event.Gap
	Unjudged []event.Unjudged
	Timeline *event.Curve
	PileUps  []geo.Point
	Origin   geo.Point
	// Effects has an item for each planned happening, in their order.
	Effects    []event.Effect
	Forecaster *Forecaster
	// Collapsed is how many rows were of an incident that had been counted, and Sources how many points' bursts were one source.
	Collapsed, Sources int
	// WholeDays says that the posts had dates but no times.
	WholeDays bool
}

// noteUnjudged records that a span could not be judged. Spans must come in order.
func (r *Report) noteUnjudged(region string, calendar *clock.Calendar, span clock.Span, reason event.Reason) {
	start, end := calendar.Time(span.From), calendar.Time(span.To)
	switch last := len(r.Unjudged) - 1; {
	case span.Len() <= 0:
	case last >= 0 && r.Unjudged[last].Reason == reason && r.Unjudged[last].End.Equal(start):
		r.Unjudged[last].End = end
	default:
		r.Unjudged = append(r.Unjudged, event.Unjudged{Region: region, Start: start, End: end, Reason: reason})
	}
}

// extendTimeline brings the city's count and its usual level, hour by hour or day
// by day, up to the end of a span. With no curve it starts one at the span's start.
func extendTimeline(curve *event.Curve, h *counts.History, calendar *clock.Calendar, whole clock.Span, private *census.Private, usual func(clock.Span) float64) *event.Curve {
	step, lead := clock.Slot(clock.SlotsPerHour), clock.Slot(0)
	if h.WholeDays { // a day's posts sit at its midnight, which daylight saving moves
		step, lead = clock.SlotsPerDay, clock.SlotsPerDay/2
	}
	if curve == nil {
		curve = &event.Curve{Start: calendar.Time(calendar.Day(calendar.Date(whole.From)).From), StepMinutes: int(step) * clock.SlotSeconds / 60}
	}
	curve.Unit = h.Unit()
	from := clock.SlotOf(curve.Start.Unix()) + clock.Slot(len(curve.Observed))*step - lead
	for ; from < whole.To; from += step {
		span := clock.Span{From: from, To: min(from+step, whole.To)}
		observed := int(h.All.Sum(span) - private.Exposed.Sum(span))
		for i := range h.Late {
			observed += h.Late[i].People() * span.Overlap(h.Late[i].Slot.Span())
		}
		curve.Observed, curve.Expected = append(curve.Observed, max(0, observed)), append(curve.Expected, paper.Round(usual(span), 1))
	}
	return curve
}
