package timeparse

import (
	"math"
	"strings"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// LooksNumeric reports whether a cell is one number, and so no time that is spelled out.
func LooksNumeric(cell []byte) bool {
	marks := 0
	for i, c := range cell {
		switch {
		case scalar.IsDigit(c):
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
	_, whole := scalar.Whole(cell)
	return whole && (len(cell) == 8 || len(cell) == 12 || len(cell) == 14) && (century == 19 || century == 20)
}

// number reads Unix time or a spreadsheet's days, telling the unit by the size unless it is given.
func (p *Parser) number(cell []byte, unit layout) (Stamp, bool) {
	whole, isWhole := scalar.Whole(cell)
	value := float64(whole)
	if !isWhole {
		var ok bool
		value, ok = scalar.Number(cell)
		if !ok || math.Abs(value) > 1e19 {
			return Stamp{}, false
		}
	}
	if unit == anyLayout {
		unit = unitBySize(value)
	}
	if unit == spreadsheet {
		seconds := math.Round((value-p.Format.epochDays())*clock.SecondsPerDay*1000) / 1000 // a stored 14:05 may fall just short
		return Stamp{Unix: int64(math.Floor(min(max(seconds, -1e15), 1e15))), Flags: post.WallClock, spelling: spelling{layout: unit}}, true
	}
	if unit == anyLayout || !isWhole && isRounded(cell) {
		return Stamp{}, false
	}
	perSecond := [...]uint64{1, 1e3, 1e6, 1e9}[unit-unixSeconds]
	if isWhole {
		return Stamp{Unix: int64(min(whole/perSecond, latestTime)), spelling: spelling{layout: unit}}, true
	}
	return Stamp{Unix: int64(math.Floor(min(max(value/float64(perSecond), -1e15), 1e15))), spelling: spelling{layout: unit}}, true
}

func unitBySize(value float64) layout {
	switch {
	case value >= 1e17:
		return unixNano
	case value >= 1e14:
		return unixMicro
	case value >= 1e11:
		return unixMilli
	case value >= 1e8, value == 0:
		return unixSeconds
	case value >= 20000 && value < 75000: // 1954 to 2105
		return spreadsheet
	}
	return anyLayout
}

// isRounded recognises such as 1.45356E+12, a Unix time of which a spreadsheet has kept six digits.
func isRounded(cell []byte) bool {
	exponent := strings.IndexByte(string(cell), 'E')
	return exponent >= 0 && exponent <= len("1.45356") && exponent+1 < len(cell) && cell[exponent+1] == '+'
}
