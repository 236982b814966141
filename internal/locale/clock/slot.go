package clock

import (
	"math"
	"time"
)

// The engine's unit of time. Every zone in use is a whole number of slots from UTC.
const (
	SlotSeconds  = 900
	SlotsPerHour = 3600 / SlotSeconds
	SlotsPerDay  = SecondsPerDay / SlotSeconds
)

// Slot is a quarter of an hour, counted from the Unix epoch.
type Slot int32

// SlotOf returns the slot that holds a Unix time.
func SlotOf(unix int64) Slot { return Slot(FloorDiv(unix, SlotSeconds)) }

// Unix returns the time at which the slot begins.
func (s Slot) Unix() int64 { return int64(s) * SlotSeconds }

// Span is the slots from From up to, but not including, To.
type Span struct{ From, To Slot }

// Always holds every slot.
var Always = Span{math.MinInt32 / 2, math.MaxInt32 / 2}

// SpanOf returns the slots that the Unix times from one up to another touch.
func SpanOf(from, to int64) Span { return Span{SlotOf(from), SlotOf(to + SlotSeconds - 1)} }

// Span returns the span of this slot alone.
func (s Slot) Span() Span { return Span{s, s + 1} }

// Len returns the number of slots.
func (s Span) Len() int { return int(s.To - s.From) }

// Overlap returns how many slots two spans share.
func (s Span) Overlap(t Span) int { return max(0, int(min(s.To, t.To)-max(s.From, t.From))) }

// Widen adds slots at both ends.
func (s Span) Widen(by Slot) Span { return Span{s.From - by, s.To + by} }

// Shift returns the span so many slots later.
func (s Span) Shift(by Slot) Span { return Span{s.From + by, s.To + by} }

// Union returns the shortest span that holds both.
func (s Span) Union(t Span) Span { return Span{min(s.From, t.From), max(s.To, t.To)} }

// Within returns the part of s inside bounds, which may be empty.
func (s Span) Within(bounds Span) Span {
	from := max(s.From, bounds.From)
	return Span{from, max(from, min(s.To, bounds.To))}
}

// Calendar relates slots to the local week. Like a Clock, it belongs to one goroutine.
type Calendar struct {
	// Comparisons hop between summer and winter time, so keep a clock for each.
	recent, other *Clock
}

// NewCalendar returns a calendar for the zone.
func NewCalendar(zone *time.Location) *Calendar { return &Calendar{New(zone), New(zone)} }

func (c *Calendar) wall(s Slot) Slot {
	unix := s.Unix()
	if unix < c.recent.from || unix >= c.recent.to {
		c.recent, c.other = c.other, c.recent
	}
	return SlotOf(c.recent.Wall(unix))
}

// Time returns the local time at which the slot begins.
func (c *Calendar) Time(s Slot) time.Time { return c.recent.Time(s.Unix()) }

// Date returns the slot's local date.
func (c *Calendar) Date(s Slot) Date { return Date(FloorDiv(int64(c.wall(s)), SlotsPerDay)) }

// Hour returns the slot's local hour of the day.
func (c *Calendar) Hour(s Slot) int { return int(c.wall(s)-Slot(c.Date(s))*SlotsPerDay) / SlotsPerHour }

// Day returns the slots of a date: 96, or an hour more or fewer when the clocks change.
func (c *Calendar) Day(d Date) Span {
	return Span{SlotOf(c.recent.Midnight(d)), SlotOf(c.recent.Midnight(d + 1))}
}

// OfDay returns how many slots the local clock is past midnight. A day whose midnight is skipped still begins at 0.
func (c *Calendar) OfDay(s Slot) Slot {
	date := c.Date(s)
	if c.Date(s-1) != date {
		return 0
	}
	return c.wall(s) - Slot(date)*SlotsPerDay
}

// Ceil returns the first slot, from the given one on, at which a step begins. A day's steps count from its start by the local clock.
func (c *Calendar) Ceil(s, step Slot) Slot {
	for step > 1 && c.OfDay(s)%step != 0 {
		s++
	}
	return s
}

// Shift returns the span of equal length that starts at the same local time, so many days later.
func (c *Calendar) Shift(s Span, days int) Span {
	from := s.From + Slot(days*SlotsPerDay)
	from += (c.wall(s.From) - s.From) - (c.wall(from) - from)
	return Span{from, from + s.To - s.From}
}

// Repeated reports whether the slot is within an hour of the clocks going back.
// Exports often put all the posts of the hour that repeats into one of its two turns.
func (c *Calendar) Repeated(s Slot) bool {
	return c.wall(s+SlotsPerHour)-c.wall(s-SlotsPerHour) < 2*SlotsPerHour
}
