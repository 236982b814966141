package simulate

import (
	"bytes"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

func city(t *testing.T, change func(*Options)) *Simulation {
	t.Helper()
	o := DefaultOptions()
	o.Days, o.PostsPerDay = 14, 4000
	change(&o)
	s, err := City(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyTheSeedDecides(t *testing.T) {
	text := func(seed uint64, cores int) []byte {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		var out bytes.Buffer
		if err := city(t, func(o *Options) { o.Seed = seed }).WriteCSV(t.Context(), &out); err != nil {
			t.Fatal(err)
		}
		return out.Bytes()
	}
	first := text(1, 1)
	if !bytes.Equal(first, text(1, 4)) || bytes.Equal(first, text(2, 1)) {
		t.Error("the output must change with the seed and not with the cores")
	}
}

func TestVolumeAndRhythm(t *testing.T) {
	s := city(t, func(o *Options) { o.Events = 0 })
	if perDay := float64(s.Posts.Len()) / 14; math.Abs(perDay/4000-1) > 0.06 || len(s.Known) > 0 {
		t.Errorf("%.0f posts a day and %d events, want about 4000 and none", perDay, len(s.Known))
	}
	var byHour [24]int
	for _, unix := range s.Posts.Time {
		byHour[time.Unix(unix, 0).In(s.Zone).Hour()]++
	}
	if byHour[19] < 5*byHour[4] {
		t.Errorf("evenings should be far busier than nights: %v", byHour)
	}
}

// inside counts the posts that a known event covers, and those of them with its first tag.
func inside(p *post.Posts, k event.Known) (all, tagged int) {
	p = p.Between(k.Start.Unix(), k.End.Unix())
	for i := range p.Len() {
		if k.Centre == nil || geo.Distance(p.Point(i), *k.Centre) <= max(k.RadiusM, CrowdRadiusM) {
			all++
			if len(k.Tags) > 0 && slices.ContainsFunc(p.Tags.At(i), func(id int32) bool { return p.TagNames[id] == k.Tags[0] }) {
				tagged++
			}
		}
	}
	return all, tagged
}

func TestKnownEventsAreInThePosts(t *testing.T) {
	quiet, s := city(t, func(o *Options) { o.Events = 0 }), city(t, func(o *Options) { o.Events = 7 })
	if len(s.Known) != 7 {
		t.Fatalf("%d known events, want 7", len(s.Known))
	}
	for _, k := range s.Known {
		usual, _ := inside(quiet.Posts, k)
		all, tagged := inside(s.Posts, k)
		ok := all >= usual+15
		if k.Kind == event.Lull {
			ok = all < usual/5
		} else if k.Centre == nil || strings.HasPrefix(k.Name, "power cut") {
			ok = all == usual
		}
		if !ok || len(k.Tags) > 0 && tagged < 10 {
			t.Errorf("%s: %d posts, %d tagged, where %d are usual", k.Name, all, tagged, usual)
		}
	}
}

func TestAnyOptionsGiveSortedPostsWithinTheDays(t *testing.T) {
	zones := []string{"UTC", "America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu"}
	rapid.Check(t, func(r *rapid.T) {
		o := DefaultOptions()
		o.Seed, o.Days = rapid.Uint64().Draw(r, "seed"), rapid.IntRange(1, 4).Draw(r, "days")
		o.PostsPerDay, o.Events = rapid.IntRange(10, 1200).Draw(r, "posts"), rapid.IntRange(0, 12).Draw(r, "events")
		o.Zone, _ = time.LoadLocation(rapid.SampledFrom(zones).Draw(r, "zone"))
		o.Start = rapid.SampledFrom([]event.Date{-3, 17578, 17621, 17810, 17838}).Draw(r, "start") // clocks change
		o.Centre = geo.Point{Lat: rapid.Float64Range(-85, 85).Draw(r, "lat"), Lon: 179.99}
		s, err := City(t.Context(), o)
		if err != nil {
			r.Fatal(err)
		}
		local := clock.New(o.Zone)
		within := s.Posts.Between(local.Midnight(o.Start), local.Midnight(o.Start+event.Date(o.Days)))
		if !slices.IsSorted(s.Posts.Time) || within.Len() != s.Posts.Len() {
			r.Fatal("posts are out of order or outside the days")
		}
	})
}

func TestPlantKeepsTheColumns(t *testing.T) {
	bare := &post.Posts{Time: []int64{0, 9000}, Lat: make([]geo.E7, 2), Lon: make([]geo.E7, 2)}
	g := Gathering{Centre: geo.Point{Lat: 10, Lon: 10}, Start: time.Unix(100, 0), Duration: time.Hour, People: 1000}
	got := Plant(bare, 1, g)
	if got.Len() != 1002 || bare.Len() != 2 || got.Author != nil || got.Source != nil || len(got.Text.All()) > 0 {
		t.Errorf("%d posts, or a column that the original lacks", got.Len())
	}
	if present := g.Present(got); present < 930 || present > 980 { // 1 - exp(-200²/(2·80²)) is 0.956
		t.Errorf("%d of 1000 are within the crowd's radius", present)
	}
}

func TestACrowdAtAStationStaysOnIt(t *testing.T) {
	stations := &post.Posts{Time: []int64{0, 1, 2}, Lat: []geo.E7{7, 7, 30000}, Lon: make([]geo.E7, 3)} // 333 m apart
	g := Gathering{Start: time.Unix(100, 0), Duration: time.Hour, People: 50, Spots: Spots(stations, geo.Point{})}
	if got := Plant(stations, 1, g).Lat[3:]; len(g.Spots) != 1 || slices.Min(got) != 7 || slices.Max(got) != 7 {
		t.Errorf("spots %v, latitudes %v", g.Spots, got)
	}
}

func BenchmarkCity(b *testing.B) {
	for b.Loop() {
		if _, err := City(b.Context(), DefaultOptions()); err != nil {
			b.Fatal(err)
		}
	}
}
