package form_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/detect/form"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
)

var (
	at       = towntest.At
	calendar = clock.NewCalendar(time.UTC)
	params   = new(form.DefaultParams())
)

// gauged follows some posts, and returns the slots in which their form was in doubt.
func gauged(posts *post.Posts) (g form.Gauge, doubts []clock.Slot) {
	for from := 0; from < posts.Len(); {
		slot := clock.SlotOf(posts.Time[from])
		to := posts.Search((slot + 1).Unix())
		g.Add(posts.Slice(from, to), calendar, params)
		if g.InDoubt(params) {
			doubts = append(doubts, slot)
		}
		from = to
	}
	return g, doubts
}

// edited returns ten days of the sources a and b, with the rows of some of the days changed.
func edited(fromDay, toDay int, source string, edit func(posts *post.Posts, i int)) *post.Posts {
	town := towntest.New(1, 10, 1500)
	for i := range town.Posts {
		town.Posts[i].Source = []string{"a", "b"}[i%2]
	}
	posts := town.Table()
	for i, unix := range posts.Time {
		if day := int(towntest.Hours(time.Unix(unix, 0))) / 24; day >= fromDay && day < toDay && strings.Contains(source, posts.SourceNames[posts.Source[i]]) {
			edit(posts, i)
		}
	}
	posts.Sort()
	return posts
}

func floorTo(seconds int64) func(*post.Posts, int) {
	return func(posts *post.Posts, i int) { posts.Time[i] -= posts.Time[i] % seconds }
}

func coarsen(posts *post.Posts, i int) {
	posts.Lat[i], posts.Lon[i] = posts.Lat[i]/100_000*100_000, posts.Lon[i]/100_000*100_000
}

func joining(share float64) *post.Posts {
	town := towntest.New(1, 10, 1500)
	for i, p := range town.Posts {
		town.Posts[i].Source = "a"
		if p.Day() >= 6 && town.Float64() < share {
			town.Posts[i].Source = "b"
		}
	}
	return town.Table()
}

func crowded() *post.Posts {
	town := towntest.New(1, 10, 30)
	town.Gather(towntest.Crowd{From: at(6, 15), Hours: 3, People: 2000, At: towntest.Plane.Project(towntest.Plane.Origin)})
	return town.Table()
}

func TestChangesAreFoundAndDated(t *testing.T) {
	for name, c := range map[string]struct {
		posts *post.Posts
		step  clock.Slot
		want  []string
	}{
		"none":                     {edited(0, 0, "", nil), 1, nil},
		"hours from the start":     {edited(0, 10, "ab", floorTo(3600)), 4, nil},
		"days from the start":      {edited(0, 10, "ab", floorTo(86400)), 96, nil},
		"hours from a day on":      {edited(6, 10, "ab", floorTo(3600)), 4, []string{"6: the times are whole hours"}},
		"hours for a while":        {edited(3, 6, "ab", floorTo(3600)), 1, []string{"3: the times are whole hours", "6: the times are exact"}},
		"one source's half hours":  {edited(6, 10, "b", floorTo(1800)), 1, []string{`6: the times of the source "b" are half hours`}},
		"rounded places":           {edited(6, 10, "ab", coarsen), 1, []string{"6: the coordinates are rounded to 0.01 degrees"}},
		"a source joins":           {joining(0.4), 1, []string{`6: the source "b" joins`}},
		"a minor source joins":     {joining(0.02), 1, nil},
		"a crowd on a round point": {crowded(), 1, nil},
	} {
		g, _ := gauged(c.posts)
		var got []string
		for i := 1; i < len(g.Periods); i++ {
			day := towntest.Hours(calendar.Time(g.Periods[i].From)) / 24
			if math.Abs(day-math.Round(day)) > 0.1 {
				t.Errorf("%s: the change is dated day %.2f", name, day)
			}
			got = append(got, fmt.Sprintf("%.0f: %s", day, strings.Join(g.Periods.Changes(i), ", ")))
		}
		if step := g.Periods.At(clock.Always.To - 1).Step(); !slices.Equal(got, c.want) || step != c.step {
			t.Errorf("%s: got %q and a step of %d, want %q and %d", name, got, step, c.want, c.step)
		}
	}
}

func TestFinerTimesTeachCoarserOnesAndPlacesDoNot(t *testing.T) {
	before, after := towntest.Span(at(2, 0), 1).From, towntest.Span(at(8, 0), 1).From
	hours, _ := gauged(edited(6, 10, "ab", floorTo(3600)))
	places, _ := gauged(edited(6, 10, "ab", coarsen))
	got := []int{len(hours.Periods.Unlike(before)), len(hours.Periods.Unlike(after)), len(places.Periods.Unlike(before)), len(places.Periods.Unlike(after))}
	if !slices.Equal(got, []int{1, 0, 1, 1}) {
		t.Errorf("got %v unlike periods", got)
	}
}

func TestOnlyAChangeThatIsYetToBeProvedIsInDoubt(t *testing.T) {
	_, doubts := gauged(edited(6, 10, "ab", coarsen))
	if change := towntest.Span(at(6, 0), 6); len(doubts) == 0 || doubts[0] < change.From || doubts[len(doubts)-1] >= change.To {
		t.Errorf("in doubt at %v, want some of %v", doubts, change)
	}
}

func TestAPileAtMidnightIsLeftOutAndCounted(t *testing.T) {
	posts := edited(6, 8, "b", floorTo(86400))
	stamped := len(slices.DeleteFunc(slices.Clone(posts.Time), func(unix int64) bool { return unix%86400 != 0 }))
	g, _ := gauged(posts)
	if timed := g.WithoutUntimed(posts, calendar, params); g.UntimedDays != 2 || g.UntimedRows != stamped || timed.Len() != posts.Len()-stamped {
		t.Errorf("%d rows on %d days are left out, want %d on 2", g.UntimedRows, g.UntimedDays, stamped)
	}
	posts = edited(0, 10, "ab", floorTo(3600))
	g, _ = gauged(posts)
	if timed := g.WithoutUntimed(posts, calendar, params); timed.Len() != posts.Len() {
		t.Errorf("a feed of whole hours loses %d rows", posts.Len()-timed.Len())
	}
}
