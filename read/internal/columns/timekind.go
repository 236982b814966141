package columns

import (
	"bytes"
	"slices"

	"github.com/throng/throng/internal/clock"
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
	timeWords = list("time")
	hourWords = list("hour hr hh hora heure stunde")
	hhmmWords = list("occ hhmm hour hora heure")
)

func (f *finder) kindOf(column int) timeKind {
	parser := timeparse.Parser{Format: f.TimeFormat}
	if f.mostly(column, func(value []byte) bool {
		_, fault := parser.Parse(value)
		return fault == 0 || fault == post.StrayYear && !timeparse.LooksNumeric(value)
	}) {
		return f.datesOrTimes(column)
	}
	unit := f.clockUnitOf(column)
	if f.mostly(column, func(value []byte) bool { return timeparse.IsClock(value, unit) }) {
		return clocks
	}
	return notTimes
}

// datesOrTimes tells dates that are written as midnights from times that happen to begin with some.
func (f *finder) datesOrTimes(column int) timeKind {
	parser := timeparse.Parser{Format: f.TimeFormat}
	timesOfDay, common := map[int64]bool{}, post.WallClock|post.DateOnly
	for _, value := range f.sample.Values(column) {
		if s, fault := parser.Parse(value); fault == 0 {
			timesOfDay[s.Unix%clock.SecondsPerDay], common = true, common&s.Flags
		}
	}
	switch n := f.names[column]; {
	case common&post.DateOnly != 0:
		return dates
	case !n.hasAny(dateWords) || n.hasAny(timeWords):
	case common&post.WallClock != 0 && len(timesOfDay) == 1 && timesOfDay[0]:
		return dates
	case common&post.WallClock == 0 && len(timesOfDay) <= 2 && f.hasSpelledClock(): // midnights of a zone, in summer and winter
		return dates
	}
	return wholeTimes
}

func (f *finder) hasSpelledClock() bool {
	for column, n := range f.names {
		if n.score(Time) > scoreAside && f.mostly(column, func(value []byte) bool {
			return timeparse.IsClock(value, timeparse.ShareOfDay) && slices.Contains(value, ':')
		}) {
			return true
		}
	}
	return false
}

// clockUnitOf tells from a column's name and values what its bare numbers mean.
func (f *finder) clockUnitOf(column int) timeparse.ClockUnit {
	n := f.names[column]
	anyValue := func(test func(value []byte) bool) bool { return slices.ContainsFunc(f.sample.Values(column), test) }
	short := !anyValue(func(value []byte) bool { return len(bytes.TrimSuffix(value, []byte(".0"))) > 2 })
	dotted := f.mostly(column, func(value []byte) bool { return len(value) >= 4 && len(value) <= 5 && value[len(value)-3] == '.' })
	switch {
	case short && (n.hasAny(hourWords) || f.Has(Minute)):
		return timeparse.Hours
	case dotted && anyValue(func(value []byte) bool { number, _ := scalar.Number(value); return number >= 1 }):
		return timeparse.Dotted
	case n.joined == "time" || n.hasAny(hhmmWords) || f.Column[Clock] == column:
		return timeparse.Digits
	}
	return timeparse.ShareOfDay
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
		if slices.ContainsFunc([]int16{0, t.SwapDays, -d.SwapDays}, func(days int16) bool {
			return since+int64(days)*day >= -slack && since+int64(days)*day < day+slack
		}) {
			same++
		}
	}
	return both > 0 && 100*same >= 99*both
}
