package entropy

import (
	"math"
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
)

func analyse(t testing.TB, in paper.Input, options Options) Analysis {
	t.Helper()
	track, err := Follow(t.Context(), in, options)
	if err != nil {
		t.Fatal(err)
	}
	return Score(track, in, options)
}

// slowSymbols gives the cell of each quarter hour's centroid, by date, straight from the definition.
func slowSymbols(in paper.Input, side int) map[event.Date][]int {
	sums := map[int64][3]float64{}
	for i, unix := range in.Posts.Time {
		p, s := in.Posts.Point(i), sums[unix/900]
		lat, lon := p.Lat*math.Pi/180, p.Lon*math.Pi/180
		sums[unix/900] = [3]float64{s[0] + math.Cos(lat)*math.Cos(lon), s[1] + math.Cos(lat)*math.Sin(lon), s[2] + math.Sin(lat)}
	}
	symbols, rect := map[event.Date][]int{}, in.Extent.Rect
	bin := func(at, from, to float64) int { return min(max(int(float64(side)*(at-from)/(to-from)), 0), side-1) }
	for slot, s := range sums {
		at := in.Extent.Plane.Project(geo.Point{
			Lat: math.Atan2(s[2], math.Hypot(s[0], s[1])) * 180 / math.Pi, Lon: math.Atan2(s[1], s[0]) * 180 / math.Pi,
		})
		date := clock.New(in.Zone).Date(slot * 900)
		symbols[date] = append(symbols[date], side*bin(at.Y, rect.Min.Y, rect.Max.Y)+bin(at.X, rect.Min.X, rect.Max.X))
	}
	return symbols
}

func slowEntropy(symbols map[event.Date][]int, last event.Date, weeks int) (bits float64) {
	counts, total := map[int]float64{}, 0.0
	for week := range weeks {
		for _, symbol := range symbols[last-event.Date(7*week)] {
			counts[symbol]++
			total++
		}
	}
	for _, count := range counts {
		bits -= count / total * math.Log2(count/total)
	}
	return bits
}

func TestDaysAgreeWithTheDefinition(t *testing.T) {
	in := papertest.City(t, 45, 1000)
	symbols := slowSymbols(in, 9)
	for _, cumulative := range []bool{false, true} {
		options, reach := DefaultOptions(), 3
		options.Side, options.Weeks, options.Cumulative = 9, 3, cumulative
		if cumulative {
			reach = 100
		}
		days := analyse(t, in, options).Days
		for i, day := range days[:len(days)-1] { // the last ends with its last post
			change := slowEntropy(symbols, day.Date, reach) - slowEntropy(symbols, day.Date-7, reach)
			switch {
			case math.Abs(day.Windowed-slowEntropy(symbols, day.Date, 3)) > 1e-6,
				math.Abs(day.Cumulative-slowEntropy(symbols, day.Date, 100)) > 1e-6,
				day.Symbols != len(symbols[day.Date]),
				(day.Score == nil) != (i < 21),
				day.Score != nil && (math.Abs(day.Change-change) > 2e-6 || *day.Score != math.Abs(day.Change)):
				t.Errorf("day %d is %+v, want a change of %v", i, day, change)
			}
		}
	}
}

// rally is a crowd at the edge of the city, on the 44th day, that drags the centroid away.
func rally() simulate.Gathering {
	return simulate.Gathering{
		Centre: geo.Point{Lat: 52.56, Lon: 13.47}, Start: time.Date(2025, 4, 15, 8, 0, 0, 0, time.UTC), Duration: 8 * time.Hour, People: 6000,
	}
}

func TestRallyIsFlaggedAndItsEchoMarked(t *testing.T) {
	in := papertest.City(t, 77, 2000, rally())
	analysis := analyse(t, in, DefaultOptions())
	day, echo := analysis.Days[43], analysis.Days[43+28]
	if day.Rank > 2 || !day.Anomalous || day.EchoOf != nil || echo.Rank > 2 || echo.EchoOf == nil || *echo.EchoOf != day.Date {
		t.Fatalf("the rally is %+v and its echo %+v", day, echo)
	}
	archive, err := NewProposer().Archive(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	live, _ := papertest.Live(t, NewProposer, in)
	for name, proposals := range map[string][]paper.Proposal{"archive": archive, "live": live} {
		on := func(date event.Date) int {
			return slices.IndexFunc(proposals, func(p paper.Proposal) bool { return clock.New(in.Zone).Date(p.Start) == date })
		}
		if on(day.Date) < 0 || on(echo.Date) >= 0 {
			t.Fatalf("%s: want the rally and not its echo among %+v", name, proposals)
		}
		p, start := proposals[on(day.Date)], rally().Start.Unix()
		if p.Start > start+1800 || p.End < start+7*3600 || p.End-p.Start > 20*3600 {
			t.Errorf("%s: the rally is proposed from %+d s to %+d s", name, p.Start-start, p.End-start)
		}
	}
}

func TestRowOrderDoesNotMatter(t *testing.T) {
	in := papertest.City(t, 10, 2000)
	for _, options := range []Options{
		DefaultOptions(),
		{Slot: time.Hour, Centroids: 3, Side: 7, Span: SpanCentroids, Weeks: 1},
		{Slot: time.Hour, PostsPerSlot: 50, Centroids: 2, Side: 5, Span: SpanArea, Weeks: 1},
	} {
		if !reflect.DeepEqual(analyse(t, papertest.Coarsened(in, 1), options), analyse(t, papertest.Coarsened(in, 2), options)) {
			t.Errorf("%+v: the order changes the result", options)
		}
	}
}

type row struct {
	unix   int64
	lon    float64
	author uint64
}

func onEquator(rows ...row) paper.Input {
	posts := &post.Posts{}
	for _, r := range rows {
		posts.Time, posts.Author = append(posts.Time, r.unix), append(posts.Author, r.author)
		posts.Lat, posts.Lon = append(posts.Lat, 0), append(posts.Lon, geo.ToE7(r.lon))
	}
	return paper.Input{Posts: posts, Zone: time.UTC, Extent: geo.DefaultExtent(posts.Lat, posts.Lon)}
}

func TestCentroidsFindGroupsAndNeedThreePeople(t *testing.T) {
	in := onEquator(
		row{0, 0.01, 1}, row{1, 0.02, 2}, row{2, 0.03, 3}, row{3, 0.04, 4}, row{4, 0.05, 5},
		row{5, 0.50, 6}, row{6, 0.51, 7}, row{7, 0.52, 8},
		row{8, 0.90, 9}, row{9, 0.91, 9}, row{10, 0.92, 10},
	)
	options := DefaultOptions()
	options.Centroids = 3
	slot := analyse(t, in, options).Slots[0]
	if want := []Centroid{{geo.Point{Lon: 0.03}, 10}, {geo.Point{Lon: 0.51}, 12}}; slot.Posts != 11 || !slices.Equal(slot.Centroids, want) {
		t.Errorf("got %+v, want centroids %v", slot, want)
	}
}

func TestCoarsePostsMoveNoCentroid(t *testing.T) {
	in := onEquator(row{0, 0.01, 1}, row{1, 0.02, 2}, row{2, 0.03, 3}, row{3, 0.5, 4}, row{4000, 0.5, 5})
	in.Posts.Flags = []post.Flag{0, 0, 0, post.Coarse, post.Coarse}
	if slots := analyse(t, in, DefaultOptions()).Slots; len(slots) != 1 || slots[0].Centroids[0].Lon != 0.02 {
		t.Errorf("got %+v", slots)
	}
}

func TestSlotsOfAFixedNumberOfPosts(t *testing.T) {
	in := onEquator(row{unix: 0}, row{unix: 5}, row{unix: 5}, row{unix: 9}, row{unix: 90000}, row{unix: 90001})
	options := DefaultOptions()
	options.PostsPerSlot = 2
	var got [][4]int64
	for _, slot := range analyse(t, in, options).Slots {
		got = append(got, [4]int64{int64(slot.Date), slot.Start.Unix(), slot.End.Unix(), int64(slot.Posts)})
	}
	if want := [][4]int64{{0, 0, 6, 3}, {1, 9, 90001, 2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWarmUpStartsAgainAfterALongSilence(t *testing.T) {
	const week = 7 * clock.SecondsPerDay
	options := DefaultOptions()
	options.Weeks = 2
	var scored []event.Date
	in := onEquator(row{unix: 0}, row{unix: 10 * week}, row{unix: 11 * week}, row{unix: 12 * week}, row{unix: 14 * week})
	for _, day := range analyse(t, in, options).Days {
		if day.Score != nil {
			scored = append(scored, day.Date/7)
		}
	}
	if want := []event.Date{12, 14}; !slices.Equal(scored, want) {
		t.Errorf("weeks %v have a score, want %v", scored, want)
	}
}

func BenchmarkArchive(b *testing.B) {
	in := papertest.City(b, 42, 20_000)
	for b.Loop() {
		analyse(b, in, DefaultOptions())
	}
}

func BenchmarkDay(b *testing.B) {
	papertest.BenchmarkDay(b, NewProposer, papertest.City(b, 60, 20_000))
}
