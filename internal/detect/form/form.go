// Package form measures how finely each source of a feed gives times and places, and finds when that changes.
// Counts of one form say little of those of another, so a model learns only from the periods that are like the one it judges.
package form

import (
	"fmt"
	"maps"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
)

// Aspect is a way in which a source's form can change.
type Aspect int

// The aspects, each with the meaning of its value. A source whose value is 0 has exact times and places, and was there from the start.
const (
	Times  Aspect = iota // the slots from one of its times to the next
	Places               // the ten-millionths of a degree that its coordinates are rounded to
	Joined               // 1
)

// Trait is an aspect of a source. That with no name is all sources together.
type Trait struct {
	Source string
	Aspect Aspect
}

// Form is the value of every trait.
type Form map[Trait]int

// Step returns the slots from one time that the feed gives to the next.
func (f Form) Step() clock.Slot { return clock.Slot(max(f[Trait{Aspect: Times}], 1)) }

func (f Form) with(trait Trait, value int) Form {
	changed := Form{}
	maps.Copy(changed, f)
	changed[trait] = value
	return changed
}

// learnsFrom reports whether the counts of another form can be brought into this one. Finer times can be rounded.
func (f Form) learnsFrom(other Form) bool {
	for _, trait := range slices.Concat(slices.Collect(maps.Keys(f)), slices.Collect(maps.Keys(other))) {
		rounded := trait.Aspect == Times && f.Step() > 1 && int(f.Step())%max(other[trait], 1) == 0
		if f[trait] != other[trait] && !rounded {
			return false
		}
	}
	return true
}

// Period is a form, from when it began.
type Period struct {
	From clock.Slot
	Form Form
}

// Periods are a feed's, in order. The first has always been.
type Periods []Period

// Index returns which period a slot is in.
func (p Periods) Index(slot clock.Slot) (i int) {
	for i+1 < len(p) && p[i+1].From <= slot {
		i++
	}
	return i
}

// At returns the form of a slot.
func (p Periods) At(slot clock.Slot) Form {
	if len(p) == 0 {
		return nil
	}
	return p[p.Index(slot)].Form
}

// Span returns the time of the period that a slot is in.
func (p Periods) Span(slot clock.Slot) clock.Span {
	span, i := clock.Always, p.Index(slot)
	if i > 0 {
		span.From = p[i].From
	}
	if i+1 < len(p) {
		span.To = p[i+1].From
	}
	return span
}

// Unlike returns the periods that say nothing of the one that a slot is in.
func (p Periods) Unlike(slot clock.Slot) (spans []clock.Span) {
	for _, other := range p {
		if !p.At(slot).learnsFrom(other.Form) {
			spans = append(spans, p.Span(other.From))
		}
	}
	return spans
}

// Changes says in a few words how a period differs from the one before it. What is true of all sources is said once.
func (p Periods) Changes(i int) (changes []string) {
	before, now := p[i-1].Form, p[i].Form
	for trait, value := range now {
		whole := Trait{Aspect: trait.Aspect}
		if value != before[trait] && (trait == whole || now[whole] == before[whole]) {
			changes = append(changes, trait.describe(value))
		}
	}
	slices.Sort(changes)
	return changes
}

func (t Trait) describe(value int) string {
	of := ""
	if t.Source != "" {
		of = fmt.Sprintf(" of the source %q", t.Source)
	}
	switch {
	case t.Aspect == Joined:
		return fmt.Sprintf("the source %q joins", t.Source)
	case t.Aspect == Places && value == 0:
		return "the coordinates" + of + " are exact"
	case t.Aspect == Places:
		return fmt.Sprintf("the coordinates%s are rounded to %g degrees", of, float64(value)/1e7)
	case value == 0:
		return "the times" + of + " are exact"
	}
	return "the times" + of + " are " + StepName(clock.Slot(value))
}

// StepName returns what times are that lie a step apart.
func StepName(step clock.Slot) string {
	switch step {
	case clock.SlotsPerHour / 2:
		return "half hours"
	case clock.SlotsPerHour:
		return "whole hours"
	case clock.SlotsPerDay:
		return "whole days"
	}
	return fmt.Sprintf("%d hours apart", step/clock.SlotsPerHour)
}
