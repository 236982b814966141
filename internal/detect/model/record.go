package model

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
)

// byHour has a value for each hour of a day.
type byHour = [hoursPerDay]float64

// hours are a day's counts and exposures.
type hours struct{ count, exposure byHour }

func (h *hours) drop(set hourSet) {
	for ; set != 0; set &= set - 1 {
		hour := bits.TrailingZeros32(uint32(set))
		h.count[hour], h.exposure[hour] = 0, 0
	}
}

// day is one day of a record. Its quiet hours are all of them but the odd ones.
type day struct {
	all, quiet hours
	// Of the odd hours, the plain ones are beyond doubt. The busy ones are the peaks of those that are high.
	odd, plain, busy hourSet
}

func (d *day) unmark() { d.quiet, d.odd, d.busy = d.all, 0, 0 }

func (d *day) mark(odd hourSet) {
	d.odd |= odd
	d.quiet.drop(odd)
}

// record is a subject's days while its baseline is being fitted. In the quiet
// state, an hour's mean is its exposure, times its day's level, times its rate.
type record struct {
	days  []day
	level []float64
	rates [daysPerWeek]byHour
	// period is after how many days the rates repeat: 7, or 1 in a short record.
	period int

	// faint are the hours that may have been busy.
	faint []int

	byTick  []float32
	entries []counts.Entry
	totals  []reading
}

var records = sync.Pool{New: func() any { return new(record) }}

func (r *record) reset(days int) {
	r.days = slices.Grow(r.days[:0], days)[:days]
	r.byTick = slices.Grow(r.byTick[:0], days*clock.SlotsPerDay)[:days*clock.SlotsPerDay]
	clear(r.byTick)
	for weekday := range r.rates {
		for hour := range hoursPerDay {
			r.rates[weekday][hour] = 1
		}
	}
}

// quietTotal returns the count of a day's quiet hours, and their mean at a level of 1.
func (r *record) quietTotal(d int) (total reading) {
	quiet, rates := &r.days[d].quiet, &r.rates[d%daysPerWeek]
	for hour := range hoursPerDay {
		total.count += quiet.count[hour]
		total.exposure += quiet.exposure[hour] * rates[hour]
	}
	return total
}

// dayTotals returns each day's quietTotal. They are valid until the next call.
func (r *record) dayTotals() []reading {
	r.totals = r.totals[:0]
	for d := range r.days {
		r.totals = append(r.totals, r.quietTotal(d))
	}
	return r.totals
}

// fitRates sets each hour's rate from the quiet hours at the same time of the period, leaning a little on those around them.
func (r *record) fitRates(kinds *Kinds) {
	const lean, mostLean = 2, 0.5 // people, and periods
	var week [daysPerWeek]hours
	for d := range r.days {
		quiet, sums, level := &r.days[d].quiet, &week[d%daysPerWeek], r.level[d]
		for hour := range hoursPerDay {
			sums.count[hour] += quiet.count[hour]
			sums.exposure[hour] += quiet.exposure[hour] * level
		}
	}
	var byKind [2][hoursPerDay + 2]reading // with the hours on each side of midnight
	var whole reading
	for weekday := range week {
		for hour := range hoursPerDay {
			own, same := reading{week[weekday].count[hour], week[weekday].exposure[hour]}, &byKind[kinds.of(weekday, hour)][hour+1]
			*same, whole = same.plus(own), whole.plus(own)
		}
	}
	if whole.exposure == 0 {
		return
	}
	for kind := range byKind {
		byKind[kind][0], byKind[kind][hoursPerDay+1] = byKind[kind][hoursPerDay], byKind[kind][1]
	}
	one, most := reading{1, 1 / whole.rate()}, mostLean*float64(r.period)/float64(len(r.days))
	for weekday := range week {
		for hour := range hoursPerDay {
			like := &byKind[kinds.of(weekday, hour)]
			around, own := one.plus(like[hour]).plus(like[hour+1]).plus(like[hour+2]), like[hour+1]
			if r.period == daysPerWeek {
				own = reading{week[weekday].count[hour], week[weekday].exposure[hour]}
			}
			rate := around.count / around.exposure
			if own.exposure > 0 {
				weight := min(lean/rate, most*own.exposure)
				rate = (own.count + rate*weight) / (own.exposure + weight)
			}
			r.rates[weekday][hour] = rate
		}
	}
}
