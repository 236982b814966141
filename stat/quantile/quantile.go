// Package quantile gives sample quantiles and Tukey's fences for outliers.
package quantile

import "slices"

// Tukey's factors for moderate and extreme outliers (Exploratory Data Analysis, 1977).
const (
	Moderate = 1.5
	Extreme  = 3.0
)

// Sorted returns the p-quantile of ascending values, interpolating at position
// p(n-1). This is type 7 of Hyndman and Fan (1996), the default of R and NumPy.
// It panics if there are no values, or p is outside 0..1.
func Sorted(values []float64, p float64) float64 {
	if len(values) == 0 || !(p >= 0 && p <= 1) {
		panic("quantile: no values, or p outside 0..1")
	}
	position := p * float64(len(values)-1)
	i := int(position)
	if i == len(values)-1 {
		return values[i]
	}
	return values[i] + (position-float64(i))*(values[i+1]-values[i])
}

// Median returns the median of values in any order, or 0 if there are none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2 // unlike interpolation, this takes infinities
}

// Quartiles cut a sample in four.
type Quartiles struct {
	Q1     float64 `json:"q1"`
	Median float64 `json:"median"`
	Q3     float64 `json:"q3"`
}

// QuartilesOf returns the quartiles of values in any order. It panics if there are none.
func QuartilesOf(values []float64) Quartiles {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return Quartiles{Q1: Sorted(sorted, 0.25), Median: Sorted(sorted, 0.5), Q3: Sorted(sorted, 0.75)}
}

// IQR returns the interquartile range, Q3 - Q1.
func (q Quartiles) IQR() float64 { return q.Q3 - q.Q1 }

// Fences returns Q1 - factor IQR and Q3 + factor IQR.
func (q Quartiles) Fences(factor float64) (lower, upper float64) {
	return q.Q1 - factor*q.IQR(), q.Q3 + factor*q.IQR()
}
