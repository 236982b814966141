package known

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/throng/throng/geo"
)

// town.osm.pbf is town.opl, converted by osmium.
func TestPlacesOfAMapExtract(t *testing.T) {
	places, err := ReadFile("testdata/town.osm.pbf", ReadPlaces)
	if err != nil || len(places) != 3 {
		t.Fatalf("got %+v, %v", places, err)
	}
	for i, inside := range []geo.Place{
		{Name: "Eastgate", Centre: geo.Point{Lat: 52.51, Lon: 13.42}},
		{Name: "Town Arena", Centre: geo.Point{Lat: 52.5019, Lon: 13.4001}},
		{Name: "West Park", Centre: geo.Point{Lat: 52.5059, Lon: 13.3801}},
	} {
		if p := places[i]; p.Name != inside.Name || !p.Contains(inside.Centre) || p.District {
			t.Errorf("got %+v, want %+v", p, inside)
		}
	}
	if gap := places[1].Gap(geo.Point{Lat: 52.503, Lon: 13.401}); math.Abs(gap-111) > 1 {
		t.Errorf("a thousandth of a degree is %.0f m", gap)
	}
}

func TestPlacesOfGeoJSON(t *testing.T) {
	feature := func(properties, geometry string) string {
		return `{"type":"FeatureCollection","features":[{"type":"Feature","properties":{` + properties + `},"geometry":{` + geometry + `}}]}`
	}
	const point, square = `"type":"Point","coordinates":[13.4,52.5]`, `"type":"Polygon","coordinates":[[[0,0],[0.01,0],[0.01,0.01],[0,0.01],[0,0]]]`
	for text, want := range map[string]string{
		feature(`"NAME":"Hall","radius_m":80`, point):                                               "Hall 80 false",
		feature(`"code":1,"ntaname":"Docks"`, square):                                               "Docks 787 true",
		feature(`"code":1`, point):                                                                  `no property "name"`,
		feature(`"name":"a"`, `"type":"Polygon","coordinates":[[]]`):                                "fewer than three corners",
		feature(`"name":"a"`, `"type":"Polygon","coordinates":[[[5e5,0],[6e5,0],[6e5,9],[5e5,0]]]`): "not in degrees",
	} {
		places, err := ReadPlaces(strings.NewReader(text))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(places[0].Name, " ", places[0].RadiusM, " ", places[0].District)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAPlaceKeepsItsIdentifier(t *testing.T) {
	features := func(first, second string) string {
		const point = `{"type":"Feature","geometry":{"type":"Point","coordinates":[1,2]},`
		return `{"type":"FeatureCollection","features":[` + point + first + `},` + point + second + `}]}`
	}
	for _, c := range [][2]string{
		{"name,lat,lon,radius_m,GEOID\na,1,2,50,06075\nb,1,2,50,06081", "06075 06081"},
		{"name,lat,lon,radius_m,zip_code\na,1,2,50,1\nb,1,2,50,1", " "},
		{features(`"properties":{"name":"a","OBJECTID":1,"GEOID20":36061000100}`, `"properties":{"name":"b","OBJECTID":2,"GEOID20":36061000201}`), "36061000100 36061000201"},
		{features(`"properties":{"name":"a","borocode":1,"ntacode":"MN01"}`, `"properties":{"name":"b","borocode":1,"ntacode":"MN02"}`), "MN01 MN02"},
		{features(`"id":"x","properties":{"name":"a"}`, `"id":7,"properties":{"name":"b"}`), "x 7"},
	} {
		if places, err := ReadPlaces(strings.NewReader(c[0])); err != nil || places[0].ID+" "+places[1].ID != c[1] {
			t.Errorf("%s: got %+v, %v; want %q", c[0], places, err, c[1])
		}
	}
}
