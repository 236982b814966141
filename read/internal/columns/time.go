package columns

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

// timing is one way to get a time out of a row: a column for each of the fields before Lat.
type timing struct {
	column [Lat]int
	score  int
	// precision ranks whole times, then dates with times of day, with hours, and alone.
	precision int
}

const (
	toTheDay = iota
	toTheHour
	withClock
	inOneColumn
)

func newTiming(column, score, precision int) timing {
	return timing{[Lat]int{column, Absent, Absent, Absent, Absent, Absent, Absent}, score, precision}
}

func (t timing) with(to Field, column int) timing {
	t.column[to] = column
	return t
}

func (t timing) columns() []int {
	return slices.DeleteFunc(t.column[:], func(column int) bool { return column == Absent })
}

// spell returns a timing as the user would choose it: by position where a name would not lead back to its column.
func (f *finder) spell(t timing) string {
	var names []string
	for _, column := range t.columns() {
		name := f.sample.Names[column]
		if name == "" || f.lookUp(name) != column || len(t.columns()) > 1 && strings.ContainsAny(name, "+,") {
			name = strconv.Itoa(column + 1)
		}
		names = append(names, name)
	}
	return strings.Join(names, "+")
}

func (f *finder) fullestTiming(timings []timing) timing {
	return slices.MaxFunc(slices.Compact(timings), func(a, b timing) int { return f.filled(a.columns()...) - f.filled(b.columns()...) })
}

// split parts a choice into the columns that it joins.
func (f *finder) split(choice string) []string {
	if f.lookUp(choice) != Absent {
		return []string{choice}
	}
	return strings.Split(strings.ReplaceAll(choice, ",", "+"), "+")
}

func (f *finder) findTime() {
	if choice := f.choices.Named[Time]; choice != "" {
		f.chooseTime(choice)
	} else if !f.takePreset(Time) {
		f.guessTime()
	}
	if !f.Has(Time) {
		return
	}
	// 2016012314 is also a Unix time, but of the 2030s.
	if !f.TimeFormat.IsGiven() && f.mostly(f.Column[Time], func(value []byte) bool {
		_, err := time.Parse("2006010215", string(value))
		return len(value) == 10 && bytes.HasPrefix(value, []byte("20")) && err == nil
	}) {
		f.TimeFormat, _ = timeparse.ParseFormat("%Y%m%d%H")
	}
}

// chooseTime takes one column, a date with the parts of a clock, or a year, a month and a day with them.
func (f *finder) chooseTime(choice string) {
	parts := f.split(choice)
	fields := []Field{Time, Clock, Minute, Second, HalfDay}
	if first := f.lookUp(parts[0]); len(parts) > 2 && first != Absent && !slices.Contains([]timeKind{dates, wholeTimes}, f.kindOf(first)) {
		fields = []Field{Time, Month, Day, Clock, Minute, Second, HalfDay}
	}
	if len(parts) > len(fields) {
		parts = []string{choice}
	}
	for i, part := range parts {
		f.Column[fields[i]] = f.require(advice.Time, part)
		if fields[i] >= Clock && f.Has(fields[i]) && f.mostly(f.Column[fields[i]], timeparse.IsHalfDay) {
			f.Column[fields[i]], f.Column[HalfDay] = Absent, f.Column[fields[i]]
		}
	}
}

// timeScore ranks the time at which something happened above any other, and that at which it
// was written down below.
func (n name) timeScore(score int) int {
	switch {
	case score <= scoreAside:
		return score
	case n.hasAny(recording):
		return scoreRecording + scoreIf(score > scoreWord, 1)
	case n.hasAny(happening):
		return scoreHappening
	}
	return score
}

func (f *finder) guessTime() {
	switch timings, unreadable := f.timings(); {
	case len(timings) > 0:
		f.takeBest(timings)
	case unreadable != Absent: // its rows will show what is wrong with it
		f.Column[Time] = unreadable
	default:
		f.guessTimeByValues()
	}
}

// guessTimeByValues has no name to go by, so only whole times that are spelled out leave it no doubt.
func (f *finder) guessTimeByValues() {
	var whole, dated, numeric []timing
	for column, n := range f.names {
		switch kind, t := f.kindOf(column), newTiming(column, scoreValues, inOneColumn); {
		case kind != wholeTimes && kind != dates:
		case f.mostly(column, timeparse.LooksNumeric): // ids and postcodes pass for seconds and days
			numeric = append(numeric, t)
		case kind == wholeTimes && n.score(Time) == 0:
			whole = append(whole, t)
		default:
			dated = append(dated, t)
		}
	}
	if len(whole) > 0 {
		f.takeBest(whole)
		return
	}
	if months := f.monthColumn(); months != Absent && len(dated) == 0 {
		f.giveUp(advice.Notef("%s gives only months, and events need at least the day", scalar.Quote(f.sample.Names[months])))
		return
	}
	dated = append(dated, f.datesInParts(f.holdsMonths)...)
	f.onlyDate = len(dated) == 1
	if len(dated) == 0 {
		dated = numeric
	}
	missing := advice.Notef("found no column of times among %s", scalar.QuoteAll(f.sample.Names))
	if len(dated) == 0 {
		f.giveUp(missing.With("name it with", advice.Time.Is("")))
		return
	}
	fullest := f.fullestTiming(dated)
	copy(f.Column[:], fullest.column[:])
	f.ByValues = true
	f.ask(missing.With("name it, as in", advice.Time.Is(f.spell(fullest))))
}

// timings returns every way to get a time from the columns that are named for one, the likeliest
// first, and a column that is surely meant for times but holds none.
func (f *finder) timings() (timings []timing, unreadable int) {
	var dated []timing
	var clockColumns []int
	unreadable = Absent
	for column, n := range f.names {
		score := n.score(Time)
		if n.hasAny(hourWords) && !n.hasAny(aside) {
			score = max(score, scoreWord)
		}
		if score <= scoreAside {
			continue
		}
		switch f.kindOf(column) {
		case wholeTimes:
			timings = append(timings, newTiming(column, n.timeScore(score), inOneColumn))
		case dates:
			dated = append(dated, newTiming(column, n.timeScore(score), toTheDay))
		case clocks:
			clockColumns = append(clockColumns, column)
		case notTimes:
			meant := score > scoreWord || len(f.sample.Values(column)) == 0
			if meant && unreadable == Absent && f.monthColumn() != column {
				unreadable = column
			}
		}
	}
	dated = append(dated, slices.DeleteFunc(f.datesInParts(f.isNamedMonth), func(t timing) bool { return t.score == 0 })...)
	for _, date := range dated {
		timings = append(timings, f.withClocks(date, clockColumns)...)
	}
	slices.SortStableFunc(timings, func(a, b timing) int {
		return cmp.Or(b.score-a.score, b.precision-a.precision, scoreIf(f.names[b.column[Time]].inUTC, 1)-scoreIf(f.names[a.column[Time]].inUTC, 1))
	})
	return timings, unreadable
}

// takeBest takes the likeliest timing, or a finer one of the same days.
func (f *finder) takeBest(timings []timing) {
	first := timings[0]
	others := append(slices.Clone(timings), first.with(Clock, Absent).with(Minute, Absent).with(Second, Absent))
	sameDays := func(t timing) bool { return f.sameDays(first.column[Time], t.column[Time]) }
	finer := slices.DeleteFunc(slices.Clone(timings), func(t timing) bool { return t.precision < withClock })
	if first.precision < withClock && len(finer) > 0 {
		passedOver := f.spell(finer[0])
		finer = slices.DeleteFunc(finer, func(t timing) bool { return !sameDays(t) })
		if len(finer) > 0 {
			timings = finer
		} else if first.column[Month] == Absent {
			f.note(advice.Notef("the times are from %s, since those in %s fall on other days", scalar.Quote(f.spell(first)), scalar.Quote(passedOver)).
				With("to use those, give", advice.Time.Is(passedOver)))
		}
	}
	first = timings[0]
	top := f.names[first.column[Time]]
	vague := first.score == scoreWord && top.side() == 0 && !top.inUTC
	rivals := slices.DeleteFunc(slices.Clone(timings), func(t timing) bool {
		equal := t.score == first.score && t.precision == first.precision && f.names[t.column[Time]].inUTC == top.inUTC
		// A name that says nothing is no reason to pass over a record's own time.
		return !equal && (!vague || t.score > scoreRecording+1 || t.precision < first.precision || sameDays(t))
	})
	var answers []string
	for _, t := range rivals {
		answers = append(answers, f.spell(t))
	}
	chosen := rivals[f.choose("time", advice.Time, answers)]
	copy(f.Column[:], chosen.column[:])
	if fullest := f.fullestTiming(append([]timing{chosen}, others...)); fullest != chosen {
		f.Leads.FullerTime = []advice.Setting{advice.Time.Is(f.spell(fullest))}
	}
}
