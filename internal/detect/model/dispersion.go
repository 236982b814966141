package model

import (
	"math"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// Dispersion is how much more than a Poisson count a real one varies about its
// mean: the variance is mean × (1 + Clump + Rate × mean).
type Dispersion struct {
	Clump float64 // from people who come in groups
	Rate  float64 // from a rate that differs from day to day: its squared coefficient of variation
}

// Inflation returns the variance of a count with the given mean, as a multiple of that mean.
func (d Dispersion) Inflation(mean float64) float64 { return 1 + d.Clump + d.Rate*mean }

// around returns the distribution of a count whose mean is itself known only to within a relative variance.
func (d Dispersion) around(mean, variance float64) negbin.Dist {
	return negbin.Dist{Mean: mean, Shape: 1 / ((1+d.Rate)*variance + d.Rate + d.Clump/mean + 1/negbin.PoissonShape)}
}

// windowHours are the lengths of span at which dispersion is measured.
var windowHours = [...]int{1, 4, hoursPerDay}

// Dispersions has a dispersion for each of the windows.
type Dispersions [len(windowHours)]Dispersion

// At returns the dispersion of a span of so many slots.
func (d *Dispersions) At(slots int) Dispersion {
	hours := float64(slots) / clock.SlotsPerHour
	for i, longer := range windowHours {
		if hours > float64(longer) {
			continue
		}
		if i == 0 {
			return d[0]
		}
		shorter := float64(windowHours[i-1])
		way := math.Log(hours/shorter) / math.Log(float64(longer)/shorter)
		return Dispersion{d[i-1].Clump + way*(d[i].Clump-d[i-1].Clump), d[i-1].Rate + way*(d[i].Rate-d[i-1].Rate)}
	}
	return d[len(d)-1]
}

// scatter is the variance of a span's quiet repeats, as a multiple of their mean.
type scatter struct {
	inflation, mean float64
	// weight is how many days' worth it rests on. Days that seldom have anyone say little.
	weight float64
}

// scatter sets each quiet repeat against the others of its weekday, or else against all the like days.
func (s *states) scatter(weekdaysApart bool) scatter {
	var sums [daysPerWeek]reading
	weights, group := s.like, [daysPerWeek]int{}
	for weekday, like := range weights {
		if weekdaysApart {
			group[weekday] = weekday
		} else if like < alike {
			group[weekday], weights[weekday] = 1, 0
		}
	}
	for i := range s.repeats {
		if r := &s.repeats[i]; r.odd == 0 {
			sums[group[r.weekday]] = sums[group[r.weekday]].plus(r.reading)
		}
	}
	var squares, means, freedom float64
	for i := range s.repeats {
		if r := &s.repeats[i]; r.odd == 0 {
			sum, weight := sums[group[r.weekday]], weights[r.weekday]
			part := r.exposure / sum.exposure
			mean := sum.count * part
			squares, means, freedom = squares+weight*(r.count-mean)*(r.count-mean), means+weight*(1-part)*mean, freedom+weight*(1-part)
		}
	}
	if means < tiny {
		return scatter{}
	}
	mean := means / freedom
	return scatter{squares / means, mean, freedom * mean / (mean + 1)}
}

// shrunk returns a subject's own dispersion, shrunk towards that of its class.
func (s scatter) shrunk(class Dispersion, of counts.Class, p *SpreadParams) Dispersion {
	usual := class.Inflation(s.mean)
	deviation := usual - 1 + p.Freedom
	prior := 2 * usual * usual / (deviation * deviation) // the days' worth that the class says
	own := (prior*usual + s.weight*s.inflation) / (prior + s.weight)
	// What is not known of a subject is known of its class, so only what has been learned is in doubt.
	own += p.Doubt * own * math.Sqrt(2*s.weight) / (prior + s.weight)
	factor := max(own-1, 0) / (usual - 1 + slightest)
	d := Dispersion{factor * (class.Clump + slightest), factor * class.Rate}
	if s.weight == 0 {
		d = class
	}
	if of == counts.CityClass {
		d.Rate = max(d.Rate, p.CityFloor)
	}
	return d
}

// slightest is a clump too small to matter, which keeps a class that has no dispersion from ruling it out for its members.
const slightest = 0.02

// fitDispersion regresses the excess variance of some spans on their means, by weighted least squares.
func fitDispersion(measured []scatter, start, guess Dispersion) Dispersion {
	const loose = 9 // the prior's variance, as a multiple of its square
	onClump, onRate := 1/(loose*start.Clump*start.Clump), 1/(loose*start.Rate*start.Rate)
	clumps, both, rates := onClump, 0.0, onRate
	onClump, onRate = onClump*start.Clump, onRate*start.Rate
	for _, s := range measured {
		if s.weight > 0 {
			// However well one subject is measured, it is one of the class, and the others differ from it.
			usual := guess.Inflation(s.mean)
			weight := 1 / (2*usual*usual/s.weight + (usual-1+slightest)*(usual-1+slightest))
			clumps, both, rates = clumps+weight, both+weight*s.mean, rates+weight*s.mean*s.mean
			onClump, onRate = onClump+weight*(s.inflation-1), onRate+weight*s.mean*(s.inflation-1)
		}
	}
	determinant := clumps*rates - both*both
	switch fit := (Dispersion{(rates*onClump - both*onRate) / determinant, (clumps*onRate - both*onClump) / determinant}); {
	case fit.Clump < 0:
		return Dispersion{Rate: max(0, onRate/rates)}
	case fit.Rate < 0:
		return Dispersion{Clump: max(0, onClump/clumps)}
	default:
		return fit
	}
}
