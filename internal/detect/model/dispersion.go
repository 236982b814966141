package model

import (
	"math"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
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

func (d *Dispersions) daily() Dispersion { return d[len(d)-1] }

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
	return d.daily()
}

// moments are the normal equations of a weighted regression of excess variance on the two parts of a dispersion.
type moments struct{ clumps, both, rates, onClump, onRate float64 }

func (m *moments) add(other moments, weight float64) {
	m.clumps, m.both, m.rates = m.clumps+weight*other.clumps, m.both+weight*other.both, m.rates+weight*other.rates
	m.onClump, m.onRate = m.onClump+weight*other.onClump, m.onRate+weight*other.onRate
}

// solve returns the dispersion that fits best, given a prior with standard deviations, and its standard errors.
func (m moments) solve(prior, deviation Dispersion) (fit, errors Dispersion) {
	onClump, onRate := 1/(deviation.Clump*deviation.Clump), 1/(deviation.Rate*deviation.Rate)
	m.add(moments{clumps: onClump, rates: onRate, onClump: onClump * prior.Clump, onRate: onRate * prior.Rate}, 1)
	determinant := m.clumps*m.rates - m.both*m.both
	fit = Dispersion{(m.rates*m.onClump - m.both*m.onRate) / determinant, (m.clumps*m.onRate - m.both*m.onClump) / determinant}
	switch {
	case fit.Clump < 0:
		fit = Dispersion{Rate: max(0, m.onRate/m.rates)}
	case fit.Rate < 0:
		fit = Dispersion{Clump: max(0, m.onClump/m.clumps)}
	}
	return fit, Dispersion{math.Sqrt(1 / m.clumps), math.Sqrt(1 / m.rates)}
}

// repeats adds up the windows at one time of the period.
type repeats struct{ count, mean, pairs, squares float64 }

func (r *repeats) add(count, mean float64) {
	r.count, r.mean, r.pairs, r.squares = r.count+count, r.mean+mean, r.pairs+count*(count-1), r.squares+mean*mean
}

// moments measures the quiet windows of each length.
func (r *record) moments(guess *Dispersions) (all [len(windowHours)]moments) {
	const middle = 4 // windowHours[1]
	for first := range r.period {
		var short [hoursPerDay]repeats
		var medium [hoursPerDay / middle]repeats
		var long repeats
		for d := first; d < len(r.days); d += r.period {
			quiet, rates, level := &r.days[d].quiet, &r.rates[d%daysPerWeek], r.level[d]
			var whole reading
			for window := range medium {
				var part reading
				for hour := window * middle; hour < (window+1)*middle; hour++ {
					count, mean := quiet.count[hour], quiet.exposure[hour]*rates[hour]*level
					short[hour].add(count, mean)
					part = part.plus(reading{count, mean})
				}
				medium[window].add(part.count, part.exposure)
				whole = whole.plus(part)
			}
			long.add(whole.count, whole.exposure)
		}
		for i, windows := range [...][]repeats{short[:], medium[:], {long}} {
			for _, w := range windows {
				all[i].measure(w, guess[i])
			}
		}
	}
	return all
}

// measure sets the windows at one time of the period against their own total, so that an error in their mean does not count.
func (m *moments) measure(w repeats, guess Dispersion) {
	if w.count == 0 || w.squares == 0 {
		return
	}
	// Two people fall in the same window with the chance alike, if they come one by one at a steady rate.
	alike := w.squares / (w.mean * w.mean)
	mean, excess := w.count*alike, w.pairs-w.count*(w.count-1)*alike
	clump, rate := w.count*(1-alike), w.count*mean*(1-alike)
	inflation, groups := guess.Inflation(mean), guess.Clump+slightest.Clump
	if variance := 2*rate*inflation*inflation + 2*clump*groups*(1+3*groups)*(1+groups); variance > 1e-9 {
		m.add(moments{clump * clump, clump * rate, rate * rate, clump * excess, rate * excess}, 1/variance)
	}
}

// slightest is a dispersion too small to matter, which keeps a class that has none from ruling it out for its members.
var slightest = Dispersion{Clump: 0.05, Rate: 0.002}

// ownDispersions shrinks a subject's measured dispersion towards its class's.
func (m *Model) ownDispersions(class counts.Class, measured [len(windowHours)]moments) Dispersions {
	p, own := m.Priors.Spread, m.Priors.Dispersions[class]
	for i, prior := range own {
		deviation := Dispersion{prior.Clump + p.Freedom.Clump, prior.Rate + p.Freedom.Rate}
		fit, errors := measured[i].solve(prior, deviation)
		// What is not known of a subject is known of its class, so only what has been learned is in doubt.
		doubt := func(err, deviation float64) float64 {
			return err * math.Sqrt(max(0, 1-err*err/(deviation*deviation)))
		}
		own[i] = Dispersion{fit.Clump + p.Doubt.Clump*doubt(errors.Clump, deviation.Clump), fit.Rate + p.Doubt.Rate*doubt(errors.Rate, deviation.Rate)}
		if class == counts.CityClass {
			own[i] = Dispersion{fit.Clump, max(fit.Rate, p.CityFloor)}
		}
	}
	return own
}
