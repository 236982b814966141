package clusters

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/papertest"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
	"github.com/throng/throng/stat/quantile"
)

func mustAnalyse(t testing.TB, in paper.Input, options Options) Analysis {
	t.Helper()
	analysis, err := Analyse(t.Context(), in, options)
	if err != nil {
		t.Fatal(err)
	}
	return analysis
}

// week says how many posts there are at each place, in metres east along the equator.
type week map[float64]int

// weekly returns posts at noon on one weekday, and options that test the last week against the others.
func weekly(weeks ...week) (paper.Input, Options) {
	posts, unix := &post.Posts{}, int64(0)
	for n, places := range weeks {
		unix = int64(n)*7*clock.SecondsPerDay + 12*3600
		for east, count := range places {
			for range count {
				posts.Time, posts.Lat = append(posts.Time, unix), append(posts.Lat, 0)
				posts.Lon = append(posts.Lon, geo.ToE7(east/geo.MetresPerDegree))
			}
		}
	}
	options := DefaultOptions()
	options.EpsM, options.MinPoints, options.TestFrom = 100, 5, time.Unix(unix, 0).UTC()
	return paper.Input{Posts: posts, Zone: time.UTC, Extent: geo.DefaultExtent(posts.Lat, posts.Lon)}, options
}

func TestEachRuleOfMatchingAndScoring(t *testing.T) {
	// Every usual crowd has Q1 48 and Q3 52, so its fences are 36, 42, 58 and 64.
	var weeks []week
	for _, n := range []int{46, 48, 50, 52, 54} {
		weeks = append(weeks, week{0: n, 1000: n, 2000: n, 3000: n, 4000: n, 5000: n, 6000: n, 7000: n})
	}
	weeks[0][9000] = 30 // one big crowd makes a reference that is normally empty
	in, options := weekly(append(weeks, week{
		0: 58, 1000: 64, 2000: 65, 3000: 36, 4000: 35, 5000: 4,
		5920: 30, 6090: 30, // two clusters that fit one reference
		7000: 42, 7150: 7, 8000: 2,
	})...)
	options.AllClusters = true
	analysis := mustAnalyse(t, in, options)

	if got, want := analysis.References[0].Fences, (Fences{36, 42, 58, 64}); got != want {
		t.Errorf("the fences are %v, want %v", got, want)
	}
	if got, want := analysis.References[8].Counts, []int{30, 0, 0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("the counts are %v, want %v", got, want)
	}
	type summary struct {
		class                    Class
		reference, posts, merged int
		distance, doa            float64
	}
	var got []summary
	for _, d := range analysis.Differences {
		got = append(got, summary{d.Class, d.Reference, d.Posts, d.Merged, d.DistanceM, d.DoA})
	}
	want := []summary{
		{Normal, 1, 58, 1, 0, 0},
		{ModerateHigh, 2, 64, 1, 0, 6},
		{ExtremeHigh, 3, 65, 1, 0, 7},
		{ModerateLow, 4, 36, 1, 0, 6},
		{ExtremeLow, 5, 35, 1, 0, 7},
		{Missing, 6, 0, 0, 0, 42 + 7},
		{ModerateHigh, 7, 60, 2, 85, 2},
		{Normal, 8, 42, 1, 0, 0},
		{Normal, 9, 0, 0, 0, 0},
		{Unexpected, 0, 7, 0, 0, 7 + 7},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	slot, day := analysis.Slots[24], analysis.Days[35]
	if len(analysis.Slots) != 25 || slot.Noise != 6 || slot.Clusters != 9 || slot.DoA != 91 || *day.Score != 91 || analysis.Days[28].Score != nil {
		t.Errorf("the noon slot is %+v and its day %+v", slot, day)
	}
}

func TestFitGoesByTheMeanDistance(t *testing.T) {
	usual := week{0: 20, 300: 20}
	for _, c := range []struct {
		cluster   week
		reference int
	}{
		{week{60: 10, 150: 5}, 1},         // 90 m from the first
		{week{60: 5, 150: 10}, 0},         // 120 m from the first
		{week{0: 5, 90: 5, 180: 20}, 0},   // it touches the first, but lies 135 m from it
		{week{140: 5, 220: 5, 300: 9}, 2}, // 63 m from the second
	} {
		in, options := weekly(usual, usual, usual, usual, c.cluster)
		differences := mustAnalyse(t, in, options).Differences
		if d := differences[slices.IndexFunc(differences, func(d Difference) bool { return d.Posts > 0 })]; d.Reference != c.reference {
			t.Errorf("%v fits reference %d, want %d", c.cluster, d.Reference, c.reference)
		}
	}
}

func TestLowerFences(t *testing.T) {
	options := DefaultOptions()
	options.MinPoints = 5
	for _, c := range []struct{ q1, q3, leo, lmo float64 }{{20, 24, 8, 14}, {8, 20, 0, 5}, {3, 20, 0, 3}, {0, 4, 0, 0}} {
		if got := fencesOf(quantile.Quartiles{Q1: c.q1, Q3: c.q3}, options); got.LEO != c.leo || got.LMO != c.lmo {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestFewPeopleShowNoPlaceAndMakeNoEvent(t *testing.T) {
	for _, c := range []struct {
		people, events int
		shown          bool
	}{{2, 0, false}, {3, 0, true}, {4, 0, true}, {5, 1, true}} {
		usual := week{0: 20}
		in, options := weekly(usual, usual, usual, usual, week{0: 20, 5000: 50})
		for i := range in.Posts.Time {
			in.Posts.Author = append(in.Posts.Author, uint64(1+i%c.people))
		}
		analysis := mustAnalyse(t, in, options)
		d := analysis.Differences[0]
		if d.DoA != 50 || (d.Disc != nil) != c.shown || (analysis.References[0].Disc != nil) != c.shown || len(analysis.Findings(in, options)) != c.events {
			t.Errorf("%+v: got %+v and %v", c, d, analysis.Findings(in, options))
		}
	}
}

func TestSilentAndCoarseDatesAreNoWeeks(t *testing.T) {
	usual := week{0: 20}
	in, options := weekly(usual, usual, week{}, usual, usual, usual, usual)
	in.Posts.Flags = make([]post.Flag, in.Posts.Len())
	for i := range 20 {
		in.Posts.Flags[20+i] = post.Coarse
	}
	if got, want := mustAnalyse(t, in, options).References[0].Counts, []int{20, 20, 20, 20}; !slices.Equal(got, want) {
		t.Errorf("the counts are %v, want %v", got, want)
	}
}

func TestFindsAPlantedGathering(t *testing.T) {
	planted := simulate.Gathering{
		Centre: geo.Point{Lat: 52.545, Lon: 13.44}, Start: time.Date(2025, 4, 3, 15, 0, 0, 0, time.UTC), Duration: 3 * time.Hour, People: 300,
	}
	in := papertest.City(t, 35, 4000, planted)
	archive, err := NewProposer().Archive(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	live, _ := papertest.Live(t, NewProposer, in)
	for name, proposals := range map[string][]paper.Proposal{"archive": archive, "live": live} {
		found := slices.ContainsFunc(proposals, func(p paper.Proposal) bool {
			start := planted.Start.Unix()
			return p.Kind == event.Surge && geo.Distance(p.Centre, planted.Centre) < 200 &&
				p.Start <= start && p.Start >= start-3600 && p.End >= start+3*3600 && p.End <= start+4*3600
		})
		if !found || len(proposals) > 10*35 {
			t.Errorf("%s: found is %v, among %d proposals", name, found, len(proposals))
		}
	}
}

func TestRowOrderDoesNotMatter(t *testing.T) {
	in, options := papertest.City(t, 29, 3000), DefaultOptions()
	options.AllClusters = true
	a, b := mustAnalyse(t, papertest.Coarsened(in, 1), options), mustAnalyse(t, papertest.Coarsened(in, 2), options)
	if len(a.Differences) == 0 || !reflect.DeepEqual(a, b) {
		t.Errorf("the order changes the result, of %d differences", len(a.Differences))
	}
}

func TestPackingKeepsPlacesAndCounts(t *testing.T) {
	posts := &post.Posts{
		Time: []int64{10, 20, 30, 40, 4000}, Weight: []uint32{1, 2, 7, 1, 1},
		Lat: []geo.E7{-338688400, -338688300, 900000000, -5, 0}, Lon: []geo.E7{1512093000, 1512093100, -1800000000, -1600, 0},
	}
	slots := paper.Input{Posts: posts, Zone: time.UTC}.Slots(time.Hour)
	got := unpack([]packedDay{pack(posts, slots, 0)}, &post.Posts{}, 0)
	want := &post.Posts{
		Time: []int64{0, 0, 0, 3600}, Weight: []uint32{3, 1, 7, 1},
		Lat: []geo.E7{-338688000, 0, 900000000, 0}, Lon: []geo.E7{1512093000, -2000, -1800000000, 0},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	in, options := weekly(slices.Repeat([]week{{0: 9}}, 5)...)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Analyse(ctx, in, options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkArchive(b *testing.B) {
	in := papertest.City(b, 42, 20_000)
	for b.Loop() {
		if _, err := NewProposer().Archive(b.Context(), in); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkDay(b *testing.B) {
	papertest.BenchmarkDay(b, NewProposer, papertest.City(b, 39, 20_000))
}
