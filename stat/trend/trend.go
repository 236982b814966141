// Package trend finds steady change in daily counts, beside a weekly shape, overdispersion, outliers,
// closures, missing days and a level that wanders.
//
// A few weeks cannot tell how much one series wanders, and a slope's error depends on little else. So series
// are fitted together: how common each [Wander] is among them is estimated by maximum likelihood (Kiefer and
// Wolfowitz, 1956), and a series' slope is averaged over the wanders, each by how well it fits that series.
package trend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// MinWeeks is how many weeks must have days for a series to be fitted.
const MinWeeks = 6

// Change is what is known of the logarithm of the factor by which a rate has changed, from one day up to another.
type Change struct {
	From, To int
	weights  []float64
	parts    []distuv.StudentsT
}

// Fit returns the change of each series, or nil for one that has too few weeks, or under one count a day.
// The result depends on the order of the series only by rounding.
func Fit(series [][]Day) []*Change {
	changes, wanders := make([]*Change, len(series)), wanders()
	var likelihoods [][]float64
	for i, days := range series {
		changes[i] = fit(days, wanders)
		if changes[i] != nil {
			likelihoods = append(likelihoods, changes[i].weights)
		}
	}
	shares := mixingShares(likelihoods, len(wanders))
	for _, weights := range likelihoods {
		floats.Mul(weights, shares)
		floats.Scale(1/floats.Sum(weights), weights)
	}
	return changes
}

// wanders runs from none to one that swamps any count, and from a week's memory to a month's.
func wanders() []Wander {
	all := []Wander{{}}
	for sd := 0.01; sd < 2; sd *= 2 {
		all = append(all, Wander{sd, 0}, Wander{sd, 0.4}, Wander{sd, 0.7})
	}
	return all
}

// fit returns a change whose weights are the likelihoods of the wanders.
func fit(days []Day, wanders []Wander) *Change {
	days = withoutOutliers(withoutClosures(days))
	c, surplus := &Change{From: len(days)}, 0.0
	for i, day := range days {
		if day.Exposure > 0 {
			c.From, c.To, surplus = min(c.From, i), i+1, surplus+day.Count-1
		}
	}
	weeks, freedom := Weekly(days)
	if present := slices.DeleteFunc(slices.Clone(weeks), func(w Week) bool { return w.Variance == 0 }); len(present) < MinWeeks || surplus < 0 {
		return nil
	}
	length := float64(c.To-c.From) / daysPerWeek
	for _, wander := range wanders {
		line := Regress(weeks, wander)
		c.weights = append(c.weights, line.LogLikelihood)
		c.parts = append(c.parts, distuv.StudentsT{Mu: line.Slope * length, Sigma: line.Error * length, Nu: float64(freedom)})
	}
	best := floats.Max(c.weights)
	for k, logLikelihood := range c.weights {
		c.weights[k] = math.Exp(logLikelihood - best)
	}
	return c
}

// mixingShares returns how common each kind is, from each series' likelihoods of them, by expectation-maximization.
// A few imagined series, spread over all kinds, keep any from being ruled out.
func mixingShares(likelihoods [][]float64, kinds int) []float64 {
	const rounds, imagined = 30, 2.0
	shares, next := slices.Repeat([]float64{1}, kinds), make([]float64, kinds)
	for range rounds {
		clear(next)
		for _, likelihood := range likelihoods {
			floats.AddScaled(next, 1/floats.Dot(shares, likelihood), likelihood)
		}
		floats.Mul(shares, next)
		floats.AddConst(imagined/float64(kinds), shares)
	}
	return shares
}

func (c *Change) below(x float64) (chance float64) {
	for k, part := range c.parts {
		chance += c.weights[k] * part.CDF(x)
	}
	return chance
}

// P returns the two-sided p-value of there being no change.
func (c *Change) P() float64 {
	var falling, rising float64 // summed apart, as 1 less a chance would lose a small one
	for k, part := range c.parts {
		falling, rising = falling+c.weights[k]*part.CDF(0), rising+c.weights[k]*part.Survival(0)
	}
	return 2 * min(falling, rising)
}

// Quantile returns the change that the true one is below with a chance of p.
func (c *Change) Quantile(p float64) float64 {
	low, high := -50.0, 50.0
	for high-low > 1e-5 {
		if middle := (low + high) / 2; c.below(middle) < p {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}
