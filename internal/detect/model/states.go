package model

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// fewest is the smallest count that can make an hour odd.
const fewest = 3

// departure returns +1 for a count that is too high for the quiet state, -1 for one too low, and else 0.
func departure(count, mean float64, d Dispersion, deviance float64) float64 {
	off := count - mean
	switch { // the squared deviate bounds the deviance, and takes no logarithm
	case off > 0 && (count < fewest || off*off < 2*deviance*mean*d.Inflation(mean)):
		return 0
	case off <= 0 && (mean < deviance || off*off < deviance*mean*d.Inflation(mean)/2):
		return 0
	case math.Abs(d.around(mean, 0).Deviance(count)) < deviance:
		return 0
	}
	return math.Copysign(1, off)
}

// faint reports whether a count may be busy.
func (p *StateParams) faint(count, mean float64, d Dispersion) bool {
	return count >= p.FaintRatio*mean && departure(count, mean, d, p.FaintDeviance) > 0
}

func (p *StateParams) odd(count, mean float64, d Dispersion) bool {
	return mean > 0 && (p.faint(count, mean, d) || departure(count, mean, d, p.Deviance) != 0)
}

// seedStates marks the first odd hours. Where an hour of the week has two
// states, the quiet one is that nearer to the subject's overall rate, unless it is rare.
func (r *record) seedStates(d Dispersion, highest float64, p StateParams) {
	var whole reading
	for day, total := range r.dayTotals() {
		whole = whole.plus(reading{total.count, total.exposure * r.level[day]})
	}
	repeats := make([]reading, 0, len(r.days)/r.period+1)
	for cell := range r.period * hoursPerDay {
		first, hour := cell/hoursPerDay, cell%hoursPerDay
		repeats = repeats[:0]
		for day := first; day < len(r.days); day += r.period {
			all := &r.days[day].all
			repeats = append(repeats, reading{all.count[hour], all.exposure[hour] * r.level[day]})
		}
		if isSteady(repeats, d) {
			continue
		}
		low, high := quantiles(slices.DeleteFunc(repeats, func(r reading) bool { return r.exposure == 0 }), 1-p.Habit, highest)
		rate := min(max(whole.rate(), low.count/low.exposure), high.rate())
		for day := first; day < len(r.days); day += r.period {
			all := &r.days[day].all
			if p.odd(all.count[hour], rate*all.exposure[hour]*r.level[day], d) {
				r.days[day].mark(1 << hour)
			}
		}
	}
}

// isSteady reports whether some readings vary too little to have two states.
func isSteady(readings []reading, d Dispersion) bool {
	const varianceRatio = 1.7
	var whole reading
	largest := 0.0
	for _, r := range readings {
		whole = whole.plus(r)
		if r.count > largest {
			largest = r.count
		}
	}
	if largest < fewest {
		return true
	}
	var squares, variance float64
	rate := whole.count / whole.exposure
	for _, r := range readings {
		mean := rate * r.exposure
		squares, variance = squares+(r.count-mean)*(r.count-mean), variance+mean*d.Inflation(mean)
	}
	return squares < varianceRatio*variance
}

// quantiles returns the readings that have two shares of the exposure below their rates.
func quantiles(readings []reading, lowShare, highShare float64) (low, high reading) {
	slices.SortFunc(readings, func(a, b reading) int { return cmp.Compare(a.count*b.exposure, b.count*a.exposure) })
	var total, below float64
	for _, r := range readings {
		total += r.exposure
	}
	for _, r := range readings {
		if below <= lowShare*total {
			low = r
		}
		if below < highShare*total {
			high = r
		}
		below += r.exposure
	}
	return low, high
}

// at returns the count of one of the record's hours and its mean, which is 0 if there is no such hour.
func (r *record) at(hour int) (count, mean float64) {
	day := hour / hoursPerDay
	if hour < 0 || day >= len(r.days) {
		return 0, 0
	}
	all, hour := &r.days[day].all, hour%hoursPerDay
	return all.count[hour], all.exposure[hour] * r.level[day] * r.rates[day%daysPerWeek][hour]
}

// findStates marks the hours that depart from their means, alone or with their
// neighbours, and then the days whose other hours do so together.
func (r *record) findStates(d *Dispersions, p StateParams) {
	for i := range r.days {
		if day := &r.days[i]; day.odd|day.busy != 0 {
			day.unmark()
		}
	}
	r.faint = r.faint[:0]
	// Three hours depart together only if one of them goes a third of the way.
	clump, rate := 2*p.FaintDeviance/3*(1+d[0].Clump), 2*p.FaintDeviance/3*d[0].Rate
	for i := range r.days {
		all, rates, level := &r.days[i].all, &r.rates[i%daysPerWeek], r.level[i]
		for hour := range hoursPerDay {
			mean := all.exposure[hour] * level * rates[hour]
			if off := all.count[hour] - mean; off*off > mean*(clump+rate*mean)+1 {
				r.examine(i*hoursPerDay+hour, d, p)
			}
		}
	}
	for i := range r.days {
		r.days[i].plain = r.days[i].odd
	}
	for _, hour := range r.faint {
		r.markAround(hour, +1, d[0])
	}
	for i := range r.days {
		rest := r.quietTotal(i)
		mean := rest.exposure * r.level[i]
		if p.odd(rest.count, mean, d.daily()) {
			r.days[i].mark(allHours)
			r.days[i].plain = allHours
		}
	}
}

// examine marks an hour if it is plainly odd. If it only may be busy, it notes it as faint.
func (r *record) examine(hour int, d *Dispersions, p StateParams) {
	count, mean := r.at(hour)
	if mean == 0 {
		return
	}
	countBefore, meanBefore := r.at(hour - 1)
	countAfter, meanAfter := r.at(hour + 1)
	counts, means := countBefore+count+countAfter, meanBefore+mean+meanAfter
	side := cmp.Or(departure(count, mean, d[0], p.Deviance), departure(counts, means, d[1], p.Deviance))
	faint := p.faint(count, mean, d[0]) || p.faint(counts, means, d[1])
	if side != 0 {
		r.markAround(hour, side, d[0])
	} else if faint {
		r.faint = append(r.faint, hour)
	}
	if side > 0 || faint {
		r.days[hour/hoursPerDay].busy |= 1 << (hour % hoursPerDay)
	}
}

// markAround marks an hour, and the hours on each side that lean the same way, as the edges of an event do.
func (r *record) markAround(hour int, side float64, d Dispersion) {
	for _, step := range [2]int{-1, +1} {
		for near := hour; ; near += step {
			count, mean := r.at(near)
			if off := side * (count - mean); mean == 0 || off <= 0 || off*off <= mean*d.Inflation(mean) {
				break
			}
			r.days[near/hoursPerDay].mark(1 << (near % hoursPerDay))
		}
	}
}

// acquit takes back the faint marks that recur on one weekday, since they may be the high weeks of
// a small habit, unless that hour is often busy on the others too. It returns how often each hour
// is: the days that were busy within an hour of it, beyond those of chance and of the leading weekday.
func (r *record) acquit(coveredDays float64, p StateParams) (busyDays byHour) {
	var byWeekday [hoursPerDay][daysPerWeek]float64
	for i := range r.days {
		busy := r.days[i].busy
		near := (busy | busy<<1 | busy>>1 | busy<<(hoursPerDay-1) | busy>>(hoursPerDay-1)) & allHours
		for ; near != 0; near &= near - 1 {
			byWeekday[bits.TrailingZeros32(uint32(near))][i%daysPerWeek]++
		}
	}
	for hour, weekdays := range &byWeekday {
		busyDays[hour] = max(0, floats.Sum(weekdays[:])-slices.Max(weekdays[:])-p.BusyByChance*coveredDays)
	}
	var habits [daysPerWeek]hourSet
	anyHour := p.OtherHours * slices.Max(busyDays[:])
	for hour, weekdays := range &byWeekday {
		busyDays[hour] = max(busyDays[hour], anyHour)
		for weekday, days := range weekdays {
			if days > 1 && busyDays[hour] < p.BusyDays {
				habits[weekday] |= 1 << hour
			}
		}
	}
	for i := range r.days {
		day := &r.days[i]
		if kept := day.plain | day.odd&^habits[i%daysPerWeek]; kept != day.odd {
			day.unmark()
			day.mark(kept)
		}
	}
	return busyDays
}
