package model

import (
	"math"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/stat/negbin"
)

// Forecast returns the distribution of the count in a span if the subject is quiet, the
// city as usual and every feed up. It is empty if the view has nothing to go by.
func (b *Baseline) Forecast(span clock.Span) negbin.Mixture {
	return b.distribution(b.rates(span), b.usualExposure(span), b.dispersion.At(span.Len()))
}

// Side says which way a forecast leans where the record leaves doubt.
type Side int

// A surge must stand against the most that could have been due, and a lull against the least.
const (
	AgainstLull  Side = -1
	Even         Side = 0
	AgainstSurge Side = 1
)

// Given is Forecast for a span whose counts are in: it takes the rest of the city, and
// the feeds that were out, as given. So rain is one event, and not a thousand local ones.
func (b *Baseline) Given(span clock.Span, city Pulse, observed float64, side Side) negbin.Mixture {
	due := city.Most
	if side == AgainstLull {
		due = city.Least
	}
	if due == 0 {
		return nil
	}
	rates, dispersion := b.rates(span), b.dispersion.At(span.Len())
	if side == AgainstSurge && b.selection.Class != counts.CityClass {
		rates = b.apartFromSteps(rates, span)
	}
	coverage := due / city.Usual
	exposure, level := b.usualExposure(span)*coverage, 1.0
	if b.selection.Class >= counts.TagClass { // a crowd is in one place, but it uses everyone's tags
		city.Cleared = city.Everyone
	}
	if b.selection.Class != counts.CityClass {
		level = b.model.restLevel(city, observed, rates.Mean()*exposure)
	}
	if side == AgainstLull {
		level = min(level, 1) // a place that stays as usual in a busy city is no lull
		// A negative binomial makes its clumps of many small groups and a few large
		// ones. Groups of one size, with the same variance, are all absent more often.
		dispersion.Clump *= 1 + math.Log1p(dispersion.Clump)
	}
	dispersion.Rate += b.model.scatter(level, city.Most/city.Usual)
	return b.distribution(rates, exposure*b.model.following(level), dispersion)
}

// usualExposure returns a span's exposure, with the subject's level, when the city is as usual.
func (b *Baseline) usualExposure(span clock.Span) (exposure float64) {
	m := b.model
	for slot := span.From; slot < span.To; slot++ {
		at := m.tick(slot)
		usual := m.rhythm[floorMod(at, clock.SlotsPerDay)]
		if b.selection.Class != counts.CityClass {
			usual = m.usualAt(at)
		}
		exposure += usual * b.level.expected(m.day(at))
	}
	return exposure
}

// rates returns the belief about a span's rate, with what a new habit or a new level leaves open.
func (b *Baseline) rates(span clock.Span) negbin.Mixture {
	m, at := b.model, b.model.ticks(span)
	believed := b.believe(at)
	rates := believed.quiet
	if believed.habit.exposure > 0 && len(rates) > 0 {
		const even = 0.5
		habit := negbin.Dist{Mean: believed.habit.rate(), Shape: believed.habit.count + vague}
		rates = blend(rates, negbin.Mixture{{Dist: habit, Weight: 1}}, even)
	}
	day := m.day(at.to - 1)
	r := b.level.regimeOf(day)
	variance := r.variance + m.Priors.Level.Wander*max(0, float64(at.to)/clock.SlotsPerDay-float64(m.days))
	for i := range rates {
		rates[i].Shape = 1 / (1/rates[i].Shape + variance)
	}
	if r.from > 0 && day >= r.from+r.news && m.days-r.from < m.Priors.Steps.RelapseDays && len(rates) > 0 {
		before := negbin.Mixture{{Dist: collapse(rates), Weight: 1}}.Scaled(b.level.byDay[r.from-1] / b.level.byDay[day])
		rates = blend(rates, before, m.Priors.Steps.Relapse)
	}
	return rates
}

// apartFromSteps allows for hours that took no part in a step: a bar stays open when the shops beside it close.
func (b *Baseline) apartFromSteps(rates negbin.Mixture, span clock.Span) negbin.Mixture {
	day, highest := b.model.day(b.model.tick(span.To-1)), 0.0
	own := b.level.regimeOf(day)
	for _, r := range b.level.regimes {
		if r.from != own.from {
			highest = max(highest, b.level.byDay[r.from])
		}
	}
	if len(rates) == 0 || day < own.from+own.news || highest <= b.level.byDay[day] {
		return rates
	}
	return blend(rates, negbin.Mixture{{Dist: collapse(rates), Weight: 1}}.Scaled(highest/b.level.byDay[day]), b.model.Priors.Steps.Apart)
}

// blend returns a mixture that draws from the second with the given chance.
func blend(first, second negbin.Mixture, chance float64) negbin.Mixture {
	for i := range first {
		first[i].Weight *= 1 - chance
	}
	for _, part := range second {
		first = append(first, negbin.Component{Dist: part.Dist, Weight: part.Weight * chance})
	}
	return first
}

// distribution turns a belief about a rate, which it overwrites, into that of a count.
func (b *Baseline) distribution(rates negbin.Mixture, exposure float64, d Dispersion) negbin.Mixture {
	if exposure <= 0 {
		return nil
	}
	for i, part := range rates {
		rates[i].Dist = d.around(part.Mean*exposure, 1/part.Shape)
	}
	return rates
}

// Outlook is Forecast for someone who plans ahead. It does not assume that the subject
// is quiet: an hour that has often been busy, or empty, may be so again, and a holiday may be like a day of rest.
func (b *Baseline) Outlook(span clock.Span) negbin.Mixture {
	m, outlook := b.model, b.outlook(span)
	if !m.isHoliday(span) || len(outlook) == 0 {
		return outlook
	}
	return blend(outlook, b.outlook(m.onDayOfRest(span)), m.restfulness)
}

func (b *Baseline) outlook(span clock.Span) negbin.Mixture {
	quiet := b.Forecast(span)
	at := b.model.ticks(span)
	var odd reading
	var quietHours, oddHours float64
	for days := -floorDiv(at.to, clock.SlotsPerDay); at.shift(days).from < len(b.model.covered); days++ {
		usual, other := b.states(at.shift(days))
		quietHours, oddHours = quietHours+usual, oddHours+other
		if other > 0 {
			_, seen := b.read(at.shift(days))
			odd = odd.plus(seen)
		}
	}
	if len(quiet) == 0 || odd.exposure == 0 || b.usualExposure(span) == 0 {
		return quiet
	}
	const shape = 2 // no two events are alike
	busy := negbin.Dist{Mean: odd.rate() * b.usualExposure(span), Shape: shape}
	return blend(quiet, negbin.Mixture{{Dist: busy, Weight: 1}}, oddHours/(oddHours+quietHours))
}
