package geo

import "math"

// Projection names the map projection of a Plane.
const Projection = "sinusoidal, centred on the origin"

// XY is a place in metres east and north of a plane's origin.
type XY struct{ X, Y float64 }

// Plane is a flat map around an origin. It keeps areas, works across the
// antimeridian, and is sheared by about 1% at 100 km east or west in the middle
// latitudes. It is not meant for the last degree around a pole.
type Plane struct {
	Origin   Point
	sin, cos float64
}

// NewPlane returns the plane around origin.
func NewPlane(origin Point) Plane {
	sin, cos := math.Sincos(origin.Lat * radiansPerDegree)
	return Plane{Origin: origin, sin: sin, cos: cos}
}

// Project returns where p lies on the plane.
func (pl Plane) Project(p Point) XY {
	north := p.Lat - pl.Origin.Lat
	return XY{X: WrapLon(p.Lon-pl.Origin.Lon) * pl.eastScale(north), Y: north * MetresPerDegree}
}

// Unproject is the inverse of Project.
func (pl Plane) Unproject(at XY) Point {
	north := at.Y / MetresPerDegree
	return Point{Lat: pl.Origin.Lat + north, Lon: WrapLon(pl.Origin.Lon + at.X/pl.eastScale(north))}
}

// eastScale returns the metres in a degree of longitude, so many degrees north
// of the origin. The series spares a cosine for each post.
func (pl Plane) eastScale(north float64) float64 {
	d := north * radiansPerDegree
	return MetresPerDegree * (pl.cos*(1-d*d/2) - pl.sin*d*(1-d*d/6))
}

// Rect is an upright rectangle on a plane.
type Rect struct{ Min, Max XY }

// Contains reports whether the place is inside the rectangle or on its edge.
func (r Rect) Contains(at XY) bool {
	return at.X >= r.Min.X && at.X <= r.Max.X && at.Y >= r.Min.Y && at.Y <= r.Max.Y
}

// Extent is the part of a plane that grids are laid over.
type Extent struct {
	Plane Plane
	Rect  Rect
}
