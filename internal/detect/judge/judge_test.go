package judge_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/towntest"
	"github.com/throng/throng/stat/negbin"
)

func poisson(mean float64) negbin.Mixture {
	return negbin.Mixture{{Dist: negbin.Dist{Mean: mean, Shape: negbin.PoissonShape}, Weight: 1}}
}

func TestStrength(t *testing.T) {
	for _, c := range []struct {
		kind                 event.Kind
		observed, mean, want float64
	}{
		{event.Surge, 10, 2, 9.9761}, // -scipy.stats.poisson.logsf(9, 2)
		{event.Lull, 0, 12, 12},
		{event.Lull, 0, 4, 0}, // too few were due
		{event.Surge, 10, 11, 0},
		{event.Lull, 12, 11, 0},
	} {
		if got := judge.Strength(c.kind, c.observed, poisson(c.mean)); math.Abs(got-c.want) > 1e-3 {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// days returns a hundred days with so many chance peaks each, and so many real ones.
func days(byChance, happenings int, p judge.Params) []judge.Day {
	random, list := rand.New(rand.NewPCG(1, 1)), make([]judge.Day, 100)
	for i := range list {
		list[i] = judge.Day{Usual: 3000, Watched: 3000}
		for n := range byChance + happenings {
			over := random.ExpFloat64() / p.Slope
			if n >= byChance {
				over = 40 * random.Float64()
			}
			list[i].Peaks = append(list[i].Peaks, judge.Peak{Strength: judge.Notable(3000) + over})
		}
	}
	return list
}

func TestTheCutFollowsChanceAndNotEvents(t *testing.T) {
	p := judge.DefaultParams()
	for _, c := range []struct{ byChance, happenings int }{{5, 0}, {100, 0}, {20, 3}} {
		tail := judge.Calibrate(days(c.byChance, c.happenings, p), 3000, 30, p).Tails[judge.LocalSurges]
		alarms := 30 * float64(c.byChance) * math.Exp(-p.Slope*(tail.Needed-judge.Notable(3000)))
		if share := p.Shares[judge.LocalSurges] + p.Shares[judge.TagBursts] + p.Shares[judge.TagsInPlaces] + p.Shares[judge.WordBursts]; alarms < 0.7*share || alarms > 1.3*share {
			t.Errorf("%+v: %.2f false alarms in 30 days, want %.2f", c, alarms, share)
		}
	}
}

func TestAVenueNeedsLessEvidence(t *testing.T) {
	p, place := judge.DefaultParams(), counts.Around(towntest.Field, 150)
	scale := judge.Calibrate(days(20, 0, p), 3000, 30, p)
	f := judge.Finding{Claim: judge.Claim{Kind: event.Surge, Subject: counts.Subject{Square: place}}, Forecast: poisson(0.5), Strength: 12}
	anywhere, _ := scale.Score(&f)
	f.BusyDays = 20
	if atVenue, _ := scale.Score(&f); anywhere >= scale.Cut || atVenue < scale.Cut {
		t.Errorf("scores of %.1f anywhere and %.1f at a venue, with the cut at %.1f", anywhere, atVenue, scale.Cut)
	}
}

func TestWithinFindsTheCrowdInADay(t *testing.T) {
	town := towntest.New(1, 21, 1000)
	town.Gather(towntest.Crowd{From: towntest.At(15, 14), Hours: 2, People: 80, At: towntest.Field, Spread: 40})
	view, _ := town.View()
	j := judge.Judge{Model: model.Fit(view, model.DefaultParams()), Coverage: &view.Coverage}
	day := j.Test(judge.Claim{Kind: event.Surge, Subject: counts.Subject{Square: counts.Around(towntest.Field, 300)}, Span: towntest.Span(towntest.At(15, 0), 24)})
	if crowd := j.Within(&day, day.Span); crowd.Span != towntest.Span(towntest.At(15, 14), 2) || crowd.Observed != 80 || crowd.Strength <= day.Strength {
		t.Errorf("got %+v", crowd)
	}
	if peaks := judge.Peaks([]judge.Finding{day, j.Within(&day, day.Span)}); len(peaks) != 1 || peaks[0].Span.Len() != 8 {
		t.Errorf("peaks: %v", peaks)
	}
}
