package moran

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/papertest"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/topics"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// cityWithGathering simulates five quiet weeks, and on day 30 a crowd that uses
// the tags of an everyday topic with no busy venue of its own.
func cityWithGathering(tb testing.TB, postsPerDay int) (paper.Input, simulate.Gathering) {
	tb.Helper()
	in := papertest.City(tb, 35, postsPerDay)
	crowd := simulate.Gathering{
		Centre: in.Extent.Plane.Unproject(geo.XY{X: 1230, Y: -870}), People: postsPerDay / 4, Tags: []string{"home", "family"},
		Start: time.Date(2025, time.April, 2, 14, 0, 0, 0, in.Zone), Duration: 3 * time.Hour,
	}
	in.Posts = simulate.Plant(in.Posts, 1, crowd)
	return in, crowd
}

func matches(p paper.Proposal, crowd simulate.Gathering) bool {
	return p.Start <= crowd.Start.Unix() && p.End-p.Start <= 25*3600 && p.End > crowd.Start.Unix() && slices.Contains(p.Tags, crowd.Tags[0]) &&
		(p.RadiusM == 0 || geo.Distance(p.Centre, crowd.Centre) < 200)
}

func analyse(tb testing.TB, in paper.Input, options Options) (*Analysis, []Located) {
	tb.Helper()
	model := must(topics.Fit(tb.Context(), in.Posts, topics.DefaultOptions(), nil))
	chosen := model.Largest()
	if len(chosen) == 0 {
		chosen = append(chosen, AllPosts(model))
	}
	a := must(Analyse(tb.Context(), in, model, chosen, options, nil))
	return a, must(a.Locate(tb.Context()))
}

func TestPlantedGatheringComesFirst(t *testing.T) {
	in, crowd := cityWithGathering(t, 2000)
	a, found := analyse(t, in, DefaultOptions())
	if len(found) == 0 || !matches(a.Finding(found[0]).Proposal, crowd) {
		t.Fatalf("%d events, and the first is not %+v", len(found), crowd)
	}
	peak := must(a.Draw(t.Context(), []Reading{found[0].Reading}))[0].Cells[0]
	if geo.Distance(geo.Point{Lat: peak.Lat, Lon: peak.Lon}, crowd.Centre) > 200 || peak.Quadrant != "high-high" {
		t.Errorf("the highest LEI is at %+v", peak)
	}
}

// clump is some posts by each of some people, at a place in cells from the corner of a 50 by 50 fishnet.
type clump struct {
	day, people, each int
	row, col          float64
	flags             post.Flag
}

// tenDays has a post in the same lone cell each day, and the clumps.
func tenDays(clumps ...clump) paper.Input {
	extent := geo.Extent{Plane: geo.NewPlane(geo.Point{Lat: 50, Lon: 8}), Rect: geo.Rect{Max: geo.XY{X: 4999, Y: 4999}}}
	for day := range 10 {
		clumps = append(clumps, clump{day: day, people: 1, each: 1, row: 40, col: 40})
	}
	posts := new(post.Posts)
	for i, c := range clumps {
		at := extent.Plane.Unproject(geo.XY{X: 100*c.col + 50, Y: 100*c.row + 50})
		for n := range c.people * c.each {
			posts.Time, posts.Flags = append(posts.Time, int64(c.day)*clock.SecondsPerDay+3600), append(posts.Flags, c.flags)
			posts.Lat, posts.Lon = append(posts.Lat, geo.ToE7(at.Lat)), append(posts.Lon, geo.ToE7(at.Lon))
			posts.Author = append(posts.Author, uint64(1000*(i+1)+n%c.people))
		}
	}
	posts.Sort()
	return paper.Input{Posts: posts, Zone: time.UTC, Extent: extent}
}

func TestWhatMakesAnEvent(t *testing.T) {
	pair := func(people, each int, flags post.Flag) []clump {
		return []clump{{5, people, each, 10, 10, flags}, {5, people, each, 10, 11, flags}}
	}
	for name, c := range map[string]struct {
		clumps           []clump
		outliers, events int
	}{
		"a crowd in two cells":        {pair(10, 1, 0), 1, 1},
		"too few posts":               {pair(3, 1, 0), 0, 0},
		"many posts by four people":   {pair(2, 5, 0), 1, 0},
		"coarse places":               {pair(10, 1, post.Coarse), 0, 0},
		"outside the fishnet":         {[]clump{{5, 10, 1, -3, 10, 0}, {5, 10, 1, -3, 11, 0}}, 0, 0},
		"a hundred posts in one cell": {[]clump{{5, 100, 1, 10, 10, 0}}, 1, 0},
	} {
		a, found := analyse(t, tenDays(c.clumps...), DefaultOptions())
		if len(a.Series[0].Outliers) != c.outliers || len(found) != c.events {
			t.Errorf("%s: outliers %v and %d events", name, a.Series[0].Outliers, len(found))
		}
	}
}

func TestIndexesAndMap(t *testing.T) {
	in := tenDays(clump{5, 10, 1, 10, 10, 0}, clump{5, 10, 1, 10, 11, 0})
	a, found := analyse(t, in, DefaultOptions())
	// With n cells and 21 posts, I = (2·10·10/8 - 21²/n) / (201 - 21²/n).
	i := (25 - 441.0/2500) / (201 - 441.0/2500)
	if s := a.Series[0]; math.Abs(*s.I[5]-i) > 1e-9 || math.Abs(*s.GEI[5]+100*math.Log(1-i)) > 1e-6 {
		t.Errorf("I %v and GEI %v, want I %v", *s.I[5], *s.GEI[5], i)
	}
	if between := in.Extent.Plane.Unproject(geo.XY{X: 1100, Y: 1050}); geo.Distance(found[0].Centre, between) > 1 || found[0].Posts != 20 {
		t.Errorf("the spot is %+v", found[0].Spot)
	}
	m := must(a.Draw(t.Context(), a.On(5)))[0]
	if len(m.Cells) != 2 || m.Hidden != 1 || math.Abs(m.Cells[0].LEI-100*math.Ln10) > 1e-5 {
		t.Errorf("the map is %+v, want two cells at -100 ln 0.1 and the lone post withheld", m)
	}
	if gei := eventIndex(-1.2, 100); math.IsInf(gei, 0) || !(gei > eventIndex(0.99, 100)) {
		t.Errorf("an I of -1.2 gave a GEI of %v", gei)
	}
}

func TestSilentDaysAreNotTested(t *testing.T) {
	a, _ := analyse(t, tenDays(clump{12, 20, 1, 10, 10, 0}), DefaultOptions())
	if s := a.Series[0]; len(s.GEI) != 13 || s.GEI[10] != nil || a.Score(10) != nil || a.Score(12) == nil {
		t.Errorf("GEI %v", s.GEI)
	}
}

func TestSegmentsFollowTheLocalClock(t *testing.T) {
	zone := must(time.LoadLocation("Europe/Berlin"))
	first, last := time.Date(2024, 3, 30, 13, 0, 0, 0, zone), time.Date(2024, 4, 1, 0, 0, 0, 0, zone)
	in := paper.Input{Posts: &post.Posts{Time: []int64{first.Unix(), last.Unix()}}, Zone: zone}
	if b := must(segmentBounds(in, 24*time.Hour, 1)); len(b) != 4 || b[2]-b[1] != 23*3600 || b[2] != last.Unix() {
		t.Errorf("days begin at %v", b)
	}
	quarters := must(segmentBounds(in, 15*time.Minute, 1))
	for i, start := range quarters {
		if start != first.Unix()+int64(i)*900 {
			t.Fatalf("quarter %d starts at %v", i, time.Unix(start, 0).In(zone))
		}
	}
	if _, err := segmentBounds(in, time.Minute, 10_000); err == nil || !strings.Contains(err.Error(), "too many segments") {
		t.Errorf("error %v", err)
	}
}
