package coords

import (
	"math"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/place"
)

// Verdict is what the map says of a set of points whose axes may have been exchanged.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota // neither way round are they near people
	AsRead
	Exchanged
	EitherWay
)

// JudgeOrder compares how many people live around the points with how many live where they
// would be with latitude and longitude exchanged.
func JudgeOrder(points []geo.Point) Verdict {
	const tried, clearly = 9, 20
	asRead, exchanged := 0.0, 0.0
	for i := 0; i < len(points); i += len(points)/tried + 1 {
		p := points[i]
		switch {
		case math.Abs(p.Lat) > 90 && math.Abs(p.Lon) <= 90:
			return Exchanged
		case math.Abs(p.Lon) > 90:
			return AsRead
		}
		asRead, exchanged = asRead+peopleAround(p), exchanged+peopleAround(geo.Point{Lat: p.Lon, Lon: p.Lat})
	}
	switch {
	case asRead+exchanged == 0:
		return Unknown
	case asRead > clearly*exchanged:
		return AsRead
	case exchanged > clearly*asRead:
		return Exchanged
	}
	return EitherWay
}

func peopleAround(p geo.Point) (people float64) {
	const radiusM, towns = 25_000, 5
	for _, town := range place.Within(p, radiusM, towns) {
		people += float64(town.Population)
	}
	return people
}
