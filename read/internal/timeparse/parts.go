package timeparse

import (
	"bytes"
	"slices"
	"strings"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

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

// IsHalfDay reports whether a cell says AM or PM.
func IsHalfDay(cell []byte) bool {
	_, fault := AddHalfDay(Stamp{Unix: 3600}, cell)
	return fault == 0
}

// AddHalfDay applies a cell of AM or PM to a time. One from 13:00 on needs none.
func AddHalfDay(s Stamp, cell []byte) (Stamp, post.Reason) {
	const noon = clock.SecondsPerDay / 2
	written := s.Unix + int64(s.offset)
	sinceMidnight := written - clock.FloorDiv(written, clock.SecondsPerDay)*clock.SecondsPerDay
	if sinceMidnight >= noon+3600 {
		return s, 0
	}
	s.Unix -= sinceMidnight / noon * noon
	switch cell = scalar.Bare(cell); strings.Trim(strings.ToLower(string(cell)), ".m ") {
	case "a", "上午", "午前", "오전":
		return s, 0
	case "p", "下午", "午後", "오후":
		s.Unix += noon
		return s, 0
	}
	if scalar.IsMissing(cell) {
		return s, post.NoTime
	}
	return s, post.BadTime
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
