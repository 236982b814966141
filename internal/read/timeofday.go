package read

import (
	"math"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

// clockUnit says what a bare number means in a column of times of day.
type clockUnit uint8

const (
	clockPlain  clockUnit = iota // a share of the day, as in a spreadsheet
	clockHours                   // 14
	clockDigits                  // 1405, and 5 for 00:05
	clockDotted                  // 14.05
)

// addClock joins a date to the time of day in another cell.
func addClock(date stamp, cell []byte, unit clockUnit) (stamp, post.Reason) {
	if cell = bare(cell); isMissing(cell) {
		return date, post.NoTime
	}
	c, ok := parseClock(cell, unit)
	if !ok {
		return date, post.BadTime
	}
	// A date that came as a midnight with an offset, east or west, is the nearest midnight of UTC.
	if date.flags&post.WallClock == 0 {
		date.unix += clock.SecondsPerDay / 2
	}
	date.unix = clock.FloorDiv(date.unix, clock.SecondsPerDay)*clock.SecondsPerDay + int64(c.seconds-c.offset)
	if date.flags = post.WallClock; c.hasOffset {
		date.flags = 0
	}
	return date, 0
}

func parseClock(cell []byte, unit clockUnit) (c civil, ok bool) {
	n, whole := wholeNumber(cell)
	switch {
	case whole && unit == clockHours:
		return civil{seconds: int(n) * 3600}, n < 24
	case whole && unit == clockDigits:
		return civil{seconds: int(n/100*3600 + n%100*60)}, n <= 2400 && n%100 < 60
	}
	if share, ok := parseNumber(cell); ok && unit != clockDotted {
		return civil{seconds: int(math.Round(share*clock.SecondsPerDay*1000) / 1000)}, share >= 0 && share < 1
	}
	date := dateParts{count: len(dateParts{}.values)} // so that every number belongs to the clock
	return c, c.scan(cell, &date) && c.hasClock && date.month == 0
}
