// Package outlook says what a place should count in the days ahead. It takes the model's usual week, follows the level
// of the days that have been, and adds what the weather and the schedule are known to bring.
package outlook

import (
	"slices"
	"sync"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/weather"
)

const daysPerWeek = 7

// Sources are what an outlook is made from.
type Sources struct {
	Model *model.Model
	// Coverage is what is known of the feeds up to Now, which for a stream is later than the model's days.
	Coverage *counts.Coverage
	Now      clock.Slot
	Planned  []event.Known
	Weather  weather.Series
	// Count returns the series of a place or, for one with no radius, of the whole region.
	Count  func(geo.Place) counts.Selection
	Params *Params
}

// Region is the outlook of a region. It is safe to share.
type Region struct {
	Sources
	// view is the model's, without the schedule's exclusions: those apply only where entries bring people.
	view counts.View
	past clock.Span
	// steps are those of the past that can be learned from, and week has a future one for each phase.
	steps []step
	week  map[phase]clock.Span
	// days has the weather of each date of the past, from the first.
	first clock.Date
	days  []conditions
	sky   sky

	city   func() *Place
	venues []*venue
}

// phase is a step's place in the local week.
type phase int16

// step is an hour, or one of the feed's own longer intervals.
type step struct {
	clock.Span
	phase phase
	day   int
	// exposure is the part of its usual count that had the chance to come in.
	exposure float64
}

// New returns a region's outlook. It learns what it needs when it is first asked.
func New(s Sources) *Region {
	r := withVenues(s)
	r.layOut()
	return r
}

// withVenues returns a region that knows its schedule, and has yet to be laid out.
func withVenues(s Sources) *Region {
	r := &Region{Sources: s, view: s.Model.View, past: clock.Span{From: s.Model.View.Days.From, To: s.Now}, week: map[phase]clock.Span{}}
	r.city, r.venues = sync.OnceValue(func() *Place { return r.newPlace(s.Count(geo.Place{}), nil) }), r.findVenues(r.calendar())
	return r
}

// layOut finds the steps and the weather of the past.
func (r *Region) layOut() {
	r.view = r.view.WithoutSchedule()
	calendar := r.calendar()
	for _, span := range Steps(calendar, max(r.Now, r.view.Days.To), 2*daysPerWeek, r.view.Step) { // the clocks may skip an hour in one
		if at := phaseOf(calendar, span.From); r.week[at].Len() == 0 {
			r.week[at] = span
		}
	}
	r.first = calendar.Date(r.past.From)
	unlearned := slices.Concat(r.view.Holidays, r.view.Unlike, r.view.ExcludedEverywhere())
	for _, span := range Steps(calendar, r.past.From, r.past.Len()/clock.SlotsPerDay+1, r.view.Step) {
		overlaps := func(other clock.Span) bool { return other.Overlap(span) > 0 }
		if exposure := r.covered(span); exposure > 0 && !slices.ContainsFunc(unlearned, overlaps) {
			r.steps = append(r.steps, step{span, phaseOf(calendar, span.From), r.day(calendar, span.From), exposure})
		}
	}
	r.readWeather(calendar)
}

// calendar returns one for the goroutine that asks.
func (r *Region) calendar() *clock.Calendar { return clock.NewCalendar(r.view.Zone) }

func (r *Region) day(calendar *clock.Calendar, slot clock.Slot) int {
	return int(calendar.Date(slot) - r.first)
}

func phaseOf(calendar *clock.Calendar, slot clock.Slot) phase {
	return phase(clock.Slot(calendar.Date(slot).Weekday()-time.Sunday)*clock.SlotsPerDay + calendar.OfDay(slot))
}

// covered returns the part of a step's posts that surely had the chance to come in, or 0 if that is in doubt.
func (r *Region) covered(span clock.Span) float64 {
	if r.view.Step > 1 { // a step's rows sit at its start
		span.To -= min(r.view.Step, clock.Slot(span.Len())) - 1
	}
	switch {
	case span.To > r.Now || r.Model.Repeated(span.From) && !r.view.WholeDays():
		return 0
	case r.Coverage.Whole(span):
		return 1
	}
	_, share := r.Coverage.At(span.From)
	for slot := span.From; slot < span.To; slot++ {
		if least, most := r.Coverage.At(slot); least != share || most != share {
			return 0
		}
	}
	return share
}

// Steps returns some days' hours, or the feed's own longer steps, from the first that begins no sooner than a slot.
func Steps(calendar *clock.Calendar, from clock.Slot, days int, length clock.Slot) (steps []clock.Span) {
	length = max(length, clock.SlotsPerHour)
	from = calendar.Ceil(from, length)
	for end := calendar.Shift(from.Span(), days).From - length/2; from < end; from = steps[len(steps)-1].To {
		steps = append(steps, clock.Span{From: from, To: calendar.Ceil(from+1, length)})
	}
	return steps
}
