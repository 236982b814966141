package event

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

// The expected values are from SciPy's stats.nbinom: logpmf, and logsf or logcdf for the nearer tail.
func TestCountAgreesWithSciPy(t *testing.T) {
	for _, c := range []struct {
		count         Count
		n, prob, tail float64
	}{
		{Count{4.2, 10}, 20, -11.75012248, -11.20768308},
		{Count{0.01, 0.5}, 5, -21.0710722, -21.05293051},
		{Count{100, 10000}, 150, -14.12846373, -13.05644174},
		{Count{2000, 80}, 2900, -12.77424132, -8.424320166},
		{Count{3, 0.7}, 60, -15.23965595, -13.59426745},
		{Count{0.3, 2}, 171, -343.438839, -343.2982053},
		{Count{50, 20}, 12, -10.32780134, -9.608129681},
		{Count{30, 1000}, 0, -29.55880224, -29.55880224},
		{Count{2000, 80}, 1200, -14.310573, -10.66444896},
	} {
		tail := c.count.LogAtLeast(c.n) + c.count.LogAtMost(c.n)
		if prob := c.count.LogProb(c.n); math.Abs(prob-c.prob) > 1e-6 || math.Abs(tail-c.tail) > 1e-3 {
			t.Errorf("%v at %v: got %v and %v, want %v and %v", c.count, c.n, prob, tail, c.prob, c.tail)
		}
	}
}

func TestStrengthIsFiniteAndGrowsWithTheCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := Count{Mean: math.Exp(rapid.Float64Range(-12, 16).Draw(t, "mean")), Shape: math.Exp(rapid.Float64Range(-4, 9).Draw(t, "shape"))}
		forecast := Certain(count)
		n := math.Ceil(count.Mean * rapid.Float64Range(1, 1000).Draw(t, "ratio"))
		weak, strong := forecast.Strength(Surge, n), forecast.Strength(Surge, 2*n+1)
		if !(weak >= 0 && strong >= weak) || math.IsInf(strong, 0) {
			t.Fatalf("strengths %v and %v", weak, strong)
		}
	})
}

func TestABlendIsNoSurerThanItsWidestPart(t *testing.T) {
	wide := Certain(Count{10, 1})
	blend := Forecast{Parts: [4]Count{{10, 1000}, wide.Parts[0]}, Weights: [4]float64{0.99, 0.01}}
	if got, want := blend.Strength(Surge, 100), wide.Strength(Surge, 100)+math.Log(100); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}
