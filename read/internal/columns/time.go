package columns

import (
	"bytes"
	"cmp"
	"slices"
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

// spell returns a timing as the user would choose it.
func (f *finder) spell(t timing) string {
	var names []string
	for _, column := range t.column {
		if column != Absent {
			names = append(names, f.sample.Names[column])
		}
	}
	return strings.Join(names, "+")
}

func (f *finder) spellAll(timings []timing) (answers []string) {
	for _, t := range timings {
		answers = append(answers, f.spell(t))
	}
	return answers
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
	parts := []string{choice}
	if f.lookUp(choice) == Absent {
		parts = strings.Split(strings.ReplaceAll(choice, ",", "+"), "+")
	}
	fields := []Field{Time, Clock, Minute, Second, HalfDay}
	if first := f.lookUp(parts[0]); len(parts) > 2 && first != Absent && !slices.Contains([]timeKind{dates, wholeTimes}, f.kindOf(first)) {
		fields = []Field{Time, Month, Day, Clock, Minute, Second, HalfDay}
	}
	if len(parts) > len(fields) {
		parts = []string{choice}
	}
	for i, part := range parts {
		f.Column[fields[i]] = f.require(advice.Time, part)
		if i > 0 && f.Has(fields[i]) && f.mostly(f.Column[fields[i]], timeparse.IsHalfDay) {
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
	timings, unreadable := f.timings()
	if len(timings) == 0 && unreadable != Absent && f.datesByValues() == nil { // its rows will show what is wrong with it
		f.Column[Time] = unreadable
		return
	}
	// With no name to go by, only times that are spelled out leave no doubt.
	var doubtful []timing
	for column, named := 0, len(timings) > 0; column < len(f.names) && !named; column++ {
		switch kind := f.kindOf(column); {
		case kind != wholeTimes && kind != dates:
		case kind == wholeTimes && f.names[column].score(Time) == 0 && !f.mostly(column, timeparse.LooksNumeric):
			timings = append(timings, newTiming(column, scoreValues, inOneColumn))
		default:
			doubtful = append(doubtful, newTiming(column, scoreValues, toTheDay))
		}
	}
	if len(timings) > 0 {
		f.takeBest(timings)
		return
	}
	// Ids and postcodes pass for numbers of seconds or days, so those come last.
	numeric := func(t timing) int {
		return scoreIf(t.column[Month] == Absent && f.mostly(t.column[Time], timeparse.LooksNumeric), 1)
	}
	doubtful = append(doubtful, f.datesByValues()...)
	slices.SortStableFunc(doubtful, func(a, b timing) int { return numeric(a) - numeric(b) })
	missing := advice.Notef("found no column of times among %s", scalar.QuoteAll(f.sample.Names))
	switch months := f.monthColumn(); {
	case months != Absent && (len(doubtful) == 0 || f.mostly(doubtful[0].column[Time], timeparse.LooksNumeric)):
		f.giveUp(advice.Notef("%s gives only months, and events need at least the day", scalar.Quote(f.sample.Names[months])))
	case len(doubtful) > 0:
		doubtful = slices.DeleteFunc(slices.Clone(doubtful), func(t timing) bool { return numeric(t) > numeric(doubtful[0]) })
		answers := f.spellAll(doubtful)
		answer := f.fullest(answers)
		copy(f.Column[:], doubtful[slices.Index(answers, answer)].column[:])
		f.ByValues, f.onlyDate = true, len(doubtful) == 1 && numeric(doubtful[0]) == 0
		f.ask(missing.With("name it, as in", advice.Time.Is(answer)))
	default:
		f.giveUp(missing.With("name it with", advice.Time.Is("")))
	}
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
	for _, date := range append(dated, f.datesInParts()...) {
		timings = append(timings, f.withClocks(date, clockColumns)...)
	}
	slices.SortStableFunc(timings, func(a, b timing) int {
		return cmp.Or(b.score-a.score, b.precision-a.precision, scoreIf(f.names[b.column[Time]].inUTC, 1)-scoreIf(f.names[a.column[Time]].inUTC, 1))
	})
	return timings, unreadable
}

// takeBest takes the likeliest timing, or a finer one of the same days.
func (f *finder) takeBest(timings []timing) {
	first, others := timings[0], f.spellAll(timings)
	if first.column[Clock] != Absent {
		others = append(others, f.spell(first.with(Clock, Absent).with(Minute, Absent).with(Second, Absent)))
	}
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
	chosen := rivals[f.choose("time", advice.Time, f.spellAll(rivals))]
	copy(f.Column[:], chosen.column[:])
	if fullest := f.fullest(append([]string{f.spell(chosen)}, others...)); fullest != f.spell(chosen) {
		f.Leads.FullerTime = []advice.Setting{advice.Time.Is(fullest)}
	}
}
