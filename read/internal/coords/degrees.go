// Package coords reads places: degrees, and points, boxes and outlines in one cell.
package coords

import (
	"encoding/binary"
	"math"
	"strings"

	"golang.org/x/text/width"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// Degrees reads a latitude or a longitude.
func Degrees(cell []byte) (geo.E7, post.Reason) {
	if angle, ok := Plain(cell); ok {
		return angle, 0
	}
	cell = scalar.Bare(cell)
	if scalar.IsMissing(cell) {
		return 0, post.NoPlace
	}
	degrees, ok := scalar.Number(width.Fold.Bytes(cell))
	if !ok {
		degrees, ok = spelledDegrees(string(cell))
	}
	if !ok {
		return 0, post.BadPlace
	}
	return Angle(degrees)
}

// Angle checks and rounds a number of degrees.
func Angle(degrees float64) (geo.E7, post.Reason) {
	switch {
	case math.Abs(degrees) <= 180:
		return geo.ToE7(degrees), 0
	case math.IsNaN(degrees):
		return 0, post.NoPlace
	}
	return 0, post.PlaceOutOfRange
}

// Plain is the quick way of [Degrees] through the usual spelling. Where it answers, it
// agrees with rounding the nearest float.
func Plain(cell []byte) (geo.E7, bool) {
	i, sign := 0, 1
	if len(cell) > 0 && cell[0] == '-' {
		i, sign = 1, -1
	}
	value, start := 0, i
	for ; i < len(cell) && scalar.IsDigit(cell[i]); i++ {
		value = value*10 + int(cell[i]-'0')
	}
	if i == start || i-start > 3 || value >= 180 {
		return 0, false
	}
	if i == len(cell) || cell[i]|2 != '.' { // '.' or ','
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
		_, digits := scalar.Whole(rest)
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
	if cap(text) < 8 { // only at the very end of a buffer
		return 0, false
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
		number, ok := scalar.Number([]byte(part))
		if !ok || !scalar.IsDigit(part[0]) || i > 0 && number >= 60 {
			return 0, false
		}
		degrees, unit = degrees+number/unit, unit*60
	}
	return sign * degrees, true
}

// Angles checks a point and rounds it.
func Angles(point geo.Point) (lat, lon geo.E7, fault post.Reason) {
	lat, latFault := Angle(point.Lat)
	lon, lonFault := Angle(point.Lon)
	return lat, lon, Fault(lat, lon, max(latFault, lonFault))
}

// Fault adds the faults of a pair of angles to that found in reading either.
func Fault(lat, lon geo.E7, fault post.Reason) post.Reason {
	switch {
	case fault != 0:
		return fault
	case lat < -90e7 || lat > 90e7:
		return post.PlaceOutOfRange
	case lat == 0 && lon == 0:
		return post.ZeroPlace
	}
	return 0
}
