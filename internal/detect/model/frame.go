package model

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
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
	// covered is, for each of the frame's slots, the part of the usual posts that surely had the chance to come in.
	covered []float64
	// coveredDays is their sum, in days.
	coveredDays float64
	// ticksOf is the tick of each slot of the view, or -1 if it is not covered.
	ticksOf []int32
	view    clock.Span
	// weights say how much each day counts towards the shape of the week.
	weights    []float64
	meanWeight float64
}

// ticks is a span in a frame's slots.
type ticks struct{ from, to int }

func (t ticks) shift(days int) ticks {
	return ticks{t.from + days*clock.SlotsPerDay, t.to + days*clock.SlotsPerDay}
}

// hours returns the hours that the span touches.
func (t ticks) hours() (from, to int) {
	return floorDiv(t.from, clock.SlotsPerHour), floorDiv(t.to-1, clock.SlotsPerHour) + 1
}

func floorDiv(a, b int) int { return int(clock.FloorDiv(int64(a), int64(b))) }

func floorMod(a, b int) int { return a - b*floorDiv(a, b) }

func newFrame(view *counts.View, p *Params) *frame {
	const ahead = 400 * clock.SlotsPerDay // how far forecasts know the changes of the clocks
	calendar := clock.NewCalendar(view.Zone)
	first, last := calendar.Date(view.Days.From), calendar.Date(view.Days.To-1)
	monday := first - clock.Date(floorMod(int(first.Weekday()-time.Monday), daysPerWeek))
	f := &frame{
		wall:   clock.NewWall(view.Zone, clock.Span{From: view.Days.From - clock.SlotsPerWeek, To: view.Days.To + ahead}),
		origin: clock.Slot(monday) * clock.SlotsPerDay, days: int(last-monday) + 1,
	}
	f.covered, f.view = make([]float64, f.days*clock.SlotsPerDay), view.Days
	f.ticksOf, f.weights = slices.Repeat([]int32{-1}, view.Days.Len()), slices.Repeat([]float64{1}, f.days)
	for day := 0; day < f.days && view.OneSided; day++ {
		f.weights[day] = math.Exp2(float64(day-f.days) / p.Rings.HalfLife)
	}
	f.meanWeight = floats.Sum(f.weights) / float64(f.days)
	for slot := view.Days.From; slot < view.Days.To; slot++ {
		least, most := view.Coverage.At(slot)
		if at := f.tick(slot); least == most && most > 0 && f.holds(at) && (view.WholeDays || !f.Repeated(slot)) {
			f.covered[at], f.ticksOf[slot-view.Days.From] = most, int32(at)
			f.coveredDays += most / clock.SlotsPerDay
		}
	}
	return f
}

func (f *frame) tick(slot clock.Slot) int { return int(f.wall.At(slot) - f.origin) }

func (f *frame) holds(tick int) bool { return tick >= 0 && tick < len(f.covered) }

// ticks returns the span of the same length that starts at the same local time.
func (f *frame) ticks(span clock.Span) ticks {
	from := f.tick(span.From)
	return ticks{from, from + span.Len()}
}

// day returns the frame's day of a tick. All later days share the number after the last.
func (f *frame) day(tick int) int { return min(max(tick, 0)/clock.SlotsPerDay, f.days) }

// tally adds a selection's counts in the covered slots to a list by tick. It returns the buffer that it read them with.
func (f *frame) tally(into []float32, s counts.Selection, buffer []counts.Entry) []counts.Entry {
	return s.Each(buffer, f.view, func(entries []counts.Entry, sign float64) {
		for _, e := range entries {
			if at := f.ticksOf[e.Slot-f.view.From]; at >= 0 {
				into[at] += float32(sign) * float32(e.Count)
			}
		}
	})
}

// tallyTicks is tally for one span, into a list that begins at the given tick.
func (f *frame) tallyTicks(into []float32, first int, s counts.Selection, span ticks) {
	var buffer [64]counts.Entry
	slots := clock.Span{From: f.wall.Earliest(f.origin + clock.Slot(span.from)), To: f.wall.Latest(f.origin + clock.Slot(span.to))}
	s.Each(buffer[:0], slots.Within(f.view), func(entries []counts.Entry, sign float64) {
		for _, e := range entries {
			if at := int(f.ticksOf[e.Slot-f.view.From]); at >= span.from && at < span.to {
				into[at-first] += float32(sign) * float32(e.Count)
			}
		}
	})
}

// byTick returns a selection's counts in the covered slots.
func (f *frame) byTick(s counts.Selection) []float64 {
	narrow, wide := make([]float32, len(f.covered)), make([]float64, len(f.covered))
	f.tally(narrow, s, nil)
	for at, count := range narrow {
		wide[at] = float64(count)
	}
	return wide
}

// running is a quantity by tick, added up from the start.
type running []float64

func newRunning(values []float64) running {
	sums := make(running, len(values)+1)
	for i, value := range values {
		sums[i+1] = sums[i] + value
	}
	return sums
}

func (r running) sum(from, to int) float64 { return r[to] - r[from] }

// exposure is what a subject's count is in proportion to, in the covered slots: the
// city's usual count, and what it really had beyond that.
type exposure struct {
	usual, beyond []byHour // by day
	total         float64
}

func newExposure(usual, beyond []float64) *exposure {
	days := len(usual) / clock.SlotsPerDay
	e := &exposure{usual: make([]byHour, days), beyond: make([]byHour, days), total: floats.Sum(usual)}
	for at := range usual {
		day, hour := at/clock.SlotsPerDay, at%clock.SlotsPerDay/clock.SlotsPerHour
		e.usual[day][hour] += usual[at]
		e.beyond[day][hour] += beyond[at]
	}
	return e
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

// weeks returns how many weeks' worth of counts a quiet week adds up.
func (f *frame) weeks() float64 { return max(1, f.coveredDays/daysPerWeek*f.meanWeight) }
