package explain

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// Curve returns the count beside its usual range, from well before the event to well after, without what would tell of a home.
func (h *Happening) Curve(private *census.Private) *event.Curve {
	const maxSteps, deviations = 36, 2
	view := &h.judge.Model.View
	span, step := h.span.Widen(max(clock.Slot(h.span.Len()/2), 2*clock.SlotsPerHour, 4*view.Step)), clock.Slot(1)
	for _, longer := range []clock.Slot{2, 4, 8, 12, 16, 24, 48, clock.SlotsPerDay} {
		if (span.Len() > maxSteps*int(step) || step < view.Step) && longer%view.Step == 0 {
			step = longer
		}
	}
	from, known := h.span.From-(h.span.From-span.From+step-1)/step*step, h.judge.Coverage.Span
	if view.WholeDays() {
		const days = 4
		step, from, span.To = clock.SlotsPerDay, h.span.From-days*clock.SlotsPerDay-clock.SlotsPerHour, h.span.To+days*clock.SlotsPerDay
	}
	for from+step <= known.From {
		from += step
	}
	homes := h.fromHomes(clock.Span{From: from, To: span.To + step}, private)
	curve := &event.Curve{Start: clock.NewCalendar(view.Zone).Time(from), StepMinutes: int(step) * clock.SlotSeconds / 60}
	curve.Unit = event.StepUnit(view.Unit(), curve.StepMinutes, view.WholeDays())
	// The steps of an hour share its forecast, each by the city's usual count.
	var hour clock.Span
	var forecast negbin.Mixture
	for ; from < min(span.To, known.To); from += step {
		piece := clock.Span{From: from, To: min(from+step, known.To)}
		if from >= hour.To || hour.Len() == 0 {
			hour = clock.Span{From: from, To: min(from+max(step, clock.SlotsPerHour), known.To)}
			forecast = h.forecast(hour, h.selection.Sum(hour), "")
		}
		own := forecast.Scaled(h.judge.Model.Usual(piece) / max(h.judge.Model.Usual(hour), math.SmallestNonzeroFloat64))
		mean, spread := own.Mean(), deviations*math.Sqrt(own.Variance())
		curve.Observed, curve.Expected = append(curve.Observed, int(max(0, h.selection.Sum(piece)-homes.Sum(piece)))), append(curve.Expected, round.To(mean, 2))
		curve.Low, curve.High = append(curve.Low, round.To(max(0, mean-spread), 2)), append(curve.High, round.To(mean+spread, 2))
	}
	return curve
}

// fromHomes returns the part of its count in a span that would tell of a home.
func (h *Happening) fromHomes(span clock.Span, private *census.Private) (homes counts.Series) {
	citywide := len(h.counted) == 0
	if h.lead.Tagged() || len(private.Homes) == 0 || citywide && private.Exposed.Size == 0 {
		return homes
	}
	var visits []counts.Entry
	counted := map[uint64]clock.Slot{}
	for r := range h.members(clock.Span{From: span.From - clock.SlotsPerHour, To: span.To}) {
		home, exposed := private.AtHome(r.Posts, r.I, h.judge.Posts.Plane)
		if (exposed || home && !citywide) && r.Slot()-counted[r.Author[r.I]] >= clock.SlotsPerHour {
			visits, counted[r.Author[r.I]] = append(visits, counts.Entry{Slot: r.Slot(), Count: 1}), r.Slot()
		}
	}
	homes.Merge(visits)
	return homes
}
