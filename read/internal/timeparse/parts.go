package timeparse

import (
	"bytes"
	"math"
	"slices"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// ClockUnit says what a bare number means in a column of times of day.
type ClockUnit uint8

// The units.
const (
	ShareOfDay ClockUnit = iota // as in a spreadsheet
	Hours                       // 14
	Digits                      // 1405, and 5 for 00:05
	Dotted                      // 14.05
)

// AddClock joins a date to the time of day in another cell.
func AddClock(date Stamp, cell []byte, unit ClockUnit) (Stamp, post.Reason) {
	cell = scalar.Bare(cell)
	if scalar.IsMissing(cell) {
		return date, post.NoTime
	}
	c, ok := parseClock(cell, unit)
	if !ok {
		return date, post.BadTime
	}
	// A date that came as a midnight with an offset, east or west, is the nearest midnight of UTC.
	if date.Flags&post.WallClock == 0 {
		date.Unix += clock.SecondsPerDay / 2
	}
	date.Unix = clock.FloorDiv(date.Unix, clock.SecondsPerDay)*clock.SecondsPerDay + int64(c.seconds-c.offset)
	date.Flags, date.offset = post.WallClock, int32(c.offset)
	if c.hasOffset {
		date.Flags = 0
	}
	return date, 0
}

func parseClock(cell []byte, unit ClockUnit) (c civil, ok bool) {
	n, whole := scalar.Whole(bytes.TrimSuffix(cell, []byte(".0")))
	switch {
	case whole && unit == Hours:
		return civil{seconds: int(n) * 3600}, n < 24
	case whole && unit == Digits:
		return civil{seconds: int(n/100*3600 + n%100*60)}, n <= 2400 && n%100 < 60
	}
	if share, ok := scalar.Number(cell); ok && unit != Dotted {
		return civil{seconds: int(math.Round(share*clock.SecondsPerDay*1000) / 1000)}, share >= 0 && share < 1
	}
	date := dateParts{count: len(dateParts{}.values)} // so that every number belongs to the clock
	return c, c.scan(cell, &date) && c.hasClock && date.month == 0
}

// IsClock reports whether a cell is a time of day.
func IsClock(cell []byte, unit ClockUnit) bool {
	_, ok := parseClock(scalar.Bare(cell), unit)
	return ok
}

// Date reads a date from a cell for each of its parts. The month may be an English name.
func (p *Parser) Date(year, month, day []byte) (Stamp, post.Reason) {
	var c civil
	var faults [3]post.Reason
	c.year, faults[0] = datePart(year)
	c.month, faults[1] = datePart(month)
	c.day, faults[2] = datePart(day)
	if named := monthNamed(string(bytes.ToLower(scalar.Bare(month)))); named != 0 {
		c.month, faults[1] = named, 0
	}
	if fault := slices.Max(faults[:]); fault != 0 {
		return Stamp{}, fault
	}
	if c.year < 100 {
		c.year = fullYear(c.year, 2)
	}
	s, ok := c.stamp(inParts)
	if !ok {
		return s, post.BadTime
	}
	p.Seen.counts[inParts]++
	return s, Fault(s.Unix)
}

// AddSixtieths adds a cell of minutes or seconds, each of which lasts a unit of seconds.
func AddSixtieths(s Stamp, cell []byte, unit int64) (Stamp, post.Reason) {
	n, fault := datePart(cell)
	if fault == 0 && n >= 60 {
		fault = post.BadTime
	}
	s.Unix += int64(n) * unit
	return s, fault
}

// datePart reads a small number. Tools that allow for missing values write it as 5.0.
func datePart(cell []byte) (int, post.Reason) {
	cell = scalar.Bare(cell)
	if scalar.IsMissing(cell) {
		return 0, post.NoTime
	}
	n, ok := scalar.Number(cell)
	if !ok || n < 0 || n > 9999 {
		return 0, post.BadTime
	}
	return int(n), 0
}
