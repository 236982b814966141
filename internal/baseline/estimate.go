package baseline

import (
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
)

// likeness is a guess at how closely one rate follows another: a gamma
// distribution's shape, with the guess's weight. A shape of 0 means not at all.
type likeness struct{ shape, weight float64 }

var (
	// A place's share of the city differs a good deal between parts of the day.
	likeAlways = [4]likeness{{8, 0.4}, {2, 0.4}, {0.7, 0.17}, {0, 0.03}}
	// A place at some hours mostly resembles the hours around them, unless it has a sharp habit.
	likeFlanks = [4]likeness{{30, 0.35}, {6, 0.45}, {1.5, 0.17}, {0, 0.03}}
	// One weekday mostly resembles the others of its kind, unless the place has a weekly habit.
	likeOtherDays = [4]likeness{{100, 0.55}, {15, 0.36}, {3, 0.08}, {0, 0.01}}
)

// vagueShape is the shape of a belief that rests on nothing.
const vagueShape = 0.5

// estimate returns the belief about the subject's rate, as a blend of gamma
// distributions, from the days in m.days. It narrows in four steps: all hours,
// the hours around the span on all days, the span on days of the same kind, and the span on
// the same weekday. Each step counts for more the more posts it has.
func (m *Model) estimate(noise Noise, kind event.Kind, slots int, always reading) event.Forecast {
	if !slices.ContainsFunc(m.days, func(d comparison) bool { return d.exact.exposure > 0 }) {
		return event.Forecast{}
	}
	wide := m.pool(noise, 0, func(d *comparison) (reading, bool) {
		if d.sameKind {
			return d.flank, true
		}
		return d.flank.plus(d.exact), true
	})
	// Long spans on neighbouring days overlap, and so tell less than their sum.
	wide = wide.over(max(1, float64(slots+2*flank)/clock.SlotsPerDay))
	prior := event.Count{Mean: (always.count + vagueShape) / always.exposure, Shape: always.count + vagueShape}
	prior = collapse(update(prior, wide, &likeAlways))

	alike := m.pool(noise, prior.Mean, func(d *comparison) (reading, bool) { return d.exact, d.sameKind && !d.sameWeekday() })
	if alike.exposure == 0 { // the first weekend has only working days to go by, and loosely
		const worth = 4
		alike = m.pool(noise, prior.Mean, func(d *comparison) (reading, bool) { return d.exact, !d.sameKind })
		alike = alike.over(max(1, alike.count/worth))
	}
	prior = collapse(update(prior, alike.over(max(1, float64(slots)/clock.SlotsPerDay)), &likeFlanks))

	weekly := m.pool(noise, prior.Mean, func(d *comparison) (reading, bool) { return d.exact, d.sameWeekday() })
	return m.followChange(update(prior, weekly, &likeOtherDays), noise, kind)
}

// pool adds up the chosen readings, less the effect of past events, and returns
// them as the Poisson count and exposure that would tell as much.
func (m *Model) pool(noise Noise, priorRate float64, choose func(*comparison) (reading, bool)) reading {
	readings := m.scratch[:0]
	for i := range m.days {
		if r, ok := choose(&m.days[i]); ok && r.exposure > 0 {
			readings = append(readings, r)
		}
	}
	m.scratch = readings
	if len(readings) == 0 {
		return reading{}
	}
	total := tame(readings, noise, priorRate)
	return total.over(noise.Inflation(total.count / float64(len(readings))))
}

// tame pulls in each reading that lies far from what the others suggest, so that
// one past event neither hides the next nor makes ordinary days look like lulls.
// It returns their sum.
func tame(readings []reading, noise Noise, priorRate float64) reading {
	const rounds, deviations, margin = 4, 3, 1.5
	var total reading
	for _, r := range readings {
		total = total.plus(r)
	}
	pull := func(side float64) (moved bool) {
		for i := range readings {
			r := &readings[i]
			rate := (total.count - r.count) / (total.exposure - r.exposure)
			if side*(r.count-rate*r.exposure) <= margin {
				continue
			}
			if side > 0 {
				rate = max(rate, priorRate)
			}
			mean := rate * r.exposure
			bound := mean + side*(deviations*math.Sqrt(mean*noise.Inflation(mean))+margin)
			if side > 0 && r.count-bound > (bound-mean)/2 { // plainly an event, which says nothing of the rate
				bound = mean
			}
			if side*(r.count-bound) > 0 {
				total.count, r.count, moved = total.count+bound-r.count, bound, true
			}
		}
		return moved
	}
	for round := 0; len(readings) > 1 && round < rounds && pull(+1); round++ {
	}
	if len(readings) > 2 {
		pull(-1)
	}
	return total
}

// update returns the belief about a rate after seeing a reading, when the rate
// resembles the prior in one of the given ways.
func update(prior event.Count, seen reading, ways *[4]likeness) event.Forecast {
	var rate event.Forecast
	total := math.Inf(-1)
	for i, way := range ways {
		before := event.Count{Mean: prior.Mean, Shape: 1 / (1/prior.Shape + 1/way.shape)}
		if way.shape == 0 {
			if seen.count <= prior.Mean*seen.exposure { // no sign of a habit
				rate.Weights[i] = math.Inf(-1)
				continue
			}
			before = event.Count{Mean: seen.count / seen.exposure, Shape: vagueShape}
		}
		rate.Weights[i] = math.Log(way.weight)
		if seen.exposure > 0 {
			rate.Weights[i] += event.Count{Mean: before.Mean * seen.exposure, Shape: before.Shape}.LogProb(seen.count)
		}
		total = event.LogAdd(total, rate.Weights[i])
		shape := before.Shape + seen.count
		rate.Parts[i] = event.Count{Mean: shape / (before.Shape/before.Mean + seen.exposure), Shape: shape}
	}
	for i := range rate.Weights {
		rate.Weights[i] = math.Exp(rate.Weights[i] - total)
	}
	return rate
}

// collapse returns the one gamma distribution with the blend's mean and variance.
func collapse(rate event.Forecast) event.Count {
	mean, variance := rate.Mean(), 0.0
	for i, part := range rate.Parts {
		if weight := rate.Weights[i]; weight > 0 {
			variance += weight * (part.Mean*part.Mean/part.Shape + (part.Mean-mean)*(part.Mean-mean))
		}
	}
	return event.Count{Mean: mean, Shape: mean * mean / variance}
}
