package coords

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"math"
	"regexp"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// Order says which comes first in a bare pair of numbers.
type Order uint8

// The orders.
const (
	ByBrackets Order = iota // longitude in square brackets, as in GeoJSON; otherwise latitude
	LatFirst
	LonFirst
)

// ParsePoint reads a place that is written in one cell: WKT, WKB, named coordinates or a pair
// of numbers. Its numbers are not checked, since they may be projected.
func ParsePoint(cell []byte, order Order) (geo.Point, post.Reason) {
	if len(cell) > 0 && cell[0] <= 1 {
		return binaryPoint(cell)
	}
	cell = scalar.Bare(cell)
	if scalar.IsMissing(cell) || string(cell) == "[]" || bytes.HasSuffix(cell, []byte("EMPTY")) {
		return geo.Point{}, post.NoPlace
	}
	if len(cell) >= 42 && cell[0] == '0' {
		if data, err := hex.AppendDecode(nil, cell); err == nil {
			return binaryPoint(data)
		}
	}
	if bytes.Contains(cell, []byte("np.float")) {
		cell = numpyFloat.ReplaceAll(cell, []byte("$1"))
	}
	if point, fault := pair(cell, order); fault == 0 {
		return point, 0
	}
	return namedPoint(cell)
}

var numpyFloat = regexp.MustCompile(`np\.float\d+\(([^()]*)\)`)

// pair reads two numbers, and perhaps a height, in the last brackets of a cell or in none.
func pair(cell []byte, order Order) (geo.Point, post.Reason) {
	inner, usual := cell, LatFirst
	if open := bytes.LastIndexAny(cell, "(["); open >= 0 {
		end := bytes.IndexAny(cell[open:], ")]")
		if end < 0 || bytes.Count(cell, cell[open:open+1]) > 1 {
			return geo.Point{}, post.BadPlace
		}
		inner = cell[open+1 : open+end]
		if cell[open] == '[' {
			usual = LonFirst
		} else if !bytes.ContainsRune(inner, ',') && bytes.Contains(bytes.ToUpper(cell[:open]), []byte("POINT")) {
			order = LonFirst // WKT
		}
	}
	var buffer [4]float64
	numbers, ok := appendNumbers(buffer[:0], inner)
	withHeight := len(numbers) > 2 && len(numbers) <= 4 && len(inner) < len(cell)
	if !ok || len(numbers) != 2 && !withHeight || len(numbers) == 4 && bytes.ContainsRune(inner, ',') {
		return geo.Point{}, post.BadPlace
	}
	if cmp.Or(order, usual) == LonFirst {
		return geo.Point{Lat: numbers[1], Lon: numbers[0]}, 0
	}
	return geo.Point{Lat: numbers[0], Lon: numbers[1]}, 0
}

// axisNames says for each name of a coordinate whether it is the latitude.
var axisNames = map[string]bool{"lat": true, "latitude": true, "y": true, "lon": false, "lng": false, "long": false, "longitude": false, "x": false}

// namedPoint reads an object as Python or JSON writes it, such as "Coordinates(longitude=1.5, latitude=2)".
func namedPoint(cell []byte) (point geo.Point, fault post.Reason) {
	var key []byte
	lats, lons := 0, 0
	for word := range bytes.FieldsFuncSeq(cell, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`(){}<>=:,'"`, r) }) {
		if number, ok := scalar.Number(word); ok {
			switch isLat, named := axisNames[string(bytes.ToLower(key))]; {
			case named && isLat:
				point.Lat, lats = number, lats+1
			case named:
				point.Lon, lons = number, lons+1
			}
		}
		key = word
	}
	if lats != 1 || lons != 1 {
		return geo.Point{}, post.BadPlace
	}
	return point, 0
}

// binaryPoint reads a point in WKB. ISO marks a height or a measure by thousands in its type,
// and PostGIS by the high bits.
func binaryPoint(data []byte) (geo.Point, post.Reason) {
	const header, point, hasSRID = 5, 1, 0x20000000
	if len(data) < header {
		return geo.Point{}, post.BadPlace
	}
	var order binary.ByteOrder = binary.BigEndian
	if data[0] == 1 {
		order = binary.LittleEndian
	}
	kind, numbers := order.Uint32(data[1:]), data[header:]
	if kind&hasSRID != 0 {
		numbers = numbers[min(4, len(numbers)):]
	}
	if kind&0xffff%1000 != point || len(numbers) < 16 {
		return geo.Point{}, post.BadPlace
	}
	return geo.Point{Lon: math.Float64frombits(order.Uint64(numbers)), Lat: math.Float64frombits(order.Uint64(numbers[8:]))}, 0
}

// ParseNumbers reads a place from a cell for each coordinate, with no check of their range.
func ParseNumbers(lat, lon []byte) (geo.Point, post.Reason) {
	lat, lon = scalar.Bare(lat), scalar.Bare(lon)
	if scalar.IsMissing(lat) || scalar.IsMissing(lon) {
		return geo.Point{}, post.NoPlace
	}
	y, yOK := ungrouped(lat)
	x, xOK := ungrouped(lon)
	if !xOK || !yOK {
		return geo.Point{}, post.BadPlace
	}
	return geo.Point{Lat: y, Lon: x}, 0
}

// ungrouped reads a number whose thousands may be marked by commas, as portals write feet and metres.
func ungrouped(cell []byte) (float64, bool) {
	if bytes.IndexByte(cell, ',') >= 0 && grouped.Match(cell) {
		cell = bytes.ReplaceAll(cell, []byte(","), nil)
	}
	return scalar.Number(cell)
}

var grouped = regexp.MustCompile(`^-?(\d{3}|\d{1,3},\d{3})(,\d{3})+(\.\d*)?$`)
