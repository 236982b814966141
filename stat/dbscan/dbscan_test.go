package dbscan_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/stat/dbscan"
	"github.com/throng/throng/stat/sphere"
)

const earthRadius = 6371008.8

//go:embed testdata/dbscan.json
var fromScikitLearn []byte

// samePartition reports whether two labellings differ only in the numbers of their clusters.
func samePartition(a, b []int32) bool {
	forward, backward := map[int32]int32{dbscan.Noise: dbscan.Noise}, map[int32]int32{dbscan.Noise: dbscan.Noise}
	return slices.EqualFunc(a, b, func(x, y int32) bool {
		_, seenX := forward[x]
		_, seenY := backward[y]
		if !seenX && !seenY {
			forward[x], backward[y] = y, x
			return true
		}
		return seenX && seenY && forward[x] == y
	})
}

func TestAgreesWithScikitLearn(t *testing.T) {
	var oracle struct {
		Cases []struct {
			Name         string
			EpsM         float64 `json:"eps_m"`
			MinPts       int     `json:"min_pts"`
			Points       [][2]float64
			Core         []bool
			Labels       []int32
			CoreClusters [][]int `json:"core_clusters"`
			Ambiguous    []int
		}
	}
	if err := json.Unmarshal(fromScikitLearn, &oracle); err != nil || len(oracle.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range oracle.Cases {
		// The frame may change the speed, but never the answer.
		for _, frame := range []sphere.Frame{sphere.NewFrame(c.Points[0][0], c.Points[0][1]), sphere.NewFrame(-10, 20)} {
			var points []dbscan.Point
			for _, p := range c.Points {
				points = append(points, dbscan.Point{Vector: frame.Vector(p[0], p[1]), Weight: 1})
			}
			got, err := dbscan.Cluster(points, dbscan.Options{Eps: sphere.Chord(c.EpsM / earthRadius), MinPoints: c.MinPts})
			if err != nil {
				t.Fatalf("%s: %v", c.Name, err)
			}
			want := slices.Clone(c.Labels)
			for _, i := range c.Ambiguous {
				if got.Labels[i] == dbscan.Noise {
					t.Errorf("%s: border point %d is noise", c.Name, i)
				}
				got.Labels[i], want[i] = dbscan.Noise, dbscan.Noise
			}
			if got.Clusters != len(c.CoreClusters) || !slices.Equal(got.Core, c.Core) || !samePartition(got.Labels, want) {
				t.Errorf("%s: got %v, want labels %v and core %v", c.Name, got, want, c.Core)
			}
		}
	}
}

// slowCluster is DBSCAN by its definition.
func slowCluster(points []dbscan.Point, o dbscan.Options) (labels []int32, core []bool) {
	apart := func(i, j int) float64 { return math.Sqrt(sphere.SquaredChord(points[i].Vector, points[j].Vector)) }
	labels, core = slices.Repeat([]int32{dbscan.Noise}, len(points)), make([]bool, len(points))
	for i := range points {
		weight := 0
		for j, p := range points {
			if apart(i, j) <= o.Eps {
				weight += p.Weight
			}
		}
		core[i] = weight >= o.MinPoints
	}
	var spread func(i int, label int32)
	spread = func(i int, label int32) {
		if !core[i] || labels[i] != dbscan.Noise {
			return
		}
		labels[i] = label
		for j := range points {
			if apart(i, j) <= o.Eps {
				spread(j, label)
			}
		}
	}
	for i := range points {
		spread(i, int32(i))
	}
	for i := range points {
		for j, nearest := 0, o.Eps; j < len(points); j++ {
			if core[j] && apart(i, j) <= nearest {
				nearest, labels[i] = apart(i, j), labels[j]
			}
		}
	}
	return labels, core
}

// blobs returns points around a few centres in a box of the given width and height.
func blobs(random *rand.Rand, n int, width, height float64) []dbscan.Point {
	centres, points := make([]sphere.Vector, 1+n/30), make([]dbscan.Point, n)
	for i := range centres {
		centres[i] = sphere.Vector{X: width * random.Float64(), Y: width * random.Float64(), Z: height * random.Float64()}
	}
	for i := range points {
		c, spread := centres[random.IntN(len(centres))], 3*random.Float64()
		c.X, c.Y, c.Z = c.X+spread*random.NormFloat64(), c.Y+spread*random.NormFloat64(), c.Z+height/10*random.NormFloat64()
		points[i] = dbscan.Point{Vector: c, Weight: 1 + random.IntN(1+random.IntN(4))}
	}
	return points
}

func TestAgreesWithTheDefinitionInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var reused dbscan.Clusterer
	for round := range 300 {
		points := blobs(random, random.IntN(200), []float64{5, 30, 1e6}[round%3], float64(round%2*5))
		options := dbscan.Options{Eps: 0.3 + random.Float64(), MinPoints: 1 + random.IntN(20)}
		if round%10 == 0 { // many points to a cell, yet too few to make it crowded
			points, options = blobs(random, 600, 5, float64(round%20)), dbscan.Options{Eps: 3, MinPoints: 100 + random.IntN(300)}
		}
		got, err := reused.Cluster(points, options)
		if labels, core := slowCluster(points, options); err != nil || !slices.Equal(got.Core, core) || !samePartition(got.Labels, labels) {
			t.Fatalf("round %d: got %v, %v; want %v, %v", round, got, err, labels, core)
		}
		for i, p := range points {
			if within := dbscan.KDistance(points, p.Vector, options.MinPoints) <= options.Eps; within != got.Core[i] {
				t.Fatalf("round %d: point %d has core %v, but its k-distance says %v", round, i, got.Core[i], within)
			}
		}
		slices.Reverse(points)
		reversed, err := dbscan.Cluster(points, options)
		slices.Reverse(reversed.Labels)
		if err != nil || !slices.Equal(reversed.Labels, got.Labels) {
			t.Fatalf("round %d: the labels depend on the order (%v)", round, err)
		}
	}
}

func TestRefusesWhatItCannotCluster(t *testing.T) {
	for _, c := range []struct{ x, eps float64 }{{1, 0}, {1, math.NaN()}, {math.NaN(), 1}, {math.Inf(1), 1}, {1, 1e-12}} {
		points := []dbscan.Point{{Weight: 1}, {Vector: sphere.Vector{X: c.x}, Weight: 1}}
		if _, err := dbscan.Cluster(points, dbscan.Options{Eps: c.eps, MinPoints: 1}); err == nil {
			t.Errorf("no error for %+v", c)
		}
	}
}

func BenchmarkCluster(b *testing.B) {
	for _, c := range []struct{ points, minPoints int }{{500, 5}, {13_000, 135}, {1_000_000, 135}} {
		b.Run(fmt.Sprint(c.points), func(b *testing.B) {
			points := blobs(rand.New(rand.NewPCG(1, 2)), c.points, 100, 0)
			var clusterer dbscan.Clusterer
			for b.Loop() {
				if _, err := clusterer.Cluster(points, dbscan.Options{Eps: 1, MinPoints: c.minPoints}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func ExampleCluster() {
	frame := sphere.NewFrame(40.757, -73.986)
	points := []dbscan.Point{
		{Vector: frame.Vector(40.7570, -73.9860), Weight: 4},
		{Vector: frame.Vector(40.7575, -73.9860), Weight: 1}, // 56 m north
		{Vector: frame.Vector(40.7700, -73.9860), Weight: 2},
	}
	result, err := dbscan.Cluster(points, dbscan.Options{Eps: sphere.Chord(100 / earthRadius), MinPoints: 5})
	fmt.Println(result.Labels, err)
	// Output: [0 0 -1] <nil>
}
