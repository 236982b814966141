package columns

import (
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

// subject returns what a name says apart from the unit of time: "occ" for both "OCC_YEAR" and "Time Occ".
func (n name) subject() []string {
	return slices.DeleteFunc(slices.Clone(n.words), func(word string) bool {
		isUnit := slices.ContainsFunc(partWords[:], func(w words) bool { return w.has(word) })
		return isUnit || fillers.has(word) || namings[Time].parts.has(word) && !happening.has(word)
	})
}

// part returns the column that holds a part of the time of a subject.
func (f *finder) part(to Field, subject []string) int {
	return slices.IndexFunc(f.names, func(n name) bool {
		at := slices.IndexFunc(n.words, func(word string) bool {
			return slices.ContainsFunc(partWords[:], func(w words) bool { return w.has(word) })
		})
		dayOfYear := to == Day && n.hasAny(partWords[Time])
		return at >= 0 && partWords[to].has(n.words[at]) && !dayOfYear && slices.Equal(n.subject(), subject)
	})
}

// datesInParts finds each year that has a month and a day beside it.
func (f *finder) datesInParts() (timings []timing) {
	for column, n := range f.names {
		if !n.hasAny(partWords[Time]) || n.hasAny(aside) || f.part(Time, n.subject()) != column {
			continue
		}
		t := newTiming(column, n.timeScore(scoreWord)-1, toTheDay)
		t.column[Month], t.column[Day] = f.part(Month, n.subject()), f.part(Day, n.subject())
		if t.column[Month] != Absent && t.column[Day] != Absent && f.mostly(t.column[Day], timeparse.LooksNumeric) {
			timings = append(timings, t)
		}
	}
	return timings
}

// withClocks joins a date to each of the times of day that fit it best, or leaves it alone.
func (f *finder) withClocks(date timing, clockColumns []int) []timing {
	dateName := f.names[date.column[Time]]
	timings, highest := []timing{date}, 0
	for _, column := range clockColumns {
		n := f.names[column]
		if n.hasAny(recording) && !dateName.hasAny(recording) || n.side()*dateName.side() < 0 {
			continue
		}
		t := date
		t.column[Clock], t.precision = column, withClock
		if f.clockUnitOf(column) == timeparse.Hours {
			t.column[Minute] = f.part(Minute, n.subject())
			if t.column[Minute] == Absent {
				t.precision = toTheHour
			} else {
				t.column[Second] = f.part(Second, n.subject())
			}
		}
		shared := slices.DeleteFunc(n.subject(), func(word string) bool { return !slices.Contains(dateName.words, word) })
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
