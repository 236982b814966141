package timeparse

import (
	"bytes"
	"math"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// ClockUnit says what a bare number means in a column of times of day.
type ClockUnit uint8

// The units. Those from Hours to Seconds are in the order in which [UnitOf] tries them.
const (
	Unsettled  ClockUnit = iota // whole numbers wait until all have been seen, and others are shares of a day
	Hours                       // 14, or 14.25
	HHMM                        // 1405, and 5 for 00:05
	Minutes                     // since midnight
	HHMMSS                      // 140500
	Seconds                     // since midnight
	Dotted                      // 14.05
	ShareOfDay                  // as in a spreadsheet
)

func (u ClockUnit) String() string {
	return [...]string{"", "hours", "HHMM", "minutes since midnight", "HHMMSS", "seconds since midnight", "HH.MM", "shares of a day"}[u]
}

// SinceMidnight returns the seconds that a whole number stands for, and whether a day has such a time.
func (u ClockUnit) SinceMidnight(n int32) (seconds int64, ok bool) {
	switch ok = true; u {
	case Hours:
		seconds = int64(n) * 3600
	case HHMM:
		seconds, ok = int64(n/100*3600+n%100*60), n%100 < 60
	case Minutes:
		seconds = int64(n) * 60
	case HHMMSS:
		seconds, ok = int64(n/10000*3600+n/100%100*60+n%100), n/100%100 < 60 && n%100 < 60
	default:
		seconds = int64(n)
	}
	return seconds, ok && seconds <= clock.SecondsPerDay
}

// UnitOf returns the first unit in which the different numbers of a column are times of day, or
// Unsettled. A few need not be: 99 often stands for an unknown hour. Unless they are all of one
// day, they must also reach further into it than codes and durations would.
func UnitOf(distinct []int32, oneDay bool) ClockUnit {
	const hour = 3600
	reach := [...]int64{Hours: 2 * hour, HHMM: hour, Minutes: 12 * hour, HHMMSS: 12 * hour, Seconds: 12 * hour}
	for unit := Hours; unit <= Seconds; unit++ {
		fitting, latest := 0, int64(0)
		for _, n := range distinct {
			if seconds, ok := unit.SinceMidnight(n); ok {
				fitting, latest = fitting+1, max(latest, seconds)
			}
		}
		if 10*fitting >= 9*len(distinct) && (latest >= reach[unit] || latest == 0 || oneDay && unit <= HHMM) {
			return unit
		}
	}
	return Unsettled
}

// NoNumber is the number of a time of day that needed no unit.
const NoNumber = -1

// ClockNumber returns the whole number in a cell, if only a unit can tell what time of day it is.
func ClockNumber(cell []byte) int32 {
	const largest = 999999
	cell = bytes.TrimSuffix(scalar.Bare(cell), []byte(".0"))
	n, whole := scalar.Whole(cell)
	if !whole && len(cell) >= len("1,405") && (cell[0] == '1' || cell[0] == '2') && !scalar.IsDigit(cell[1]) { // as a spreadsheet shows 1405
		count, fault := scalar.Count(cell, 0)
		n, whole = uint64(count), fault == 0
	}
	if !whole || n > largest {
		return NoNumber
	}
	return int32(n)
}

// AddClock joins a date to the time of day in another cell. A whole number of no settled unit leaves it at midnight.
func (p *Parser) AddClock(date Stamp, cell []byte, unit ClockUnit) (Stamp, post.Reason) {
	cell = scalar.Bare(cell)
	if scalar.IsMissing(cell) {
		return date, post.NoTime
	}
	c, ok := parseClock(cell, unit)
	var zone *clock.Clock
	if !ok {
		cell, zone, ok = p.cutZone(cell)
		c, _ = parseClock(cell, unit)
		c.unknownZone = true
		if !ok || !c.hasClock {
			return date, post.BadTime
		}
	}
	// A date that came as a midnight in UTC, of a zone east or west, is the nearest midnight of UTC.
	if date.Flags&post.WallClock == 0 {
		date.Unix += int64(date.offset) + clock.SecondsPerDay/2
	}
	date.Unix = clock.FloorDiv(date.Unix, clock.SecondsPerDay)*clock.SecondsPerDay + int64(c.seconds-c.offset)
	date.Flags, date.offset = post.WallClock, int32(c.offset)
	if c.hasOffset {
		date.Flags = 0
	} else if c.unknownZone {
		date = p.inZone(date, zone)
	}
	return date, 0
}

func parseClock(cell []byte, unit ClockUnit) (c civil, ok bool) {
	if n := ClockNumber(cell); n != NoNumber && unit != Hours && unit < Dotted {
		seconds, ok := unit.SinceMidnight(n)
		return civil{seconds: sizeIf(unit != Unsettled, int(seconds))}, ok || unit == Unsettled
	}
	if number, ok := scalar.Number(cell); ok {
		seconds := number * clock.SecondsPerDay
		switch hour, fraction := math.Modf(number); unit {
		case Hours:
			seconds = number * 3600
		case Dotted:
			seconds, ok = hour*3600+math.Round(fraction*100)*60, fraction < 0.595
		}
		return civil{seconds: int(math.Round(seconds*1000) / 1000)}, ok && seconds >= 0 && seconds <= clock.SecondsPerDay
	}
	// 08:00-09:00 and 8-9 are spans, read at their start. A time with an offset has seconds.
	if from, to, isSpan := bytes.Cut(cell, []byte("-")); isSpan && bytes.Count(cell, []byte(":")) <= 2 && slices.Contains(from, ':') == slices.Contains(to, ':') {
		if bytes.ContainsAny(to, "mM") && !bytes.ContainsAny(from, "mM") { // 11-12 PM starts in the morning
			return c, false
		}
		cell = from
	}
	date := dateParts{count: len(dateParts{}.values)} // so that every number belongs to the clock
	ok = c.scan(cell, &date) && c.hasClock && date.month == 0
	c.hasClock = ok
	return c, ok
}
