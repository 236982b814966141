package throng

import (
	"context"
	"slices"
	"time"

	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/internal/locale/clock"
)

// addTotals measures some categories, and the districts among some places, over a region's period.
func (r *Result) addTotals(ctx context.Context, region int, forecaster *detect.Forecaster, tags []string, places []Place) error {
	period := r.Regions[region].Period
	categories, err := forecaster.CategoryTotals(ctx, tags, period.Start, period.End)
	if err != nil {
		return err
	}
	districts, err := forecaster.DistrictTotals(ctx, slices.DeleteFunc(slices.Clone(places), func(p Place) bool { return !p.District }), period.Start, period.End)
	r.Categories, r.Districts = append(r.Categories, categories...), append(r.Districts, districts...)
	return err
}

// countDays gives a report's days their counts, from its timeline.
func countDays(report *detect.Report) {
	timeline := report.Timeline
	if timeline == nil || len(report.Days) == 0 {
		return
	}
	step, local := time.Duration(timeline.StepMinutes)*time.Minute, clock.New(timeline.Start.Location())
	due := withoutGaps(timeline, report.Gaps)
	observed, expected := make([]int, len(report.Days)), make([]float64, len(report.Days))
	for i, count := range timeline.Observed {
		middle := timeline.Start.Add(time.Duration(i)*step + step/2) // daylight saving moves the midnights
		if day := int(local.Date(middle.Unix()) - report.Days[0].Date); day >= 0 && day < len(observed) {
			observed[day], expected[day] = observed[day]+count, expected[day]+due[i]
		}
	}
	for i := range report.Days {
		day := &report.Days[i]
		start, end := local.Time(local.Midnight(day.Date)), local.Time(local.Midnight(day.Date+1))
		day.Observed = &observed[i]
		if expected[i] > 0 && !slices.ContainsFunc(report.Unjudged, func(u Unjudged) bool { return u.Start.Before(end) && u.End.After(start) }) {
			day.Expected = new(round.To(expected[i], 1))
		}
	}
}

// withoutGaps returns a timeline's usual counts, less what was due while every source was silent.
func withoutGaps(timeline *Curve, gaps []Gap) []float64 {
	due := slices.Clone(timeline.Expected)
	steps := func(t time.Time) float64 { return t.Sub(timeline.Start).Minutes() / float64(timeline.StepMinutes) }
	for _, gap := range gaps {
		if gap.Source != "" {
			continue
		}
		from, to := max(steps(gap.Start), 0), min(steps(gap.End), float64(len(due)))
		for i := int(from); float64(i) < to; i++ {
			due[i] -= timeline.Expected[i] * (min(to, float64(i+1)) - max(from, float64(i)))
		}
	}
	return due
}
