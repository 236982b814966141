package detect

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/locale/clock"
)

// effects measures some happenings. Those of one place share its count and its baselines.
func (f *Forecaster) effects(planned []event.Known) []event.Effect {
	effects, byCircle := make([]event.Effect, len(planned)), map[geo.Circle][]*event.Effect{}
	var circles []geo.Circle
	for i, known := range planned {
		effects[i] = event.Effect{Known: known, Region: f.name, Verdict: event.NotJudged}
		circle := outlook.Catchment(&known).Circle()
		if byCircle[circle] == nil {
			circles = append(circles, circle)
		}
		byCircle[circle] = append(byCircle[circle], &effects[i])
	}
	if len(f.eras) == 0 {
		return effects
	}
	parallel.Each(len(circles), func(i int) {
		selection, baselines := f.selection(f.latest(), geo.Place{Centre: circles[i].Centre, RadiusM: circles[i].RadiusM}), map[*model.Model]*model.Baseline{}
		for _, effect := range byCircle[circles[i]] {
			span := clock.SpanOf(effect.Start.Unix(), effect.End.Unix())
			era := slices.MaxFunc(f.eras, func(x, y era) int { return x.span.Overlap(span) - y.span.Overlap(span) })
			if judged := span.Within(era.coverage.Span); 2*judged.Len() >= span.Len() && len(selection.Plus) > 0 { // else no crowd ever posts there
				if baselines[era.model] == nil {
					baselines[era.model] = era.model.Baseline(selection)
				}
				f.measure(effect, era, baselines[era.model], judged, selection.Sum(judged))
			}
		}
	})
	return effects
}

// measure tests a happening. With its span out of the baseline, that is a fair test, and being one
// test it needs far less evidence than an event that was searched for.
func (f *Forecaster) measure(effect *event.Effect, era era, baseline *model.Baseline, span clock.Span, observed float64) {
	m, significant, city := era.model, f.params.Measured, era.model.CityIn(era.coverage, span)
	usual, _ := baseline.Given(span, city, observed, model.Even)
	if len(usual) == 0 || 2*city.Most < city.Usual {
		return
	}
	effect.Observed, effect.Expected = int(observed), round.To(usual.Mean(), 2)
	effect.Unit = event.StepUnit(m.View.Unit(), span.Len()*clock.SlotSeconds/60, m.View.WholeDays())
	switch {
	case observed >= judge.MinCrowd && -usual.LogAtLeast(observed) > significant:
		effect.Verdict = event.More
	case f.params.Judge.Strength(event.Lull, observed, usual) > significant:
		effect.Verdict = event.Fewer
	default:
		effect.Verdict = event.NoneSeen
	}
}
