// Package timeparse reads times as people and programs write them. Whether the day or the month
// comes first is a property of a column, so a parser gathers the evidence as it goes.
package timeparse

import (
	"encoding/binary"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// layout is a family of ways to write a time.
type layout uint8

const (
	anyLayout layout = iota
	yearFirst
	monthFirst
	dayFirst
	eitherFirst // the day and the month could be each other
	monthName
	unixSeconds
	unixMilli
	unixMicro
	unixNano
	spreadsheet
	patterned
	typed
	inParts

	layouts
)

func (l layout) String() string {
	return [layouts]string{
		"", "year-first", "month-first", "day-first", "day-first or month-first", "month by name",
		"unix", "unix-ms", "unix-us", "unix-ns", "spreadsheet", "pattern", "timestamp", "in several columns",
	}[l]
}

// Times outside these years are strays, whatever the rest of the file holds.
const (
	earliestTime = -2208902400 // 1900-01-02, the day after a spreadsheet's first
	latestTime   = 4102444800  // 2100-01-01
)

// Stamp is a time as read from one cell.
type Stamp struct {
	Unix  int64
	Flags post.Flag // WallClock and DateOnly
	// Swap is the seconds to add if the day and the month could be each other, and the day came first.
	Swap     int32
	spelling // as one field, since the compiler keeps at most four in registers
}

// spelling is how a time was written.
type spelling struct {
	layout layout
	offset int32 // in seconds east of UTC
}

// AsWritten returns the clock reading, whatever offset came with it.
func (s Stamp) AsWritten() Stamp {
	s.Unix, s.offset, s.Flags = s.Unix+int64(s.offset), 0, s.Flags|post.WallClock
	return s
}

// Parser reads the times of one column, and gathers what settles their layout.
// The zero value has been told nothing of the layout.
type Parser struct {
	Format Format
	Seen   Evidence

	zones    map[string]*clock.Clock // by the names that have been met
	lastDate struct {                // of the last RFC 3339 time
		yearMonth uint64
		day       uint16
		unix      int64
	}
}

// Parse reads a cell.
func (p *Parser) Parse(cell []byte) (Stamp, post.Reason) {
	s, ok := p.rfc3339(cell)
	if !ok {
		cell = scalar.Bare(cell)
		if scalar.IsMissing(cell) {
			return s, post.NoTime
		}
		s, ok = p.anyForm(cell)
	}
	if !ok {
		return s, post.BadTime
	}
	p.Seen.counts[s.layout]++
	return s, Fault(s.Unix)
}

// Fault catches the years that no file means, and the zero of Unix time as any zone shows it.
func Fault(unix int64) post.Reason {
	if unix < earliestTime || unix >= latestTime || unix > -clock.SecondsPerDay && unix < clock.SecondsPerDay {
		return post.StrayYear
	}
	return 0
}

// rfc3339 is the quick way through the usual spelling. Where it answers, it agrees with anyForm.
func (p *Parser) rfc3339(cell []byte) (s Stamp, ok bool) {
	if len(cell) < 19 || cell[4] != '-' || p.Format.layout > dayFirst {
		return s, false
	}
	if cell[10] != 'T' && cell[10] != ' ' {
		return s, false
	}
	s.layout = yearFirst
	date := &p.lastDate
	yearMonth, day := binary.LittleEndian.Uint64(cell), binary.LittleEndian.Uint16(cell[8:])
	if yearMonth != date.yearMonth || day != date.day {
		century, year := twoDigits(cell), twoDigits(cell[2:])
		days, valid := civilDays(century*100+year, twoDigits(cell[5:]), twoDigits(cell[8:]))
		if !valid || century|year < 0 || cell[7] != '-' {
			return s, false
		}
		date.yearMonth, date.day, date.unix = yearMonth, day, days*clock.SecondsPerDay
	}
	hour, minute, second := twoDigits(cell[11:]), twoDigits(cell[14:]), twoDigits(cell[17:])
	if cell[13] != ':' || cell[16] != ':' || uint(hour) > 23 || uint(minute) > 59 || uint(second) > 59 {
		return s, false
	}
	s.Unix = date.unix + int64(hour*3600+minute*60+second)
	rest := cell[19:]
	if len(rest) > 1 && rest[0] == '.' && scalar.IsDigit(rest[1]) {
		for rest = rest[1:]; len(rest) > 0 && scalar.IsDigit(rest[0]); {
			rest = rest[1:]
		}
	}
	switch {
	case len(rest) == 1:
		return s, rest[0] == 'Z'
	case len(rest) == 0:
		s.Flags = post.WallClock
		return s, true
	}
	offset, size := parseOffset(rest)
	s.Unix, s.offset = s.Unix-int64(offset), int32(offset)
	return s, size == len(rest)
}

// twoDigits returns the number at the start of text, or -1.
func twoDigits(text []byte) int {
	if len(text) < 2 || !scalar.IsDigit(text[0]) || !scalar.IsDigit(text[1]) {
		return -1
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

func (p *Parser) anyForm(cell []byte) (Stamp, bool) {
	var c civil
	switch format := p.Format.layout; {
	case format == patterned:
		ok := c.scanPattern(cell, p.Format.pattern)
		s, valid := c.stamp(patterned)
		return s, ok && valid
	case format >= unixSeconds:
		return p.number(cell, format)
	case LooksNumeric(cell) && !isCompactDate(cell):
		return p.number(cell, anyLayout)
	}
	var date dateParts
	if !c.scan(cell, &date) {
		text, zone, found := p.cutZone(cell)
		c, date = civil{}, dateParts{}
		if !found || !c.scan(text, &date) {
			return Stamp{}, false
		}
		s, ok := p.resolve(&c, &date)
		return p.inZone(s, zone), ok && c.hasClock
	}
	p.Seen.unknownZone = p.Seen.unknownZone || c.unknownZone
	return p.resolve(&c, &date)
}
