package known

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	orbgeo "github.com/paulmach/orb/geo"
	"github.com/paulmach/orb/geojson"
	"golang.org/x/text/encoding/unicode"

	"github.com/throng/throng/geo"
)

// maxFeatureBytes holds a city's districts in full detail.
const maxFeatureBytes = 64 << 20

// readFeatures reads the points and polygons of a GeoJSON feature collection.
func readFeatures(r io.Reader) (places []geo.Place, err error) {
	text, err := io.ReadAll(unicode.UTF8BOM.NewDecoder().Reader(io.LimitReader(r, maxFeatureBytes+1)))
	if err != nil {
		return nil, err
	} else if len(text) > maxFeatureBytes {
		return nil, fmt.Errorf("GeoJSON of places may be at most %d MB", maxFeatureBytes>>20)
	}
	collection, err := geojson.UnmarshalFeatureCollection(text)
	if err != nil || len(collection.Features) == 0 || slices.Contains(collection.Features, nil) {
		return nil, errors.Join(errors.New("this is not a GeoJSON FeatureCollection with features"), err)
	}
	key, ids := nameKey(collection.Features), featureIDs(collection.Features)
	for i, feature := range collection.Features {
		place, err := placeOf(feature, key)
		if err := cmp.Or(err, place.Check()); err != nil {
			return nil, fmt.Errorf("feature %d: %w", i+1, err)
		}
		place.ID = ids[i]
		places = append(places, place)
	}
	markDistricts(places)
	for i, feature := range collection.Features {
		if district, said := feature.Properties["district"].(bool); said {
			places[i].District = district
		}
	}
	return places, nil
}

// nameKey returns the property that names the features: "name" or else, of those like "ntaname"
// and "boro_name", the one that tells most of them apart.
func nameKey(features []*geojson.Feature) (best string) {
	most := 0
	for _, key := range slices.Sorted(maps.Keys(features[0].Properties)) {
		lower := strings.ToLower(key)
		if lower == "name" {
			return key
		}
		values := map[string]bool{}
		for _, feature := range features {
			values[fmt.Sprint(feature.Properties[key])] = true
		}
		if namesLike.MatchString(lower) && len(values) > most {
			best, most = key, len(values)
		}
	}
	return cmp.Or(best, "name")
}

var namesLike = regexp.MustCompile(`name|naam|^nom|title|label|district|neighbou?rhood|community|ward|borough`)

func placeOf(feature *geojson.Feature, nameKey string) (geo.Place, error) {
	name := strings.TrimSpace(fmt.Sprint(feature.Properties[nameKey]))
	if feature.Properties[nameKey] == nil || name == "" {
		return geo.Place{}, fmt.Errorf("it has no property %q to name it by", nameKey)
	}
	var outline orb.MultiPolygon
	switch g := feature.Geometry.(type) {
	case orb.Point:
		radiusM, err := radius(fmt.Sprint(cmp.Or[any](feature.Properties["radius_m"], "")))
		return geo.Place{Name: name, Centre: geo.Point{Lat: g.Lat(), Lon: g.Lon()}, RadiusM: radiusM, District: radiusM >= districtRadiusM}, err
	case orb.Polygon:
		outline = orb.MultiPolygon{g}
	case orb.MultiPolygon:
		outline = g
	}
	if len(outline) == 0 {
		return geo.Place{}, fmt.Errorf("%q is neither a point nor a polygon", name)
	}
	if bound := outline.Bound(); max(-bound.Left(), bound.Right()) > 180 || max(-bound.Bottom(), bound.Top()) > 90 {
		return geo.Place{}, fmt.Errorf("%q is not in degrees; convert the file with ogr2ogr -t_srs EPSG:4326", name)
	}
	if err := (geo.Place{Name: name, RadiusM: 1, Outline: outline}).Check(); err != nil {
		return geo.Place{}, err
	}
	return geo.Outlined(name, outline), nil
}

// markDistricts takes for districts the outlines that are large, or that share a corner with another.
func markDistricts(places []geo.Place) {
	const largeM2, smallestM2 = 500_000, 100_000
	owners := map[orb.Point]int{}
	for i, place := range places {
		area := orbgeo.Area(place.Outline)
		places[i].District = place.District || area >= largeM2
		for _, part := range place.Outline {
			for _, corner := range part[0] {
				if owner, taken := owners[corner]; taken && owner != i && area >= smallestM2 {
					places[i].District, places[owner].District = true, true
				}
				owners[corner] = i
			}
		}
	}
}
