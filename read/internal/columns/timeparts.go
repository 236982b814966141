package columns

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/throng/throng/read/internal/timeparse"
)

// partWords name the columns that each hold one part of a time.
var partWords = [Lat]words{
	Time:   list("year yr yyyy jahr año ano année annee"),
	Month:  list("month mon mo mm monat mes mois"),
	Day:    list("day dd tag día dia jour"),
	Clock:  hourWords,
	Minute: list("minute minutes min minuto"),
	Second: list("second seconds sec"),
}

var fillers = list("of the num number utc")

func isUnit(word string) bool {
	return slices.ContainsFunc(partWords[:], func(w words) bool { return w.has(word) })
}

// firstUnitIs goes by the first unit of time in a name: "day of month" is a day.
func (n name) firstUnitIs(unit Field) bool {
	at := slices.IndexFunc(n.words, isUnit)
	return at >= 0 && partWords[unit].has(n.words[at])
}

// subject returns what a name says apart from the unit of time: "occ" for both "OCC_YEAR" and "Time Occ".
func (n name) subject() []string {
	return slices.DeleteFunc(slices.Clone(n.words), func(word string) bool {
		return isUnit(word) || fillers.has(word) || namings[Time].parts.has(word) && !happening.has(word)
	})
}

// part returns the column that holds a part of the time of a subject.
func (f *finder) part(to Field, subject []string) int {
	return slices.IndexFunc(f.names, func(n name) bool {
		dayOfYear := to == Day && n.hasAny(partWords[Time])
		return n.firstUnitIs(to) && !dayOfYear && slices.Equal(n.subject(), subject)
	})
}

// datesInParts finds each month that has a day and a year: of the same subject, or else beside it and
// with fitting values. A date has a score only if its month and its day are named.
func (f *finder) datesInParts(months func(column int) bool) (timings []timing) {
	for month, n := range f.names {
		if !months(month) {
			continue
		}
		find := func(to Field, fits func(column int) bool, neighbours ...int) int {
			if column := f.part(to, n.subject()); column != Absent && n.firstUnitIs(Month) && f.smallNumbers(column) != nil {
				return column
			}
			if at := slices.IndexFunc(neighbours, func(column int) bool { return column >= 0 && column < len(f.names) && fits(column) }); at >= 0 {
				return neighbours[at]
			}
			return Absent
		}
		day := find(Day, f.holdsDays, month+1, month-1, month+2)
		named := day != Absent && n.firstUnitIs(Month) && f.names[day].firstUnitIs(Day)
		year := find(Time, func(column int) bool {
			return f.isWithin(column, 1900, 2099) || named && column == month-1 && f.isWithin(column, 0, 99)
		}, min(month, day)-1, max(month, day)+1)
		if day != Absent && year != Absent {
			timings = append(timings, newTiming(year, scoreIf(named, n.timeScore(scoreWord)-1), toTheDay).with(Month, month).with(Day, day))
		}
	}
	return timings
}

func (f *finder) isNamedMonth(column int) bool {
	n := f.names[column]
	return n.firstUnitIs(Month) && !n.hasAny(aside) && f.part(Month, n.subject()) == column
}

func (f *finder) holdsMonths(column int) bool {
	return f.isWithin(column, 1, 12) && !f.names[column].firstUnitIs(Day)
}

// holdsDays tells the days of a month from those of a week, and from codes: they pass 12, unless the file is sorted by them.
func (f *finder) holdsDays(column int) bool {
	byNumber := func(a, b []byte) int { return cmp.Compare(timeparse.ClockNumber(a), timeparse.ClockNumber(b)) }
	sorted := len(f.names[column].words) == 1 && slices.IsSortedFunc(f.sample.Values(column), byNumber)
	return f.isWithin(column, 1, 31) && (sorted || !f.isWithin(column, 1, 12))
}

// isOfAnotherTime reports whether its name sets a column apart from a date.
func (f *finder) isOfAnotherTime(column, date int) bool {
	otherEnd := f.sideOf(f.sample.Names[column])*f.sideOf(f.sample.Names[date]) < 0
	return otherEnd || f.names[column].hasAny(aside) || f.names[column].hasAny(recording) && !f.names[date].hasAny(recording)
}

// withClocks joins a date to each of the times of day that fit it best, or leaves it alone.
func (f *finder) withClocks(date timing, clockColumns []int) []timing {
	dateName := f.names[date.column[Time]]
	timings, highest := []timing{date}, 0
	for _, column := range clockColumns {
		n := f.names[column]
		shared := slices.DeleteFunc(n.subject(), func(word string) bool { return !slices.Contains(dateName.words, word) })
		numbers := f.smallNumbers(column)
		inHours := numbers != nil && timeparse.UnitOf(numbers, true) == timeparse.Hours
		// The numbers of a "Response Time" or of "Cars per Hour" are no times of day.
		paired := inHours && n.hasAny(hourWords) || n.isForClock() && (len(shared) == len(n.subject()) || n.hasAny(happening) || n.side() != 0)
		if f.isOfAnotherTime(column, date.column[Time]) || !paired && f.mostly(column, timeparse.LooksNumeric) {
			continue
		}
		t := date
		t.column[Clock], t.precision = column, withClock
		if inHours {
			t.column[Minute] = f.part(Minute, n.subject())
			if t.column[Minute] == Absent {
				t.precision = toTheHour
			} else {
				t.column[Second] = f.part(Second, n.subject())
			}
		}
		fit := 10*len(shared) + 4*t.precision + scoreIf(n.score(Time) > scoreWord, 1)
		if fit > highest {
			timings, highest = nil, fit
		}
		if fit == highest {
			timings = append(timings, t)
		}
	}
	return timings
}

var yearAndMonth = regexp.MustCompile(`^((19|20)\d\d[-/.]?M?[01]?\d|([01]?\d|\pL{3,9})[-/. ](19|20)\d\d)$`)

// monthColumn returns a column that dates the rows by months, or Absent.
func (f *finder) monthColumn() int {
	for column, n := range f.names {
		named := n.hasAny(partWords[Month]) || n.score(Time) > scoreAside
		if named && f.mostly(column, yearAndMonth.Match) || n.joined == "month" && f.part(Time, nil) != Absent {
			return column
		}
	}
	return Absent
}
