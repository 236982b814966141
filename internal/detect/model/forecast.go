package model

import (
	"math"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// Side says which way a forecast leans where the record leaves doubt.
type Side int

// A surge must stand against the most that could have been due, and a lull against the least.
const (
	AgainstLull  Side = -1
	Even         Side = 0
	AgainstSurge Side = 1
	// anyState is Even, but learns from the odd days too.
	anyState Side = 2
)

// Forecast returns the distribution of the count in a span if the subject is quiet, the
// city as usual and every feed up. It is empty if the view has nothing to go by.
func (b *Baseline) Forecast(span clock.Span) negbin.Mixture {
	believed := b.believe(b.model.ticks(span), Even)
	return distribution(believed.rate, b.usualExposure(span), believed.dispersion)
}

// Given is Forecast for a span whose counts are in: it takes the rest of the city, and the feeds and stations that were out, as
// given. So rain is one event, and not a thousand local ones.
func (b *Baseline) Given(span clock.Span, city CityCount, observed float64, side Side) (forecast negbin.Mixture, history History) {
	m, due := b.model, city.Most
	if side == AgainstLull {
		due = city.Least
	}
	reported := m.roster.Reporting(b.selection, span)
	if due == 0 || reported == 0 || math.IsInf(reported, 1) || b.selection.Class < counts.CityClass && !m.roster.Enough(reported) {
		return nil, history
	}
	believed := b.believe(m.ticks(span), side)
	exposure, level, dispersion := b.usualExposure(span)*reported*due/city.Usual, 1.0, believed.dispersion
	if b.selection.Class >= counts.TagClass { // a crowd is in one place, but it uses everyone's tags
		city.Cleared = city.Everyone
	}
	if b.selection.Class != counts.CityClass {
		// The less of the city that is left, the less it says.
		level = 1 + (1-b.share)*(m.restLevel(city, observed, believed.rate.Mean()*exposure)-1)
	}
	if side == AgainstLull {
		level = min(level, 1) // a place that stays as usual in a busy city is no lull
		// A negative binomial makes its clumps of many small groups and a few large
		// ones. Groups of one size, with the same variance, are all absent more often.
		dispersion.Clump *= 1 + math.Log1p(dispersion.Clump)
	}
	if side == AgainstSurge && b.selection.Class != counts.CityClass && len(b.selection.Squares) > 0 {
		beyondPoisson := m.Params.Spread.Floor * believed.rate.Mean() * exposure // small counts hide such a doubt, and need none
		dispersion.Rate = max(dispersion.Rate, m.Params.Spread.Floor*beyondPoisson/(1+beyondPoisson))
	}
	dispersion.Rate += m.unevenness(level, reported*city.Most/city.Usual)
	return distribution(believed.rate, exposure*m.following(level), dispersion), believed.history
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
		exposure += usual * b.level[m.day(at)]
	}
	return exposure
}

// distribution turns a belief about a rate, which it overwrites, into that of a count.
func distribution(rates negbin.Mixture, exposure float64, d Dispersion) negbin.Mixture {
	if exposure <= 0 {
		return nil
	}
	for i, part := range rates {
		rates[i].Dist = d.around(part.Mean*exposure, 1/part.Shape)
	}
	return rates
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

// Outlook is Forecast for someone who plans ahead. It does not assume that the subject
// is quiet: it learns from the busy and the empty days too, and a holiday may be like a day of rest.
func (b *Baseline) Outlook(span clock.Span) negbin.Mixture {
	m, outlook := b.model, b.Ordinary(span)
	if !m.IsHoliday(span) || len(outlook) == 0 {
		return outlook
	}
	return blend(outlook, b.Ordinary(m.onDayOfRest(span)), m.Priors.Rest)
}

// Ordinary is Outlook for a day that is no holiday.
func (b *Baseline) Ordinary(span clock.Span) negbin.Mixture {
	believed := b.believe(b.model.ticks(span), anyState)
	return distribution(believed.rate, b.usualExposure(span), believed.dispersion)
}
