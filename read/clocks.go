package read

import (
	"maps"
	"slices"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

// settleClocks adds the times of day that are whole numbers, in the unit that fits all of a column
// in all the files. It returns the rows whose number is no time of day in that unit.
func (r *reader) settleClocks() (misfits []int32) {
	if len(r.clockNumbers) == 0 {
		return nil
	}
	settled := map[string]bool{}
	for _, first := range r.Files {
		name := first.Columns[columns.Clock.String()]
		if settled[name] {
			continue
		}
		settled[name] = true
		rows := func(yield func(int, int32) bool) {
			for _, file := range r.Files {
				for i := file.start; i < file.end && file.Columns[columns.Clock.String()] == name; i++ {
					if r.clockNumbers[i] != timeparse.NoNumber && !yield(i, r.clockNumbers[i]) {
						return
					}
				}
			}
		}
		numbers, dates := map[int32]bool{}, map[int64]bool{}
		for i, n := range rows {
			numbers[n] = true
			if len(dates) < 2 {
				dates[r.Posts.Time[i]] = true
			}
		}
		unit, shift := r.clockUnit(first, slices.Sorted(maps.Keys(numbers)), len(dates) == 1)
		for i, n := range rows {
			seconds, ok := unit.SinceMidnight(n)
			if !ok {
				misfits = append(misfits, int32(i))
			}
			r.Posts.Time[i] += seconds + shift
		}
	}
	r.clockNumbers = nil
	slices.Sort(misfits)
	return misfits
}

// clockUnit returns the unit of a column's different numbers, and the seconds to add to each.
func (r *reader) clockUnit(file *File, numbers []int32, oneDay bool) (unit timeparse.ClockUnit, shift int64) {
	if len(numbers) == 0 || numbers[len(numbers)-1] == 0 {
		return timeparse.Hours, 0
	}
	name := scalar.Quote(file.Columns[columns.Clock.String()])
	switch unit = timeparse.UnitOf(numbers, oneDay); {
	case unit == timeparse.Unsettled:
		r.ask(file.Name, advice.Notef("the numbers in %s, from %d to %d, fill the day neither as hours, nor as HHMM, nor as minutes or seconds", name, numbers[0], numbers[len(numbers)-1]).
			With("to go by whole days, give", advice.Time.Is(dateChoice(file))))
	case unit == timeparse.Hours && r.request.Small && oneDay && !file.leads.NamedHours:
		r.ask(file.Name, advice.Notef("the numbers in %s could be hours, or minutes after midnight; write them as 05:00 or 00:05", name))
	case unit == timeparse.Hours && numbers[0] > 0 && slices.Contains(numbers, 24) && !r.request.Small:
		r.note(advice.Notef("the hours in %s run from 1 to 24, so hour 1 was read as the one that starts at midnight", name))
		return unit, -3600
	case unit == timeparse.Hours && !file.leads.NamedHours, unit == timeparse.Minutes, unit == timeparse.Seconds:
		r.note(advice.Notef("the numbers in %s were read as %s", name, unit))
	}
	return unit, 0
}

// dateChoice names the columns of a file's dates, without their time of day.
func dateChoice(file *File) string {
	choice := file.Columns[columns.Time.String()]
	if month := file.Columns[columns.Month.String()]; month != "" {
		choice += "+" + month + "+" + file.Columns[columns.Day.String()]
	}
	return choice
}
