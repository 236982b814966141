package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"github.com/throng/throng/internal/base/words"
)

// maxSteps bounds the work on repeats, those before the window included.
const maxSteps = 10 * MaxEntries

var errTooMany = fmt.Errorf("a calendar may have at most %s entries with their repeats", words.Count(MaxEntries))

// expander turns events into their repeats.
type expander struct {
	Window
	steps int
}

func (x *expander) entriesOf(s *series) (entries []Entry, err error) {
	changed, onwards := repeatSet{}, []*vevent{}
	for _, change := range s.changes {
		changed.add(change.replaces)
		if change.onwards {
			onwards = append(onwards, change)
		}
	}
	slices.SortFunc(onwards, func(a, b *vevent) int { return a.replaces.Compare(b.replaces.Time) })
	for _, master := range s.masters {
		if master.cancelled {
			continue
		}
		starts, err := x.startsOf(master)
		if err != nil {
			return nil, master.fault(err)
		}
		for _, start := range slices.DeleteFunc(starts, changed.has) {
			if e, moved := inForce(master, onwards, start); !e.cancelled {
				entries = append(entries, e.at(moved, x.Zone))
			}
		}
	}
	if len(s.masters) > 0 && !slices.ContainsFunc(s.masters, func(e *vevent) bool { return !e.cancelled }) {
		return nil, nil // the changes go with the series
	}
	for _, change := range s.changes {
		if len(s.masters) > 0 {
			change.inherit(s.masters[0])
		}
		if !change.cancelled {
			entries = append(entries, change.at(moment{Time: change.Start}, x.Zone))
		}
	}
	return entries, nil
}

// inForce returns the event that describes a repeat, and where that has moved it to.
func inForce(master *vevent, onwards []*vevent, start moment) (*vevent, moment) {
	earlier, _ := slices.BinarySearchFunc(onwards, start.Time, func(e *vevent, t time.Time) int { return e.replaces.Compare(t) })
	if earlier == 0 {
		return master, start
	}
	change, zone := onwards[earlier-1], start.Location()
	change.inherit(master)
	shift := wallOf(change.Start.In(zone)).Sub(wallOf(change.replaces.In(zone)))
	start.Time = onClock(wallOf(start.Time).Add(shift), zone)
	return change, start
}

// inherit fills in what a change leaves out.
func (e *vevent) inherit(master *vevent) {
	e.Summary = cmp.Or(e.Summary, master.Summary)
	if e.Location == "" && e.Point == nil {
		e.Location, e.Point = master.Location, master.Point
	}
	if e.WholeDays == master.WholeDays {
		e.length = cmp.Or(e.length, master.length)
	}
}

// startsOf returns when an event happens. Of one with a rule, that is only in the window.
func (x *expander) startsOf(e *vevent) ([]moment, error) {
	starts, except := append([]moment{{Time: e.Start}}, e.extra...), repeatSet{}
	for i, start := range starts {
		if start.dateOnly { // at the usual hour
			starts[i].Time = onClock(wallOf(start.Time).Add(time.Duration(wallOf(e.Start).Unix()%86400)*time.Second), e.Start.Location())
		}
	}
	for i, rule := range slices.Concat(e.rules, e.exceptRules) {
		found, err := x.follow(rule, e)
		if err != nil {
			return nil, fmt.Errorf("the rule %.80q: %w", rule, err)
		}
		if i < len(e.rules) {
			starts = append(starts, found...)
		} else {
			except.add(found...)
		}
	}
	except.add(e.except...)
	return slices.DeleteFunc(starts, func(m moment) bool { return except.has(m) || len(e.rules) > 0 && !x.holds(e, m) }), nil
}

func (x *expander) holds(e *vevent, start moment) bool {
	return start.Before(x.To) && !e.length.after(start.Time).Before(x.From)
}

// follow goes through a rule on the wall clock, so that its hour stays when the clocks change.
func (x *expander) follow(text string, e *vevent) (starts []moment, err error) {
	rule, last, err := parseRule(text, e.Start)
	if err != nil {
		return nil, err
	}
	next := rule.Iterator()
	wall, more := next()
	if !more {
		return nil, errors.New("no date meets it")
	}
	for ; more; wall, more = next() {
		start := moment{Time: onClock(wall, e.Start.Location())}
		if !start.Before(x.To) || !last.IsZero() && start.After(last) {
			break
		}
		x.steps++
		if x.steps > maxSteps {
			return nil, errTooMany
		}
		if x.holds(e, start) {
			starts = append(starts, start)
		}
	}
	return starts, nil
}

// parseRule keeps UNTIL apart, since it is an instant and the rule is on the wall clock.
func parseRule(text string, start time.Time) (rule *rrule.RRule, last time.Time, err error) {
	var parts []string
	for part := range strings.FieldsFuncSeq(strings.ToUpper(text), func(r rune) bool { return r == ';' }) {
		until, isUntil := strings.CutPrefix(part, "UNTIL=")
		if !isUntil {
			parts = append(parts, part)
			continue
		}
		m, err := parseMoment(until, start.Location())
		if err != nil {
			return nil, last, err
		}
		last = m.Time
		if m.dateOnly {
			last = length{days: 1, exact: -time.Second}.after(last)
		}
	}
	options, err := rrule.StrToROption(strings.Join(parts, ";"))
	if err != nil {
		return nil, last, err
	}
	const longestInterval = 10_000
	// The library panics on the sixth Monday of a month.
	inMonth := options.Freq == rrule.MONTHLY || len(options.Bymonth) > 0
	pastMonth := inMonth && slices.ContainsFunc(options.Byweekday, func(day rrule.Weekday) bool { return max(day.N(), -day.N()) > 5 })
	switch timesADay := max(1, len(options.Byhour)) * max(1, len(options.Byminute)) * max(1, len(options.Bysecond)); {
	case options.Freq > rrule.DAILY || timesADay > 24:
		return nil, last, errors.New("repeats may be daily, weekly, monthly or yearly, and at most 24 a day")
	case options.Interval > longestInterval || len(options.Byeaster) > 0 || pastMonth:
		return nil, last, errors.New("it is not a rule that a calendar has")
	}
	options.Dtstart = wallOf(start)
	rule, err = rrule.NewRRule(*options)
	return rule, last, err
}

// repeatSet holds instants, and dates that stand for any repeat on them.
type repeatSet map[string]bool

func (s repeatSet) add(moments ...moment) {
	for _, m := range moments {
		if m.dateOnly {
			s[m.Format(time.DateOnly)] = true
		} else {
			s[m.UTC().Format(time.DateTime)] = true
		}
	}
}

func (s repeatSet) has(m moment) bool {
	return len(s) > 0 && (s[m.Format(time.DateOnly)] || s[m.UTC().Format(time.DateTime)])
}
