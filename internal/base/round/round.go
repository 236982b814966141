// Package round keeps the numbers in results short.
package round

import (
	"math"

	"github.com/throng/throng/geo"
)

// To rounds to so many decimals. It never returns -0.
func To(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.RoundToEven(x*scale)/scale + 0
}

// Point rounds a point to about a metre.
func Point(p geo.Point) geo.Point { return geo.Point{Lat: To(p.Lat, 5), Lon: To(p.Lon, 5)} }
