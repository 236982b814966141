package model

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// fewest is the smallest count that can make a day odd.
const fewest = 3

// departure returns +1 for a count that is too high for the quiet state, -1 for one too low, and else 0.
func departure(count, mean float64, d Dispersion, deviance float64) int8 {
	// The deviance is an integral over the reciprocal of the variance, which is convex. That bounds it closely on both sides, without a logarithm.
	off, inflation := count-mean, d.Clump+d.Rate*mean
	variance := func(at float64) float64 { return at * (mean + at*inflation) } // times the mean
	squared, sign := off*off*mean, int8(math.Copysign(1, off))
	switch {
	case squared*(2*variance(count)+variance(mean)) < 6*deviance*variance(count)*variance(mean), off > 0 && count < fewest, off <= 0 && mean < deviance:
		return 0
	case squared >= 2*deviance*variance(mean+off/3), math.Abs(d.around(mean, 0).Deviance(count)) >= deviance:
		return sign
	}
	return 0
}

// repeat is what another day had at the time of a span.
type repeat struct {
	reading
	// days is how many days later than the span it is, and weekday that number less whole weeks.
	days, weekday int16
	// odd is +1 if it was busier than the quiet state, and -1 if it was emptier.
	odd int8
	// apart says that it is outside a lasting state, and stays odd.
	apart bool
}

// byWeekday has a number for the span's own weekday, and for each of the six after it.
type byWeekday = [daysPerWeek]float64

// ownWeekday gives all the weight to a span's own weekday.
var ownWeekday = byWeekday{1}

// states parts the repeats of a span, which are in time order, into the quiet ones and the odd ones.
type states struct {
	p       *StateParams
	repeats []repeat
	// like is how much each weekday says of the span, from 0 to 1.
	like       byWeekday
	dispersion Dispersion
	side       Side
	// remembered is how many of the repeats say which state is the quiet one. The later ones would make a change usual from its first day.
	remembered int
	// rates are those of the quiet state.
	rates byWeekday
}

// find marks the odd repeats. Where there are several states, the quiet one is that nearest to a prior rate, among
// those between two quantiles of the like days. A weekday that nearly always differs has its own. So has a state that has lasted.
func (s *states) find(prior, low, high float64) {
	if len(s.repeats) == 0 {
		return
	}
	remembered := s.repeats[:max(s.remembered, 1)]
	rate := between(remembered, &s.like, prior, low, high)
	var groups [daysPerWeek][mostRepeats / daysPerWeek]repeat
	var sizes [daysPerWeek]int
	for _, r := range remembered {
		groups[r.weekday][sizes[r.weekday]] = r
		sizes[r.weekday]++
	}
	for weekday, size := range sizes {
		s.rates[weekday] = rate
		// One week may have had an event, and two say too little for its absence to be a lull.
		if size > 2 || s.side != AgainstLull && (size == 2 || size == 1 && weekday == 0) {
			s.rates[weekday] = between(groups[weekday][:size], &everyWeekday, rate, min(low, s.p.Quiet), 1-s.p.Quiet)
		}
	}
	if s.side == AgainstLull && high <= s.p.Dark { // not for the city, whose dark days are news
		s.allowDarkDays(remembered)
	}
	s.settle()
	for _, among := range [3]*byWeekday{&everyWeekday, &s.like, &ownWeekday} {
		if lasting := s.lasting(among); lasting.sign != 0 {
			s.adopt(lasting, among)
		}
	}
}

// allowDarkDays lowers the rates to those of the subject's dark days, if it has many and they keep to no weekdays.
// A hall that is dark on a third of its nights is full five Sundays running by chance alone.
func (s *states) allowDarkDays(remembered []repeat) {
	var dark reading
	var days, darkDays byWeekday
	for _, r := range remembered {
		days[r.weekday]++
		if departure(r.count, s.rates[0]*r.exposure, s.dispersion, s.p.Break) < 0 {
			dark, darkDays[r.weekday] = dark.plus(r.reading), darkDays[r.weekday]+1
		}
	}
	all, allDark, within := float64(len(remembered)), floats.Sum(darkDays[:]), 0.0
	if allDark < s.p.Dark*all {
		return
	}
	for weekday := range days {
		within += entropy(darkDays[weekday], days[weekday])
	}
	// The G-test of independence.
	if within == 0 || (distuv.ChiSquared{K: daysPerWeek - 1}).Survival(2*(entropy(allDark, all)-within)) < s.p.Chance {
		return
	}
	for weekday, rate := range s.rates {
		s.rates[weekday] = min(rate, dark.rate())
	}
}

// entropy returns minus the log likelihood of so many in all, at their own share.
func entropy(some, all float64) float64 {
	if some == 0 || some == all {
		return 0
	}
	return -some*math.Log(some/all) - (all-some)*math.Log1p(-some/all)
}

func (s *states) mix(mixed bool) {
	for i := range s.repeats {
		if mixed && !s.repeats[i].apart {
			s.repeats[i].odd = 0
		}
	}
}

var everyWeekday = byWeekday{1, 1, 1, 1, 1, 1, 1}

// between brings a rate within two weighted quantiles of some repeats.
func between(repeats []repeat, weights *byWeekday, rate, low, high float64) float64 {
	var all, below, wellBelow float64
	for i := range repeats {
		r := &repeats[i]
		all += weights[r.weekday]
		if r.count <= rate*r.exposure {
			below += weights[r.weekday]
		}
		if r.count+1 < rate*r.exposure {
			wellBelow += weights[r.weekday]
		}
	}
	left := high * all
	if below < low*all {
		left = low * all
	} else if wellBelow <= left {
		return rate
	}
	type weighted struct{ rate, weight float64 }
	var buffer [mostRepeats]weighted
	ranked := buffer[:len(repeats)]
	for i := range repeats {
		ranked[i] = weighted{repeats[i].rate(), weights[repeats[i].weekday]}
	}
	for len(ranked) > 1 { // Hoare's selection
		pivot, lower, weight := ranked[len(ranked)/2], 0, 0.0
		ranked[len(ranked)/2] = ranked[len(ranked)-1]
		for i := range len(ranked) - 1 {
			if ranked[i].rate < pivot.rate {
				ranked[i], ranked[lower], weight = ranked[lower], ranked[i], weight+ranked[i].weight
				lower++
			}
		}
		switch {
		case left < weight && lower > 0:
			ranked = ranked[:lower]
		case left < weight+pivot.weight || lower == len(ranked)-1:
			return pivot.rate
		default:
			ranked, left = ranked[lower:len(ranked)-1], left-weight-pivot.weight
		}
	}
	return ranked[0].rate
}

// settle marks the repeats that depart from the rates, and fits the rates to the rest, in turn. It asks less evidence
// of a day where many are odd, which is how the faint games at a stadium stay out of its baseline.
func (s *states) settle() {
	const rounds, rare, lean = 4, 0.1, 2 // rare is of a day, and lean in people
	lowNeeds, highNeeds := s.p.Deviance, s.p.Deviance
	var known byWeekday
	for round := range rounds {
		var quiet [daysPerWeek]reading
		var spreads [daysPerWeek]Dispersion
		for weekday, days := range known { // the rates themselves are in doubt
			doubt := min(days, 1) / (days + 1)
			spreads[weekday], known[weekday] = Dispersion{s.dispersion.Clump + (1+s.dispersion.Clump)*doubt, s.dispersion.Rate * (1 + doubt)}, 0
		}
		var days [3]float64
		changed := round == 0
		for i := range s.repeats {
			r := &s.repeats[i]
			if r.apart {
				continue
			}
			mean, needs := s.rates[r.weekday]*r.exposure, lowNeeds
			if r.count > mean {
				needs = highNeeds
			}
			odd := departure(r.count, mean, spreads[r.weekday], needs)
			r.odd, changed = odd, changed || odd != r.odd
			days[odd+1]++
			if odd == 0 {
				quiet[r.weekday], known[r.weekday] = quiet[r.weekday].plus(r.reading), known[r.weekday]+1
			}
		}
		var all reading
		for weekday, sum := range quiet {
			all = all.plus(sum.times(s.like[weekday]))
		}
		for weekday, sum := range quiet {
			if sum.exposure > 0 && all.exposure > 0 {
				weight := min(lean/all.rate(), sum.exposure)
				s.rates[weekday] = (sum.count + weight*all.rate()) / (sum.exposure + weight)
			}
		}
		if !changed || days[0]+days[2] == 0 {
			return
		}
		// One day that leans each way is no sign of a second state.
		needs := func(odd float64) float64 {
			return s.p.Deviance + math.Log(max(1, (days[1]+daysPerWeek)/(max(0, odd-1)+rare)))
		}
		lowNeeds, highNeeds = needs(days[0]), needs(days[2])
	}
}

// History says how often a subject has been busy at some time of day.
type History struct {
	// BusyDays is on how many other days it was.
	BusyDays float64
	// Chances is how many of those came and went, as games do, and are not one long run.
	Chances float64
}

// Unbroken reports whether it has been busy day after day since it first was.
func (h History) Unbroken() bool { return h.BusyDays > 2*h.Chances+1 }

func (s *states) history() (h History) {
	quietSince := 0.0
	for i := range s.repeats {
		if s.repeats[i].odd > 0 {
			h.BusyDays++
		} else if h.BusyDays > 0 {
			quietSince++
		}
	}
	h.Chances = min(h.BusyDays, quietSince)
	return h
}
