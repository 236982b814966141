package columns

import (
	"math/bits"
	"regexp"
	"slices"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/scalar"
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

// completeTime looks among the unread columns, whatever they are called, for what the time lacks.
func (f *finder) completeTime() {
	if _, preset := f.sample.Preset[Time]; f.stuck || !f.Has(Time) || preset && f.choices.Named[Time] == "" && f.sample.Complete {
		return
	}
	moments := f.moments(f.timeColumns())
	atMidnight := len(moments) > 0 && !slices.ContainsFunc(moments, func(m moment) bool { return m.wall%clock.SecondsPerDay != 0 })
	if !f.Has(Clock) && (atMidnight || f.kindOf(f.Column[Time]) == dates) {
		f.lookFor(Clock, "the time of day", f.likenessToClock)
	}
	if f.Has(Clock) && !f.Has(Minute) && f.isWithin(f.Column[Clock], 0, 24) {
		f.lookFor(Minute, "minutes", f.likenessToMinutes)
	}
	if !f.Has(HalfDay) && f.isOfTwelveHours() {
		f.lookFor(HalfDay, "AM or PM", f.likenessToHalfDays)
	}
	// A question that was asked of the date must not be answered without its time of day.
	for _, question := range f.Questions {
		if len(question.Settings) > 0 && question.Settings[0].Option == advice.Time {
			question.Settings[0].Value = f.spell(timing{column: f.timeColumns()})
		}
	}
	inUTC := f.names[f.Column[Time]].inUTC || slices.Contains(f.sample.UsuallyUTC, f.Column[Time])
	if f.Has(Clock) {
		n := f.names[f.Column[Clock]]
		f.ClockUnit, f.Leads.NamedHours, inUTC = f.clockUnitOf(f.timeColumns()), n.hasAny(hourWords), inUTC || n.inUTC
	}
	f.InUTC = inUTC && !f.choices.KeepWallClock && !f.IgnoreOffsets
}

// lookFor reads, asks about or mentions the unread column that looks most like a part of the time.
func (f *finder) lookFor(to Field, what string, judge func(column int) likeness) {
	columns, score := f.best(func(column int) int {
		if f.isOfAnotherTime(column, f.Column[Time]) || f.isMeantForAnotherField(column) {
			return 0
		}
		return int(judge(column))
	})
	if len(columns) == 0 {
		return
	}
	without := timing{column: f.timeColumns()}
	var answers []string
	for _, column := range columns {
		answers = append(answers, f.spell(without.with(to, column)))
	}
	answer := f.fullest(answers)
	column := columns[slices.Index(answers, answer)]
	name, chosen := scalar.Quote(f.sample.Names[column]), f.choices.Named[Time] != ""
	switch like := likeness(score); {
	case like == certain && len(columns) == 1 && (!chosen || to == HalfDay):
		f.Column[to] = column
		if f.onlyDate && to == Clock { // a date and a time of day bear each other out
			f.Questions, f.ByValues = f.Questions[1:], len(f.Questions) > 1 && f.ByValues
		}
		f.note(advice.Notef("%s was read as %s, beside %s", name, what, scalar.Quote(f.spell(without))))
	case like == possible || chosen:
		f.note(advice.Notef("%s was not read", name).With("if it holds "+what+", give", advice.Time.Is(answer)))
	default:
		f.Column[to] = column
		f.ask(advice.Notef("%s looks like %s", name, what).
			With("if it is not, name only "+scalar.Quote(f.spell(without))+" as the time; if it is, give", advice.Time.Is(answer)))
	}
}

func (f *finder) isMeantForAnotherField(column int) bool {
	for to := Lat; to < Fields; to++ {
		if f.names[column].score(to) > scoreLetter || f.choices.Named[to] != "" && f.lookUp(f.choices.Named[to]) == column {
			return true
		}
	}
	return false
}

// dayShape is how some times are spread over their days.
type dayShape struct {
	// hours and minutes are the sets of those that occur. Bit 0 of the hours stands for midnight.
	hours, minutes uint64
	different      int // times of day
	// inStep says that they run one way within each date and come again, as in a sorted file.
	inStep  bool
	oneDate bool
}

func shapeOf(moments, dates []moment) (shape dayShape) {
	const fewestPairs = 20
	dateOf, timesOfDay := map[int]int64{}, map[int64]bool{}
	for _, date := range dates {
		dateOf[date.row] = date.wall
	}
	pairs, ups, downs := 0, 0, 0
	for i, m := range moments {
		seconds := m.wall - clock.FloorDiv(m.wall, clock.SecondsPerDay)*clock.SecondsPerDay
		shape.hours, shape.minutes, timesOfDay[seconds] = shape.hours|1<<(seconds/3600), shape.minutes|1<<(seconds/60%60), true
		if before := moments[max(i-1, 0)]; i > 0 && dateOf[before.row] == dateOf[m.row] {
			pairs, ups, downs = pairs+1, ups+scoreIf(m.wall > before.wall, 1), downs+scoreIf(m.wall < before.wall, 1)
		}
	}
	shape.different, shape.oneDate = len(timesOfDay), pairs == len(moments)-1
	shape.inStep = pairs >= fewestPairs && 10*min(ups, downs) <= max(ups, downs) && shape.different < len(moments)
	return shape
}

// spelledClock matches 14:05, 14h and 2 PM, and no code such as 12A or 1-5.
var spelledClock = regexp.MustCompile(`(?i)\d(:\d\d|\.\d\d\.\d\d| ?h| ?uhr| ?[ap]\.?m|\d\d\d[ap])`)

// likenessToClock judges a column beside dates. Codes, ages and durations may each pass for a time
// of day, but they do not fill the day, nor do they keep step with the dates.
func (f *finder) likenessToClock(column int) likeness {
	const afternoon, evening, lateMinutes = 12, 18, 45
	if !f.isClock(column) {
		return unlike
	}
	from := timing{column: f.timeColumns()}.with(Clock, column).column
	dates, moments := f.moments(f.timeColumns()), f.moments(from)
	present := len(slices.DeleteFunc(slices.Clone(dates), func(m moment) bool { return !isPresent(f.sample.Values(column)[m.row]) }))
	if 20*len(moments) < 19*present || len(moments) == 0 {
		return unlike
	}
	shape, numbers := shapeOf(moments, dates), f.smallNumbers(column)
	hours, hasMidnight := bits.OnesCount64(shape.hours), shape.hours&1 != 0
	unit := f.clockUnitOf(from)
	if unit == timeparse.Unsettled {
		unit = timeparse.UnitOf(numbers, true)
	}
	like := unlike
	if shape.inStep && shape.oneDate && (hasMidnight || shape.hours>>23 != 0) {
		like = possible
	}
	switch {
	case !f.mostly(column, timeparse.LooksNumeric):
		if !f.mostly(column, spelledClock.Match) {
			return unlike
		}
		like = possible
		if shape.hours>>afternoon != 0 || shape.inStep {
			like = certain
		}
	case unit == timeparse.Unsettled, shape.different > 1 && f.followsPlace(column, moments):
		return unlike
	case shape.inStep && shape.different > 2 && (hasMidnight || shape.hours>>evening != 0) && !(unit == timeparse.Hours && numbers == nil):
		like = likely
		if unit == timeparse.HHMM && hours >= 8 {
			like = certain
		}
	case unit == timeparse.Hours && numbers != nil:
		if hours >= 16 && hasMidnight && shape.hours>>23 != 0 && !slices.Contains(numbers, 25) && isMostlyByDay(moments) {
			like = likely
		}
	case unit == timeparse.HHMM || unit == timeparse.HHMMSS || unit == timeparse.Dotted:
		if shape.different >= 30 && hours >= 8 && shape.hours>>evening != 0 && shape.minutes>>lateMinutes != 0 {
			like = certain
		}
	}
	if like < likely && f.kindOf(f.Column[Time]) == wholeTimes { // a table of hours may start with its midnight
		return unlike
	}
	return min(like+likeness(scoreIf(f.names[column].isForClock(), 1)), certain)
}

// isMostlyByDay tells hours from tallies, most of which are small.
func isMostlyByDay(moments []moment) bool {
	early := 0
	for _, m := range moments {
		early += scoreIf(m.wall%clock.SecondsPerDay < 8*3600, 1)
	}
	return 2*early < len(moments)
}

// likenessToMinutes takes the column after the hours for minutes if its numbers fill the hour evenly.
func (f *finder) likenessToMinutes(column int) likeness {
	if column != f.Column[Clock]+1 || !f.isWithin(column, 0, 59) || f.smallNumbers(column)[0] > 2 {
		return unlike
	}
	var thirds [3]int
	for _, value := range f.sample.Values(column) {
		if n := timeparse.ClockNumber(value); n != timeparse.NoNumber {
			thirds[n/20]++
		}
	}
	return likeness(scoreIf(3*slices.Min(thirds[:]) >= slices.Max(thirds[:]) && slices.Max(thirds[:]) > 2, int(likely)))
}

// isOfTwelveHours reports whether nearly all the times are from 01:00 to 12:59.
func (f *finder) isOfTwelveHours() bool {
	moments, others := f.moments(f.timeColumns()), 0
	for _, m := range moments {
		seconds := m.wall % clock.SecondsPerDay
		others += scoreIf(seconds < 3600 || seconds >= 13*3600, 1)
	}
	return 10*others < len(moments)
}

// likenessToHalfDays prefers the column right after the time. Elsewhere, a bare A or P could be a status.
func (f *finder) likenessToHalfDays(column int) likeness {
	columns := f.timeColumns()
	if next := slices.Max(columns[:]) + 1; next < len(f.names) && f.mostly(next, timeparse.IsHalfDay) {
		return likeness(scoreIf(column == next, int(certain)))
	}
	return likeness(scoreIf(f.mostly(column, func(value []byte) bool { return len(value) > 1 && timeparse.IsHalfDay(value) }), int(certain)))
}
