package post

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/throng/throng/geo"
)

func randomPosts(random *rand.Rand, n int, span int64) *Posts {
	p := new(Posts)
	for i := range 400 {
		p.TagNames = append(p.TagNames, fmt.Sprint("a long prefix"[:i%12], random.Uint32()))
	}
	for i := range n {
		p.Time = append(p.Time, random.Int64N(span)-span/2)
		p.Lat, p.Lon = append(p.Lat, geo.E7(i)), append(p.Lon, 0)
		p.Tags.Add([]int32{random.Int32N(200), 200 + random.Int32N(200)}[:i%3]...)
	}
	return p
}

func TestSortAgreesWithAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{3, 3000} {
		for _, span := range []int64{10, 1e7, 1e12} {
			p := randomPosts(random, n, span)
			rows := allRows(n)
			slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(p.Time[a], p.Time[b]) })
			want := p.Select(rows)
			p.Sort()
			if !reflect.DeepEqual(p, want) {
				t.Errorf("%d posts over %d seconds are out of order", n, span)
			}
		}
	}
}

func TestSortNamesKeepsWhatEachPostSays(t *testing.T) {
	p := randomPosts(rand.New(rand.NewPCG(3, 4)), 900, 10)
	want := gather(p.TagNames, p.Tags.All())
	p.SortNames()
	if !slices.Equal(gather(p.TagNames, p.Tags.All()), want) || !slices.Equal(p.TagNames, slices.Compact(slices.Sorted(slices.Values(want)))) {
		t.Errorf("got the names %q", p.TagNames)
	}
}

func TestSieveAgreesWithSelect(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	all := randomPosts(random, 500, 10)
	s := &Sieve{Posts: all.Select(allRows(all.Len()))}
	for range 3 {
		s.DropIf(FarAway, func(int) bool { return random.IntN(3) == 0 })
	}
	rows := slices.Clone(s.origin)
	if !reflect.DeepEqual(s.Posts, all.Select(rows)) {
		t.Error("the rows that are left are not those of their origins")
	}
	for _, drop := range s.Dropped {
		rows = append(rows, drop.Rows...)
	}
	slices.Sort(rows)
	if !slices.Equal(rows, allRows(all.Len())) {
		t.Error("the rows that are left and those dropped are not all the rows")
	}
}

func BenchmarkSort(b *testing.B) {
	all := randomPosts(rand.New(rand.NewPCG(1, 2)), 1_000_000, 1e7)
	for b.Loop() {
		p := *all
		p.Sort()
	}
}
