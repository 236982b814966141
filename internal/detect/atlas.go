package detect

import (
	"cmp"
	"iter"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/paper"
)

// Atlas answers questions about any place of a region, from the models that judged it. It is safe to share.
type Atlas struct {
	*region
	eras []era // in time order; none if nothing could be judged
}

// era is the span that one model judged.
type era struct {
	span  clock.Span
	judge *judge.Judge
}

func (a *Atlas) latest() *model.Model { return a.eras[len(a.eras)-1].judge.Model }

// Unit returns what the atlas counts, or "" if it is empty.
func (a *Atlas) Unit() string {
	if len(a.eras) == 0 {
		return ""
	}
	return a.latest().View.Unit()
}

// cellsOf returns the cells whose middles are in a place, of the finest level that has few enough.
func (a *Atlas) cellsOf(place geo.Place) (class counts.Class, cells []counts.Square) {
	const mostAcross, widest = 16, 100
	centre, level := a.plane.Project(place.Centre), int32(0)
	for level < counts.Levels-1 && 2*place.RadiusM > float64(int32(mostAcross*counts.CellMetres)<<level) {
		level++
	}
	middle := counts.CellAt(centre, level)
	reach := int32(min(place.RadiusM/middle.Metres()+1, widest))
	for _, cell := range (counts.Square{Level: level, X: middle.X - reach, Y: middle.Y - reach, Side: 2*reach + 1}).Cells(level) {
		if place.Contains(a.plane.Unproject(cell.Centre())) || cell == middle && place.Outline == nil {
			cells = append(cells, cell)
		}
	}
	if len(cells) == 0 {
		cells = append(cells, middle)
	}
	return counts.Class(counts.Around(centre, place.RadiusM).Level), cells
}

// Week returns a place's ordinary count in each hour from Monday 00:00, or nil if it has no posts.
func (a *Atlas) Week(place geo.Place) []float64 {
	if len(a.eras) == 0 {
		return nil
	}
	class, cells := a.cellsOf(place)
	m := a.latest()
	selection := m.View.SelectSquares(class, cells...)
	if len(selection.Plus) == 0 {
		return nil
	}
	return a.week(m.Baseline(selection))
}

// ahead returns the first date after the eras.
func (a *Atlas) ahead(calendar *clock.Calendar) clock.Date {
	return calendar.Date(a.eras[len(a.eras)-1].span.To-1) + 1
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

func (a *Atlas) week(baseline *model.Baseline) []float64 {
	calendar, week := clock.NewCalendar(a.zone), make([]float64, daysPerWeek*hoursPerDay)
	first := a.ahead(calendar)
	sinceMonday := int(first.Weekday()+6) % daysPerWeek
	for hour, span := range hoursOf(calendar, first, daysPerWeek) {
		if span.Len() > 0 {
			span.To = span.From + clock.SlotsPerHour
			week[(sinceMonday*hoursPerDay+hour)%len(week)] = paper.Round(baseline.Forecast(span).Mean(), 2)
		}
	}
	return week
}

// Profile returns a place's hours, unless so few people are behind them that they would tell of one.
func (a *Atlas) Profile(place geo.Place, crowds *Crowds) (event.Profile, bool) {
	class, cells := a.cellsOf(place)
	if len(a.eras) == 0 || !crowds.in(cells) {
		return event.Profile{}, false
	}
	return a.profile(place, class, cells), true
}

func (a *Atlas) profile(place geo.Place, class counts.Class, cells []counts.Square) event.Profile {
	calendar, centre := clock.NewCalendar(a.zone), paper.RoundPoint(place.Centre)
	p := event.Profile{Name: place.Name, Region: a.name, Lat: centre.Lat, Lon: centre.Lon, RadiusM: place.RadiusM, First: calendar.Date(a.eras[0].span.From)}
	days := int(a.ahead(calendar) - p.First)
	p.Observed, p.Usual = make([]int, days*hoursPerDay), make([]float64, days)
	var baseline *model.Baseline
	for _, era := range a.eras {
		selection := era.judge.Model.View.SelectSquares(class, cells...)
		baseline = era.judge.Model.Baseline(selection)
		for date := calendar.Date(era.span.From); date <= calendar.Date(era.span.To-1); date++ {
			p.Usual[date-p.First] = paper.Round(baseline.Forecast(calendar.Day(date)).Mean(), 1)
		}
		selection.Each(nil, era.span, func(entries []counts.Entry, sign float64) {
			for _, e := range entries {
				p.Observed[int(calendar.Date(e.Slot)-p.First)*hoursPerDay+calendar.Hour(e.Slot)] += int(sign) * int(e.Count)
			}
		})
	}
	p.Week, p.Ahead = a.week(baseline), make([]float64, daysPerWeek*hoursPerDay)
	for hour, span := range hoursOf(calendar, a.ahead(calendar), daysPerWeek) {
		if span.Len() > 0 {
			p.Ahead[hour] = paper.Round(baseline.Outlook(span).Mean(), 2)
		}
	}
	return p
}

// effect measures a happening. With its span out of the baseline, that is a fair test, and being one
// test it needs far less evidence than an event that was searched for.
func (a *Atlas) effect(planned event.Known) event.Effect {
	const significant = 5.3 // a chance of one in 200 on either side
	effect := event.Effect{Known: planned, Region: a.name, Verdict: event.NotJudged}
	span := clock.SpanOf(planned.Start.Unix(), planned.End.Unix())
	if len(a.eras) == 0 {
		return effect
	}
	era := slices.MaxFunc(a.eras, func(x, y era) int { return x.span.Overlap(span) - y.span.Overlap(span) })
	m := era.judge.Model
	judged := span.Within(era.judge.Coverage.Span)
	if 2*judged.Len() < span.Len() {
		return effect
	}
	selection := m.View.Select(counts.Subject{})
	if planned.Centre != nil {
		class, cells := a.cellsOf(geo.Place{Centre: *planned.Centre, RadiusM: max(planned.RadiusM, event.KnownSlackM)}) // positions are not exact
		selection = m.View.SelectSquares(class, cells...)
	}
	if len(selection.Plus) == 0 { // the posts never reach there
		return effect
	}
	observed, pulse := selection.Sum(judged), m.Pulse(era.judge.Coverage, judged)
	usual := m.Baseline(selection).Given(judged, pulse, observed, model.Even)
	if len(usual) == 0 || 2*pulse.Most < pulse.Usual {
		return effect
	}
	effect.Observed, effect.Expected = int(observed), paper.Round(usual.Mean(), 2)
	effect.Unit = event.StepUnit(m.View.Unit(), judged.Len()*clock.SlotSeconds/60, m.View.WholeDays)
	switch {
	case observed >= judge.MinCrowd && -usual.LogAtLeast(observed) > significant:
		effect.Verdict = event.More
	case judge.Strength(event.Lull, observed, usual) > significant:
		effect.Verdict = event.Fewer
	default:
		effect.Verdict = event.NoneSeen
	}
	return effect
}
