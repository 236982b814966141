package region

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ringsaturn/tzf"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// town is posts scattered around a point over four weeks.
type town struct {
	lat, lon, spreadKM float64
	posts              int
}

func divided(t testing.TB, towns ...town) []Region {
	t.Helper()
	all := new(post.Posts)
	for _, town := range towns {
		random, plane := rand.New(rand.NewPCG(1, uint64(town.posts))), geo.NewPlane(geo.Point{Lat: town.lat, Lon: town.lon})
		for range town.posts {
			at := plane.Unproject(geo.XY{X: 1000 * town.spreadKM * random.NormFloat64(), Y: 1000 * town.spreadKM * random.NormFloat64()})
			all.Time = append(all.Time, 1.45e9+random.Int64N(28*86400))
			all.Lat, all.Lon = append(all.Lat, geo.ToE7(at.Lat)), append(all.Lon, geo.ToE7(at.Lon))
		}
	}
	division, err := Divide(t.Context(), &post.Sieve{Posts: all}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return division.Regions
}

func TestGroups(t *testing.T) {
	newYork, boston := town{40.73, -73.99, 8, 20000}, town{42.36, -71.06, 5, 700}
	for name, c := range map[string]struct {
		towns []town
		want  []int
	}{
		"cities apart":       {[]town{newYork, boston}, []int{20000, 700}},
		"a trail between":    {[]town{newYork, boston, {41.2, -73.2, 0, 2}, {41.4, -72.8, 0, 1}, {41.9, -71.8, 0, 3}}, []int{20003, 703}},
		"a country":          {[]town{{52.37, 4.9, 15, 3000}, {51.92, 4.48, 15, 2000}, {53.22, 6.57, 15, 800}, {50.85, 4.35, 15, 900}, {52, 5.5, 70, 4000}}, []int{10700}},
		"near and far stray": {[]town{newYork, {42.1, -74, 0, 1}, {51.5, -0.1, 5, 40}}, []int{20001}},
		"one small city":     {[]town{{48.86, 2.35, 3, 5}}, []int{5}},
		"two small cities":   {[]town{{48.86, 2.35, 3, 40}, {51.5, -0.1, 3, 30}, {35.7, 139.7, 0, 1}}, []int{40, 30}},
	} {
		var got []int
		for _, region := range divided(t, c.towns...) {
			got = append(got, region.Posts.Len())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got regions of %v posts, want %v", name, got, c.want)
		}
	}
}

func TestACityIsTheSameAmongOthers(t *testing.T) {
	towns := []town{{-23.55, -46.63, 9, 9000}, {35.68, 139.76, 6, 3000}, {29.76, -95.37, 12, 2000}, {32.78, -96.8, 12, 1000}, {-16.8, 180, 3, 600}}
	together := divided(t, towns...)
	for i, town := range towns {
		if alone := divided(t, town)[0]; !reflect.DeepEqual(alone, together[i]) {
			t.Errorf("%s differs from %s", alone.Name, together[i].Name)
		}
	}
	if got := together[0]; got.Name != "sao-paulo" || got.Zone.String() != "America/Sao_Paulo" {
		t.Errorf("got %s in %s", got.Name, got.Zone)
	}
}

func TestMainSpan(t *testing.T) {
	const day = 86400
	run := func(from, step int64, n int) (times []int64) {
		for i := range int64(n) {
			times = append(times, 1e9+from+i*step)
		}
		return times
	}
	month := run(0, 600, 4000)
	for name, c := range map[string]struct {
		times []int64
		kept  int
	}{
		"a mistyped year":   {slices.Concat(run(-3650*day, 1, 2), month, run(365*day, 1, 1)), 4000},
		"two campaigns":     {slices.Concat(month, run(730*day, 600, 900)), 4900},
		"a few over a life": {run(0, 400*day, 12), 12},
	} {
		from, to := mainSpan(c.times, slices.Min(c.times), slices.Max(c.times))
		if kept := len(slices.DeleteFunc(c.times, func(unix int64) bool { return unix < from || unix >= to })); kept != c.kept {
			t.Errorf("%s: kept %d, want %d", name, kept, c.kept)
		}
	}
}

func TestZoneAtAgreesWithTheLibrarysFinder(t *testing.T) {
	finder, err := tzf.NewDefaultFinder()
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	points := []geo.Point{{Lat: 31.76, Lon: -106.49}, {Lat: 31.69, Lon: -106.42}, {Lat: 41.903, Lon: 12.453}, {Lat: -29.31, Lon: 27.48}} // borders and enclaves
	for range 500 {
		points = append(points, geo.Point{Lat: 170*random.Float64() - 85, Lon: 360*random.Float64() - 180})
	}
	for _, point := range points {
		want, _ := finder.GetTimezoneNames(point.Lon, point.Lat)
		if got, err := ZoneAt(point); err != nil || len(want) > 0 && !slices.Contains(want, got.String()) {
			t.Errorf("at %v: got %v, %v; want %v", point, got, err, want)
		}
	}
}

func BenchmarkDivide(b *testing.B) {
	for b.Loop() {
		divided(b, town{40.73, -73.99, 8, 1_000_000})
	}
}

func TestPointsThatAreNeighboursAreOneGroup(t *testing.T) {
	random, near := rand.New(rand.NewPCG(1, 1)), 0
	const draws = 100
	for range draws {
		south, west, span := geo.ToE7(160*random.Float64()-80), geo.ToE7(340*random.Float64()-170), 1+random.Int32N(12_000_000)
		var lat, lon []geo.E7
		for range 20 {
			lat, lon = append(lat, south+geo.E7(random.Int32N(span))), append(lon, west+geo.E7(random.Int32N(span)))
		}
		if !areNeighbours(lat, lon) {
			continue
		}
		near++
		if w := groupPoints(lat, lon, nil); w.groups != 1 || w.strays {
			t.Fatalf("%d groups, and strays: %v, within %d of %d, %d", w.groups, w.strays, span, south, west)
		}
	}
	if near == 0 || near == draws {
		t.Errorf("%d of %d are neighbours", near, draws)
	}
}
