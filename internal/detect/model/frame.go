package model

import (
	"math"
	"time"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

const (
	hoursPerDay  = 24
	daysPerWeek  = 7
	hoursPerWeek = daysPerWeek * hoursPerDay
)

// frame lays a view out by the local clock, in whole weeks from a Monday, so that
// the same time of the week always lies a fixed number of places away.
type frame struct {
	wall   clock.Wall
	origin clock.Slot // the clock's reading on the first Monday
	days   int
	// first is the day on which the view begins.
	first int
	// covered is, for each of the frame's slots, the part of the usual posts that surely had the chance to come in. It is 0 for those that are not learned from.
	covered []float64
	// coveredDays is their sum, in days, and excludedDays what the user has taken off it.
	coveredDays, excludedDays float64
	// endsOf is the tick after the one that each slot of the view counts in, or 0 if it is not covered.
	endsOf []int32
	view   clock.Span
	roster *counts.Roster
}

// ticks is a span in a frame's slots.
type ticks struct{ from, to int }

func (t ticks) shift(days int) ticks {
	return ticks{t.from + days*clock.SlotsPerDay, t.to + days*clock.SlotsPerDay}
}

func (t ticks) widen(by int) ticks { return ticks{t.from - by, t.to + by} }

func (t ticks) len() int { return t.to - t.from }

func (t ticks) middle() int { return floorDiv(t.from+t.to-1, 2) }

// within returns the part of the span from 0 up to an end.
func (t ticks) within(end int) ticks { return ticks{min(max(t.from, 0), end), min(max(t.to, 0), end)} }

func dayTicks(day int) ticks { return ticks{0, clock.SlotsPerDay}.shift(day) }

func floorDiv(a, b int) int { return int(clock.FloorDiv(int64(a), int64(b))) }

func floorMod(a, b int) int { return a - b*floorDiv(a, b) }

func newFrame(view *counts.View) *frame {
	const ahead = 400 * clock.SlotsPerDay // how far forecasts know the changes of the clocks
	calendar := clock.NewCalendar(view.Zone)
	first, last := calendar.Date(view.Days.From), calendar.Date(view.Days.To-1)
	monday := first - clock.Date(floorMod(int(first.Weekday()-time.Monday), daysPerWeek))
	f := &frame{
		wall:   clock.NewWall(view.Zone, clock.Span{From: view.Days.From - clock.SlotsPerWeek, To: view.Days.To + ahead}),
		origin: clock.Slot(monday) * clock.SlotsPerDay, days: int(last-monday) + 1, first: int(first - monday), view: view.Days, roster: view.Roster,
	}
	f.covered, f.endsOf = make([]float64, f.days*clock.SlotsPerDay), make([]int32, view.Days.Len())
	for slot := view.Days.From; slot < view.Days.To; slot++ {
		least, most := view.Coverage.At(slot)
		if at := f.tick(slot); least == most && most > 0 && at >= 0 && at < len(f.covered) && (view.WholeDays() || !f.Repeated(slot)) {
			f.covered[at], f.endsOf[slot-view.Days.From] = most, int32(at+1)
			f.coveredDays += most / clock.SlotsPerDay
		}
	}
	for _, span := range view.ExcludedEverywhere() {
		f.excludedDays += f.leaveOut(span)
	}
	for _, span := range view.Unlike {
		f.leaveOut(span.Within(view.Days))
	}
	for _, holiday := range view.Holidays {
		if f.coveredDays >= daysPerWeek/2 { // some days must be left to learn from
			f.leaveOut(holiday.Within(view.Days))
		}
	}
	for i, end := range f.endsOf {
		if first := (end - 1) / int32(view.Step) * int32(view.Step); end > 0 && f.covered[first] > 0 {
			f.endsOf[i] = first + 1
		}
	}
	return f
}

// leaveOut stops a span of the view from being learned from, and returns how many days that costs.
func (f *frame) leaveOut(span clock.Span) (days float64) {
	for slot := span.From; slot < span.To; slot++ {
		if end := &f.endsOf[slot-f.view.From]; *end > 0 {
			days += f.covered[*end-1] / clock.SlotsPerDay
			f.covered[*end-1], *end = 0, 0
		}
	}
	f.coveredDays -= days
	return days
}

func (f *frame) tick(slot clock.Slot) int { return int(f.wall.At(slot) - f.origin) }

// ticks returns the span of the same length that starts at the same local time.
func (f *frame) ticks(span clock.Span) ticks {
	from := f.tick(span.From)
	return ticks{from, from + span.Len()}
}

// day returns the frame's day of a tick. All later days share the number after the last.
func (f *frame) day(tick int) int { return min(max(tick, 0)/clock.SlotsPerDay, f.days) }

// running is a count by tick, added up from the start. It may wrap around, since only differences are read.
type running []uint32

// count returns a selection's count in the covered slots, as if all its stations had reported.
func (f *frame) count(s counts.Selection) running {
	r := make(running, len(f.covered)+1)
	for i, side := range [2][]*counts.Series{s.Plus, s.Minus} {
		for _, series := range side {
			series.Scatter(r, f.view.From, f.endsOf, uint32(1-2*i))
		}
	}
	lacks, usual := f.roster.Shortfall(s, f.view)
	for i, lack := range lacks {
		if end := f.endsOf[i]; lack > 0 {
			r[end] = uint32(math.Round(madeWhole(float64(r[end]), lack, usual[i])))
		}
	}
	r[0] = 0 // it has gathered the slots that are not covered
	var sum uint32
	for i, count := range r {
		sum += count
		r[i] = sum
	}
	return r
}

// madeWhole returns what all stations would have counted, from the count of those that reported and the usual counts of the absent and of all.
// The absent take after the others, as far as those are enough to go by.
func madeWhole(count, lack, usual float64) float64 {
	if lack < 0 {
		return max(0, count+lack)
	}
	doubt := 1 + lack/10
	return count + lack*(count+doubt)/(max(0, usual-lack)+doubt)
}

func (r running) in(span ticks) float64 { return float64(r[span.to] - r[span.from]) }

func (r running) at(tick int) float64 { return float64(r[tick+1] - r[tick]) }

// exposure is what a count is in proportion to, added up by tick: the city's usual count, and what it really had beyond that.
type exposure []struct{ usual, beyond float64 }

func newExposure(n int, at func(tick int) (usual, beyond float64)) exposure {
	e := make(exposure, n+1)
	for tick := range n {
		usual, beyond := at(tick)
		e[tick+1].usual, e[tick+1].beyond = e[tick].usual+usual, e[tick].beyond+beyond
	}
	return e
}

// in returns the exposure of something that takes on a part of the city's departures.
func (e exposure) in(span ticks, follow float64) float64 {
	from, to := &e[span.from], &e[span.to]
	return to.usual - from.usual + follow*(to.beyond-from.beyond)
}

// reading is a count and the exposure behind it.
type reading struct{ count, exposure float64 }

func (r reading) plus(s reading) reading { return reading{r.count + s.count, r.exposure + s.exposure} }

func (r reading) minus(s reading) reading {
	return reading{max(0, r.count-s.count), max(0, r.exposure-s.exposure)}
}

func (r reading) times(factor float64) reading { return reading{r.count * factor, r.exposure * factor} }

// vague is the count that stands for knowing nothing: Jeffreys's prior for a Poisson rate.
const vague = 0.5

func (r reading) rate() float64 { return (r.count + vague) / r.exposure }

// BeginsHour reports whether a slot is the first of an hour on the local clock.
func (f *frame) BeginsHour(slot clock.Slot) bool {
	return floorMod(f.tick(slot), clock.SlotsPerHour) == 0
}

// Repeated reports whether a slot is within an hour of the clocks going back.
func (f *frame) Repeated(slot clock.Slot) bool { return f.wall.Repeated(slot) }

// knowsWeekdays reports whether each weekday has others of its own to be set against.
func (f *frame) knowsWeekdays() bool { return f.coveredDays > 2.5*daysPerWeek }
