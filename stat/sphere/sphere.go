// Package sphere treats places as unit vectors, so that means and distances
// need no special case at the poles or the antimeridian.
package sphere

import "math"

const radiansPerDegree = math.Pi / 180

// Vector is a point in space. On the unit sphere, and seen from the origin of
// its Frame, X is east, Y is north and Z is up.
type Vector struct{ X, Y, Z float64 }

// SquaredChord returns the square of the straight distance between two points.
func SquaredChord(a, b Vector) float64 {
	x, y, z := a.X-b.X, a.Y-b.Y, a.Z-b.Z
	return x*x + y*y + z*z
}

// Chord returns the straight distance between unit vectors an angle apart, in radians.
func Chord(angle float64) float64 { return 2 * math.Sin(min(angle, math.Pi)/2) }

// Angle is the inverse of Chord.
func Angle(chord float64) float64 { return 2 * math.Asin(min(chord/2, 1)) }

// Frame turns the sphere so that an origin is on top. It is valid everywhere,
// and quickest within a few hundred kilometres of the origin.
type Frame struct{ lat, lon, sin, cos float64 }

// NewFrame returns the frame whose origin is at a latitude and longitude in degrees.
func NewFrame(lat, lon float64) Frame {
	sin, cos := math.Sincos(lat * radiansPerDegree)
	return Frame{lat: lat, lon: lon, sin: sin, cos: cos}
}

// Vector returns the unit vector of a latitude and longitude in degrees.
func (f *Frame) Vector(lat, lon float64) Vector {
	north, east := (lat-f.lat)*radiansPerDegree, (lon-f.lon)*radiansPerDegree
	sinNorth, cosNorth := smallSincos(north)
	sinEast, cosEast := smallSincos(east)
	if north*north+east*east > smallAngle*smallAngle {
		sinNorth, cosNorth = math.Sincos(north)
		sinEast, cosEast = math.Sincos(east)
	}
	cosLat := f.cos*cosNorth - f.sin*sinNorth
	sag := cosLat * (1 - cosEast)
	return Vector{X: cosLat * sinEast, Y: sinNorth + f.sin*sag, Z: cosNorth - f.cos*sag}
}

// Below smallAngle, in radians, smallSincos is right to a thousandth of a millimetre on Earth.
const smallAngle = 0.03

func smallSincos(a float64) (sin, cos float64) {
	s := a * a
	return a * (1 - s*(1./6-s*(1./120))), 1 - s*(1./2-s*(1./24-s*(1./720)))
}

// LatLon returns the place, in degrees, at which a vector of any length points.
func (f *Frame) LatLon(v Vector) (lat, lon float64) {
	out, up := f.cos*v.Z-f.sin*v.Y, f.sin*v.Z+f.cos*v.Y
	lon = f.lon + math.Atan2(v.X, out)/radiansPerDegree
	return math.Atan2(up, math.Sqrt(v.X*v.X+out*out)) / radiansPerDegree, lon - 360*math.Floor((lon+180)/360)
}

// Sum adds up weighted unit vectors. Each is rounded to a whole number of steps
// of 6 mm on Earth, so the order of adding does not matter. The zero value is empty.
type Sum struct {
	east, north, down float64
	Weight            int
}

const stepsPerRadius = 1 << 30

// Add adds a unit vector so many times.
func (s *Sum) Add(v Vector, weight int) {
	w := float64(weight)
	s.east += w * math.RoundToEven(v.X*stepsPerRadius)
	s.north += w * math.RoundToEven(v.Y*stepsPerRadius)
	s.down += w * math.RoundToEven((1-v.Z)*stepsPerRadius)
	s.Weight += weight
}

// Mean returns the centroid: the sum, scaled to length 1. Where the sum is zero
// it returns the frame's origin.
func (s *Sum) Mean() Vector {
	v := Vector{s.east, s.north, float64(s.Weight)*stepsPerRadius - s.down}
	length := math.Sqrt(SquaredChord(v, Vector{}))
	if length == 0 {
		return Vector{Z: 1}
	}
	return Vector{v.X / length, v.Y / length, v.Z / length}
}
