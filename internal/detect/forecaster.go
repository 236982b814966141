package detect

import (
	"cmp"
	"iter"
	"sync"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/locale/clock"
)

// Forecaster answers questions about any place of a region, from the models that judged it. It is safe to share.
type Forecaster struct {
	*region
	eras []era // in time order; none if nothing could be judged
	// census is taken when it is first wanted.
	census func() *census.Census
	// private spares taking it for the count of the whole region, if it is known.
	private *census.Private

	once   sync.Once
	future *outlook.Region
}

// outlook returns that of the days after the last era.
func (f *Forecaster) outlook() *outlook.Region {
	f.once.Do(func() {
		latest := f.eras[len(f.eras)-1]
		sources := f.sources(latest)
		sources.Count = func(place geo.Place) counts.Selection { return f.selection(latest.model, place) }
		f.future = outlook.New(sources)
	})
	return f.future
}

// selection returns the count of a place or, for one with no radius, of the whole region.
func (f *Forecaster) selection(m *model.Model, place geo.Place) counts.Selection {
	if place.RadiusM == 0 {
		return f.everyone(m)
	}
	return f.count(place)
}

func lazyCensus(visits census.Visits) func() *census.Census {
	return sync.OnceValue(func() *census.Census { return census.Take(visits) })
}

// era is the span that one model judged.
type era struct {
	span     clock.Span
	model    *model.Model
	coverage *counts.Coverage
}

func (f *Forecaster) latest() *model.Model { return f.eras[len(f.eras)-1].model }

// Unit returns what the forecaster counts, or "" if it is empty.
func (f *Forecaster) Unit() string {
	if len(f.eras) == 0 {
		return ""
	}
	return f.latest().View.Unit()
}

// count is the one count of a place. It has no series if too few people are behind it.
func (f *Forecaster) count(place geo.Place) counts.Selection {
	selection := selectionOf(counts.Around(f.plane.Project(place.Centre), place.RadiusM), f.census().In(place))
	selection.Stations = f.roster().At(place)
	return selection
}

// roster returns that of any era which has one. They all number the stations alike.
func (f *Forecaster) roster() *counts.Roster {
	for _, era := range f.eras {
		if era.model.View.Roster != nil {
			return era.model.View.Roster
		}
	}
	return nil
}

func selectionOf(square counts.Square, series *counts.Series) counts.Selection {
	selection := counts.Selection{Class: counts.Class(square.Level), Squares: []counts.Square{square}}
	if series != nil {
		selection.Plus = []*counts.Series{series}
	}
	return selection
}

// everyone is the count of the whole region.
func (f *Forecaster) everyone(m *model.Model) counts.Selection {
	selection := m.View.Select(counts.Subject{})
	if m.View.Authored {
		private := f.private
		if private == nil {
			private = &f.census().Private
		}
		selection.Minus = []*counts.Series{&private.Exposed}
	}
	return selection
}

// Week returns a place's ordinary count in each hour from Monday 00:00, or nil if too few people are behind it.
func (f *Forecaster) Week(place geo.Place) []float64 {
	if len(f.eras) == 0 {
		return nil
	}
	selection := f.count(place)
	if len(selection.Plus) == 0 {
		return nil
	}
	return f.week(f.latest().Baseline(selection))
}

// ahead returns the first date after the eras.
func (f *Forecaster) ahead(calendar *clock.Calendar) clock.Date {
	return calendar.Date(f.eras[len(f.eras)-1].span.To-1) + 1
}

// hoursOf yields the hours of some dates by the local clock, 24 to each.
func hoursOf(calendar *clock.Calendar, first clock.Date, days int) iter.Seq2[int, clock.Span] {
	return func(yield func(int, clock.Span) bool) {
		for day := range days {
			var hours [hoursPerDay]clock.Span
			span := calendar.Day(first + clock.Date(day))
			for slot := span.From; slot < span.To; slot += clock.SlotsPerHour {
				hour := &hours[calendar.Hour(slot)]
				*hour = clock.Span{From: cmp.Or(hour.From, slot), To: slot + clock.SlotsPerHour}
			}
			for hour, span := range hours {
				if !yield(day*hoursPerDay+hour, span) {
					return
				}
			}
		}
	}
}

const hoursPerDay = 24

func (f *Forecaster) week(baseline *model.Baseline) []float64 {
	calendar, week := clock.NewCalendar(f.zone), make([]float64, daysPerWeek*hoursPerDay)
	first := f.ahead(calendar)
	sinceMonday := int(first.Weekday()+6) % daysPerWeek
	for hour, span := range hoursOf(calendar, first, daysPerWeek) {
		if span.Len() > 0 {
			span.To = span.From + clock.SlotsPerHour
			week[(sinceMonday*hoursPerDay+hour)%len(week)] = round.To(baseline.Forecast(span).Mean(), 2)
		}
	}
	return week
}

// Profile returns a place's hours, unless too few people are behind them.
func (f *Forecaster) Profile(place geo.Place) (event.Profile, bool) {
	if len(f.eras) == 0 {
		return event.Profile{}, false
	}
	selection := f.count(place)
	if len(selection.Plus) == 0 {
		return event.Profile{}, false
	}
	return f.profile(place, selection), true
}

func (f *Forecaster) profile(place geo.Place, selection counts.Selection) event.Profile {
	calendar, centre := clock.NewCalendar(f.zone), round.Point(place.Centre)
	p := event.Profile{Name: place.Name, Region: f.name, Lat: centre.Lat, Lon: centre.Lon, RadiusM: place.RadiusM, First: calendar.Date(f.eras[0].span.From)}
	days := int(f.ahead(calendar) - p.First)
	p.Observed, p.Usual = make([]int, days*hoursPerDay), make([]float64, days)
	var baseline *model.Baseline
	for _, era := range f.eras {
		baseline = era.model.Baseline(selection)
		for date := calendar.Date(era.span.From); date <= calendar.Date(era.span.To-1); date++ {
			p.Usual[date-p.First] = round.To(baseline.Forecast(calendar.Day(date)).Mean(), 1)
		}
		for i, count := range selection.BySlot(era.span) {
			if slot := era.span.From + clock.Slot(i); count != 0 {
				p.Observed[int(calendar.Date(slot)-p.First)*hoursPerDay+calendar.Hour(slot)] += int(count)
			}
		}
	}
	p.Missing = f.missing(calendar, selection, p.First, days)
	p.Week, p.Ahead = f.week(baseline), make([]float64, daysPerWeek*hoursPerDay)
	there, next := f.outlook().Of(place, selection), f.ahead(calendar)
	ahead := outlook.Steps(calendar, calendar.Day(next).From, daysPerWeek, f.latest().View.Step)
	for _, span := range ahead {
		count, _ := there.Count(span)
		hour := &p.Ahead[int(calendar.Date(span.From)-next)*hoursPerDay+calendar.Hour(span.From)]
		*hour = round.To(*hour+count.Mean(), 2)
	}
	p.Days, p.Planned = f.days(there, ahead, 1), there.Entries(place, f.latest().View.Days.Union(ahead[len(ahead)-1]))
	return p
}

// missing returns the runs of hours, from the first of some days, whose posts did not all have the chance to come in.
func (f *Forecaster) missing(calendar *clock.Calendar, selection counts.Selection, first clock.Date, days int) (runs [][2]int) {
	for hour, span := range hoursOf(calendar, first, days) {
		covered := span.Len() == 0 // the clocks skipped it
		for _, era := range f.eras {
			step, view := span, &era.model.View
			if view.Step > clock.SlotsPerHour && span.Len() > 0 { // a step's posts sit at its start
				step = calendar.Ceil(span.From-view.Step+1, view.Step).Span()
			}
			covered = covered || step.Overlap(era.span) > 0 && era.coverage.Complete(step) && view.Roster.Enough(view.Roster.Reporting(selection, step))
		}
		switch last := len(runs) - 1; {
		case covered:
		case last >= 0 && runs[last][1] == hour:
			runs[last][1]++
		default:
			runs = append(runs, [2]int{hour, hour + 1})
		}
	}
	return runs
}
