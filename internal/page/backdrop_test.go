package page

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/throng/throng"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

func addPost(posts *post.Posts, at geo.Point, author uint64) {
	posts.Time, posts.Author = append(posts.Time, 0), append(posts.Author, author)
	posts.Lat, posts.Lon = append(posts.Lat, geo.ToE7(at.Lat)), append(posts.Lon, geo.ToE7(at.Lon))
}

// tileOf is the usual formula for map tiles, written apart from the code under test.
func tileOf(p geo.Point, zoom int) [2]int32 {
	side, lat := math.Exp2(float64(zoom)), p.Lat*math.Pi/180
	return [2]int32{int32((p.Lon + 180) / 360 * side), int32((1 - math.Log(math.Tan(lat)+1/math.Cos(lat))/math.Pi) / 2 * side)}
}

func cellsOf(shade Shade) (cells [][2]int32) {
	var at [2]int32
	for step := range slices.Chunk(shade.Steps, 2) {
		at = [2]int32{at[0] + step[0], at[1] + step[1]}
		cells = append(cells, at)
	}
	return cells
}

// Taking the finest cells first, each must have three people whom no finer cell accounts for.
func TestThreePeopleAreBehindEachCell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var posts post.Posts
		for range rapid.IntRange(0, 200).Draw(t, "posts") {
			near := rapid.Float64Range(0, 0.02)
			at := geo.Point{Lat: -33.9 + near.Draw(t, "lat"), Lon: 151.2 + near.Draw(t, "lon")}
			addPost(&posts, at, rapid.Uint64Range(1, 5).Draw(t, "author"))
		}
		limit := rapid.IntRange(1, 40).Draw(t, "limit")
		shades := density(&posts, limit)
		slices.SortFunc(shades, func(a, b Shade) int { return b.Zoom - a.Zoom })
		used := map[int]bool{}
		for _, shade := range shades {
			for _, cell := range cellsOf(shade) {
				people, count := map[uint64]bool{}, 0
				for i := range posts.Len() {
					if !used[i] && tileOf(posts.Point(i), shade.Zoom) == cell {
						used[i], people[posts.Author[i]], count = true, true, count+1
					}
				}
				limit--
				if len(people) < post.MinAuthors || count>>shade.Level != 1 || limit < 0 {
					t.Fatalf("a cell of level %d has %d people and %d posts, with room for %d more", shade.Level, len(people), count, limit)
				}
			}
		}
	})
}

func TestAHomeIsNotDrawnButACafeIs(t *testing.T) {
	home, cafe := geo.Point{Lat: 52.1, Lon: 5.1}, geo.Point{Lat: 52.4, Lon: 4.9}
	var posts post.Posts
	for i := range uint64(500) {
		addPost(&posts, home, 1+i%2)
	}
	for author := range uint64(3) {
		addPost(&posts, cafe, 1+author)
	}
	cell := tileOf(cafe, finestZoom)
	if got, want := density(&posts, 100), []Shade{{Zoom: finestZoom, Level: 1, Steps: cell[:]}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAVisitorDoesNotPutAHomeOnTheMap(t *testing.T) {
	home := geo.Point{Lat: 52.1, Lon: 5.1}
	var posts post.Posts
	for i := range uint64(100) {
		addPost(&posts, home, 1+i%2)
	}
	addPost(&posts, home, 3)
	region := throng.Region{Posts: &posts, Zone: time.UTC, Extent: geo.DefaultExtent(posts.Lat, posts.Lon)}
	if shades := NewBackdrop(region, 1).Shades; len(shades) > 0 {
		t.Errorf("got %v", shades)
	}
}

func BenchmarkDensity(b *testing.B) {
	var posts post.Posts
	random := rand.New(rand.NewPCG(1, 1))
	for range 4_300_000 {
		addPost(&posts, geo.Point{Lat: 40.7 + 0.05*random.NormFloat64(), Lon: -74 + 0.05*random.NormFloat64()}, random.Uint64())
	}
	for b.Loop() {
		density(&posts, maxCells)
	}
}
