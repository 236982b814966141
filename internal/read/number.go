package read

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

func isDigit(c byte) bool { return c-'0' <= 9 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// bare strips the space around a value, and the wrappings that keep a spreadsheet
// from changing it: a leading apostrophe, quotes, or ="...".
func bare(cell []byte) []byte {
	if n := len(cell); n == 0 || cell[0] > '\'' && cell[0] != '=' && cell[0] < 0x80 && cell[n-1]-'!' < 0x5f {
		return cell
	}
	cell = bytes.TrimSpace(cell)
	quoted := bytes.TrimPrefix(cell, []byte("="))
	if n := len(quoted); n >= 2 && (quoted[0] == '"' || quoted[0] == '\'') && quoted[n-1] == quoted[0] {
		return quoted[1 : n-1]
	}
	return bytes.TrimPrefix(cell, []byte("'"))
}

// isMissing reports whether a bare value is one of the usual ways to write none.
func isMissing(value []byte) bool {
	switch string(value) {
	case "", `\N`, "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "null", "NULL", "Null", "None", "-":
		return true
	}
	return false
}

// wholeNumber reads up to 19 digits and nothing else.
func wholeNumber(text []byte) (n uint64, ok bool) {
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= 19
}

// parseNumber reads a finite decimal number, with a point or a comma.
func parseNumber(text []byte) (float64, bool) {
	for _, c := range text {
		if !isDigit(c) && strings.IndexByte("+-.,eE", c) < 0 {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(strings.Replace(string(text), ",", ".", 1), 64)
	return number, err == nil
}

// parseDegrees reads a latitude or a longitude.
func parseDegrees(cell []byte) (geo.E7, post.Reason) {
	if angle, ok := plainDegrees(cell); ok {
		return angle, 0
	}
	if cell = bare(cell); isMissing(cell) {
		return 0, post.NoPlace
	}
	degrees, ok := parseNumber(cell)
	if !ok {
		if degrees, ok = spelledDegrees(string(cell)); !ok {
			return 0, post.BadPlace
		}
	}
	return toAngle(degrees)
}

func toAngle(degrees float64) (geo.E7, post.Reason) {
	switch {
	case math.Abs(degrees) <= 180:
		return geo.ToE7(degrees), 0
	case math.IsNaN(degrees):
		return 0, post.NoPlace
	}
	return 0, post.PlaceOutOfRange
}

// plainDegrees is the quick way through the usual spelling. Where it answers, it
// agrees with rounding the nearest float.
func plainDegrees(cell []byte) (geo.E7, bool) {
	i, sign := 0, 1
	if len(cell) > 0 && cell[0] == '-' {
		i, sign = 1, -1
	}
	value, start := 0, i
	for ; i < len(cell) && isDigit(cell[i]); i++ {
		value = value*10 + int(cell[i]-'0')
	}
	if i == start || i-start > 3 || value >= 180 || i == len(cell) || cell[i]|2 != '.' { // '.' or ','
		return 0, false
	}
	decimals := cell[i+1:]
	kept := min(len(decimals), 7)
	fraction, ok := paddedDigits(decimals, kept)
	if !ok {
		return 0, false
	}
	value = value*1e7 + fraction/10
	if rest := decimals[kept:]; len(rest) > 0 {
		_, digits := wholeNumber(rest)
		nearHalf := rest[0] == '5' && (len(rest) == 1 || rest[1] == '0') || rest[0] == '4' && len(rest) > 1 && rest[1] == '9'
		if !digits || nearHalf {
			return 0, false
		}
		if rest[0] >= '5' {
			value++
		}
	}
	return geo.E7(sign * value), true
}

// eachByte repeats a byte across a word when multiplied by it.
const eachByte = 0x0101010101010101

// paddedDigits reads the first n bytes, fewer than eight, as the leading digits of
// a number of eight. It works on all of them at once.
func paddedDigits(text []byte, n int) (int, bool) {
	if cap(text) < 8 {
		text = append(make([]byte, 0, 8), text...)
	}
	word := (binary.LittleEndian.Uint64(text[:8]) ^ '0'*eachByte) & (1<<(8*n&63) - 1)
	if (word|(word+6*eachByte))&(0xf0*eachByte) != 0 {
		return 0, false
	}
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return int(uint32(word*10000 + word>>32)), true
}

// spelledDegrees reads such as "73.98 W", "40°42'46"N" and a typographic minus.
func spelledDegrees(text string) (float64, bool) {
	sign, rest := 1.0, strings.Trim(text, "NSEW")
	switch {
	case len(text)-len(rest) > 1:
		return 0, false
	case len(rest) < len(text):
		if strings.ContainsAny(text[:1]+text[len(text)-1:], "SW") {
			sign = -1
		}
	case strings.HasPrefix(text, "-"), strings.HasPrefix(text, "−"):
		sign, rest = -1, strings.TrimPrefix(strings.TrimPrefix(text, "-"), "−")
	}
	parts := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(` °º'"′″’”`, r) })
	if len(parts) == 0 || len(parts) > 3 || len(parts) > 1 && !strings.ContainsAny(rest, "°º") {
		return 0, false
	}
	degrees, unit := 0.0, 1.0
	for i, part := range parts {
		number, ok := parseNumber([]byte(part))
		if !ok || !isDigit(part[0]) || i > 0 && number >= 60 {
			return 0, false
		}
		degrees, unit = degrees+number/unit, unit*60
	}
	return sign * degrees, true
}

// parseCount reads how many posts a row stands for. The digits may be grouped in
// threes, though not by the mark that the file uses for decimals.
func parseCount(cell []byte, decimalMark byte) (uint32, post.Reason) {
	cell = bare(cell)
	groups := bytes.FieldsFunc(cell, func(r rune) bool {
		return r != rune(decimalMark) && strings.ContainsRune(",.' \u00a0\u202f’", r)
	})
	grouped := len(groups) > 1 && len(groups[0]) <= 3 && isDigit(cell[0]) && cell[0] != '0'
	for i := 1; grouped && i < len(groups); i++ {
		whole, _, _ := bytes.Cut(groups[i], []byte{decimalMark})
		grouped = len(whole) == 3
	}
	if grouped {
		cell = bytes.Join(groups, nil)
	}
	switch count, ok := parseNumber(cell); {
	case !ok || count < 0 || count > MaxCount || count != math.Trunc(count):
		return 0, post.BadCount
	case count == 0:
		return 0, post.ZeroCount
	default:
		return uint32(count), 0
	}
}
