package census_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/post"
)

var at, field, plane = towntest.At, towntest.Field, towntest.Plane

func visitsOf(town *towntest.Town) census.Visits {
	return census.Visits{Posts: town.Table(), Plane: plane, Calendar: clock.NewCalendar(time.UTC)}
}

func circle(centre geo.XY, radiusM float64) geo.Place {
	return geo.Place{Centre: plane.Unproject(centre), RadiusM: radiusM}
}

func ring(corners ...geo.XY) (r orb.Ring) {
	for _, corner := range append(corners, corners[0]) {
		point := plane.Unproject(corner)
		r = append(r, orb.Point{point.Lon, point.Lat})
	}
	return r
}

func sum(series *counts.Series, span clock.Span) float64 {
	if series == nil {
		return 0
	}
	return series.Sum(span)
}

func plainCount(posts *post.Posts, place geo.Place, span clock.Span) (rows float64) {
	during := posts.Between(span.From.Unix(), span.To.Unix())
	for i := range during.Len() {
		if place.Contains(during.Point(i)) {
			rows++
		}
	}
	return rows
}

func somePlaces(town *towntest.Town) (places []geo.Place) {
	for size := 60.0; size < 30_000; size *= 1.5 {
		middle := town.Around(towntest.Centre, 100)
		corner := func(east, north float64) geo.XY {
			return town.Around(geo.XY{X: middle.X + east*size, Y: middle.Y + north*size}, size/10)
		}
		withHole := orb.Polygon{ring(corner(-2, -1), corner(2, -2), corner(1, 2), corner(-2, 2)), ring(corner(0, 0), corner(0.6, 0), corner(0, 0.6))}
		places = append(places, circle(middle, size), geo.Outlined("", orb.MultiPolygon{withHole}))
	}
	return places
}

func TestAPlaceCountsExactlyTheRowsInsideIt(t *testing.T) {
	town := towntest.New(1, 7, 6000)
	visits := visitsOf(town)
	counted := census.Take(visits)
	for _, place := range somePlaces(town) {
		for _, span := range []clock.Span{clock.Always, towntest.Span(at(2, 11), 5)} {
			if got, want := sum(counted.In(place), span), plainCount(visits.Posts, place, span); got != want {
				t.Errorf("%v in %.0f m, want %v", got, place.RadiusM, want)
			}
		}
	}
}

func TestPoolingKeepsACrowdsCount(t *testing.T) {
	town := towntest.New(1, 7, 6000).WithAuthors(20_000)
	visits := visitsOf(town)
	counted := census.Take(visits)
	for _, place := range somePlaces(town) {
		// Only the spots on the edge, of about seven visits each, can fall on the wrong side.
		got, want := sum(counted.In(place), clock.Always), plainCount(visits.Posts, place, clock.Always)
		if math.Abs(got-want) > 12*math.Pow(want, 0.25) {
			t.Errorf("%v in %.0f m, want about %v", got, place.RadiusM, want)
		}
	}
}

func TestRepeatsPileUpsAndHandfulsAreNotCounted(t *testing.T) {
	town := towntest.New(1, 1, 0)
	for i, people := range []int{9, 9, 4} {
		town.Gather(towntest.Crowd{From: float64(i), Hours: 1, People: people, At: geo.XY{X: 50 + 1000*float64(i), Y: 50}})
	}
	visits := visitsOf(town)
	visits.Repeated, visits.PileUps = make([]bool, visits.Len()), []counts.Square{counts.CellAt(geo.XY{X: 1050, Y: 50}, 0)}
	visits.Repeated[0] = true
	for i, want := range []float64{8, 0, 0} {
		if got := sum(census.Take(visits).In(circle(geo.XY{X: 1000 * float64(i)}, 200)), clock.Always); got != want {
			t.Errorf("place %d has %v, want %v", i, got, want)
		}
	}
}

// The others post from 10:00 to 20:00 only, so any count at 07:00 or 22:00 is the household's.
func TestNoCountShowsAHousehold(t *testing.T) {
	for name, c := range map[string]struct {
		home           geo.XY
		people, others int
		jitter, spread float64
	}{
		"alone in a field":       {home: field, people: 1},
		"a couple with visitors": {home: field, people: 2, others: 4},
		"four with a poor fix":   {home: field, people: 4, jitter: 80},
		"next door to a pub":     {home: field, people: 1, others: 3000, jitter: 1, spread: 30},
		"above a pub":            {home: field, people: 1, others: 3000},
		"in the centre":          {home: towntest.Centre, people: 2},
	} {
		town := towntest.New(1, 42, 500).WithAuthors(20_000)
		town.Gather(towntest.Crowd{Hours: at(42, 0), People: c.others, At: c.home, Spread: c.spread})
		for i := range town.Posts {
			town.Posts[i].Hour = at(town.Posts[i].Day(), 10+10*town.Float64())
		}
		for n := range 2 * 42 * c.people {
			town.Posts = append(town.Posts, towntest.Post{Hour: at(n/2%42, float64(7+n%2*15)), At: town.Around(c.home, c.jitter), Author: fmt.Sprint("household", n/2/42)})
		}
		counted, shown, exposed := census.Take(visitsOf(town)), 0.0, 0.0
		everywhere := counted.In(circle(c.home, 50_000))
		for n := range 2 * 42 {
			hour := towntest.Span(at(n/2, float64(7+n%2*15)), 1)
			shown, exposed = shown+sum(everywhere, hour), exposed+counted.Exposed.Sum(hour)
		}
		// A post that strays into a crowd may stay there.
		if all := float64(2 * 42 * c.people); shown > 0.15*all*min(c.jitter, 1) || shown+exposed != all {
			t.Errorf("%s: of %v visits, places show %v and the city hides %v", name, all, shown, exposed)
		}
		if home, exposed := counted.AtHome(town.Table(), 0, plane); c.jitter == 0 && (!home || !exposed) {
			t.Errorf("%s: the homes are %v", name, counted.Homes)
		}
	}
}

func TestRegularsHideEachOther(t *testing.T) {
	town := towntest.New(1, 1, 0)
	for n := range 40 * 20 {
		town.Posts = append(town.Posts, towntest.Post{Hour: at(n/40, 9), At: town.Around(field, 20), Author: fmt.Sprint("clerk", n%40)})
	}
	if counted := census.Take(visitsOf(town)); sum(counted.In(circle(field, 200)), clock.Always) < 0.95*40*20 {
		t.Errorf("an office has %v visits", sum(counted.In(circle(field, 200)), clock.Always))
	}
}

func BenchmarkProtect(b *testing.B) {
	visits := visitsOf(towntest.New(1, 30, 30_000).WithAuthors(200_000))
	for b.Loop() {
		census.Protect(visits)
	}
}
