package crs

import (
	"math"
	"math/cmplx"
)

// The formulas are those of Snyder, "Map Projections: A Working Manual" (1987), and of IOGP's Guidance Note 7-2.

// parameters are those of a projection, in radians and metres.
type parameters struct {
	unit                 float64
	lon0, lat0, scale    float64
	east0, north0        float64
	parallel1, parallel2 float64
	azimuth, skew        float64
}

// inverse takes metres from the false origin to a latitude, and a longitude from the central meridian.
type inverse func(x, y float64) (lat, lon float64)

// methods has the projections under PROJ's names.
var methods = map[string]func(ellipsoid, parameters) inverse{
	"tmerc": transverseMercator, "cass": cassini, "lcc": lambertConformal, "aea": albers, "laea": lambertAzimuthal,
	"sterea": stereographic, "omerc": obliqueMercator, "omerc_natural": obliqueMercatorFromEquator, "krovak": krovak,
	"webmerc": func(e ellipsoid, _ parameters) inverse {
		return func(x, y float64) (lat, lon float64) { return gudermannian(y / e.a), x / e.a }
	},
	"longlat": func(ellipsoid, parameters) inverse {
		return func(x, y float64) (lat, lon float64) { return y * degree, x * degree }
	},
}

// transverseMercator uses Krüger's series, which stays exact far from the central meridian.
func transverseMercator(e ellipsoid, p parameters) inverse {
	n := e.f / (2 - e.f)
	radius := p.scale * e.a / (1 + n) * (1 + n*n/4)
	series := func(z complex128, a, b, c float64) complex128 {
		sin, cos := cmplx.Sin(2*z), cmplx.Cos(2*z)
		return sin * (complex(a-c, 0) + cos*(complex(2*b, 0)+cos*complex(4*c, 0))) // a sin 2z + b sin 4z + c sin 6z
	}
	origin := gudermannian(e.isometric(p.lat0))
	origin += real(series(complex(origin, 0), n/2-2*n*n/3+5*n*n*n/16, 13*n*n/48-3*n*n*n/5, 61*n*n*n/240))
	return func(x, y float64) (lat, lon float64) {
		z := complex(origin+y/radius, x/radius)
		z -= series(z, n/2-2*n*n/3+37*n*n*n/96, n*n/48+n*n*n/15, 17*n*n*n/480)
		return e.fromIsometric(math.Atanh(math.Sin(real(z)) / math.Cosh(imag(z)))), math.Atan2(math.Sinh(imag(z)), math.Cos(real(z)))
	}
}

// cassini differs from transverse Mercator only in not stretching its eastings.
func cassini(e ellipsoid, p parameters) inverse {
	mercator, radius := transverseMercator(e, p), e.sphereAt(p).radius
	return func(x, y float64) (lat, lon float64) { return mercator(radius*math.Asinh(math.Tan(x/radius)), y) }
}

func lambertConformal(e ellipsoid, p parameters) inverse {
	n := math.Sin(p.parallel1)
	if p.parallel1 != p.parallel2 {
		n = math.Log(e.parallel(p.parallel1)/e.parallel(p.parallel2)) / (e.isometric(p.parallel2) - e.isometric(p.parallel1))
	}
	equator := p.scale * e.a * e.parallel(p.parallel1) * math.Exp(n*e.isometric(p.parallel1)) / n
	origin := equator * math.Exp(-n*e.isometric(p.lat0))
	return func(x, y float64) (lat, lon float64) {
		x, y = x/equator, (origin-y)/equator
		return e.fromIsometric(-math.Log(math.Hypot(x, y)) / n), math.Atan2(x, y) / n
	}
}

func albers(e ellipsoid, p parameters) inverse {
	m1, m2 := e.parallel(p.parallel1), e.parallel(p.parallel2)
	n := (m1*m1 - m2*m2) / (e.zone(p.parallel2) - e.zone(p.parallel1))
	c := m1*m1 + n*e.zone(p.parallel1)
	origin := math.Sqrt(c - n*e.zone(p.lat0))
	return func(x, y float64) (lat, lon float64) {
		x, y = x*n/e.a, origin-y*n/e.a
		return e.fromAuthalic(math.Asin((c - x*x - y*y) / n / e.zone(math.Pi/2))), math.Atan2(x, y) / n
	}
}

func lambertAzimuthal(e ellipsoid, p parameters) inverse {
	pole := e.zone(math.Pi / 2)
	radius, origin := e.a*math.Sqrt(pole/2), math.Asin(e.zone(p.lat0)/pole)
	stretch := e.a * e.parallel(p.lat0) / (radius * math.Cos(origin))
	return func(x, y float64) (lat, lon float64) {
		x, y = x/stretch, y*stretch
		lat, lon = travel(origin, 2*math.Asin(math.Hypot(x, y)/(2*radius)), math.Atan2(x, y))
		return e.fromAuthalic(lat), lon
	}
}

func stereographic(e ellipsoid, p parameters) inverse {
	s := e.sphereAt(p)
	return func(x, y float64) (lat, lon float64) {
		return s.toEllipsoid(travel(s.origin, 2*math.Atan(math.Hypot(x, y)/(2*s.radius)), math.Atan2(x, y)))
	}
}

// obliqueMercator is Hotine's, with its false origin at the centre. The Swiss grids are a case of it.
func obliqueMercator(e ellipsoid, p parameters) inverse {
	s := e.sphereAt(p)
	sin, cos := math.Sincos(p.skew)
	return func(x, y float64) (lat, lon float64) {
		along, across := (y*cos+x*sin)/s.radius, gudermannian((x*cos-y*sin)/s.radius)
		distance, bearing := math.Acos(math.Cos(across)*math.Cos(along)), math.Atan2(math.Tan(across), math.Sin(along))
		return s.toEllipsoid(travel(s.origin, distance, p.azimuth+bearing))
	}
}

func obliqueMercatorFromEquator(e ellipsoid, p parameters) inverse {
	s, fromCentre := e.sphereAt(p), obliqueMercator(e, p)
	toCentre := s.radius * math.Atan(math.Tan(s.origin)/math.Cos(p.azimuth))
	sin, cos := math.Sincos(p.skew)
	return func(x, y float64) (lat, lon float64) { return fromCentre(x-toCentre*sin, y-toCentre*cos) }
}

// krovak is the Czech and Slovak cone, whose axis is tilted from the Earth's by the azimuth.
func krovak(e ellipsoid, p parameters) inverse {
	const parallel = 78.5 * degree
	s, n := e.sphereAt(p), math.Sin(parallel)
	return func(x, y float64) (lat, lon float64) {
		isometric := math.Atanh(n) - math.Log(math.Hypot(x, y)*math.Tan(parallel)/s.radius)/n
		return s.toEllipsoid(travel(math.Pi/2-p.azimuth, math.Pi/2-gudermannian(isometric), math.Pi+math.Atan2(-x, -y)/n))
	}
}
