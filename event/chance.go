package event

import "math"

// Count is a negative binomial distribution: its variance is Mean + Mean²/Shape.
// Both must be above zero.
type Count struct{ Mean, Shape float64 }

// Variance returns the distribution's variance.
func (c Count) Variance() float64 { return c.Mean + c.Mean*c.Mean/c.Shape }

// LogProb returns the natural logarithm of the chance of exactly n.
func (c Count) LogProb(n float64) float64 {
	all, _ := math.Lgamma(n + c.Shape)
	shape, _ := math.Lgamma(c.Shape)
	orders, _ := math.Lgamma(n + 1)
	return all - shape - orders - c.Shape*math.Log1p(c.Mean/c.Shape) - n*math.Log1p(c.Shape/c.Mean)
}

// LogAtLeast returns the natural logarithm of the chance of n or more. It stays
// finite however far out n is. Up to the mean, where nothing is rare, it is 0.
func (c Count) LogAtLeast(n float64) float64 {
	if n <= c.Mean {
		return 0
	}
	odds := c.Mean / (c.Mean + c.Shape)
	return c.logTail(n, func(step float64) float64 { return odds * (n + step + c.Shape) / (n + step + 1) })
}

// LogAtMost is LogAtLeast for n or fewer.
func (c Count) LogAtMost(n float64) float64 {
	if n >= c.Mean {
		return 0
	}
	odds := c.Mean / (c.Mean + c.Shape)
	return c.logTail(n, func(step float64) float64 {
		if n-step < 1 {
			return 0
		}
		return (n - step) / (odds * (n - step - 1 + c.Shape))
	})
}

// logTail sums the chances from n outwards, given the ratio of each to the one before.
func (c Count) logTail(n float64, ratio func(step float64) float64) float64 {
	const negligible, maxSteps = 1e-6, 500
	sum, term := 1.0, 1.0
	for step := 0.0; term > sum*negligible; step++ {
		r := ratio(step)
		if step >= maxSteps && r < 1 { // by now the terms fall almost geometrically
			sum += term * r / (1 - r)
			break
		}
		term *= r
		sum += term
	}
	return min(0, c.LogProb(n)+math.Log(sum))
}

// Forecast is what a count should be if nothing is going on: a blend of
// distributions, because how far a place follows its neighbouring hours and days
// is itself uncertain. The zero value says that nothing is known.
type Forecast struct {
	Parts   [4]Count
	Weights [4]float64 // they add up to 1
}

// Certain returns the forecast of a single distribution.
func Certain(c Count) Forecast { return Forecast{Parts: [4]Count{c}, Weights: [4]float64{1}} }

// Known reports whether there was any history to forecast from.
func (f *Forecast) Known() bool { return f.Weights != [4]float64{} }

// Moments returns the forecast's mean and variance.
func (f *Forecast) Moments() (mean, variance float64) {
	for i, weight := range f.Weights {
		mean += weight * f.Parts[i].Mean
	}
	for i, weight := range f.Weights {
		if weight > 0 {
			off := f.Parts[i].Mean - mean
			variance += weight * (f.Parts[i].Variance() + off*off)
		}
	}
	return mean, variance
}

// Mean returns the expected count.
func (f *Forecast) Mean() float64 {
	mean, _ := f.Moments()
	return mean
}

// Scaled returns the forecast for a rate so many times as high.
func (f Forecast) Scaled(factor float64) Forecast {
	for i := range f.Parts {
		f.Parts[i].Mean *= factor
	}
	return f
}

// Strength is the judge's test: minus the natural logarithm of the chance of a
// count this high or, for a lull, this low. It is 0 if nothing is known.
func (f *Forecast) Strength(kind Kind, observed float64) float64 {
	if !f.Known() {
		return 0
	}
	total := math.Inf(-1)
	for i, weight := range f.Weights {
		if weight == 0 {
			continue
		}
		tail := f.Parts[i].LogAtLeast
		if kind == Lull {
			tail = f.Parts[i].LogAtMost
		}
		total = LogAdd(total, math.Log(weight)+tail(observed))
	}
	return max(0, -total)
}

// LogAdd returns log(exp(a) + exp(b)) without overflow. One of them must be finite.
func LogAdd(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }

// Surprise is the Poisson log likelihood ratio of a count against its expected
// value: a quick stand-in for Strength. It is negative for a shortfall.
func Surprise(observed, expected float64) float64 {
	if observed <= 0 {
		return -expected
	}
	ratio := observed*math.Log(observed/expected) - (observed - expected)
	return math.Copysign(ratio, observed-expected)
}
