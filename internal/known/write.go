package known

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// Write writes the events as a CSV file that Read reads back.
func Write(w io.Writer, events []event.Known) error {
	number := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	records := [][]string{{"name", "start", "end", "lat", "lon", "radius_m", "tags", "longest_h", "kind"}}
	for _, k := range events {
		var lat, lon, radius, longest string
		if k.Centre != nil {
			lat, lon, radius = number(k.Centre.Lat), number(k.Centre.Lon), number(k.RadiusM)
		}
		if k.LongestHours > 0 {
			longest = number(k.LongestHours)
		}
		records = append(records, []string{
			k.Name, k.Start.Format(time.RFC3339), k.End.Format(time.RFC3339),
			lat, lon, radius, strings.Join(k.Tags, " "), longest, string(k.Kind),
		})
	}
	return csv.NewWriter(w).WriteAll(records)
}

// WritePlaces writes the places as GeoJSON that ReadPlaces reads back.
func WritePlaces(w io.Writer, places []geo.Place, credit string) error {
	collection := geojson.NewFeatureCollection()
	collection.ExtraMembers = geojson.Properties{"attribution": credit}
	for _, place := range places {
		feature := geojson.NewFeature(place.Outline)
		feature.Properties = geojson.Properties{"name": place.Name, "district": place.District}
		if place.Outline == nil {
			feature.Geometry, feature.Properties["radius_m"] = orb.Point{place.Centre.Lon, place.Centre.Lat}, place.RadiusM
		}
		collection.Append(feature)
	}
	return json.NewEncoder(w).Encode(collection)
}
