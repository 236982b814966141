package coords

import (
	"bytes"
	"math"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// maxVenueM is the longest diagonal of a place's box that still stands for one venue.
const maxVenueM = 1000

// ParseBox reads a place's box, as corners or as west, south, east and north. It
// returns the centre, and whether the box is too large to be one venue.
func ParseBox(cell []byte) (centre geo.Point, coarse bool, fault post.Reason) {
	cell = scalar.Bare(cell)
	if scalar.IsMissing(cell) {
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
		return r <= ' ' || strings.ContainsRune(`;[]"'`, r) || r == ',' && commas
	}) {
		number, ok := scalar.Number(part)
		if !ok || len(numbers) == most {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}
