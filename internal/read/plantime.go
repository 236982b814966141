package read

import (
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

// timeKind is what the first values of a column look like.
type timeKind uint8

const (
	notTimes timeKind = iota
	wholeTimes
	dates
	clocks
)

func (f *finder) findTime(choice string) (err error) {
	switch {
	case choice != "":
		err = f.chooseTime(choice)
	case !f.takePreset(fieldTime):
		err = f.guessTime()
	}
	if err != nil {
		return err
	}
	if f.has(fieldClock) {
		f.clockUnit = f.clockUnitOf(f.column[fieldClock])
	}
	// 2016012314 is also a Unix time, but of the 2030s.
	if f.format.layout == anyLayout && f.mostly(f.column[fieldTime], func(value []byte) bool {
		_, err := time.Parse("2006010215", string(value))
		return len(value) == 10 && twoDigits(value) == 20 && err == nil
	}) {
		f.format = timeFormat{layout: layoutPattern, pattern: "%Y%m%d%H"}
	}
	return nil
}

func (f *finder) chooseTime(choice string) (err error) {
	f.column[fieldTime], err = f.lookUp("time", choice)
	if split := strings.IndexAny(choice, "+,"); err != nil && split >= 0 {
		if f.column[fieldTime], err = f.lookUp("time", choice[:split]); err == nil {
			f.column[fieldClock], err = f.lookUp("time", choice[split+1:])
		}
	}
	return err
}

func (f *finder) guessTime() error {
	const flag = "--time"
	kinds := make([]timeKind, len(f.split))
	scores := make([]int, len(f.split))
	for column, name := range f.split {
		if scores[column] = name.score(fieldTime); scores[column] > 0 {
			kinds[column] = f.kindOf(column)
		}
	}
	ofKind := func(kind timeKind) ([]int, int) {
		return f.best(func(column int) int { return sizeIf(kinds[column] == kind, scores[column]) })
	}
	whole, wholeScore := ofKind(wholeTimes)
	date, dateScore := ofKind(dates)
	clock, clockScore := ofKind(clocks)
	unreadable, unreadableScore := ofKind(notTimes)
	switch {
	case dateScore > 0 && clockScore > 0 && min(dateScore, clockScore) > wholeScore:
		if err := f.take(fieldTime, date, flag+" DATE+TIME"); err != nil {
			return err
		}
		return f.take(fieldClock, clock, flag+" DATE+TIME")
	case wholeScore > scoreBeside:
		return f.take(fieldTime, whole, flag)
	case dateScore > scoreBeside:
		return f.take(fieldTime, date, flag)
	case unreadableScore > scoreWord: // its rows will show what is wrong with it
		return f.take(fieldTime, unreadable, flag)
	}
	// With no name to go by, only times that are spelled out leave no doubt.
	spelled, _ := f.best(func(column int) int {
		numeric := f.mostly(column, looksNumeric)
		return sizeIf(scores[column] == 0 && !numeric && f.kindOf(column) == wholeTimes, scoreValues)
	})
	if len(spelled) == 0 {
		return f.missing("times", flag)
	}
	return f.take(fieldTime, spelled, flag)
}

func (f *finder) kindOf(column int) timeKind {
	parser := timeParser{format: f.format, epochDays: f.epochDays}
	if f.mostly(column, func(value []byte) bool {
		_, fault := parser.parse(value)
		return fault == 0 || fault == post.StrayYear && !looksNumeric(value)
	}) {
		return f.datesOrTimes(column)
	}
	unit := f.clockUnitOf(column)
	if f.mostly(column, func(value []byte) bool {
		_, ok := parseClock(bare(value), unit)
		return ok
	}) {
		return clocks
	}
	return notTimes
}

// datesOrTimes tells dates that are written as midnights from times that happen to begin with some.
func (f *finder) datesOrTimes(column int) timeKind {
	parser := timeParser{format: f.format, epochDays: f.epochDays}
	timesOfDay, common := map[int64]bool{}, post.WallClock|post.DateOnly
	for _, value := range f.values(column) {
		if s, fault := parser.parse(value); fault == 0 {
			timesOfDay[s.unix%clock.SecondsPerDay], common = true, common&s.flags
		}
	}
	name := f.split[column]
	switch {
	case common&post.DateOnly != 0:
		return dates
	case !name.hasAny("date day datum fecha") || name.hasAny("time"):
	case common&post.WallClock != 0 && len(timesOfDay) == 1 && timesOfDay[0]:
		return dates
	case common&post.WallClock == 0 && len(timesOfDay) <= 2 && f.hasSpelledClock(): // midnights of a zone, in summer and winter
		return dates
	}
	return wholeTimes
}

func (f *finder) hasSpelledClock() bool {
	for column, name := range f.split {
		if name.score(fieldTime) > scoreBeside && f.mostly(column, func(value []byte) bool {
			_, ok := parseClock(bare(value), clockPlain)
			return ok && slices.Contains(value, ':')
		}) {
			return true
		}
	}
	return false
}

// clockUnitOf tells from a column's name and values what its bare numbers mean.
func (f *finder) clockUnitOf(column int) clockUnit {
	name := f.split[column]
	switch {
	case f.mostly(column, func(value []byte) bool { return len(value) >= 4 && len(value) <= 5 && value[len(value)-3] == '.' }) &&
		slices.ContainsFunc(f.values(column), func(value []byte) bool { n, _ := parseNumber(value); return n >= 1 }):
		return clockDotted
	case name.hasAny("hour hr hora heure") && !slices.ContainsFunc(f.values(column), func(value []byte) bool { return len(value) > 2 }):
		return clockHours
	case name.joined == "time" || name.hasAny("occ hhmm hour hora heure") || f.column[fieldClock] == column:
		return clockDigits
	}
	return clockPlain
}
