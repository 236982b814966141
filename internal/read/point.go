package read

import (
	"bytes"
	"encoding/hex"
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/ewkb"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// maxVenueM is the longest diagonal of a place's box that still stands for one venue.
const maxVenueM = 1000

// pairOrder says which comes first in a bare pair of numbers.
type pairOrder uint8

const (
	byBrackets pairOrder = iota // longitude in square brackets, as in GeoJSON; otherwise latitude
	latFirst
	lonFirst
)

// parsePoint reads a place that is written in one cell: WKT, WKB, GeoJSON or a pair of numbers.
func parsePoint(cell []byte, order pairOrder) (geo.Point, post.Reason) {
	if len(cell) > 0 && cell[0] <= 1 {
		return binaryPoint(cell)
	}
	cell = bare(cell)
	if isMissing(cell) || string(cell) == "[]" || bytes.HasSuffix(cell, []byte("EMPTY")) {
		return geo.Point{}, post.NoPlace
	}
	if len(cell) >= 42 && cell[0] == '0' {
		if binary, err := hex.AppendDecode(nil, cell); err == nil {
			return binaryPoint(binary)
		}
	}
	inner, opener := cell, byte(0)
	if open := bytes.LastIndexAny(cell, "(["); open >= 0 {
		end := bytes.IndexAny(cell[open:], ")]")
		if end < 0 || bytes.Count(cell, cell[open:open+1]) > 1 {
			return geo.Point{}, post.BadPlace
		}
		inner, opener = cell[open+1:open+end], cell[open]
		if bytes.Contains(bytes.ToUpper(cell[:open]), []byte("POINT")) {
			order = lonFirst
		}
	}
	var buffer [4]float64
	numbers, ok := appendNumbers(buffer[:0], inner)
	withHeight := len(numbers) == 3 && (order == lonFirst || opener == '[')
	if !ok || len(numbers) != 2 && !withHeight {
		return geo.Point{}, post.BadPlace
	}
	if order == lonFirst || order == byBrackets && opener == '[' {
		return geo.Point{Lat: numbers[1], Lon: numbers[0]}, 0
	}
	return geo.Point{Lat: numbers[0], Lon: numbers[1]}, 0
}

func binaryPoint(data []byte) (geo.Point, post.Reason) {
	const longestPoint = 41 // a header, a reference system and four numbers
	if len(data) <= longestPoint {
		geometry, _, _ := ewkb.Unmarshal(data)
		if point, ok := geometry.(orb.Point); ok {
			return geo.Point{Lat: point.Lat(), Lon: point.Lon()}, 0
		}
	}
	return geo.Point{}, post.BadPlace
}

// parseBox reads a place's box, as corners or as west, south, east and north. It
// returns the centre, and whether the box is too large to be one venue.
func parseBox(cell []byte) (centre geo.Point, coarse bool, fault post.Reason) {
	if cell = bare(cell); isMissing(cell) {
		return centre, false, post.NoPlace
	}
	var buffer [10]float64
	numbers, ok := appendNumbers(buffer[:0], cell)
	if !ok || len(numbers) < 4 || len(numbers)%2 != 0 {
		return centre, false, post.BadPlace
	}
	low := geo.Point{Lat: numbers[1], Lon: numbers[0]}
	high := low
	for i := 2; i < len(numbers); i += 2 {
		lat, lon := numbers[i+1], numbers[i]
		if math.Abs(lon-numbers[0]) > 180 { // across the antimeridian
			lon += math.Copysign(360, numbers[0])
		}
		low = geo.Point{Lat: min(low.Lat, lat), Lon: min(low.Lon, lon)}
		high = geo.Point{Lat: max(high.Lat, lat), Lon: max(high.Lon, lon)}
	}
	centre = geo.Point{Lat: (low.Lat + high.Lat) / 2, Lon: geo.WrapLon((low.Lon + high.Lon) / 2)}
	return centre, geo.Distance(low, high) > maxVenueM, 0
}

// appendNumbers reads a list of numbers, in any brackets. Commas part them, unless a semicolon does.
func appendNumbers(numbers []float64, text []byte) ([]float64, bool) {
	const most = 100
	commas := bytes.IndexByte(text, ';') < 0
	for part := range bytes.FieldsFuncSeq(text, func(r rune) bool {
		return r <= ' ' || r == ';' || r == '[' || r == ']' || r == '"' || r == ',' && commas
	}) {
		number, ok := parseNumber(part)
		if !ok || len(numbers) == most {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}

// toAngles checks a point and rounds it.
func toAngles(point geo.Point) (lat, lon geo.E7, fault post.Reason) {
	lat, latFault := toAngle(point.Lat)
	lon, lonFault := toAngle(point.Lon)
	return lat, lon, placeFault(lat, lon, max(latFault, lonFault))
}

// placeFault adds the faults of a pair of angles to that found in reading either.
func placeFault(lat, lon geo.E7, fault post.Reason) post.Reason {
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
