// Package negbin is the negative binomial distribution: a Poisson count whose
// rate is itself gamma distributed. Its tails stay finite in logarithms however
// far out a count lies.
package negbin

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/mathext"
)

// PoissonShape is a shape so large that the distribution is Poisson's for every
// practical purpose. Larger ones lose digits.
const PoissonShape = 1e7

// Dist has the variance Mean + Mean²/Shape. Both must be above zero.
type Dist struct{ Mean, Shape float64 }

// Variance returns the distribution's variance.
func (d Dist) Variance() float64 { return d.Mean + d.Mean*d.Mean/d.Shape }

// LogProb returns the natural logarithm of the chance of exactly n, which need not be whole.
func (d Dist) LogProb(n float64) float64 {
	none := -d.Shape * math.Log1p(d.Mean/d.Shape)
	if n == 0 {
		return none
	}
	return logGamma(n+d.Shape) - logGamma(d.Shape) - logGamma(n+1) + none - n*math.Log1p(d.Shape/d.Mean)
}

// LogAtLeast returns the natural logarithm of the chance of n or more.
func (d Dist) LogAtLeast(n float64) float64 {
	if n <= 0 {
		return 0
	}
	odds := d.Mean / (d.Mean + d.Shape)
	return d.logTail(n, mathext.RegIncBeta(n, d.Shape, odds), odds*(n+d.Shape)/(n+1))
}

// LogAtMost returns the natural logarithm of the chance of n or fewer, for an n of at least 0.
func (d Dist) LogAtMost(n float64) float64 {
	if n == 0 {
		return d.LogProb(0)
	}
	odds := d.Mean / (d.Mean + d.Shape)
	return d.logTail(n, mathext.RegIncBeta(d.Shape, n+1, d.Shape/(d.Mean+d.Shape)), n/(odds*(n-1+d.Shape)))
}

// logTail returns the logarithm of a tail's chance. Where that underflows, the
// terms from n outwards fall almost geometrically, by the given ratio.
func (d Dist) logTail(n, chance, ratio float64) float64 {
	const smallest = 1e-290
	if chance > smallest {
		return math.Log(chance)
	}
	return d.LogProb(n) - math.Log1p(-ratio)
}

// Deviance returns the log likelihood ratio of a count against the mean, at a
// fixed shape. It is negative for a shortfall, and far quicker than a tail.
func (d Dist) Deviance(n float64) float64 {
	ratio := -(n + d.Shape) * math.Log1p((n-d.Mean)/(d.Mean+d.Shape))
	if n > 0 {
		ratio += n * math.Log(n/d.Mean)
	}
	return math.Copysign(ratio, n-d.Mean)
}

// PoissonDeviance is [Dist.Deviance] for a Poisson count.
func PoissonDeviance(n, mean float64) float64 {
	if n <= 0 {
		return -mean
	}
	return math.Copysign(n*math.Log(n/mean)-(n-mean), n-mean)
}

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// Component is one distribution of a mixture.
type Component struct {
	Dist
	Weight float64
}

// Mixture draws from each of its components with the chance of its weight. The
// weights add up to 1. An empty mixture has a mean of 0, and finds no count rare.
type Mixture []Component

// Mean returns the expected count.
func (m Mixture) Mean() (mean float64) {
	for _, c := range m {
		mean += c.Weight * c.Mean
	}
	return mean
}

// Variance returns the mixture's variance.
func (m Mixture) Variance() (variance float64) {
	mean := m.Mean()
	for _, c := range m {
		variance += c.Weight * (c.Variance() + (c.Mean-mean)*(c.Mean-mean))
	}
	return variance
}

// Scaled returns a copy whose rates are so many times as high.
func (m Mixture) Scaled(factor float64) Mixture {
	scaled := make(Mixture, len(m))
	for i, c := range m {
		scaled[i] = Component{Dist{c.Mean * factor, c.Shape}, c.Weight}
	}
	return scaled
}

// LogAtLeast returns the natural logarithm of the chance of n or more.
func (m Mixture) LogAtLeast(n float64) float64 { return m.logSum(Dist.LogAtLeast, n) }

// LogAtMost returns the natural logarithm of the chance of n or fewer.
func (m Mixture) LogAtMost(n float64) float64 { return m.logSum(Dist.LogAtMost, n) }

func (m Mixture) logSum(logChance func(Dist, float64) float64, n float64) float64 {
	if len(m) == 0 {
		return 0
	}
	largest, sum := math.Inf(-1), 0.0
	for _, c := range m {
		switch term := logChance(c.Dist, n); {
		case c.Weight == 0:
		case term > largest:
			largest, sum = term, sum*math.Exp(largest-term)+c.Weight
		default:
			sum += c.Weight * math.Exp(term-largest)
		}
	}
	return min(0, largest+math.Log(sum))
}

// Quantile returns the smallest count whose chance of not being passed is at least p, for 0 < p < 1.
func (m Mixture) Quantile(p float64) int {
	// Cantelli's inequality bounds the search.
	mean, deviation := m.Mean(), math.Sqrt(m.Variance())
	least := max(0, int(mean-deviation*math.Sqrt((1-p)/p))-1)
	most := int(mean+deviation*math.Sqrt(p/(1-p))) + 1
	return least + sort.Search(most-least, func(i int) bool { return m.LogAtMost(float64(least+i)) >= math.Log(p) })
}
