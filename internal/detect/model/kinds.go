package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// The day is cut into bands of two hours.
const (
	bandHours   = 2
	bandsPerDay = hoursPerDay / bandHours
)

// Kinds says which weekdays are alike at each time of day. Weekends differ between
// countries, and a Friday's evening belongs to one while its morning does not.
type Kinds struct {
	// Weekend has, for each band, a bit for each day from Monday that is off.
	Weekend [bandsPerDay]uint8
	// Like is how much one weekday says of another in each band, from 0 to 1.
	Like [bandsPerDay][daysPerWeek][daysPerWeek]float64
}

// of returns 1 for an hour that belongs to the weekend, and else 0.
func (k *Kinds) of(weekday, hour int) int { return int(k.Weekend[hour/bandHours] >> weekday & 1) }

// IsOff reports whether the middle of a day, counted from Monday, belongs to the weekend.
func (k *Kinds) IsOff(weekday int) bool { return k.of(weekday, hoursPerDay/2) == 1 }

// like returns how much the days that are 0 to 6 days later than a span say of it.
func (k *Kinds) like(span ticks) (like [daysPerWeek]float64) {
	for later := range like {
		like[later] = 1
		for _, at := range [3]int{span.from, span.middle(), span.to - 1} {
			at = floorMod(at, clock.SlotsPerWeek)
			weekday := at / clock.SlotsPerDay
			like[later] = min(like[later], k.Like[at%clock.SlotsPerDay/bandSlots][weekday][(weekday+later)%daysPerWeek])
		}
	}
	return like
}

// weekdayCounts is a district's people, and the time that they came in, by band and weekday.
type weekdayCounts [bandsPerDay][daysPerWeek]reading

// learnKinds compares the weekdays in the busiest districts.
func learnKinds(view *counts.View, f *frame) (k Kinds) {
	const districts, districtLevel = 32, 3
	var tables []weekdayCounts
	for _, cell := range largestCells(view, districtLevel, districts, false) {
		people := f.count(view.SelectSquares(districtLevel, cell))
		var table weekdayCounts
		for from := 0; from < len(f.covered); from += bandHours * clock.SlotsPerHour {
			to := from + bandHours*clock.SlotsPerHour
			at := &table[from%clock.SlotsPerDay/(bandHours*clock.SlotsPerHour)][from/clock.SlotsPerDay%daysPerWeek]
			*at = at.plus(reading{people.in(ticks{from, to}), floats.Sum(f.covered[from:to])})
		}
		tables = append(tables, table)
	}
	for band := range bandsPerDay {
		k.Weekend[band] = bestWeekend(tables, band)
		for day := range daysPerWeek {
			k.Like[band][day] = likeDays(tables, band, day)
			for other := 0; other < daysPerWeek && !seen(tables, band, day); other++ { // go by the calendar until there has been one
				k.Like[band][day][other] = float64(1 ^ k.Weekend[band]>>day&1 ^ k.Weekend[band]>>other&1)
			}
		}
	}
	return k
}

// likeDays returns how much each weekday says of one: the day that differs from it
// least says all that it can, and one that differs twice as much a quarter of that.
func likeDays(tables []weekdayCounts, band, day int) (like [daysPerWeek]float64) {
	const besideWeight = 0.5 // of the bands before and after
	var distances [daysPerWeek]float64
	nearest := math.Inf(1)
	for other := range daysPerWeek {
		pair := uint8(1<<day | 1<<other)
		distances[other] = 1 + unlikeness(tables, band, pair) +
			besideWeight*(unlikeness(tables, max(band-1, 0), pair)+unlikeness(tables, min(band+1, bandsPerDay-1), pair))
		if other != day && seen(tables, band, other) {
			nearest = min(nearest, distances[other])
		}
	}
	for other, distance := range distances {
		like[other] = min(1, nearest*nearest/(distance*distance))
	}
	return like
}

func seen(tables []weekdayCounts, band, day int) bool {
	return len(tables) > 0 && tables[0][band][day].exposure > 0
}

// bestWeekend returns the run of one to three days that differs most from the others.
// It takes strong evidence to overrule Saturday and Sunday, and their eves.
func bestWeekend(tables []weekdayCounts, band int) uint8 {
	const (
		week, longest                   = 1<<daysPerWeek - 1, 3
		saturdaySunday, eve, eveningOf  = 0b1100000, 0b0110000, 18 / bandHours
		leastGain, leastGainByDeviances = 10, 0.1
	)
	unexplained := func(weekend uint8) float64 {
		return unlikeness(tables, band, weekend) + unlikeness(tables, band, week&^weekend)
	}
	best := uint8(saturdaySunday)
	if band >= eveningOf {
		best = eve
	}
	least := unexplained(best)*(1-leastGainByDeviances) - leastGain
	for length := 1; length <= longest; length++ {
		for first := range daysPerWeek {
			run := (1<<length - 1) << first
			weekend := uint8(run&week | run>>daysPerWeek)
			if deviance := unexplained(weekend); deviance < least {
				best, least = weekend, deviance
			}
		}
	}
	return best
}

// unlikeness returns the Poisson deviance of some weekdays, given as bits, about their common rate in each district.
func unlikeness(tables []weekdayCounts, band int, days uint8) (deviance float64) {
	for i := range tables {
		var whole reading
		for day, r := range tables[i][band] {
			whole = whole.plus(r.times(float64(days >> day & 1)))
		}
		for day, r := range tables[i][band] {
			if days>>day&1 == 1 && r.exposure > 0 && whole.count > 0 {
				deviance += math.Abs(negbin.PoissonDeviance(r.count, whole.count*r.exposure/whole.exposure))
			}
		}
	}
	return deviance
}
