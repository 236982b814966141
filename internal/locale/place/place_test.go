package place

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/throng/throng/geo"
)

func TestNames(t *testing.T) {
	for _, c := range []struct {
		lat, lon   float64
		near, city string
	}{
		{29.7058, -95.4588, "near Bellaire", "Houston"},
		{40.758, -73.9855, "near Times Square", "New York City"},
		{40.65, -73.95, "near Brooklyn", "New York City"},
		{37.796, -122.408, "near Chinatown", "San Francisco"},
		{29.6847, -95.4107, "Houston, 10 km south-west of the centre", "Houston"}, // and not the town of Southside Place
		{40.7465, -74.0095, "1.4 km north of West Village", "New York City"},      // and not Hoboken, across the river
		{52.381, 4.637, "near Haarlem", "Haarlem"},
		{-33.868, 151.207, "near Sydney", "Sydney"},
		{38.25, -117.23, "20 km north of Tonopah", "Tonopah"},
		{-45, -130, "at 45.00S 130.00W", "45.00S 130.00W"},
		{90, 180, "at 90.00N 180.00E", "90.00N 180.00E"},
	} {
		at := geo.Point{Lat: c.lat, Lon: c.lon}
		if near, city := Near(at), City(at); near != c.near || city != c.city {
			t.Errorf("%v is %q in %q, want %q in %q", at, near, city, c.near, c.city)
		}
	}
}

func TestARegionIsNamedForItsCityOrItsCountry(t *testing.T) {
	for want, area := range map[string]geo.Box{
		"Netherlands": {West: 3.4, South: 50.8, East: 7.2, North: 53.5},
		"Haarlem":     {West: 4.6, South: 52.35, East: 4.68, North: 52.41},
		"Rotterdam":   {West: 4.2, South: 51.85, East: 4.55, North: 52.1}, // with Delft in the middle
	} {
		got := Region(geo.ExtentOf(area), func() (points []geo.Point) {
			for _, town := range Within(area.Centre(), 150_000, 100) {
				if area.Contains(town.Point) {
					points = append(points, town.Point)
				}
			}
			return points
		})
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWithinPutsTheLargestFirst(t *testing.T) {
	got := Within(geo.Point{Lat: 52.1, Lon: 4.7}, 60000, 3)
	if len(got) != 3 || got[0].Name != "Amsterdam" || got[1].Name != "Rotterdam" || got[2].Name != "The Hague" {
		t.Errorf("got %v", got)
	}
}

func TestTilesAgreeWithBruteForce(t *testing.T) {
	var all []Place
	for _, unpack := range tiles() {
		all = append(all, unpack()...)
	}
	if len(all) < 150000 {
		t.Fatalf("only %d places", len(all))
	}
	rapid.Check(t, func(t *rapid.T) {
		centre := geo.Point{Lat: rapid.Float64Range(-90, 90).Draw(t, "lat"), Lon: rapid.Float64Range(-180, 180).Draw(t, "lon")}
		radius, want := float64(rapid.IntRange(0, 3000).Draw(t, "km"))*1000, 0
		for _, p := range all {
			if geo.Distance(centre, p.Point) <= radius {
				want++
			}
		}
		if got := len(Within(centre, radius, len(all))); got != want {
			t.Fatalf("got %d places, want %d", got, want)
		}
	})
}

func BenchmarkNear(b *testing.B) {
	for b.Loop() {
		Near(geo.Point{Lat: 52.37, Lon: 4.9})
	}
}

func TestAnAirportHoldsItsTerminalsButNotTheTownBesideIt(t *testing.T) {
	for at, want := range map[geo.Point]string{
		{Lat: 40.6467, Lon: -73.7897}: "John F Kennedy International Airport (JFK)",
		{Lat: 40.7731, Lon: -73.8856}: "La Guardia Airport (LGA)",
		{Lat: 40.7665, Lon: -73.8675}: "", // East Elmhurst
		{Lat: 40.6650, Lon: -73.7800}: "",
	} {
		if got := Airport(at); got != want {
			t.Errorf("%v is at %q, want %q", at, got, want)
		}
	}
}

func TestANeighbourhoodKnowsItsBorough(t *testing.T) {
	all, got := Within(geo.Point{Lat: 40.73, Lon: -73.93}, 30_000, 1000), map[string]string{}
	for _, p := range all {
		got[p.Name] = p.Borough(all)
	}
	for name, want := range map[string]string{"East Elmhurst": "Queens", "Harlem": "Manhattan", "Greenpoint": "Brooklyn", "Queens": "", "Fort Lee": ""} {
		if borough, listed := got[name]; !listed || borough != want {
			t.Errorf("%s is in %q, want %q", name, borough, want)
		}
	}
}
