package trend_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/throng/throng/stat/trend"
)

func ExampleFit() {
	days := make([]trend.Day, 84)
	for i := range days {
		days[i] = trend.Day{Count: math.Round(200 * math.Pow(2, float64(i)/84)), Exposure: 1}
	}
	change := trend.Fit([][]trend.Day{days})[0]
	fmt.Printf("%.1f times, beyond chance: %t\n", math.Exp(change.Quantile(0.5)), change.P() < 0.01)
	// Output: 2.0 times, beyond chance: true
}

// The expected values are NumPy's, from the inverse of the whole covariance matrix.
func TestRegressAgreesWithNumPy(t *testing.T) {
	var weeks []trend.Week
	for _, week := range [][2]float64{{0.1, 0.01}, {0.3, 0.02}, {0.2, 0.01}, {}, {0.55, 0.03}, {0.4, 0.01}, {0.8, 0.02}, {0.7, 0.01}} {
		weeks = append(weeks, trend.Week{LogRate: week[0], Variance: week[1]})
	}
	for wander, want := range map[trend.Wander]trend.Line{
		{}:                          {Slope: 0.0863334808, Error: 0.0168244047, LogLikelihood: 5.1920000448},
		{SD: 0.1}:                   {Slope: 0.0872583927, Error: 0.0231101568, LogLikelihood: 4.8724564123},
		{SD: 0.2, Correlation: 0.7}: {Slope: 0.0868351156, Error: 0.0423009430, LogLikelihood: 4.3292610895},
	} {
		if got := trend.Regress(weeks, wander); math.Abs(got.Slope-want.Slope)+math.Abs(got.Error-want.Error)+math.Abs(got.LogLikelihood-want.LogLikelihood) > 1e-8 {
			t.Errorf("%+v: got %+v, want %+v", wander, got, want)
		}
	}
}

// series draws twelve weeks of Poisson counts, with quiet weekends.
func series(random *rand.Rand, level func(day int) float64) []trend.Day {
	days := make([]trend.Day, 84)
	for i := range days {
		days[i].Exposure = 1
		if mean := level(i) / float64(1+i%7/5); mean > 0 {
			days[i].Count = distuv.Poisson{Lambda: mean, Src: random}.Rand()
		}
	}
	return days
}

func TestRangesHoldWhileLevelsWander(t *testing.T) {
	for _, wander := range []float64{0, 0.1, 0.3} {
		random := rand.New(rand.NewPCG(1, 2))
		family := make([][]trend.Day, 300)
		for i := range family {
			level := wander * random.NormFloat64()
			family[i] = series(random, func(day int) float64 {
				if day%7 == 0 {
					level = 0.6*level + 0.8*wander*random.NormFloat64()
				}
				return 100 * math.Exp(level+0.5*float64(day)/84)
			})
		}
		missed := 0
		for _, change := range trend.Fit(family) {
			if change.Quantile(0.025) > 0.5 || change.Quantile(0.975) < 0.5 {
				missed++
			}
		}
		if missed < 3 || missed > 27 {
			t.Errorf("with a wander of %v, %d of 300 ranges miss the change, where 15 are due", wander, missed)
		}
	}
}

func TestWhatIsNoTrend(t *testing.T) {
	for name, times := range map[string]func(day int) float64{
		"huge days at the end":    func(day int) float64 { return map[int]float64{72: 9, 81: 9}[day] + 1 },
		"it opens midweek":        func(day int) float64 { return math.Floor(min(float64(day)/24, 1)) },
		"it shuts for good":       func(day int) float64 { return 1 - math.Floor(float64(day)/60) },
		"it is all but unvisited": func(day int) float64 { return 0.002 + math.Floor(min(float64(day)/28, 1)) },
	} {
		change := trend.Fit([][]trend.Day{series(rand.New(rand.NewPCG(3, 4)), func(day int) float64 { return 200 * times(day) })})[0]
		if size := math.Exp(change.Quantile(0.5)); size < 0.9 || size > 1.1 {
			t.Errorf("%s: a change of %.2f times", name, size)
		}
	}
}

func TestMissingWeekdaysDoNotTiltTheWeeks(t *testing.T) {
	days := series(rand.New(rand.NewPCG(5, 6)), func(int) float64 { return 2000 })
	for i := 42; i < len(days); i++ {
		if i%7 >= 5 {
			days[i] = trend.Day{}
		}
	}
	if change := trend.Fit([][]trend.Day{days})[0]; math.Abs(change.Quantile(0.5)) > 0.03 {
		t.Errorf("a change of %.2f", change.Quantile(0.5))
	}
	if change := trend.Fit([][]trend.Day{days[:7*trend.MinWeeks-7]})[0]; change != nil {
		t.Error("too few weeks were fitted")
	}
}
