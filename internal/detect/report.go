package detect

import (
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

// Report is what was found in one region.
type Report struct {
	// End is the time of the last post, but for any strays that are dated well after the rest.
	End    time.Time
	Events []event.Event
	Days   []event.Day
	Feed
	Unjudged []event.Unjudged
	Timeline *event.Curve
	Origin   geo.Point
	// Effects has an item for each planned happening, in their order.
	Effects    []event.Effect
	Weather    []event.WeatherEffect
	Forecaster *Forecaster
	// Collapsed is how many rows were of an incident that had been counted, and Sources how many points' bursts were one source.
	Collapsed, Sources int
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

// newTimeline returns an empty curve from the start of a slot's day, by the hour or by the feed's own longer step.
func newTimeline(calendar *clock.Calendar, first, step clock.Slot) *event.Curve {
	return &event.Curve{Start: calendar.Time(calendar.Day(calendar.Date(first)).From), StepMinutes: int(max(step, clock.SlotsPerHour)) * clock.SlotSeconds / 60}
}

// extendTimeline brings the city's count and its usual level up to a slot.
func extendTimeline(curve *event.Curve, h *counts.History, until clock.Slot, private *census.Private, usual func(clock.Span) float64) *event.Curve {
	step, lead := clock.Slot(curve.StepMinutes*60/clock.SlotSeconds), clock.Slot(0)
	if step > clock.SlotsPerHour { // a step's posts sit at its start, which daylight saving moves
		lead = step / 2
	}
	curve.Unit = h.Unit()
	from := clock.SlotOf(curve.Start.Unix()) + clock.Slot(len(curve.Observed))*step - lead
	for ; from < until; from += step {
		span := clock.Span{From: from, To: min(from+step, until)}
		observed := int(h.All.Sum(span) - private.Exposed.Sum(span))
		for i := range h.Late {
			observed += h.Late[i].People() * span.Overlap(h.Late[i].Slot.Span())
		}
		curve.Observed, curve.Expected = append(curve.Observed, max(0, observed)), append(curve.Expected, round.To(usual(span), 1))
	}
	return curve
}
