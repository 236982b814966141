package clock

import (
	"time"
)

// SlotsPerWeek is the length of a week on the wall clock.
const SlotsPerWeek = 7 * SlotsPerDay

// Wall turns slots into what the local clock shows, counted in slots from
// 1970-01-01 00:00 on that clock. Unlike a Calendar it is safe to share.
type Wall struct {
	changes []Slot // when the offset changes
	offsets []Slot // one more than the changes
}

// NewWall returns the wall clock of a zone. Outside the span it keeps the nearest offset.
func NewWall(zone *time.Location, span Span) Wall {
	var w Wall
	for at := time.Unix(span.From.Unix(), 0).In(zone); ; {
		_, offset := at.Zone()
		w.offsets = append(w.offsets, SlotOf(int64(offset)))
		_, at = at.ZoneBounds()
		if at.IsZero() || at.Unix() >= span.To.Unix() {
			return w
		}
		w.changes = append(w.changes, SlotOf(at.Unix()))
	}
}

// At returns the clock's reading when the slot begins.
func (w Wall) At(s Slot) Slot {
	for i, change := range w.changes {
		if s < change {
			return s + w.offsets[i]
		}
	}
	return s + w.offsets[len(w.changes)]
}

// Repeated reports whether the slot is within an hour of the clocks going back.
// Exports often put all the posts of the hour that repeats into one of its two turns.
func (w Wall) Repeated(s Slot) bool {
	return w.At(s+SlotsPerHour)-w.At(s-SlotsPerHour) < 2*SlotsPerHour
}
