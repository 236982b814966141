package model

import (
	"math"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// The rings that a span's rate is narrowed through, from the widest.
const (
	flankRing   = iota // the hours around the span, on the days of its kind
	likeRing           // the span's hours on the other days of their kind
	weekdayRing        // the span itself, in the other weeks
	rings
)

// belief is what the other days say of a span.
type belief struct {
	// rate is the quiet count for each unit of exposure, as a mixture of gamma distributions. It is empty if there is nothing to go by.
	rate       negbin.Mixture
	dispersion Dispersion
	// measured is what the quiet days say of the dispersion.
	measured scatter
	history  History
}

// mostRepeats is room for the days that a span is set against.
const mostRepeats = 18 * daysPerWeek

// believe narrows the subject's rate down to a span, without the span's own counts.
func (b *Baseline) believe(span ticks, side Side) (result belief) {
	if b.whole.exposure <= 0 {
		return result
	}
	m, p, mixed := b.model, b.model.Params, side == anyState
	if mixed {
		side = Even
	}
	var buffers [2][mostRepeats]repeat
	flanks, own := b.repeats(span, side, &buffers)
	low, high := p.States.Quiet, 0.5
	switch {
	case b.selection.Class == counts.CityClass: // holidays and storms make it low, so its quiet state is its commonest
		low = high
	case side == AgainstLull:
		low, high = p.States.Dark, p.States.Dark
	case side == AgainstSurge:
		high = low
	}
	twoStates := b.selection.Halvings == 0 // in a sample, a habit's weeks differ so much that some would pass for events
	flanks.side, own.side, flanks.mixed, own.mixed = side, side, mixed, mixed
	whole := b.whole.times(1 / (1 + b.dispersion(clock.SlotsPerDay).Clump))
	prior := negbin.Dist{Mean: whole.rate(), Shape: whole.count + vague}
	result.rate = make(negbin.Mixture, 0, ways+2)
	today := m.days - floorDiv(span.from, clock.SlotsPerDay)
	narrow := func(ring int, s *states, weights byWeekday) {
		var seen reading
		days := 0.0
		for i := range s.repeats {
			if r := &s.repeats[i]; r.odd == 0 {
				weight := weights[r.weekday] * m.recency(today-int(r.days), p.Rings.HalfLife)
				seen, days = seen.plus(r.times(weight)), days+weight
			}
		}
		// Dispersion, and long spans that overlap on neighbouring days, make a count tell less than a Poisson one.
		seen = seen.times(1 / s.dispersion.Inflation(seen.count/max(days, 1)))
		if ring != weekdayRing {
			seen = seen.times(min(1, clock.SlotsPerDay/float64(span.len())))
		}
		result.rate = p.Rings.resembling(result.rate[:0], ring, prior, seen)
		// An archive of one week has no other to wait for, so it must judge as it is.
		if ring == weekdayRing && (m.View.OneSided || days > 0) {
			result.rate = append(result.rate, b.unmetHabit())
		}
		update(result.rate, seen)
		prior = collapse(result.rate)
	}

	if twoStates {
		flanks.find(prior.Mean, low, high)
	}
	narrow(flankRing, &flanks, flanks.like)
	if twoStates {
		own.find(prior.Mean, low, high)
		result.measured = own.scatter(m.knowsWeekdays())
	}
	own.dispersion = result.measured.shrunk(own.dispersion, b.selection.Class, &p.Spread)
	others := own.like
	others[0] = 0
	narrow(likeRing, &own, others)
	narrow(weekdayRing, &own, ownWeekday)

	result.dispersion, result.history = own.dispersion, own.history()
	if around := flanks.history(); around.Chances > result.history.Chances {
		result.history = History{max(around.BusyDays, result.history.BusyDays), around.Chances}
	}
	return result
}

// recency returns how much a day counts that is so many days old. Only where the view ends now do older ones count less.
func (m *Model) recency(age int, halfLife float64) float64 {
	if !m.View.OneSided {
		return 1
	}
	halvings := float64(age) / halfLife
	return 1 / (1 + halvings*(0.693+halvings*(0.24+halvings*0.067))) // a power of two, nearly, at a fraction of the cost
}

// repeats reads what the other days had in the hours around a span, and in the span itself.
func (b *Baseline) repeats(span ticks, side Side, buffers *[2][mostRepeats]repeat) (flanks, own states) {
	m, p := b.model, b.model.Params
	today, flank := floorDiv(span.from, clock.SlotsPerDay), p.Rings.FlankHours*clock.SlotsPerHour
	reach := min(p.States.MemoryDays+p.States.HindsightDays, mostRepeats)
	first := max(m.first, min(today-p.States.MemoryDays, m.days-reach))
	remembered := max(today, first+p.States.MemoryDays)
	if side == AgainstLull { // it takes few dark days to make a lull usual, and those of the lull itself would do
		remembered = max(today, first+p.States.MemoryDays/2)
	}
	own = states{p: &p.States, repeats: buffers[0][:0], like: m.Priors.Kinds.like(span), dispersion: b.dispersion(span.len())}
	flanks = states{p: &p.States, repeats: buffers[1][:0], like: own.like, dispersion: b.dispersion(span.len() + 2*flank)}
	weekday := int16(floorMod(first-today-1, daysPerWeek))
	for day := first; day < min(m.days, first+reach); day++ {
		days := day - today
		weekday = (weekday + 1) % daysPerWeek
		if max(days, -days)*clock.SlotsPerDay < span.len()+flank {
			continue
		}
		// As far as a day is of another kind, the span itself is one of the hours around.
		other := b.read(span.shift(days))
		around := b.read(span.shift(days).widen(flank)).minus(other.times(own.like[weekday]))
		for i, s := range [2]*states{&own, &flanks} {
			if r := [2]reading{other, around}[i]; r.exposure > tiny {
				s.repeats = append(s.repeats, repeat{reading: reading{r.count, r.exposure * b.level[day]}, days: int16(days), weekday: weekday})
				if day < remembered {
					s.remembered++
				}
			}
		}
	}
	return flanks, own
}

// tiny is an exposure that is only what rounding has left of none.
const tiny = 1e-6

// unmetHabit is the belief that an hour has a weekly habit which the record has yet to show.
// Each week without it makes it smaller, so it is a warm-up that ends by itself.
func (b *Baseline) unmetHabit() negbin.Component {
	p := &b.model.Params.Rings
	rate := math.Ldexp(p.UnmetShare, -b.selection.Halvings)
	return negbin.Component{Dist: negbin.Dist{Mean: rate, Shape: vague}, Weight: p.UnmetChance}
}

// ways is how many degrees of likeness there are between a ring and the one around it.
const ways = 4

// resembling appends the ways in which a ring's rate may resemble a prior.
func (p *RingParams) resembling(into negbin.Mixture, ring int, prior negbin.Dist, seen reading) negbin.Mixture {
	apart := p.Apart[ring]
	shape, chance := p.Closest, (1-apart)*(1-apart)*(1-apart)
	for way := range ways {
		into = append(into, negbin.Component{Dist: negbin.Dist{Mean: prior.Mean, Shape: 1 / (1/prior.Shape + 1/shape)}, Weight: chance})
		shape, chance = shape/p.Spacing, chance*apart/(1-apart)*float64(ways-1-way)/float64(way+1)
	}
	if seen.exposure > 0 && seen.count > prior.Mean*seen.exposure { // without a sign of a habit there is no reason to allow for any rate at all
		into = append(into, negbin.Component{Dist: negbin.Dist{Mean: seen.count / seen.exposure, Shape: vague}, Weight: p.Unrelated})
	}
	return into
}

// update turns a belief about a rate into that after a reading, by Bayes's rule.
func update(rate negbin.Mixture, seen reading) {
	var logs [ways + 2]float64
	highest, total := math.Inf(-1), 0.0
	for i, before := range rate {
		if seen.exposure > 0 {
			logs[i] = negbin.Dist{Mean: before.Mean * seen.exposure, Shape: before.Shape}.LogProb(seen.count)
		}
		highest = max(highest, logs[i])
		rate[i].Dist = negbin.Dist{Mean: (before.Shape + seen.count) / (before.Shape/before.Mean + seen.exposure), Shape: before.Shape + seen.count}
	}
	for i := range rate {
		rate[i].Weight *= math.Exp(logs[i] - highest)
		total += rate[i].Weight
	}
	for i := range rate {
		rate[i].Weight /= total
	}
}

// collapse returns the one gamma distribution with a mixture's mean and variance.
func collapse(rate negbin.Mixture) negbin.Dist {
	mean, variance := rate.Mean(), 0.0
	for _, part := range rate {
		variance += part.Weight * (part.Mean*part.Mean/part.Shape + (part.Mean-mean)*(part.Mean-mean))
	}
	return negbin.Dist{Mean: mean, Shape: mean * mean / variance}
}
