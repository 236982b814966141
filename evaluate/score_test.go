package evaluate

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

func hour(n int) time.Time { return time.Unix(int64(n)*3600, 0).UTC() }

func crowd(from, to int, northM float64, tags ...string) throng.Event {
	return throng.Event{Kind: event.Surge, Scope: event.Local, Start: hour(from), End: hour(to), Lat: northM / geo.MetresPerDegree, Tags: tags}
}

func place(name string, from, to int, tags ...string) throng.Known {
	return throng.Known{Name: name, Start: hour(from), End: hour(to), Centre: &geo.Point{}, RadiusM: 100, Tags: tags}
}

func specialDay(n int) throng.Known { return throng.Known{Start: hour(24 * n), End: hour(24*n + 24)} }

// resultOf has twenty days, of which the first has no score and each other outranks the one before.
func resultOf(events ...throng.Event) *throng.Result {
	result := &throng.Result{Regions: []throng.RegionInfo{{Name: "village", Posts: 1}, {Name: "city", Posts: 9}}, Events: events}
	result.Days = []throng.Day{{Region: "village", Score: new(99.0)}, {Region: "city"}}
	for n := 1; n < 20; n++ {
		result.Days = append(result.Days, throng.Day{Region: "city", Date: event.Date(n), Score: new(float64(n))})
	}
	return result
}

func TestOnlyLeadingEventsFindAPlace(t *testing.T) {
	citywide := throng.Event{Kind: event.Topic, Scope: event.Citywide, Start: hour(0), End: hour(2), Tags: []string{"snowday"}}
	result := resultOf(citywide, crowd(10, 12, 349, "gotexans"), crowd(11, 13, 0), crowd(30, 32, 0, "fair"), crowd(50, 52, 351))
	snow := specialDay(0)
	snow.Tags = []string{"snow"}
	list := []throng.Known{place("game", 11, 14, "texans"), place("fair", 30, 31, "fair"), place("far", 50, 52), snow}

	got := ScoreResult(result, list, 0.125) // 2.5 events round to 2
	want := []Outcome{{Found: true, Named: true, EventRank: 2}, {EventRank: 4}, {}, {Found: true, Named: true, EventRank: 1}}
	if !reflect.DeepEqual(got.Outcomes, want) || !slices.Equal(got.Missed, []string{"fair", "far"}) {
		t.Errorf("outcomes %+v, missed %v", got.Outcomes, got.Missed)
	}
	if counts := []int{got.Places, got.PlacesFound, got.Tagged, got.TaggedNamed, got.Events, got.OtherEvents}; !slices.Equal(counts, []int{3, 1, 3, 2, 5, 2}) {
		t.Errorf("counts %v", counts)
	}
}

func TestSpecialDays(t *testing.T) {
	got := ScoreResult(resultOf(), []throng.Known{specialDay(18), specialDay(18), specialDay(16), specialDay(15), specialDay(0)}, 2)
	if got.Days != 20 || got.SpecialDays != 4 || got.DaysInTop10 != 1 || got.DaysInTop20 != 2 {
		t.Errorf("got %+v", got.DayScore)
	}
	if !slices.Equal(got.Curve[:7], []int{0, 0, 1, 1, 2, 3, 3}) || len(got.Curve) != 20 || got.Outcomes[2].DayRank != 4 {
		t.Errorf("curve %v, outcomes %+v", got.Curve, got.Outcomes)
	}
}

func TestAMissedPlaceHasAnEndlessDelay(t *testing.T) {
	seen := func(start, minutes int) throng.Event {
		e := crowd(start, start+2, 0)
		e.DetectedAt = hour(start).Add(time.Duration(minutes) * time.Minute)
		return e
	}
	result := resultOf(seen(0, 90), seen(0, 30), seen(10, 45))
	list := []throng.Known{place("a", 0, 2), place("b", 10, 12), place("c", 20, 22), place("d", 30, 32)}
	for places, want := range map[int]float64{1: 30, 2: 37.5, 3: 45, 4: math.Inf(1)} {
		if got := orEndless(ScoreResult(result, list[:places], 2).MedianDelayMinutes); got != want {
			t.Errorf("%d places: a median of %v, want %v", places, got, want)
		}
	}
}

func TestGapShareAgreesWithCountingHours(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var result throng.Result
		var silent [60]bool
		for range rapid.IntRange(0, 6).Draw(t, "gaps") {
			from, length := rapid.IntRange(0, 39).Draw(t, "from"), rapid.IntRange(1, 20).Draw(t, "length")
			result.Gaps = append(result.Gaps, throng.Gap{Start: hour(from), End: hour(from + length)})
			copy(silent[from:], slices.Repeat([]bool{true}, length))
		}
		hours := 0
		for _, yes := range slices.Concat(silent[5:15], silent[30:40]) {
			hours += one(yes)
		}
		if got := GapShare(&result, []throng.Known{place("", 5, 15), place("", 30, 40)}); got != float64(hours)/20 {
			t.Fatalf("got %v for %d of 20 hours", got, hours)
		}
	})
}
