// Package scalar reads what one cell holds: nothing, a number, a count or an id.
package scalar

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/throng/throng/post"
)

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c-'0' <= 9 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// Bare strips the space around a value, and the wrappings that keep a spreadsheet
// from changing it: a leading apostrophe, quotes, or ="...".
func Bare(cell []byte) []byte {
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

// IsMissing reports whether a bare value is one of the usual ways to write none.
func IsMissing(value []byte) bool {
	switch string(value) {
	case "", `\N`, "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "null", "NULL", "Null", "None", "-":
		return true
	}
	return false
}

// Whole reads up to 19 digits and nothing else.
func Whole(text []byte) (n uint64, ok bool) {
	for _, c := range text {
		if !IsDigit(c) {
			return 0, false
		}
		n = n*10 + uint64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= 19
}

// Number reads a finite decimal number, with a point or a comma.
func Number(text []byte) (float64, bool) {
	for _, c := range text {
		if !IsDigit(c) && strings.IndexByte("+-.,eE", c) < 0 {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(strings.Replace(string(text), ",", ".", 1), 64)
	return number, err == nil
}

// MaxCount is the most posts that a row may stand for.
const MaxCount = 1_000_000_000

// Count reads how many posts a row stands for. The digits may be grouped in
// threes, though not by the mark that the file uses for decimals.
func Count(cell []byte, decimalMark byte) (uint32, post.Reason) {
	cell = Bare(cell)
	groups := bytes.FieldsFunc(cell, func(r rune) bool {
		return r != rune(decimalMark) && strings.ContainsRune(",.' \u00a0\u202f’", r)
	})
	grouped := len(groups) > 1 && len(groups[0]) <= 3 && IsDigit(cell[0]) && cell[0] != '0'
	for i := 1; grouped && i < len(groups); i++ {
		whole, _, _ := bytes.Cut(groups[i], []byte{decimalMark})
		grouped = len(whole) == 3
	}
	if grouped {
		cell = bytes.Join(groups, nil)
	}
	switch count, ok := Number(cell); {
	case !ok || count < 0 || count > MaxCount || count != math.Trunc(count):
		return 0, post.BadCount
	default:
		return uint32(count), 0
	}
}
