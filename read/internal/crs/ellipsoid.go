package crs

import "math"

const degree = math.Pi / 180

// ellipsoid has a semi-major axis in metres, a flattening, and the eccentricity that follows from it.
type ellipsoid struct{ a, f, e float64 }

func newEllipsoid(a, inverseFlattening float64) ellipsoid {
	f := 1 / inverseFlattening
	return ellipsoid{a, f, math.Sqrt(f * (2 - f))}
}

var wgs84 = newEllipsoid(6378137, 298.257223563)

// normal returns the radius of curvature across the meridian, as a share of a.
func (e ellipsoid) normal(lat float64) float64 {
	sin := e.e * math.Sin(lat)
	return 1 / math.Sqrt(1-sin*sin)
}

// parallel returns the radius of a parallel, as a share of a.
func (e ellipsoid) parallel(lat float64) float64 { return math.Cos(lat) * e.normal(lat) }

// isometric returns the northing of a latitude on Mercator's map, as a share of a.
func (e ellipsoid) isometric(lat float64) float64 {
	return math.Asinh(math.Tan(lat)) - e.e*math.Atanh(e.e*math.Sin(lat))
}

func (e ellipsoid) fromIsometric(isometric float64) float64 {
	n, conformal := e.f/(2-e.f), gudermannian(isometric)
	return conformal + (2*n-2*n*n/3-2*n*n*n)*math.Sin(2*conformal) + (7*n*n/3-8*n*n*n/5)*math.Sin(4*conformal) + 56*n*n*n/15*math.Sin(6*conformal)
}

// gudermannian is fromIsometric on a sphere.
func gudermannian(isometric float64) float64 { return math.Atan(math.Sinh(isometric)) }

// zone is Snyder's q, which grows with the area between the equator and a latitude.
func (e ellipsoid) zone(lat float64) float64 {
	sin := math.Sin(lat)
	return (1 - e.e*e.e) * (sin/(1-e.e*e.e*sin*sin) + math.Atanh(e.e*sin)/e.e)
}

// fromAuthalic takes a latitude on the sphere of equal area.
func (e ellipsoid) fromAuthalic(lat float64) float64 {
	e2 := e.e * e.e
	return lat + (e2/3+31*e2*e2/180)*math.Sin(2*lat) + 23*e2*e2/360*math.Sin(4*lat)
}

// sphere is Gauss's conformal sphere, which fits the ellipsoid around a projection's origin.
type sphere struct {
	ellipsoid
	radius, origin float64 // the former times the projection's scale
	ratio, offset  float64 // of isometric latitudes
}

func (e ellipsoid) sphereAt(p parameters) sphere {
	e2, normal := e.e*e.e, e.normal(p.lat0)
	ratio := math.Sqrt(1 + e2*math.Pow(math.Cos(p.lat0), 4)/(1-e2))
	origin := math.Asin(math.Sin(p.lat0) / ratio)
	return sphere{e, p.scale * e.a * math.Sqrt(1-e2) * normal * normal, origin, ratio, math.Asinh(math.Tan(origin)) - ratio*e.isometric(p.lat0)}
}

func (s sphere) toEllipsoid(lat, lon float64) (float64, float64) {
	return s.fromIsometric((math.Asinh(math.Tan(lat)) - s.offset) / s.ratio), lon / s.ratio
}

// travel returns the point of a sphere that is at an angle and a bearing from a latitude on the meridian 0.
func travel(from, angle, bearing float64) (lat, lon float64) {
	north := math.Sin(angle) * math.Cos(bearing)
	return math.Asin(math.Sin(from)*math.Cos(angle) + math.Cos(from)*north),
		math.Atan2(math.Sin(angle)*math.Sin(bearing), math.Cos(from)*math.Cos(angle)-math.Sin(from)*north)
}

// datum is an ellipsoid, with the ways from it to WGS 84 in the order of preference. With none, it is as good as WGS 84.
type datum struct {
	ellipsoid
	shifts []shift
}

// shift is a Helmert transformation for an area in degrees. Its turns and its growth are in millionths.
type shift struct {
	west, south, width, north float64
	move, turn                [3]float64
	growth                    float64
}

func (d *datum) toWGS84(lat, lon float64) (float64, float64) {
	for i := range d.shifts {
		s := &d.shifts[i]
		if math.Mod(lon/degree-s.west+720, 360) > s.width || lat/degree < s.south || lat/degree > s.north {
			continue
		}
		normal := d.a * d.normal(lat)
		from := [3]float64{normal * math.Cos(lat) * math.Cos(lon), normal * math.Cos(lat) * math.Sin(lon), normal * (1 - d.e*d.e) * math.Sin(lat)}
		var to [3]float64
		for axis := range to {
			next, last := (axis+1)%3, (axis+2)%3
			to[axis] = from[axis] + s.move[axis] + (s.growth*from[axis]+s.turn[next]*from[last]-s.turn[last]*from[next])/1e6
		}
		return wgs84.latitudeOf(math.Hypot(to[0], to[1]), to[2]), math.Atan2(to[1], to[0])
	}
	return lat, lon
}

// latitudeOf takes a point near the surface by its metres from the axis and from the equator's plane.
func (e ellipsoid) latitudeOf(out, up float64) float64 {
	onSurface := math.Atan2(up, (1-e.e*e.e)*out)
	return math.Atan2(up+e.e*e.e*e.a*e.normal(onSurface)*math.Sin(onSurface), out)
}
