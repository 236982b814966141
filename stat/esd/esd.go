// Package esd finds outliers with the generalized extreme Studentized deviate
// test (Rosner, Technometrics 25, 1983).
package esd

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Step is the removal of the value farthest from the mean of those that remain.
type Step struct {
	Index  int     // of the value removed; the lowest, if several are equally far
	High   bool    // whether it lay above the mean
	R      float64 // its distance from the mean, in sample standard deviations
	Lambda float64 // the critical value of R
}

// Result is the course of a test.
type Result struct {
	Steps []Step
	// Outliers is Steps up to the last one whose R exceeds its Lambda. Earlier
	// steps count even if they fall short, since outliers mask each other.
	Outliers []Step
}

// Test looks for up to maxOutliers outliers on either side, at significance
// level alpha. It assumes that the other values are roughly normal. It stops
// early once the values that remain are all equal or fewer than three.
func Test(values []float64, maxOutliers int, alpha float64) (Result, error) {
	if !(alpha > 0 && alpha < 1) {
		return Result{}, errors.New("esd: alpha must lie between 0 and 1")
	}
	if slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		return Result{}, errors.New("esd: a value is not finite")
	}
	var result Result
	rest := newSample(values)
	for len(result.Steps) < maxOutliers && len(rest.sorted) >= 3 && !rest.constant() {
		lambda := Critical(len(rest.sorted), alpha)
		step := rest.removeFarthest()
		step.Lambda = lambda
		result.Steps = append(result.Steps, step)
		if step.R > lambda {
			result.Outliers = slices.Clip(result.Steps)
		}
	}
	return result, nil
}

// Critical returns the critical value of a step at which n >= 3 values remain:
//
//	(n-1) t / sqrt((n-2+t²) n)
//
// where t is the 1 - alpha/2n quantile of Student's t with n-2 degrees of freedom.
func Critical(n int, alpha float64) float64 {
	size := float64(n)
	t := studentQuantile(1-alpha/(2*size), size-2)
	return (size - 1) / math.Sqrt(((size-2)/(t*t)+1)*size)
}

func studentQuantile(p, df float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: df}.Quantile(p)
}

// sample is the values that remain. The farthest is always at one end of the
// sorted order, so a step takes constant time.
type sample struct {
	sorted          []float64
	rising, falling []int // indexes by value; equal values by index in both
	mean, squares   float64
	measured        float64 // squares, when last summed afresh
}

func newSample(values []float64) *sample {
	order := func(sign int) []int {
		indexes := make([]int, len(values))
		for i := range indexes {
			indexes[i] = i
		}
		slices.SortFunc(indexes, func(a, b int) int { return cmp.Or(sign*cmp.Compare(values[a], values[b]), a-b) })
		return indexes
	}
	s := &sample{sorted: slices.Sorted(slices.Values(values)), rising: order(1), falling: order(-1)}
	s.measure()
	return s
}

func (s *sample) constant() bool { return s.sorted[0] == s.sorted[len(s.sorted)-1] || s.squares == 0 }

func (s *sample) measure() {
	s.mean, s.squares = 0, 0
	for _, v := range s.sorted {
		s.mean += v
	}
	s.mean /= float64(len(s.sorted))
	for _, v := range s.sorted {
		s.squares += (v - s.mean) * (v - s.mean)
	}
	s.measured = s.squares
}

func (s *sample) removeFarthest() Step {
	const rounding = 1e-12
	last := len(s.sorted) - 1
	below, above := s.mean-s.sorted[0], s.sorted[last]-s.mean
	step := Step{High: above > below, R: max(above, below) / math.Sqrt(s.squares/float64(last))}
	if math.Abs(above-below) <= rounding*above {
		step.High = s.falling[0] < s.rising[0]
	}
	deviation := -below
	if step.High {
		step.Index, deviation = s.falling[0], above
		s.sorted, s.falling = s.sorted[:last], s.falling[1:]
	} else {
		step.Index = s.rising[0]
		s.sorted, s.rising = s.sorted[1:], s.rising[1:]
	}
	s.mean -= deviation / float64(last)
	s.squares -= deviation * deviation * float64(last+1) / float64(last)
	if s.squares < s.measured/16 { // subtraction has begun to cost digits
		s.measure()
	}
	return step
}
