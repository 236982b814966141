package timeparse

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// civil is a time as a calendar and a clock give it.
type civil struct {
	year, month, day                 int
	seconds, offset                  int
	hasClock, hasOffset, unknownZone bool
}

// dateParts holds the numbers of a date before it is known which is which.
type dateParts struct {
	values, digits [3]int
	count          int
	month          int // if it was given by name
	dotted         bool
}

func (d *dateParts) complete() bool { return d.count == 3 || d.count == 2 && d.month != 0 }

func (d *dateParts) add(value, digits int) {
	d.values[d.count], d.digits[d.count] = value, digits
	d.count++
}

func (c *civil) stamp(as layout) (Stamp, bool) {
	days, ok := civilDays(c.year, c.month, c.day)
	s := Stamp{Unix: days*clock.SecondsPerDay + int64(c.seconds), spelling: spelling{layout: as}}
	switch {
	case !c.hasClock:
		s.Flags = post.WallClock | post.DateOnly
	case !c.hasOffset:
		s.Flags = post.WallClock
	default:
		s.Unix, s.offset = s.Unix-int64(c.offset), int32(c.offset)
	}
	return s, ok
}

// civilDays returns a date as days since 1970, and whether there is such a date.
func civilDays(year, month, day int) (int64, bool) {
	before := [...]int{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}
	if year < 1 || month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	start, end := before[month-1], before[month]
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) && month >= 2 {
		end++
		if month > 2 {
			start++
		}
	}
	const daysBefore1970 = 719162
	past := year - 1
	return int64(past*365 + past/4 - past/100 + past/400 + start + day - 1 - daysBefore1970), start+day <= end
}

// scan reads numbers and words in any order that people write them in.
func (c *civil) scan(text []byte, date *dateParts) bool {
	for at := 0; at < len(text); {
		size := 1
		switch char := text[at]; {
		case scalar.IsDigit(char):
			size = c.scanNumber(text[at:], date)
		case scalar.IsLetter(char):
			size = c.scanWord(text[at:], date)
		case (char == '+' || char == '-') && c.hasClock && c.offset == 0 && at+1 < len(text) && scalar.IsDigit(text[at+1]):
			c.offset, size = parseOffset(text[at:])
			c.hasOffset = true
		case char == '.':
			date.dotted = date.dotted || date.count == 1
		case (char == '(' || char == '[') && c.hasOffset: // the zone's name, after its offset
			return true
		case char >= utf8.RuneSelf:
			var r rune
			r, size = utf8.DecodeRune(text[at:])
			if !unicode.IsSpace(r) && !strings.ContainsRune("年月日", r) {
				return false
			}
		case strings.IndexByte(" /-,:_", char) < 0:
			return false
		}
		if size == 0 {
			return false
		}
		at += size
	}
	return true
}

// leadingNumber reads at most limit digits.
func leadingNumber(text []byte, limit int) (value, size int) {
	for ; size < len(text) && size < limit && scalar.IsDigit(text[size]); size++ {
		value = value*10 + int(text[size]-'0')
	}
	return value, size
}

// scanNumber reads a part of the date, or the clock. It returns the bytes used, or 0.
func (c *civil) scanNumber(text []byte, date *dateParts) int {
	value, size := leadingNumber(text, 8)
	inColonDate := date.count > 0 && date.digits[0] == 4 // 2016:01:23, as cameras write it
	switch {
	case date.complete(), size <= 2 && size < len(text) && text[size] == ':' && !inColonDate:
		if c.hasClock {
			return 0
		}
		return c.scanClock(text)
	case size == 8 && date.count == 0:
		date.add(value/10000, 4)
		date.add(value/100%100, 2)
		date.add(value%100, 2)
	case size > 4:
		return 0
	default:
		date.add(value, size)
	}
	return size
}

// scanClock reads 14:05:00.25, 14.05, 14h05, 140500, 1405 or 14. Fractions of a second are dropped.
func (c *civil) scanClock(text []byte) int {
	var parts [3]int
	var at int
	count := 1
	if _, digits := leadingNumber(text, 7); digits == 4 || digits == 6 {
		parts = [3]int{twoDigits(text), twoDigits(text[2:]), max(0, twoDigits(text[4:digits]))}
		at, count = digits, digits/2
	} else {
		parts[0], at = leadingNumber(text, 2)
		for ; count < 3 && at < len(text) && twoDigits(text[at+1:]) >= 0; count++ {
			if mark := text[at]; mark != ':' && mark != '.' && mark != 'h' || count == 2 && mark != text[at-3] {
				break
			}
			parts[count], at = twoDigits(text[at+1:]), at+3
		}
	}
	if count == 3 && at+1 < len(text) && text[at]|2 == '.' && scalar.IsDigit(text[at+1]) {
		for at++; at < len(text) && scalar.IsDigit(text[at]); {
			at++
		}
	}
	if at < len(text) && scalar.IsDigit(text[at]) || !c.setClock(parts[0], parts[1], parts[2]) {
		return 0
	}
	return at
}

func (c *civil) setClock(hour, minute, second int) bool {
	c.seconds, c.hasClock = hour*3600+minute*60+min(second, 59), true // a leap second stays in its minute
	return minute < 60 && second <= 60 && c.seconds <= clock.SecondsPerDay
}

// scanWord reads a month, a weekday, AM or PM, or a zone. It returns the bytes used, or 0.
func (c *civil) scanWord(text []byte, date *dateParts) int {
	var lower [len("september")]byte
	size := 0
	for ; size < len(text) && scalar.IsLetter(text[size]); size++ {
		if size == len(lower) {
			return 0
		}
		lower[size] = text[size] | 0x20
	}
	word := string(lower[:size])
	switch word {
	case "t", "at", "st", "nd", "rd", "th", "of", "h", "uhr":
		return size
	case "am", "pm", "a", "p":
		if rest := text[size:]; size == 1 && len(rest) > 1 && rest[0] == '.' && rest[1]|0x20 == 'm' {
			size += 2
		}
		return sizeIf(c.setHalfDay(word[0] == 'p'), size)
	}
	if month := monthNamed(word); month != 0 {
		known := date.month != 0
		date.month = month
		return sizeIf(!known, size)
	}
	if isWeekday(word) {
		return size
	}
	if hours, ok := zoneHours(word); ok && !c.hasOffset {
		c.offset, c.hasOffset = hours*3600, true
		return sizeIf(c.hasClock, size)
	}
	c.unknownZone = !c.hasOffset // in "Sat Jan 23 14:05:00 CST 2016" the name is not at the end
	return sizeIf(c.hasClock && size >= 3 && size <= 4 && (text[size-1] == 'T' || c.hasOffset), size)
}

func sizeIf(ok bool, size int) int {
	if ok {
		return size
	}
	return 0
}

func (c *civil) setHalfDay(afternoon bool) bool {
	const noon = 12 * 3600
	if !c.hasClock || c.seconds >= noon+3600 {
		return c.hasClock && afternoon // 14:05 PM leaves no doubt
	}
	c.seconds %= noon
	if afternoon {
		c.seconds += noon
	}
	return true
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && word[0] == name[0]|0x20 && word[1:] == name[1:len(word)]
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return int(month)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return false
}

// resolve decides which of a date's numbers is which.
func (p *Parser) resolve(c *civil, date *dateParts) (Stamp, bool) {
	first, second, third := date.values[0], date.values[1], date.values[2]
	switch {
	case date.month != 0 && date.count == 2:
		c.month, c.day, c.year = date.month, first, fullYear(second, date.digits[1])
		if date.digits[0] == 4 {
			c.year, c.day = first, second
		}
		return c.stamp(monthName)
	case date.month != 0 || date.count != 3:
		return Stamp{}, false
	case date.digits[0] == 4:
		c.year, c.month, c.day = first, second, third
		return c.stamp(yearFirst)
	case p.Format.layout == yearFirst:
		c.year, c.month, c.day = fullYear(first, date.digits[0]), second, third
		return c.stamp(yearFirst)
	}
	c.year, c.month, c.day = fullYear(third, date.digits[2]), first, second
	if date.digits[2] == 2 && p.Format.layout == anyLayout {
		p.Seen.shortFirsts |= 1 << min(first, 63)
		p.Seen.shortLasts |= 1 << min(third, 63)
	}
	switch {
	case p.Format.layout == monthFirst, p.Format.layout == anyLayout && second > 12:
		return c.stamp(monthFirst)
	case p.Format.layout == dayFirst, first > 12:
		c.month, c.day = second, first
		return c.stamp(dayFirst)
	}
	s, ok := c.stamp(eitherFirst)
	if ok && first != second {
		asRead, _ := civilDays(c.year, first, second)
		swapped, _ := civilDays(c.year, second, first)
		s.Swap = int32(swapped-asRead) * clock.SecondsPerDay
		p.Seen.undecided = p.Seen.undecided || !date.dotted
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
