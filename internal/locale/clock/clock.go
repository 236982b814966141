// Package clock turns instants into local days and slots, daylight saving included.
package clock

import (
	"time"
	_ "time/tzdata" // results must not depend on what the machine has installed

	"github.com/throng/throng/event"
)

// SecondsPerDay is the length of a day on the wall clock.
const SecondsPerDay = 86400

// Date is a local calendar date.
type Date = event.Date

// Clock reads the local time of one zone. It remembers the last offset, which
// makes it quick on sorted times; give each goroutine a Clock of its own.
type Clock struct {
	zone             *time.Location
	from, to, offset int64
}

// New returns a clock for the zone.
func New(zone *time.Location) *Clock { return &Clock{zone: zone} }

// Zone returns the clock's zone.
func (c *Clock) Zone() *time.Location { return c.zone }

// Time returns the Unix time in the clock's zone.
func (c *Clock) Time(unix int64) time.Time { return time.Unix(unix, 0).In(c.zone) }

// Wall returns what the local clock shows at a Unix time, as seconds since
// 1970-01-01 00:00 on that clock.
func (c *Clock) Wall(unix int64) int64 {
	if unix < c.from || unix >= c.to {
		c.load(unix)
	}
	return unix + c.offset
}

func (c *Clock) load(unix int64) {
	t := c.Time(unix)
	_, offset := t.Zone()
	from, to := t.ZoneBounds()
	c.offset, c.from, c.to = int64(offset), -1<<62, 1<<62
	if !from.IsZero() {
		c.from = from.Unix()
	}
	if !to.IsZero() {
		c.to = to.Unix()
	}
}

// Date returns the local date of a Unix time.
func (c *Clock) Date(unix int64) Date { return Date(FloorDiv(c.Wall(unix), SecondsPerDay)) }

// Instants returns the Unix times at which the clock shows wall. They differ in
// the hour that repeats when clocks go back. A reading that the clocks skipped
// is taken as if they had not yet been put forward.
func (c *Clock) Instants(wall int64) (first, second int64) {
	earlier, later := wall-SecondsPerDay, wall+SecondsPerDay
	first, second = wall-(c.Wall(earlier)-earlier), wall-(c.Wall(later)-later)
	switch {
	case first == second || c.Wall(second) != wall:
		return first, first
	case c.Wall(first) != wall:
		return second, second
	}
	return first, second
}

// Midnight returns the Unix time at which the date begins.
func (c *Clock) Midnight(d Date) int64 {
	first, _ := c.Instants(int64(d) * SecondsPerDay)
	return first
}

// Standard returns a zone as it would be in a year without daylight saving.
func Standard(zone *time.Location, year int) *time.Location {
	_, january := time.Date(year, time.January, 1, 0, 0, 0, 0, zone).Zone()
	_, july := time.Date(year, time.July, 1, 0, 0, 0, 0, zone).Zone()
	return time.FixedZone("", min(january, july))
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) int64 {
	if a < 0 {
		a -= b - 1
	}
	return a / b
}
