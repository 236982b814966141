// Package geo measures the Earth in metres: points, a local plane, and areas.
package geo

import "math"

const (
	// EarthRadius is the mean radius in metres.
	EarthRadius = 6371008.8
	// MetresPerDegree is the length of a degree of latitude.
	MetresPerDegree = EarthRadius * radiansPerDegree

	radiansPerDegree = math.Pi / 180
)

// E7 is an angle in ten-millionths of a degree, about a centimetre. Sums of
// integers do not depend on their order, which keeps results repeatable.
type E7 int32

// ToE7 rounds an angle of at most 180 degrees.
func ToE7(degrees float64) E7 { return E7(math.RoundToEven(degrees * 1e7)) }

// Degrees returns the angle in degrees.
func (e E7) Degrees() float64 { return float64(e) / 1e7 }

// Point is a place in WGS 84 degrees.
type Point struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// Distance returns the great-circle distance in metres.
func Distance(a, b Point) float64 {
	north := math.Sin((b.Lat - a.Lat) * radiansPerDegree / 2)
	east := math.Sin((b.Lon - a.Lon) * radiansPerDegree / 2)
	h := north*north + math.Cos(a.Lat*radiansPerDegree)*math.Cos(b.Lat*radiansPerDegree)*east*east
	return 2 * EarthRadius * math.Asin(math.Sqrt(min(h, 1)))
}

// WrapLon brings a longitude, or a difference of two, into [-180, 180).
func WrapLon(degrees float64) float64 {
	if degrees >= -180 && degrees < 180 {
		return degrees
	}
	return degrees - 360*math.Floor((degrees+180)/360)
}
