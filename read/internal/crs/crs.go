// Package crs converts the coordinates of national grids, state planes and other systems to WGS 84.
package crs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/read/internal/scalar"
)

// Projection turns coordinates into WGS 84 degrees. It takes the northing as Lat and the easting as Lon.
type Projection func(geo.Point) geo.Point

// ErrUnknown is the error for a well-formed name of a system that is not in the table.
var ErrUnknown = errors.New("is not among the coordinate systems that can be converted")

// codeName finds the code in "EPSG:27700", "urn:ogc:def:crs:EPSG::27700" and the like.
var codeName = regexp.MustCompile(`(?i)^(?:.*(?:EPSG|ESRI)\b.*?\b|)(\d{4,6})$`)

// aliases are older codes of Web Mercator.
var aliases = map[string]string{"102100": "3857", "102113": "3857", "900913": "3857", "3785": "3857"}

// Parse returns the projection that a name or a WKT stands for, which is nil for WGS 84 degrees.
func Parse(name string) (Projection, error) {
	if name == "" || strings.HasSuffix(name, "CRS84") || strings.HasSuffix(name, "CRS84h") {
		return nil, nil
	}
	if strings.Contains(name, `["`) {
		return parseWKT(name)
	}
	match := codeName.FindStringSubmatch(name)
	if match == nil {
		return nil, fmt.Errorf("%s is not a coordinate system such as EPSG:32610", scalar.Quote(name))
	}
	code := cmp.Or(aliases[match[1]], match[1])
	if code == "4326" || code == "4979" {
		return nil, nil
	}
	s, listed := known().systems[code]
	if !listed {
		return nil, fmt.Errorf("EPSG:%s %w; convert the file first, as with ogr2ogr -s_srs EPSG:%[1]s -t_srs EPSG:4326", code, ErrUnknown)
	}
	return s.projection(), nil
}

type system struct {
	datum  *datum
	method string
	parameters
}

func (s system) projection() Projection {
	unproject := methods[s.method](s.datum.ellipsoid, s.parameters)
	return func(p geo.Point) geo.Point {
		if p == (geo.Point{}) { // zeros stand for no place in every system
			return p
		}
		lat, lon := unproject(p.Lon*s.unit-s.east0, p.Lat*s.unit-s.north0)
		if !(lon >= -180*degree && lon <= 180*degree && lat >= -90*degree && lat <= 90*degree) {
			return geo.Point{Lat: lat / degree, Lon: lon / degree} // off the map, and it must not wrap onto it
		}
		lat, lon = s.datum.toWGS84(lat, lon+s.lon0)
		return geo.Point{Lat: lat / degree, Lon: geo.WrapLon(lon / degree)}
	}
}
