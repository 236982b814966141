package geo

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAreas(t *testing.T) {
	const holed = `{"type":"Polygon","coordinates":[[[0,0],[4,0],[4,4],[0,4],[0,0]],[[1,1],[2,1],[2,2],[1,2],[1,1]]]}`
	const astride = `{"type":"MultiPolygon","coordinates":[[[[179,0],[180,0],[180,1],[179,0]]],[[[-180,0],[-179,0],[-180,1],[-180,0]]]]}`
	for text, c := range map[string]struct{ in, out Point }{
		"40.7,-74,1km":      {Point{40.7089, -74}, Point{40.7091, -74}},
		"70, 179.99, 2 mi":  {Point{70, -179.94}, Point{70, -179.9}},
		"-74.1,40.6,-73,41": {Point{40.6, -74.1}, Point{40.59, -74}},
		"179,-17,-179,-16":  {Point{-16.5, -179.5}, Point{-16.5, 0}},
		holed:               {Point{3, 3}, Point{1.5, 1.5}},
		astride:             {Point{0.1, -179.5}, Point{0.1, 0}},
		`{"type":"FeatureCollection","features":[{"type":"Feature","geometry":` + holed + `}]}`: {Point{3, 3}, Point{5, 5}},
	} {
		area, err := ParseArea(text)
		if err != nil || !area.Contains(c.in) || area.Contains(c.out) {
			t.Fatalf("%s: got %v, %v", text, area, err)
		}
		extent := ExtentOf(area)
		if !extent.Rect.Contains(extent.Plane.Project(c.in)) || extent.Rect.Max.X-extent.Rect.Min.X > 500_000 {
			t.Errorf("%s: got the extent %+v", text, extent)
		}
	}
	for _, text := range []string{"", "paris", "40.7,-74,5", "40.7,-74,-5km", "91,0,1km", "NaN,0,1km", "-73,41,-74,40", "1,2,3,x", `{"type":"Point","coordinates":[1,2]}`, "{"} {
		if area, err := ParseArea(text); err == nil || area != nil {
			t.Errorf("%q gave %v", text, area)
		}
	}
}

func TestAtRanksAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, span := range []int64{1, 1000, 1_000_000, 1 << 29, 2 * halfTurn} {
		values := make([]E7, 20000)
		for i := range values {
			values[i] = E7(random.Int64N(span) - span/2)
		}
		sorted := slices.Sorted(slices.Values(values))
		if got, want := anglesOf(values).atRanks(0, 10000, 19999), []E7{sorted[0], sorted[10000], sorted[19999]}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestToE7RoundsToEven(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		degrees := float64(random.Int64N(4*halfTurn)-2*halfTurn) / 2e7 // every other one is a tie
		if got, want := ToE7(degrees), E7(math.RoundToEven(degrees*1e7)); got != want {
			t.Fatalf("%v is %d, want %d", degrees, got, want)
		}
	}
}

func TestStraysCannotStretchTheDefaultExtent(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, centre := range []Point{{40.7, -74}, {-16.8, 180}, {78.2, 15.6}, {51.5, 0}} {
		plane := NewPlane(centre)
		var lat, lon []E7
		for i := range 2000 {
			at := XY{X: 10000*random.Float64() - 5000, Y: 10000*random.Float64() - 5000}
			if i < 5 {
				at = XY{X: 100_000, Y: -100_000}
			}
			p := plane.Unproject(at)
			lat, lon = append(lat, ToE7(p.Lat)), append(lon, ToE7(p.Lon))
		}
		extent := DefaultExtent(lat, lon)
		if extent.Plane.Origin != Median(lat, lon) || Distance(extent.Plane.Origin, centre) > 500 || math.Abs(extent.Rect.Max.X-extent.Rect.Min.X-10000) > 200 {
			t.Errorf("around %v: got %+v", centre, extent)
		}
		for i := range lat {
			if inside := extent.Rect.Contains(extent.Plane.Project(Point{lat[i].Degrees(), lon[i].Degrees()})); inside != (i >= 5) {
				t.Fatalf("around %v: point %d is inside: %v", centre, i, inside)
			}
		}
	}
	if rect := DefaultExtent([]E7{1e8}, []E7{2e8}).Rect; rect.Max.X-rect.Min.X != minSideM || rect.Max.Y-rect.Min.Y != minSideM {
		t.Errorf("one point has the extent %+v", rect)
	}
}
