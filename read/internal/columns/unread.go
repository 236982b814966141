package columns

import (
	"slices"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/scalar"
)

// completeTime looks among the unread columns, whatever they are called, for what the time lacks.
func (f *finder) completeTime() {
	if unread, _ := f.best(func(column int) int { return scoreIf(f.mayBeOfTheTime(column), 1) }); len(unread) == 0 {
		return
	}
	moments := f.moments(f.taken())
	atMidnight := len(moments) > 0 && !slices.ContainsFunc(moments, func(m moment) bool { return m.timeOfDay() != 0 })
	if !f.Has(Clock) && (atMidnight || f.kindOf(f.Column[Time]) == dates) {
		f.lookFor(Clock, "the time of day", f.likenessToClock)
	}
	if f.Has(Clock) && !f.Has(Minute) && f.isWithin(f.Column[Clock], 0, 24) {
		f.lookFor(Minute, "minutes", f.likenessToMinutes)
	}
	if !f.Has(HalfDay) && isOfTwelveHours(f.moments(f.taken())) {
		f.lookFor(HalfDay, "AM or PM", f.likenessToHalfDays)
	}
	// A question that was asked of the date must not be answered without its time of day.
	for _, question := range f.Questions {
		if len(question.Settings) > 0 && question.Settings[0].Option == advice.Time {
			question.Settings[0].Value = f.spell(f.taken())
		}
	}
}

// settleClock says how to read the columns of the time, once they are known.
func (f *finder) settleClock() {
	if f.stuck {
		return
	}
	inUTC := f.names[f.Column[Time]].inUTC || slices.Contains(f.sample.UsuallyUTC, f.Column[Time])
	if f.Has(Clock) {
		n := f.names[f.Column[Clock]]
		f.ClockUnit, f.Leads.NamedHours, inUTC = f.clockUnitOf(f.taken()), n.hasAny(hourWords), inUTC || n.inUTC
	}
	f.InUTC = inUTC && !f.choices.KeepWallClock && !f.IgnoreOffsets
}

// lookFor reads, asks about or mentions the unread column that looks most like a part of the time.
func (f *finder) lookFor(to Field, what string, judge func(column int) likeness) {
	columns, score := f.best(func(column int) int {
		if !f.mayBeOfTheTime(column) {
			return 0
		}
		return int(judge(column))
	})
	if len(columns) == 0 {
		return
	}
	without := f.taken()
	column := slices.MaxFunc(columns, func(a, b int) int { return f.filled(f.Column[Time], a) - f.filled(f.Column[Time], b) })
	answer := f.spell(without.with(to, column))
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

// mayBeOfTheTime reports whether nothing but its values can tell what a column holds.
func (f *finder) mayBeOfTheTime(column int) bool {
	for to := Lat; to < Fields; to++ {
		if f.names[column].score(to) > scoreLetter || f.choices.Named[to] != "" && f.lookUp(f.choices.Named[to]) == column {
			return false
		}
	}
	return !f.stuck && !f.sample.Complete && !f.isOfAnotherTime(column, f.Column[Time])
}

// isOfTwelveHours reports whether nearly all the times are from 01:00 to 12:59.
func isOfTwelveHours(moments []moment) bool {
	others := 0
	for _, m := range moments {
		others += scoreIf(m.timeOfDay() < 3600 || m.timeOfDay() >= 13*3600, 1)
	}
	return 10*others < len(moments)
}
