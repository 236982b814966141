package model

import (
	"math"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/stat/negbin"
)

// The rings that a span's rate is narrowed through, from the widest.
const (
	flankRing   = iota // the hours around the span, on all days
	likeRing           // the span's hours on the other days of their kind
	weekdayRing        // the span itself, in the other weeks
	rings
)

// ways is how many degrees of likeness there are between a ring and the one around it.
const ways = 5

// belief is what is known of a subject's count for each unit of exposure, as a
// mixture of gamma distributions. Its Dists give their means and shapes.
type belief struct {
	quiet negbin.Mixture
	// habit is what the latest weeks had, if they all departed from the quiet state.
	habit reading
}

// believe narrows the subject's rate down to a span, without the span's own counts.
func (b *Baseline) believe(span ticks) belief {
	p := &b.model.Priors.Rings
	week, own := b.weekWithout(span)
	var whole reading
	for _, r := range &week {
		whole = whole.plus(r)
	}
	if whole.exposure <= 1e-9*b.level.byDay[0] {
		return belief{}
	}
	whole = whole.times(1 / (1 + b.dispersion.daily().Clump))
	prior := negbin.Dist{Mean: whole.rate(), Shape: whole.count + vague}

	seen := b.wideRings(&week, span)
	seen[weekdayRing] = b.otherWeeks(&week, span, own)
	result := belief{quiet: make(negbin.Mixture, 0, ways+1), habit: b.newHabit(span)}
	for ring, r := range seen {
		result.quiet = resembling(result.quiet[:0], prior, r, &p.Shapes, &p.Chances[ring])
		if ring == weekdayRing && (b.model.View.OneSided || b.selection.Halvings > 0) {
			result.quiet = append(result.quiet, b.unmetHabit(prior))
		}
		update(result.quiet, r)
		prior = collapse(result.quiet)
	}
	return result
}

// weekWithout returns the quiet week without a span and its flanks, and the count that the span itself had in it.
func (b *Baseline) weekWithout(span ticks) (week [hoursPerWeek]reading, own float64) {
	week = b.week
	from, to := span.hours()
	flank := b.model.Priors.Rings.FlankHours
	around := ticks{(from - flank) * clock.SlotsPerHour, (to + flank) * clock.SlotsPerHour}
	b.eachHour(around, func(hour int, quarters [clock.SlotsPerHour]float32, r reading) {
		if b.isOdd(hour) {
			return
		}
		weight := b.model.weights[hour/hoursPerDay]
		rest := week[hour%hoursPerWeek].minus(r.times(weight))
		if rest.exposure < 1e-9*r.exposure { // only rounding is left
			rest = reading{}
		}
		week[hour%hoursPerWeek], own = rest, own+weight*span.countIn(hour, quarters)
	})
	return week, own
}

// countIn returns the count of those of an hour's slots that lie in the span.
func (t ticks) countIn(hour int, quarters [clock.SlotsPerHour]float32) (count float64) {
	for quarter, n := range quarters {
		if at := hour*clock.SlotsPerHour + quarter; at >= t.from && at < t.to {
			count += float64(n)
		}
	}
	return count
}

// wideRings returns the first two rings, each as the Poisson count and exposure that would tell as much.
func (b *Baseline) wideRings(week *[hoursPerWeek]reading, span ticks) (seen [rings]reading) {
	p := &b.model.Priors.Rings
	from, to := span.hours()
	var likeDays float64
	for hour := from - p.FlankHours; hour < to+p.FlankHours; hour++ {
		weekday, at := floorMod(hour, hoursPerWeek)/hoursPerDay, floorMod(hour, hoursPerDay)
		for other, like := range &b.model.Priors.Kinds.Like[at/bandHours][weekday] {
			r, inFlank := week[other*hoursPerDay+at], p.Unlike+(1-p.Unlike)*like
			switch {
			case hour < from || hour >= to:
				seen[flankRing] = seen[flankRing].plus(r.times(inFlank))
			case other != weekday:
				seen[likeRing], likeDays = seen[likeRing].plus(r.times(like)), likeDays+like/float64(to-from)
				seen[flankRing] = seen[flankRing].plus(r.times((1 - like) * inFlank))
			}
		}
	}
	weeks := b.model.weeks()
	seen[flankRing] = b.discounted(seen[flankRing], weeks*daysPerWeek, (to-from+2*p.FlankHours)*clock.SlotsPerHour)
	seen[likeRing] = b.discounted(seen[likeRing], max(1, weeks*likeDays), (to-from)*clock.SlotsPerHour)
	return seen
}

// discounted allows for the dispersion of the windows that make up a reading, and for long windows on neighbouring days overlapping.
func (b *Baseline) discounted(r reading, windows float64, slots int) reading {
	return r.times(1 / (b.dispersion.At(slots).Inflation(r.count/windows) * max(1, float64(slots)/clock.SlotsPerDay)))
}

// otherWeeks returns the last ring. It goes by the slot, since a train or a shift can fill one quarter of an hour.
func (b *Baseline) otherWeeks(week *[hoursPerWeek]reading, span ticks, own float64) (quiet reading) {
	from, to := span.hours()
	for hour := from; hour < to; hour++ {
		at := floorMod(hour, hoursPerWeek)
		quiet = quiet.plus(reading{span.countIn(hour, b.quarters[at]), week[at].exposure * b.model.partOfHour(hour, span)})
	}
	if quiet.exposure == 0 {
		return reading{}
	}
	weeks := b.model.weeks()
	return b.discounted(quiet.minus(reading{count: own}), weeks, span.to-span.from).times(max(1, float64(to-from)/hoursPerDay))
}

// resembling appends the ways in which a rate may resemble a prior.
func resembling(into negbin.Mixture, prior negbin.Dist, seen reading, shapes, chances *[ways]float64) negbin.Mixture {
	for way, shape := range shapes {
		rate := negbin.Dist{Mean: prior.Mean, Shape: 1 / (1/prior.Shape + 1/shape)}
		if shape == 0 {
			if seen.count <= prior.Mean*seen.exposure { // no sign of a habit, so no reason to allow for any rate at all
				continue
			}
			rate = negbin.Dist{Mean: seen.count / seen.exposure, Shape: vague}
		}
		into = append(into, negbin.Component{Dist: rate, Weight: chances[way]})
	}
	return into
}

// update turns a belief about a rate into that after a reading, by Bayes's rule.
func update(rate negbin.Mixture, seen reading) {
	var logs [ways + 1]float64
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
