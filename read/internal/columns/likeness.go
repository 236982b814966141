package columns

import (
	"math/bits"
	"regexp"
	"slices"

	"github.com/throng/throng/read/internal/timeparse"
)

// likeness is how much the values of a column look like a part of the time.
type likeness int

const (
	unlike   likeness = iota
	possible          // it gets a note
	likely            // it stops the reading with a question
	certain           // it is read
)

func (l likeness) when(holds bool) likeness { return likeness(scoreIf(holds, int(l))) }

// dayShape is how some times are spread over their days.
type dayShape struct {
	hours, minutes uint64 // the sets of those that occur
	different      int    // times of day
	mostlyByDay    bool
	// inStep says that they run one way within each date and come again, as in a sorted file.
	inStep, oneDate bool
}

func (s dayShape) reaches(hour int) bool { return s.hours>>hour != 0 }

func shapeOf(moments []moment) (shape dayShape) {
	const fewestPairs, morning = 20, 8 * 3600
	timesOfDay, early, pairs, ups, downs := map[int64]bool{}, 0, 0, 0, 0
	for i, m := range moments {
		at := m.timeOfDay()
		shape.hours, shape.minutes = shape.hours|1<<(at/3600), shape.minutes|1<<(at/60%60)
		timesOfDay[at], early = true, early+scoreIf(at < morning, 1)
		if before := moments[max(i-1, 0)]; i > 0 && before.wall-before.timeOfDay() == m.wall-at {
			pairs, ups, downs = pairs+1, ups+scoreIf(m.wall > before.wall, 1), downs+scoreIf(m.wall < before.wall, 1)
		}
	}
	shape.different, shape.mostlyByDay, shape.oneDate = len(timesOfDay), 2*early < len(moments), pairs == len(moments)-1
	shape.inStep = pairs >= fewestPairs && 10*min(ups, downs) <= max(ups, downs) && shape.different < len(moments)
	return shape
}

// ofNumbers judges numbers in a unit. Codes, ages and tallies may each pass for a time of day, but they
// do not fill the day, nor do they keep step with the dates. A code from 0 to 23 would, so hours are never certain.
func (s dayShape) ofNumbers(unit timeparse.ClockUnit) likeness {
	const evening, lastHour, lateMinutes = 18, 23, 45
	hours, hasMidnight := bits.OnesCount64(s.hours), s.hours&1 != 0
	inDigits := unit == timeparse.HHMM || unit == timeparse.HHMMSS || unit == timeparse.Dotted
	return max(
		certain.when(inDigits && s.different >= 30 && hours >= 8 && s.reaches(evening) && s.minutes>>lateMinutes != 0),
		likely.when(unit == timeparse.Hours && hours >= 16 && hasMidnight && s.reaches(lastHour) && s.mostlyByDay),
		likely.when(s.inStep && s.different > 2 && (hasMidnight || s.reaches(evening))),
		possible.when(s.inStep && s.oneDate && (hasMidnight || s.reaches(lastHour))),
	)
}

// spelledClock matches 14:05, 14h and 2 PM, and no code such as 12A or 1-5.
var spelledClock = regexp.MustCompile(`(?i)\d(:\d\d|\.\d\d\.\d\d| ?h| ?uhr| ?[ap]\.?m|\d\d\d[ap])`)

// likenessToClock judges a column beside dates, by its values and then by its name.
func (f *finder) likenessToClock(column int) likeness {
	like := f.valuesAsClock(column)
	named := f.names[column].isForClock() && f.anyValue(column, isPresent)
	if (like != unlike || named) && f.kindOf(f.Column[Time]) == wholeTimes { // a table of hours may start with its midnight
		return like.when(like >= likely)
	}
	return min(like+possible.when(named), certain)
}

func (f *finder) valuesAsClock(column int) (like likeness) {
	if !f.isClock(column) {
		return unlike
	}
	joined, numbers := f.taken().with(Clock, column), f.smallNumbers(column)
	moments, unit := f.moments(joined), f.clockUnitOf(joined)
	shape := shapeOf(moments)
	switch {
	case 10*len(moments) <= 9*f.filled(joined.columns()...):
		return unlike
	case f.mostly(column, spelledClock.Match): // a duration seldom passes noon
		like = max(possible, certain.when(shape.reaches(12) || shape.inStep))
	case !f.mostly(column, timeparse.LooksNumeric), shape.different > 1 && f.followsPlace(column, moments):
		return unlike
	case unit == timeparse.Unsettled:
		unit = timeparse.UnitOf(numbers, true)
		like = shape.ofNumbers(unit).when(unit != timeparse.Unsettled && (unit != timeparse.Hours || !slices.Contains(numbers, 25)))
	case unit != timeparse.Hours: // any measure passes for hours with a fraction
		like = shape.ofNumbers(unit)
	}
	return like
}

// likenessToMinutes takes the column after the hours for minutes if its numbers fill the hour evenly.
func (f *finder) likenessToMinutes(column int) likeness {
	if column != f.Column[Clock]+1 || !f.isWithin(column, 0, 59) || f.smallNumbers(column)[0] > 2 {
		return unlike
	}
	var thirds [3]int
	for _, m := range f.moments(f.taken().with(Minute, column)) {
		thirds[m.timeOfDay()/60%60/20]++
	}
	return likely.when(3*slices.Min(thirds[:]) >= slices.Max(thirds[:]) && slices.Max(thirds[:]) > 2)
}

// likenessToHalfDays prefers the column right after the time. Elsewhere, a bare A or P could be a status.
func (f *finder) likenessToHalfDays(column int) likeness {
	if next := slices.Max(f.Column[:Lat]) + 1; next < len(f.names) && f.mostly(next, timeparse.IsHalfDay) {
		return certain.when(column == next)
	}
	return certain.when(f.mostly(column, func(value []byte) bool { return len(value) > 1 && timeparse.IsHalfDay(value) }))
}
