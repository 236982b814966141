package model

import (
	"math"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/stat/negbin"
)

// unmetHabit is the belief that an hour has a weekly habit which a stream, or a sample, has yet to meet.
// Each week without it makes it smaller, so it is a warm-up that ends by itself.
func (b *Baseline) unmetHabit(usual negbin.Dist) negbin.Component {
	p := b.model.Priors.Habits
	rate := p.UnmetRatio*usual.Mean + math.Ldexp(p.UnmetShare, -b.selection.Halvings)/b.level.expected(b.model.days)
	return negbin.Component{Dist: negbin.Dist{Mean: rate, Shape: vague}, Weight: p.UnmetChance}
}

// newHabit returns what a span had on the latest days or in the latest weeks, if they were all odd.
func (b *Baseline) newHabit(span ticks) (habit reading) {
	p := b.model.Priors
	run, unbroken := b.oddRun(span, daysPerWeek, p.Habits.Weeks, 0)
	if len(run) == 0 || !b.isWeekly(span, len(run), unbroken) {
		run, _ = b.oddRun(span, 1, p.Steps.Days, p.Steps.Pause)
		if len(run) < p.Steps.Days || span.to-span.from > clock.SlotsPerDay {
			return reading{}
		}
	}
	for _, other := range run {
		quiet, odd := b.read(other)
		habit = habit.plus(quiet).plus(odd)
	}
	return b.discounted(habit, float64(len(run)), span.to-span.from)
}

// oddRun returns the odd repeats of a span, at steps of so many days, up to the first long pause.
// A habit is news at first, so later repeats count only where the record has too few earlier ones.
func (b *Baseline) oddRun(span ticks, days, enough, pause int) (run []ticks, unbroken bool) {
	for _, step := range [2]int{-days, days} {
		paused := 0
		for other := span.shift(step); b.model.holds((other.from+other.to)/2) || step < 0 && other.from > 0; other = other.shift(step) {
			switch quiet, odd := b.states(other); {
			case odd > 0:
				run, paused = append(run, other), 0
			case quiet > 0 && paused == pause:
				return run, false
			case quiet > 0:
				paused++
			}
		}
		if len(run) >= enough {
			return run, false
		}
	}
	return run, true
}

// isWeekly reports whether a run of odd weeks is more than a place that is often busy would have by chance.
func (b *Baseline) isWeekly(span ticks, weeks int, unbroken bool) bool {
	p := b.model.Priors.Habits
	middle := (span.from + span.to) / 2
	odd := vague
	for day, hours := range b.odd {
		if hours.has(floorMod(middle, clock.SlotsPerDay)/clock.SlotsPerHour) && floorMod(day-floorDiv(middle, clock.SlotsPerDay), daysPerWeek) != 0 {
			odd++
		}
	}
	chance := math.Pow(odd/(b.model.coveredDays+1), float64(weeks))
	if unbroken { // no week says otherwise
		return chance < p.UnbrokenCoincidence
	}
	if b.busyDays[floorMod(middle, clock.SlotsPerDay)/clock.SlotsPerHour] >= b.model.Priors.States.BusyDays { // a venue has its favourite nights
		return weeks >= 2*p.Weeks
	}
	return weeks >= p.Weeks && chance < p.Coincidence
}
