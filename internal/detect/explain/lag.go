package explain

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

const (
	// longestLagHours is a quarter of a day. Beyond it, a morning's peak could pass for an evening's.
	longestLagHours = 6
	// wakingDay is the time over which a lag is read. A whole day would take in the evening before it began.
	wakingDay = 18 * clock.SlotsPerHour
)

// lagHours returns how much later than usual the rest of the city ran, if it would be no event at a place that ran as late, and otherwise 0.
// When a whole city keeps other hours, as in Ramadan, each district's own peak moves with it.
func (h *Happening) lagHours() int {
	m := h.judge.Model
	if h.lead.Tagged() || m.View.WholeDays() {
		return 0
	}
	if m.IsHoliday(h.span.From.Span()) || m.IsHoliday((h.span.To - 1).Span()) { // it is another kind of day, and its fireworks are no late rush hour
		return 0
	}
	hours := h.cityLagHours()
	if hours == 0 {
		return 0
	}
	kind, lagged := h.lead.Kind, h.baseline.Forecast(earlier(h.span, hours))
	onTime := h.judge.Params.Strength(kind, h.observed, h.forecast(h.span, h.observed, kind))
	if len(lagged) == 0 || h.judge.Params.Strength(kind, h.observed, lagged) >= min(h.lead.Needed, (1-h.rules.Explain.Lag)*onTime) {
		return 0
	}
	return hours
}

// cityLagHours returns the lag that best fits the rest of the city up to its end, if that accounts for the day's odd shape.
func (h *Happening) cityLagHours() (best int) {
	m := h.judge.Model
	everyone := m.View.Select(counts.Subject{})
	var spans []clock.Span
	var seen []float64
	for length, to := max(clock.SlotsPerHour, m.View.Step), h.span.To; to > h.span.To-wakingDay; to -= length {
		if span := (clock.Span{From: to - length, To: to}); h.judge.Coverage.Complete(span) {
			spans, seen = append(spans, span), append(seen, max(0, everyone.Sum(span)-h.selection.Sum(span)))
		}
	}
	onTime := shapeDeviance(m, spans, seen, 0)
	least := min((1-h.rules.Explain.Lag)*onTime, onTime-float64(len(spans))) // chance alone gives each hour a half
	for hours := -longestLagHours; hours <= longestLagHours; hours++ {
		if deviance := shapeDeviance(m, spans, seen, hours); deviance < least {
			best, least = hours, deviance
		}
	}
	return best
}

// shapeDeviance says how far some counts are from the shape that the city usually has so many hours earlier.
func shapeDeviance(m *model.Model, spans []clock.Span, seen []float64, hours int) (deviance float64) {
	usual := make([]float64, len(spans))
	for i, span := range spans {
		usual[i] = m.Usual(earlier(span, hours))
	}
	level := floats.Sum(seen) / floats.Sum(usual)
	for i := range spans {
		deviance += math.Abs(negbin.PoissonDeviance(seen[i], level*usual[i]))
	}
	return deviance
}

func earlier(span clock.Span, hours int) clock.Span {
	return span.Shift(clock.Slot(-hours * clock.SlotsPerHour))
}
