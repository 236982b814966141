package counts_test

import (
	"slices"
	"testing"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
)

var at, field = towntest.At, towntest.Field

func TestEverySquareCountsWhatLiesInIt(t *testing.T) {
	town := towntest.New(1, 3, 2000)
	view, _ := town.View()
	table, span := town.Table(), towntest.Span(at(1, 9), 11)
	during := table.Between(span.From.Unix(), span.To.Unix())
	for level := range int32(counts.Levels) {
		square, want := counts.CellAt(geo.XY{X: -150, Y: -50}, level), 0.0
		square.Side = 3
		for i := range during.Len() {
			if square.Holds(counts.CellAt(towntest.Plane.Project(during.Point(i)), 0)) {
				want++
			}
		}
		if got := view.Select(counts.Subject{Square: square}).Sum(span); got != want || want == 0 {
			t.Errorf("%v holds %v, want %v", square, got, want)
		}
	}
}

func TestAPileUpLeavesEveryLevelButNotTheCity(t *testing.T) {
	town := towntest.New(1, 1, 0)
	town.Gather(towntest.Crowd{Hours: 1, People: 7, At: field})
	town.Gather(towntest.Crowd{Hours: 1, People: 3, At: geo.XY{X: field.X, Y: field.Y + 100}})
	view, _ := town.View()
	view.PileUps = []int32{view.Grid.Find(counts.CellAt(field, 0))}
	for _, radius := range []float64{100, 400, 3000} {
		if got := view.Select(counts.Subject{Square: counts.Around(field, radius)}).Sum(view.Days); got != 3 {
			t.Errorf("within %v m: %v", radius, got)
		}
	}
	if got := view.Select(counts.Subject{}).Sum(view.Days); got != 10 {
		t.Errorf("the city holds %v", got)
	}
}

func TestAnExclusionReachesOnlyWhatItCovers(t *testing.T) {
	view, _ := towntest.New(1, 3, 2000).View()
	spot := counts.Around(geo.XY{X: 900}, 100)
	view.Exclude([]counts.Exclusion{{Spans: []clock.Span{towntest.Span(0, 48)}, Square: spot}})
	for subject, want := range map[counts.Subject]int{
		{Square: spot}: 1, {Square: counts.Around(field, 100)}: 0, {Square: counts.Around(towntest.Centre, 3000)}: 0, {}: 0,
	} {
		selection := view.Select(subject)
		if got := view.Excluded(selection, selection.Sum); len(got) != want {
			t.Errorf("%v loses %v", subject, got)
		}
	}
}

func TestAnExclusionReachesAWiderSubjectOnlyWhileItHoldsMostOfIt(t *testing.T) {
	town, beside := towntest.New(1, 4, 0), geo.XY{X: field.X + 350, Y: field.Y}
	var spans []clock.Span
	for day, people := range []int{9, 11, 30} {
		town.Gather(towntest.Crowd{From: at(day, 19), Hours: 1, People: people, At: field})
		town.Gather(towntest.Crowd{From: at(day, 19), Hours: 1, People: 10, At: beside})
		spans = append(spans, towntest.Span(at(day, 19), 1))
	}
	view, _ := town.View()
	view.Exclude([]counts.Exclusion{{Spans: spans, Square: counts.Around(field, 100)}})
	wider := view.Select(counts.Subject{Square: counts.Around(field, 700)})
	if got := view.Excluded(wider, wider.Sum); !slices.Equal(got, spans[1:]) {
		t.Errorf("got %v, want %v", got, spans[1:])
	}
}

func TestASilenceIsAGapOnlyWherePostsWereDue(t *testing.T) {
	town := towntest.New(1, 21, 1500)
	town.Thin(0, func(p towntest.Post) bool { return int(p.Hour)%24 < 5 || p.Hour >= at(16, 10) && p.Hour < at(16, 15) })
	view, arrivals := town.View()
	watcher := counts.Watcher{History: view.History, Calendar: clock.NewCalendar(time.UTC), Params: new(counts.DefaultParams().Gaps)}
	var closed []clock.Span
	for i := range arrivals {
		for _, news := range watcher.Watch(&arrivals[i]) {
			if !news.Outage.Open {
				closed = append(closed, news.Outage.Span)
			}
		}
	}
	gap := towntest.Span(at(16, 10), 5)
	if len(closed) != 1 || closed[0] != gap {
		t.Fatalf("gaps: %v, want %v and no night", closed, gap)
	}
	coverage := view.Covered(true)
	for slot, want := range map[clock.Slot][2]float64{gap.From - 2: {1, 1}, gap.From - 1: {0, 1}, gap.From: {0, 0}, gap.To: {0, 1}} {
		if least, most := coverage.At(slot); [2]float64{least, most} != want {
			t.Errorf("%d slots into the gap: %v to %v, want %v", slot-gap.From, least, most, want)
		}
	}
}

func TestStrayRowsAreNoStretch(t *testing.T) {
	town := towntest.New(1, 10, 800)
	town.Gather(towntest.Crowd{From: at(-400, 0), Hours: at(300, 0), People: 30})
	view, _ := town.View()
	if got := view.Stretches(clock.NewCalendar(time.UTC), new(counts.DefaultParams())); len(got) != 1 || got[0].From < towntest.Span(0, 1).From {
		t.Errorf("got %v", got)
	}
}

func TestOnlyAFeedThatLogsIncidentsTwiceHasRepeats(t *testing.T) {
	calls, trips := towntest.New(1, 7, 400), towntest.New(1, 7, 2000)
	for _, p := range calls.Posts[:300] {
		p.Hour += calls.Float64() / 20
		calls.Posts = append(calls.Posts, p)
	}
	for i := range trips.Posts {
		trips.Posts[i].At = geo.XY{X: float64(500 * trips.IntN(40))}
	}
	if inCalls, inTrips := counts.HasRepeats([]*post.Posts{calls.Table()}), counts.HasRepeats([]*post.Posts{trips.Table()}); !inCalls || inTrips {
		t.Errorf("calls: %v; trips from 40 stations: %v", inCalls, inTrips)
	}
}

// One rider in eight brings a friend, which makes trips follow each other about three times as often as by chance.
func TestChanceMakesNoRepeatsOfAFewDaysOfTrips(t *testing.T) {
	for _, perDay := range []int{50, 150, 500} {
		for seed := range uint64(100) {
			trips := towntest.New(seed, 3, perDay)
			for i := range trips.Posts {
				trips.Posts[i].At = geo.XY{X: float64(100 * trips.IntN(perDay/7))}
				if trips.IntN(8) == 0 {
					trips.Posts = append(trips.Posts, trips.Posts[i])
				}
			}
			if counts.HasRepeats([]*post.Posts{trips.Table()}) {
				t.Errorf("%d trips a day, seed %d: taken for incidents", perDay, seed)
			}
		}
	}
}

func TestAnExclusionWithNoPlaceIsOfTheWholeRegion(t *testing.T) {
	view, _ := towntest.New(1, 3, 500).View()
	day := towntest.Span(at(1, 0), 24)
	view.Exclude([]counts.Exclusion{{Spans: []clock.Span{day, towntest.Span(at(9, 0), 24)}}})
	if got := view.ExcludedEverywhere(); len(got) != 1 || got[0] != day {
		t.Errorf("got %v, want only %v, which is in the view", got, day)
	}
}

func TestABotCountsAsOnePerson(t *testing.T) {
	town := towntest.New(1, 1, 0).WithAuthors(1)
	town.Gather(towntest.Crowd{Hours: 0.5, People: 4, At: field})
	for i := range 200 {
		town.Posts = append(town.Posts, towntest.Post{Hour: float64(i) / 400, At: field, Author: "bot", Tags: []string{"jobs"}})
	}
	view, _ := town.View()
	for subject, want := range map[counts.Subject]float64{{}: 5, {Square: counts.Around(field, 100)}: 5, {Tag: "jobs"}: 1} {
		if got := view.Select(subject).Sum(view.Days); got != want {
			t.Errorf("%v counts %v, want %v", subject, got, want)
		}
	}
}
