package coords

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/wroge/wgs84"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/read/internal/scalar"
)

// Projection turns coordinates into WGS 84 degrees. It takes the northing as Lat and the easting as Lon.
type Projection func(geo.Point) geo.Point

// ErrUnknownCRS is the error for a well-formed name of a system that is not in the table.
var ErrUnknownCRS = errors.New("is not among the coordinate systems that can be converted")

// epsgName finds the code in "EPSG:27700", "urn:ogc:def:crs:EPSG::27700" and the like.
var epsgName = regexp.MustCompile(`(?i)^(?:.*(?:EPSG|ESRI)\b.*?\b|)(\d{4,6})$`)

// ParseCRS returns the projection that a name stands for, which is nil for WGS 84 degrees.
func ParseCRS(name string) (Projection, error) {
	if name == "" || strings.HasSuffix(name, "CRS84") || strings.HasSuffix(name, "CRS84h") {
		return nil, nil
	}
	match := epsgName.FindStringSubmatch(name)
	if match == nil {
		return nil, fmt.Errorf("%s is not a coordinate system such as EPSG:32610", scalar.Quote(name))
	}
	code, _ := strconv.Atoi(match[1]) // six digits at most
	if code == 4326 || code == 4979 {
		return nil, nil
	}
	system, metres := systemOf(code)
	if system == nil {
		return nil, fmt.Errorf("EPSG:%d %w; convert the file first, as with ogr2ogr -s_srs EPSG:%[1]d -t_srs EPSG:4326", code, ErrUnknownCRS)
	}
	toDegrees := wgs84.Transform(system, wgs84.LonLat())
	return func(p geo.Point) geo.Point {
		if p == (geo.Point{}) { // zeros stand for no place in every system
			return p
		}
		lon, lat, _ := toDegrees(p.Lon*metres, p.Lat*metres, 0)
		return geo.Point{Lat: lat, Lon: lon}
	}, nil
}

var library = sync.OnceValue(wgs84.EPSG)

// systemOf returns a system and the length of its unit. It adds some that cities publish in to
// those of the library.
func systemOf(code int) (system wgs84.CoordinateReferenceSystem, metres float64) {
	const surveyFoot = 1200.0 / 3937
	switch {
	case code == 102100 || code == 102113: // Esri's names for Web Mercator
		return wgs84.WebMercator(), 1
	case code > 26900 && code <= 26923: // UTM on NAD83
		return wgs84.NAD83().TransverseMercator(float64(code-26900)*6-183, 0, 0.9996, 500000, 0), 1
	case code == 2263: // New York, Long Island
		return wgs84.NAD83().LambertConformalConic2SP(-74, 40+10.0/60, 41+2.0/60, 40+40.0/60, 300000, 0), surveyFoot
	case code == 3435: // Illinois East
		return wgs84.NAD83().TransverseMercator(-(88 + 20.0/60), 36+40.0/60, 0.999975, 300000, 0), surveyFoot
	case code == 4978, code == 6414: // the first takes three numbers, and the library cannot invert the second
		return nil, 0
	}
	return library().Code(code), 1
}
