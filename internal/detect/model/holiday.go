package model

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
)

// IsHoliday reports whether most of a span is on one.
func (m *Model) IsHoliday(span clock.Span) bool {
	return slices.ContainsFunc(m.View.Holidays, func(day clock.Span) bool { return 2*day.Overlap(span) > span.Len() })
}

// onDayOfRest returns the same hours on the next last day of a weekend.
func (m *Model) onDayOfRest(span clock.Span) clock.Span {
	weekday, days := floorMod(floorDiv(m.tick(span.From), clock.SlotsPerDay), daysPerWeek), 0
	isOff := func(days int) bool { return m.Priors.Kinds.IsOff((weekday + days) % daysPerWeek) }
	for days < daysPerWeek && (!isOff(days) || isOff(days+1)) {
		days++
	}
	return span.Shift(clock.Slot(days * clock.SlotsPerDay))
}

// learnRest finds, by least squares, how far the city's past holidays went from their weekday towards a day of rest.
func (m *Model) learnRest() {
	const prior = 0.6 // most holidays close offices, but not all do
	total, holidays := prior, 1.0
	for _, day := range m.View.Holidays {
		if day.Overlap(m.View.Days) < day.Len() || !m.View.Coverage.Whole(day) {
			continue
		}
		var along, apart float64
		for from := day.From; from < day.To; from += clock.SlotsPerHour {
			hour := clock.Span{From: from, To: from + clock.SlotsPerHour}
			usual := math.Sqrt(m.Usual(hour))
			towards := math.Sqrt(m.Usual(m.onDayOfRest(hour))) - usual
			along, apart = along+towards*(math.Sqrt(m.View.All.Sum(hour))-usual), apart+towards*towards
		}
		if apart > 0 {
			total, holidays = total+min(max(along/apart, 0), 1), holidays+1
		}
	}
	m.Priors.Rest = total / holidays
}
