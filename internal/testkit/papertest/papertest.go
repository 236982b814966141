// Package papertest holds what the tests of the methods share.
package papertest

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/simulate"
)

// City returns a simulated city with no events but the given gatherings. It starts
// on Monday 3 March 2025 in Berlin, where the clocks go forward on 30 March.
func City(t testing.TB, days, postsPerDay int, gatherings ...simulate.Gathering) paper.Input {
	t.Helper()
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = days, postsPerDay, 0
	if err := options.Start.UnmarshalText([]byte("2025-03-03")); err != nil {
		t.Fatal(err)
	}
	city, err := simulate.City(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	posts := simulate.Plant(city.Posts, 1, gatherings...)
	return paper.Input{Posts: posts, Zone: city.Zone, Extent: geo.DefaultExtent(posts.Lat, posts.Lon)}
}

// Coarsened returns the input with its times rounded down to the minute and the
// posts of each minute in an order that depends on the seed.
func Coarsened(in paper.Input, seed uint64) paper.Input {
	rows := make([]int32, in.Posts.Len())
	for i, row := range rand.New(rand.NewPCG(seed, 0)).Perm(len(rows)) {
		rows[i] = int32(row)
	}
	in.Posts = in.Posts.Select(rows)
	for i := range in.Posts.Time {
		in.Posts.Time[i] -= in.Posts.Time[i] % 60
	}
	in.Posts.Sort()
	return in
}

// Live feeds a proposer day by day, and returns its proposals and its last saved
// state. It fails unless a proposer that is restored each day proposes the same.
func Live(t testing.TB, newProposer func() paper.Proposer, in paper.Input) (proposals []paper.Proposal, saved []byte) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	steady, restored := newProposer(), newProposer()
	for date, last := in.Dates(); date <= last; date++ {
		want, err := steady.Day(t.Context(), date, in.On(date))
		check(err)
		got, err := restored.Day(t.Context(), date, in.On(date))
		check(err)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("on %v a restored proposer gives %v, want %v", date, got, want)
		}
		saved, err = restored.MarshalBinary()
		check(err)
		restored = newProposer()
		check(restored.UnmarshalBinary(saved))
		proposals = append(proposals, want...)
	}
	return proposals, saved
}

// BenchmarkDay times a proposer's last day of the input, after it has seen the others.
func BenchmarkDay(b *testing.B, newProposer func() paper.Proposer, in paper.Input) {
	_, last := in.Dates()
	history := in
	history.Posts = in.Posts.Slice(0, in.Posts.Len()-in.On(last).Posts.Len())
	_, saved := Live(b, newProposer, history)
	for b.Loop() {
		b.StopTimer()
		proposer := newProposer()
		if err := proposer.UnmarshalBinary(saved); err != nil {
			b.Fatal(err)
		}
		b.StartTimer()
		if _, err := proposer.Day(b.Context(), last, in.On(last)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(saved)), "kept-bytes")
}
