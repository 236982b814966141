package columns

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

// timeKind is what the first values of a column look like.
type timeKind uint8

const (
	notTimes timeKind = iota
	wholeTimes
	dates
	clocks
)

var (
	dateWords = list("date day on datum fecha")
	timeWords = list("time tm zeit uhrzeit tijd")
	hourWords = list("hour hr hh hora heure stunde")
)

// isForClock reports whether a name says that its numbers, if any, are times of day.
func (n name) isForClock() bool {
	return n.hasAny(hourWords) || n.hasAny(timeWords) || n.score(Time) > scoreAside && strings.HasSuffix(n.joined, "time")
}

func (f *finder) kindOf(column int) timeKind {
	const longestRecord = 40 * 365 // of a spreadsheet's days, beyond which they are seconds or HHMMSS
	parser := timeparse.Parser{Format: f.TimeFormat}
	numbers := f.smallNumbers(column)
	tooWide := numbers != nil && numbers[len(numbers)*9/10]-numbers[len(numbers)/10] > longestRecord && !f.TimeFormat.IsGiven()
	if !tooWide && f.mostly(column, func(value []byte) bool {
		_, fault := parser.Parse(value)
		return fault == 0 || fault == post.StrayYear && !timeparse.LooksNumeric(value)
	}) {
		return f.datesOrTimes(column)
	}
	if f.isClock(column) {
		return clocks
	}
	return notTimes
}

// isClock reports whether a column could hold times of day, in some unit.
func (f *finder) isClock(column int) bool {
	unit := f.clockUnitOf(newTiming(Absent, 0, 0).with(Clock, column))
	return f.mostly(column, func(value []byte) bool {
		_, fault := new(timeparse.Parser).AddClock(timeparse.Stamp{}, value, unit)
		return fault == 0
	})
}

// datesOrTimes tells dates that are written as midnights from times that happen to begin with some.
func (f *finder) datesOrTimes(column int) timeKind {
	parser := timeparse.Parser{Format: f.TimeFormat}
	distinct, timesOfDay, common := map[int64]bool{}, map[int64]bool{}, post.WallClock|post.DateOnly
	for _, value := range f.sample.Values(column) {
		if s, fault := parser.Parse(value); fault == 0 {
			distinct[s.Unix], timesOfDay[s.Unix%clock.SecondsPerDay], common = true, true, common&s.Flags
		}
	}
	// Written in UTC, a zone's midnights are at one hour, or at two in summer and winter.
	at, n := slices.Sorted(maps.Keys(timesOfDay)), f.names[column]
	steady := len(at) == 1 || len(at) == 2 && at[1]-at[0] == 3600 && len(distinct) > 2
	midnights := steady && (common&post.WallClock == 0 || at[0] <= 12*3600 && at[0]%3600 == 0)
	if common&post.DateOnly != 0 || midnights && (len(distinct) > 2 || n.hasAny(dateWords) && !n.isForClock()) {
		return dates
	}
	return wholeTimes
}

// clockUnitOf returns the unit of the numbers in a time's column of times of day, if the sample settles it.
// The first rows of a sorted file say little of whole numbers: 5 may be 05:00 or 00:05.
func (f *finder) clockUnitOf(t timing) timeparse.ClockUnit {
	from, largest, largestFraction, padded := t.column, 0.0, 0.0, 0
	for _, value := range f.sample.Values(from[Clock]) {
		if n := timeparse.ClockNumber(value); n != timeparse.NoNumber {
			largest, padded = max(largest, float64(n)), max(padded, scoreIf(value[0] == '0', len(bytes.TrimSuffix(value, []byte(".0")))))
		} else if number, ok := scalar.Number(scalar.Bare(value)); ok {
			_, fraction := math.Modf(number)
			largest, largestFraction = max(largest, number), max(largestFraction, fraction)
		}
	}
	hundredths := f.mostly(from[Clock], func(value []byte) bool { return len(value) >= 4 && value[len(value)-3]|2 == '.' })
	switch {
	case padded == len("0905"):
		return timeparse.HHMM
	case padded == len("090500"):
		return timeparse.HHMMSS
	case from[Minute] != Absent, from[HalfDay] != Absent && largest <= 12 && largestFraction == 0:
		return timeparse.Hours
	case largestFraction == 0 && from[HalfDay] != Absent:
		return timeparse.HHMM
	case largestFraction == 0:
		return timeparse.Unsettled
	case largest <= 1:
		return timeparse.ShareOfDay
	case largestFraction < 0.595 && hundredths:
		return timeparse.Dotted
	}
	return timeparse.Hours
}

// sameDays reports whether, in nearly all rows, the time in one column is on the date of another.
func (f *finder) sameDays(date, time int) bool {
	const day, widestOffset = clock.SecondsPerDay, 14 * 3600
	parser := timeparse.Parser{Format: f.TimeFormat}
	times := f.sample.Values(time)
	both, same := 0, 0
	for i, value := range f.sample.Values(date) {
		d, dateFault := parser.Parse(value)
		t, timeFault := parser.Parse(times[i])
		if dateFault != 0 || timeFault != 0 {
			continue
		}
		slack := int64(0)
		if d.Flags&t.Flags&post.WallClock == 0 {
			slack = widestOffset
		}
		since := t.Unix - clock.FloorDiv(d.Unix, day)*day
		both++
		if slices.ContainsFunc([]int32{0, t.Swap, -d.Swap}, func(swap int32) bool {
			return since+int64(swap) >= -slack && since+int64(swap) < day+slack
		}) {
			same++
		}
	}
	return both > 0 && 100*same >= 99*both
}
