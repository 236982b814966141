package read

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

// layout is a family of ways to write a time.
type layout uint8

const (
	layoutYearFirst layout = iota
	layoutMonthFirst
	layoutDayFirst
	layoutEitherFirst // the day and the month could be each other
	layoutMonthName
	layoutUnix
	layoutUnixMilli
	layoutUnixMicro
	layoutUnixNano
	layoutSpreadsheet
	layoutPattern
	layoutTyped

	layouts
	anyLayout = layouts
)

func (l layout) String() string {
	return [layouts]string{
		"year-first", "month-first", "day-first", "day-first or month-first", "month by name",
		"unix", "unix-ms", "unix-us", "unix-ns", "spreadsheet", "pattern", "timestamp",
	}[l]
}

// Times outside these years are strays, whatever the rest of the file holds.
const (
	earliestTime = -2208902400 // 1900-01-02, the day after a spreadsheet's first
	latestTime   = 4102444800  // 2100-01-01
)

// stamp is a time as read from one cell.
type stamp struct {
	unix   int64
	flags  post.Flag // WallClock and DateOnly
	layout layout
	// swapDays is what to add to a time of layoutEitherFirst if the day came first.
	swapDays int16
}

// timeParser reads the times of one column, and gathers what settles their layout.
type timeParser struct {
	format timeFormat
	// epochDays is where the numbers of a spreadsheet start, in days before 1970.
	epochDays float64
	seen      timeEvidence

	lastDate struct { // of the last RFC 3339 time
		yearMonth uint64
		day       uint16
		unix      int64
	}
}

// timeEvidence is what the values of a column say about its layout.
type timeEvidence struct {
	counts [layouts]int
	// undecided says that a day and a month could be each other, with no dots to say that the day is first.
	undecided bool
	// For dates such as 16/01/23, the sets of first and last numbers. Days vary more than years.
	shortFirsts, shortLasts uint64
	// unknownZone says that a time ended in a name such as CST, which several zones share.
	unknownZone bool
}

func (e *timeEvidence) add(other timeEvidence) {
	for i, count := range other.counts {
		e.counts[i] += count
	}
	e.undecided, e.unknownZone = e.undecided || other.undecided, e.unknownZone || other.unknownZone
	e.shortFirsts, e.shortLasts = e.shortFirsts|other.shortFirsts, e.shortLasts|other.shortLasts
}

const (
	epochDays1900 = 25569
	epochDays1904 = 24107
)

// Moment is a time as it was written.
type Moment struct {
	Time     time.Time
	DateOnly bool
}

// ParseTime reads one time in any layout that leaves no doubt. One with no offset is in the zone.
func ParseTime(text string, zone *time.Location) (t time.Time, dateOnly bool, err error) {
	moments, err := ParseTimes([]string{text}, zone)
	if err != nil {
		return t, false, err
	}
	return moments[0].Time, moments[0].DateOnly, nil
}

// ParseTimes is ParseTime for a column, all of whose values settle whether the day or the month is first.
func ParseTimes(texts []string, zone *time.Location) ([]Moment, error) {
	parser := newTimeParser()
	stamps := make([]stamp, len(texts))
	for i, text := range texts {
		var fault post.Reason
		if stamps[i], fault = parser.parse([]byte(text)); fault != 0 && fault != post.StrayYear {
			return nil, fmt.Errorf("%s is not a time such as 2016-01-23 or 2016-01-23 14:05", quote(text))
		}
	}
	order, err := parser.seen.order(parser.seen)
	if err != nil {
		return nil, fmt.Errorf("in dates such as %s the day and the month could be each other; write them as 2016-01-23", quote(texts[0]))
	}
	moments, local := make([]Moment, len(texts)), clock.New(zone)
	for i, s := range stamps {
		if order == layoutDayFirst {
			s.unix += int64(s.swapDays) * clock.SecondsPerDay
		}
		if s.flags&post.WallClock != 0 {
			s.unix, _ = local.Instants(s.unix)
		}
		moments[i] = Moment{Time: local.Time(s.unix), DateOnly: s.flags&post.DateOnly != 0}
	}
	return moments, nil
}

// newTimeParser returns a parser that has been told nothing of the layout.
func newTimeParser() *timeParser {
	return &timeParser{format: timeFormat{layout: anyLayout}, epochDays: epochDays1900}
}

func (p *timeParser) parse(cell []byte) (stamp, post.Reason) {
	s, ok := p.rfc3339(cell)
	if !ok {
		if cell = bare(cell); isMissing(cell) {
			return s, post.NoTime
		}
		if s, ok = p.anyForm(cell); !ok {
			return s, post.BadTime
		}
	}
	p.seen.counts[s.layout]++
	return s, timeFault(s.unix)
}

// timeFault catches the years that no file means, and the zero of Unix time as any zone shows it.
func timeFault(unix int64) post.Reason {
	if unix < earliestTime || unix >= latestTime || unix > -clock.SecondsPerDay && unix < clock.SecondsPerDay {
		return post.StrayYear
	}
	return 0
}

// rfc3339 is the quick way through the usual spelling. Where it answers, it agrees with anyForm.
func (p *timeParser) rfc3339(cell []byte) (s stamp, ok bool) {
	if len(cell) < 19 || cell[4] != '-' || cell[10] != 'T' && cell[10] != ' ' || p.format.layout > layoutDayFirst && p.format.layout != anyLayout {
		return s, false
	}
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
	s.unix = date.unix + int64(hour*3600+minute*60+second)
	rest := cell[19:]
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		for rest = rest[1:]; len(rest) > 0 && isDigit(rest[0]); {
			rest = rest[1:]
		}
	}
	switch {
	case len(rest) == 1:
		return s, rest[0] == 'Z'
	case len(rest) == 0:
		s.flags = post.WallClock
		return s, true
	}
	offset, size := parseOffset(rest)
	s.unix -= int64(offset)
	return s, size == len(rest)
}

// twoDigits returns the number at the start of text, or -1.
func twoDigits(text []byte) int {
	if len(text) < 2 || !isDigit(text[0]) || !isDigit(text[1]) {
		return -1
	}
	return int(text[0]-'0')*10 + int(text[1]-'0')
}

func (p *timeParser) anyForm(cell []byte) (stamp, bool) {
	var c civil
	switch format := p.format.layout; {
	case format == layoutPattern:
		ok := c.scanPattern(cell, p.format.pattern)
		s, valid := c.stamp(layoutPattern)
		return s, ok && valid
	case format >= layoutUnix && format != anyLayout:
		return p.number(cell, format)
	case looksNumeric(cell) && !isCompactDate(cell):
		return p.number(cell, anyLayout)
	}
	var date dateParts
	if !c.scan(cell, &date) {
		return stamp{}, false
	}
	p.seen.unknownZone = p.seen.unknownZone || c.unknownZone
	return p.resolve(&c, &date)
}

func looksNumeric(cell []byte) bool {
	marks := 0
	for i, c := range cell {
		switch {
		case isDigit(c):
		case c|2 == '.':
			marks++
		case c|0x20 == 'e' && i > 0, c == '+' && i > 0 && cell[i-1]|0x20 == 'e', c == '-' && i == 0:
		default:
			return false
		}
	}
	return marks <= 1
}

// isCompactDate recognises 20160123, 201601231405 and 20160123140500. As Unix times they would be before 1977.
func isCompactDate(cell []byte) bool {
	century := twoDigits(cell)
	_, whole := wholeNumber(cell)
	return whole && (len(cell) == 8 || len(cell) == 12 || len(cell) == 14) && (century == 19 || century == 20)
}

// number reads Unix time or a spreadsheet's days, telling the unit by the size unless it is given.
func (p *timeParser) number(cell []byte, unit layout) (stamp, bool) {
	whole, isWhole := wholeNumber(cell)
	value := float64(whole)
	if !isWhole {
		var ok bool
		if value, ok = parseNumber(cell); !ok || math.Abs(value) > 1e19 {
			return stamp{}, false
		}
	}
	if unit == anyLayout {
		unit = unitBySize(value)
	}
	if unit == layoutSpreadsheet {
		seconds := math.Round((value-p.epochDays)*clock.SecondsPerDay*1000) / 1000 // a stored 14:05 may fall just short
		return stamp{unix: int64(math.Floor(min(max(seconds, -1e15), 1e15))), flags: post.WallClock, layout: unit}, true
	}
	if unit == anyLayout || !isWhole && isRounded(cell) {
		return stamp{}, false
	}
	perSecond := [...]uint64{1, 1e3, 1e6, 1e9}[unit-layoutUnix]
	if isWhole {
		return stamp{unix: int64(min(whole/perSecond, latestTime)), layout: unit}, true
	}
	return stamp{unix: int64(math.Floor(min(max(value/float64(perSecond), -1e15), 1e15))), layout: unit}, true
}

func unitBySize(value float64) layout {
	switch {
	case value >= 1e17:
		return layoutUnixNano
	case value >= 1e14:
		return layoutUnixMicro
	case value >= 1e11:
		return layoutUnixMilli
	case value >= 1e8, value == 0:
		return layoutUnix
	case value >= 20000 && value < 75000: // 1954 to 2105
		return layoutSpreadsheet
	}
	return anyLayout
}

// isRounded recognises such as 1.45356E+12, a Unix time of which a spreadsheet has kept six digits.
func isRounded(cell []byte) bool {
	exponent := strings.IndexByte(string(cell), 'E')
	return exponent >= 0 && exponent <= len("1.45356") && exponent+1 < len(cell) && cell[exponent+1] == '+'
}

// resolve decides which of a date's numbers is which.
func (p *timeParser) resolve(c *civil, date *dateParts) (stamp, bool) {
	first, second, third := date.values[0], date.values[1], date.values[2]
	switch {
	case date.month != 0 && date.count == 2:
		c.month, c.day, c.year = date.month, first, fullYear(second, date.digits[1])
		if date.digits[0] == 4 {
			c.year, c.day = first, second
		}
		return c.stamp(layoutMonthName)
	case date.month != 0 || date.count != 3:
		return stamp{}, false
	case date.digits[0] == 4:
		c.year, c.month, c.day = first, second, third
		return c.stamp(layoutYearFirst)
	case p.format.layout == layoutYearFirst:
		c.year, c.month, c.day = fullYear(first, date.digits[0]), second, third
		return c.stamp(layoutYearFirst)
	}
	c.year, c.month, c.day = fullYear(third, date.digits[2]), first, second
	if date.digits[2] == 2 && p.format.layout == anyLayout {
		p.seen.shortFirsts |= 1 << min(first, 63)
		p.seen.shortLasts |= 1 << min(third, 63)
	}
	switch {
	case p.format.layout == layoutMonthFirst, p.format.layout == anyLayout && second > 12:
		return c.stamp(layoutMonthFirst)
	case p.format.layout == layoutDayFirst, first > 12:
		c.month, c.day = second, first
		return c.stamp(layoutDayFirst)
	}
	s, ok := c.stamp(layoutEitherFirst)
	if ok && first != second {
		asRead, _ := civilDays(c.year, first, second)
		swapped, _ := civilDays(c.year, second, first)
		s.swapDays = int16(swapped - asRead)
		p.seen.undecided = p.seen.undecided || !date.dotted
	}
	return s, ok
}

// fullYear reads a year of two digits as one from 1969 to 2068. It is -1 unless of two digits or four.
func fullYear(year, digits int) int {
	switch {
	case digits == 4:
		return year
	case digits != 2:
		return -1
	case year < 69:
		return 2000 + year
	}
	return 1900 + year
}
