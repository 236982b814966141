package sphere_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/stat/sphere"
)

const radians = math.Pi / 180

func haversine(lat1, lon1, lat2, lon2 float64) float64 {
	north, east := math.Sin((lat2-lat1)*radians/2), math.Sin((lon2-lon1)*radians/2)
	return 2 * math.Asin(math.Sqrt(north*north+math.Cos(lat1*radians)*math.Cos(lat2*radians)*east*east))
}

func TestFrameKeepsDistancesAndPlaces(t *testing.T) {
	const tenthOfAMillimetre = 1.6e-11
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		lat, lon := 180*random.Float64()-90, 360*random.Float64()-180
		frame, spread := sphere.NewFrame(lat, lon), math.Pow(10, 5*random.Float64()-3)
		near := func() (float64, float64) {
			return min(max(lat+spread*(random.Float64()-0.5), -90), 90), math.Remainder(lon+spread*(random.Float64()-0.5), 360)
		}
		lat1, lon1 := near()
		lat2, lon2 := near()
		a, b := frame.Vector(lat1, lon1), frame.Vector(lat2, lon2)
		if got, want := sphere.Angle(math.Sqrt(sphere.SquaredChord(a, b))), haversine(lat1, lon1, lat2, lon2); !(math.Abs(got-want) < tenthOfAMillimetre) {
			t.Fatalf("%v,%v to %v,%v is %v, want %v", lat1, lon1, lat2, lon2, got, want)
		}
		if gotLat, gotLon := frame.LatLon(a); !(haversine(gotLat, gotLon, lat1, lon1) < tenthOfAMillimetre) || math.Abs(gotLon) > 180 {
			t.Fatalf("%v,%v came back as %v,%v", lat1, lon1, gotLat, gotLon)
		}
	}
}

func scatter(random *rand.Rand, n int) []sphere.Vector {
	frame, points := sphere.NewFrame(40, -74), make([]sphere.Vector, n)
	for i := range points {
		points[i] = frame.Vector(40+float64(random.IntN(40))/100, -74+float64(random.IntN(1+i%40))/100)
	}
	return points
}

func TestSumIgnoresOrder(t *testing.T) {
	points := scatter(rand.New(rand.NewPCG(3, 4)), 5000)
	var forward, backward sphere.Sum
	for i := range points {
		forward.Add(points[i], 3)
		backward.Add(points[len(points)-1-i], 3)
	}
	if forward != backward {
		t.Errorf("%v and %v differ", forward, backward)
	}
}

func TestTreeAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, points := range [][]sphere.Vector{nil, scatter(random, 1), scatter(random, 2000), slices.Repeat(scatter(random, 1), 100)} {
		tree := sphere.NewTree(slices.Clone(points))
		for _, at := range scatter(random, 200) {
			at.X += random.NormFloat64() / 1000
			want := math.Inf(1)
			for _, p := range points {
				want = min(want, math.Sqrt(sphere.SquaredChord(p, at)))
			}
			if got := tree.Nearest(at); got != want {
				t.Fatalf("of %d points the nearest is at %v, want %v", len(points), got, want)
			}
		}
	}
}

func ExampleSum() {
	frame := sphere.NewFrame(0, 0)
	var sum sphere.Sum
	sum.Add(frame.Vector(-17, 179), 1)
	sum.Add(frame.Vector(-17, -177), 1)
	lat, lon := frame.LatLon(sum.Mean())
	fmt.Printf("%.2f %.2f\n", lat, lon)
	// Output: -17.01 -179.00
}
