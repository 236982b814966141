package known

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/throng/throng/geo"
)

// scripts/map-test-files has osmium write the .pbf files of these tests from testdata/parks.osm.

func testFile(t testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestEveryFormOfAnExtractGivesItsPlaces(t *testing.T) {
	// The points lie so many thousandths of a degree north and east of the corner of Ring Park.
	want := map[[2]float64]string{
		{-50, -50}: "Estación Sur", {-60, -60}: "", {21, 21}: "Arena",
		{1, 1}: "Ring Park", {15, 1}: "Ring Park", {1, 15}: "Ring Park", {15, 15}: "Ring Park",
		{3, 8}: "", {13, 8}: "", {5, 8}: "Ring Park", {8, 8}: "", // the lake on either side, the island and its pond
		{30.5, 32}: "Border Park", {32, 30.5}: "Border Park", {33.5, 32}: "Border Park",
	}
	for _, form := range []string{"dense", "not-dense", "raw", "lz4", "locations-on-ways"} {
		places, err := ReadPlaces(bytes.NewReader(testFile(t, "parks-"+form+".pbf")))
		if err != nil || len(places) != 4 {
			t.Errorf("%s: got %d places, %v", form, len(places), err)
		}
		for at, name := range want {
			got := ""
			for _, place := range places {
				if place.Contains(geo.Point{Lat: -33.9 + at[0]/1000, Lon: -70.7 + at[1]/1000}) {
					got += place.Name
				}
			}
			if got != name {
				t.Errorf("%s: %v is in %q, want %q", form, at, got, name)
			}
		}
	}
}

func TestAnExtractThatCannotBeUsedSaysWhy(t *testing.T) {
	for name, want := range map[string]string{
		"history.pbf":    `extract needs a feature that Throng lacks: "HistoricalInformation"`,
		"no-corners.pbf": "none of their nodes",
	} {
		if _, err := ReadPlaces(bytes.NewReader(testFile(t, name))); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestADamagedExtractNeverGivesOtherPlaces(t *testing.T) {
	whole := testFile(t, "parks-dense.pbf")
	want, _ := ReadPlaces(bytes.NewReader(whole))
	for at := range whole {
		damaged := bytes.Clone(whole)
		damaged[at] ^= 0x10
		if got, err := readExtract(bytes.NewReader(damaged)); err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("with byte %d changed, the places are %v", at, got)
		}
	}
}

func TestAHoleInAGeoJSONPolygonIsOutsideThePlace(t *testing.T) {
	const rings = `[[[0,0],[0.03,0],[0.03,0.03],[0,0.03],[0,0]],[[0.01,0.01],[0.01,0.02],[0.02,0.02],[0.02,0.01],[0.01,0.01]]]`
	for kind, coordinates := range map[string]string{"Polygon": rings, "MultiPolygon": "[" + rings + "]"} {
		places, err := ReadPlaces(strings.NewReader(fmt.Sprintf(
			`{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"name":"Park"},"geometry":{"type":%q,"coordinates":%s}}]}`, kind, coordinates)))
		if err != nil {
			t.Fatal(err)
		}
		park, lake := places[0], geo.Point{Lat: 0.015, Lon: 0.015}
		if park.Contains(lake) || !park.Contains(geo.Point{Lat: 0.005, Lon: 0.015}) || int(park.Gap(lake)) != 555 {
			t.Errorf("%s: the middle of the lake is %.0f m from the park, want 0.005 degrees", kind, park.Gap(lake))
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, form := range []string{"raw", "not-dense", "locations-on-ways", "dense", "lz4"} {
		f.Add(testFile(f, "parks-"+form+".pbf"))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		places, _ := readExtract(bytes.NewReader(content))
		for _, place := range places {
			if err := place.Check(); err != nil {
				t.Error(err)
			}
		}
	})
}
