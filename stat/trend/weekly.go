package trend

import (
	"math"
	"slices"

	"github.com/throng/throng/stat/quantile"
)

const daysPerWeek = 7

// Day is a count, and what it would be in proportion to if nothing changed. A day with no exposure is missing.
type Day struct{ Count, Exposure float64 }

// Week is the logarithm of a week's count per exposure, with the variance that day-to-day noise gives it. A missing week has none.
type Week struct{ LogRate, Variance float64 }

// vague keeps the logarithm of an empty count finite.
const vague = 0.5

// Weekly fits the quasi-Poisson model count ~ exposure × week × weekday (McCullagh and Nelder, Generalized Linear
// Models, 1989), and returns each seven days' rate. A week that lacks some weekdays is thus comparable with the rest.
// The dispersion is Pearson's, but at least 1, and has so many degrees of freedom. With none, every week is missing.
func Weekly(days []Day) (weeks []Week, freedom int) {
	const rounds = 20
	weeks = make([]Week, (len(days)+daysPerWeek-1)/daysPerWeek)
	byWeek, byWeekday := make([]Day, len(weeks)), [daysPerWeek]Day{}
	factors := [daysPerWeek]float64{1, 1, 1, 1, 1, 1, 1}
	for range rounds {
		clear(byWeek)
		clear(byWeekday[:])
		for i, day := range days {
			byWeek[i/daysPerWeek].add(day, factors[i%daysPerWeek])
		}
		for i, day := range days {
			byWeekday[i%daysPerWeek].add(day, byWeek[i/daysPerWeek].rate())
		}
		for weekday, sum := range byWeekday {
			factors[weekday] = sum.rate()
		}
	}
	pearson, freedom := 0.0, 1
	for i, day := range days {
		if mean := day.Exposure * byWeek[i/daysPerWeek].rate() * factors[i%daysPerWeek]; mean > 0 {
			pearson, freedom = pearson+(day.Count-mean)*(day.Count-mean)/mean, freedom+1
		}
	}
	for _, sum := range slices.Concat(byWeek, byWeekday[:]) {
		if sum.Count > 0 {
			freedom--
		}
	}
	for w, sum := range byWeek {
		if sum.Exposure > 0 && freedom > 0 {
			weeks[w] = Week{math.Log((sum.Count + vague) / sum.Exposure), max(1, pearson/float64(freedom)) / (sum.Count + vague)}
		}
	}
	return weeks, max(freedom, 0)
}

func (d *Day) add(day Day, factor float64) {
	if day.Exposure > 0 {
		d.Count, d.Exposure = d.Count+day.Count, d.Exposure+day.Exposure*factor
	}
}

func (d *Day) rate() float64 {
	if d.Count == 0 {
		return 0
	}
	return d.Count / d.Exposure
}

// withoutClosures returns the days, with those missing on which the place was shut or had yet to open: the weeks that
// are all but empty beside its busier ones, and the empty days next to them. To open is no slow change.
func withoutClosures(days []Day) []Day {
	const fewer, surely = 20, 20 // times fewer, of so many that were due
	var weeks []Day
	var rates []float64
	for week := range slices.Chunk(days, daysPerWeek) {
		var sum Day
		for _, day := range week {
			sum.add(day, 1)
		}
		weeks = append(weeks, sum)
		if sum.Count > 0 {
			rates = append(rates, sum.rate())
		}
	}
	kept := slices.Clone(days)
	if len(rates) == 0 {
		return kept
	}
	slices.Sort(rates)
	for w, week := range weeks {
		if due := rates[3*len(rates)/4] * week.Exposure; due < surely || week.Count*fewer > due {
			continue
		}
		from, to := w*daysPerWeek, min((w+1)*daysPerWeek, len(days))
		for from > 0 && kept[from-1].Count == 0 {
			from--
		}
		for to < len(days) && days[to].Count == 0 {
			to++
		}
		clear(kept[from:to])
	}
	return kept
}

// withoutOutliers returns the days, with those missing that are far from what their week and their weekday have.
func withoutOutliers(days []Day) []Day {
	const deviations, madToSD = 4, 1.4826
	logs := make([]float64, len(days))
	for i, day := range days {
		logs[i] = math.NaN()
		if day.Exposure > 0 {
			logs[i] = math.Log((day.Count + vague) / day.Exposure)
		}
	}
	polish(logs)
	var sizes []float64
	for i, residual := range logs {
		// On the scale of square roots, a count's variance does not depend on its mean.
		logs[i] = math.Abs(2 * math.Sqrt(days[i].Count+vague) * (1 - math.Exp(-residual/2)))
		if logs[i] > 1e-9 { // a day that is its own median says nothing of the spread
			sizes = append(sizes, logs[i])
		}
	}
	limit, kept := deviations*max(1, madToSD*quantile.Median(sizes)), slices.Clone(days)
	for i, size := range logs {
		if size > limit {
			kept[i] = Day{}
		}
	}
	return kept
}

// polish takes the medians of weeks and weekdays out of some days' values, of which NaN is missing (Tukey, 1977).
func polish(values []float64) {
	var present []float64
	sweep := func(from, to, step int) {
		present = present[:0]
		for i := from; i < to; i += step {
			if !math.IsNaN(values[i]) {
				present = append(present, values[i])
			}
		}
		median := quantile.Median(present)
		for i := from; i < to; i += step {
			values[i] -= median
		}
	}
	for range 2 {
		for weekday := range daysPerWeek {
			sweep(weekday, len(values), daysPerWeek)
		}
		for from := 0; from < len(values); from += daysPerWeek {
			sweep(from, min(from+daysPerWeek, len(values)), 1)
		}
	}
}
