package paper

import (
	"math"
	"testing"

	"github.com/throng/throng/event"
)

func daysOf(scores ...float64) (days []*RankedDay) {
	for i, score := range scores {
		days = append(days, &RankedDay{Date: event.Date(i), Score: new(score)})
	}
	return days
}

func TestThresholdIsWhereTheSlopeIsMinusOne(t *testing.T) {
	for _, c := range []struct {
		trend Trend
		curve func(rank float64) float64
		rank  float64 // worked out by hand, for 100 days
	}{
		// y = exp(-10 (x - 0.01)) has slope -1 where y = 0.1.
		{Exponential, func(rank float64) float64 { return 7 * math.Exp(-rank/10) }, 1 + 10*math.Ln10},
		// y = 0.01 / x^2 / 100 has slope -1 where x^3 = 0.0002.
		{PowerLaw, func(rank float64) float64 { return 7000 / (rank * rank) }, math.Cbrt(200)},
	} {
		var scores []float64
		for rank := 100.0; rank > 0; rank-- {
			scores = append(scores, c.curve(rank))
		}
		days := append(daysOf(scores...), &RankedDay{Date: 100})
		got := Rank(days, c.trend)
		if math.Abs(got.Rank-c.rank) > 0.01 || got.Days != int(c.rank) || got.Score != c.curve(math.Floor(c.rank)) {
			t.Errorf("%s: got %+v, want rank %.2f", c.trend, got, c.rank)
		}
		for i, day := range days[:100] {
			if day.Rank != 100-i || day.Anomalous != (day.Rank <= got.Days) || math.Abs(day.Trend-*day.Score) > 1e-6 {
				t.Errorf("%s: day %d is %+v", c.trend, i, day)
			}
		}
		if unscored := days[100]; unscored.Rank != 0 || unscored.Anomalous {
			t.Errorf("%s: a day with no score is %+v", c.trend, unscored)
		}
	}
}

func TestNoThresholdWithoutATrend(t *testing.T) {
	for _, scores := range [][]float64{nil, {0, 0, 0, 0}, {5, 1, 0, 0}, {2, 2, 2, 2}} {
		if got := Rank(daysOf(scores...), Exponential); got != nil {
			t.Errorf("%v: got %+v", scores, got)
		}
	}
}
