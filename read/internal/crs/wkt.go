package crs

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/throng/throng/read/internal/scalar"
)

var (
	// wktNode finds a keyword with its name and its first number, as in UNIT["Foot_US",0.3048.
	wktNode = regexp.MustCompile(`(\w+)\["([^"]*)"(?:\s*,\s*([-+.\deE]+))?`)
	// wktCode finds the code of the outermost node.
	wktCode = regexp.MustCompile(`(?:AUTHORITY|ID)\["(?:EPSG|ESRI)",\s*"?(\d+)"?\]\s*\]\s*$`)
)

// wktMethods has the projections under the names that Esri and GDAL give them.
var wktMethods = map[string]string{
	"": "longlat", "transverse_mercator": "tmerc", "gauss_kruger": "tmerc", "cassini": "cass", "mercator_auxiliary_sphere": "webmerc",
	"lambert_conformal_conic": "lcc", "lambert_conformal_conic_2sp": "lcc", "albers": "aea", "albers_conic_equal_area": "aea",
	"lambert_azimuthal_equal_area": "laea", "double_stereographic": "sterea", "oblique_stereographic": "sterea",
	"hotine_oblique_mercator_azimuth_center": "omerc", "hotine_oblique_mercator_azimuth_natural_origin": "omerc_natural",
}

// parseWKT goes by the code, or else by the definition, which is all that ArcGIS gives for a city's own grid.
func parseWKT(text string) (Projection, error) {
	if match := wktCode.FindStringSubmatch(text); match != nil {
		return Parse(match[1])
	}
	names, values, title := map[string]string{}, map[string]float64{"scale_factor": 1}, ""
	var units []float64
	for _, node := range wktNode.FindAllStringSubmatch(strings.Split(text, "VERTCS[")[0], -1) {
		keyword, name := node[1], strings.ToLower(node[2])
		number, _ := strconv.ParseFloat(node[3], 64) // 0 if there is none
		title, names[keyword] = cmp.Or(title, node[2]), name
		switch keyword {
		case "PARAMETER":
			values[name] = number
		case "PRIMEM":
			values[keyword] = number
		case "UNIT":
			units = append(units, number)
		}
	}
	s := system{datum: known().datums[strings.TrimPrefix(names["DATUM"], "d_")], method: wktMethods[names["PROJECTION"]]}
	wantedUnits := 2 // of angles, then of lengths
	if s.method == "longlat" {
		units = append(units, 1)
	}
	if s.datum != nil && s.method != "" && len(units) == wantedUnits && math.Abs(units[0]/degree-1) < 1e-9 {
		s.parameters = takeParameters(values, units[1])
		if len(values) == 0 && s.unit > 0 {
			return s.projection(), nil
		}
	}
	return nil, fmt.Errorf("%s %w; convert the file first, as with ogr2ogr -t_srs EPSG:4326", scalar.Quote(title), ErrUnknown)
}

// takeParameters leaves the values that it does not know, unless they are 0.
func takeParameters(values map[string]float64, unit float64) parameters {
	take := func(names ...string) (sum float64) {
		for _, name := range names {
			sum += values[name]
			delete(values, name)
		}
		return sum
	}
	p := parameters{
		unit: unit, scale: take("scale_factor"), east0: take("false_easting") * unit, north0: take("false_northing") * unit,
		lon0: take("central_meridian", "longitude_of_center", "PRIMEM") * degree, lat0: take("latitude_of_origin", "latitude_of_center") * degree,
		parallel1: take("standard_parallel_1") * degree, parallel2: take("standard_parallel_2") * degree, azimuth: take("azimuth") * degree,
	}
	p.parallel2, p.skew = cmp.Or(p.parallel2, p.parallel1), p.azimuth
	maps.DeleteFunc(values, func(_ string, value float64) bool { return value == 0 })
	return p
}
