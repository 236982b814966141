package locate_test

import (
	"math"
	"slices"
	"testing"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/testkit/towntest"
)

var (
	at, field = towntest.At, towntest.Field
	evening   = towntest.Span(at(10, 18), 2)
)

// gather adds a crowd in the evening, and returns its posts for a test to change.
func gather(town *towntest.Town, people int, place geo.XY, spread float64) []towntest.Post {
	before := len(town.Posts)
	town.Gather(towntest.Crowd{From: at(10, 18), Hours: 2, People: people, At: place, Spread: spread})
	return town.Posts[before:]
}

func locator(town *towntest.Town) *locate.Locator {
	return &locate.Locator{Judge: stagetest.Judge(town), Params: new(locate.DefaultParams())}
}

func siteOf(town *towntest.Town, claim judge.Claim) locate.Site {
	l := locator(town)
	f := l.Judge.Test(claim)
	return l.Site(&f, new(l.Judge.Hear(&f)))
}

func TestACrowdIsPlacedMoreCloselyThanItsSquare(t *testing.T) {
	town, place := towntest.New(1, 14, 2000), geo.XY{X: 330, Y: 140}
	gather(town, 150, place, 50)
	if site := siteOf(town, stagetest.Surge(towntest.Centre, 700, evening)); site.Centre.To(place) > 60 || site.Radius > 300 {
		t.Errorf("%.0f m off, with a radius of %.0f m", site.Centre.To(place), site.Radius)
	}
}

func TestTheCentreOfTwoCrowdsIsOnTheLarger(t *testing.T) {
	town, larger := towntest.New(1, 14, 500), geo.XY{X: field.X - 400, Y: field.Y}
	gather(town, 150, larger, 40)
	gather(town, 100, geo.XY{X: field.X + 400, Y: field.Y}, 40)
	if site := siteOf(town, stagetest.Surge(field, 700, evening)); site.Centre.To(larger) > 60 {
		t.Errorf("%.0f m off", site.Centre.To(larger))
	}
}

func TestOnlySeparateCrowdsAreSplit(t *testing.T) {
	for name, c := range map[string]struct {
		easts  []float64
		spread float64
		want   int
	}{"two crowds": {[]float64{-300, 300}, 50, 2}, "a small one": {[]float64{0}, 50, 1}, "a wide one": {[]float64{0}, 500, 0}} {
		town := towntest.New(1, 21, 500)
		for _, east := range c.easts {
			gather(town, 200, geo.XY{X: field.X + east, Y: field.Y}, c.spread)
		}
		l := locator(town)
		f := l.Judge.Test(stagetest.Surge(field, 700, evening))
		if got := l.Split(&f, func(judge.Finding) bool { return true }); len(got) != c.want {
			t.Errorf("%s: %d spots", name, len(got))
		}
	}
}

func TestTalkHasAPlaceOnlyIfItsPeopleAreInOne(t *testing.T) {
	for name, c := range map[string]struct {
		place  geo.XY
		spread float64
		// knot is how many more talk of it at one spot.
		knot  int
		local bool
	}{
		"at one spot":                     {field, 60, 0, true},
		"in one district":                 {field, 700, 0, true},
		"over tens of kilometres":         {field, 20_000, 0, false},
		"the same, with a knot of people": {field, 20_000, 50, false},
	} {
		town := towntest.New(1, 28, 500)
		before := len(town.Posts)
		gather(town, 300, c.place, c.spread)
		gather(town, c.knot, c.place, 60)
		for i := before; i < len(town.Posts); i++ {
			town.Posts[i].Tags = []string{"quake"}
		}
		site := siteOf(town, stagetest.Topic("quake", evening))
		if local := site.Square.Side > 0; local != c.local || local && site.Centre.To(c.place) > c.spread {
			t.Errorf("%s: %+v", name, site)
		}
	}
}

func TestTalkThatOnlyLeansToTheBusyMiddleHasNoPlace(t *testing.T) {
	town := towntest.New(1, 28, 2000)
	talk := gather(town, 300, towntest.Centre, 1300)
	for i := range talk {
		talk[i].Tags = []string{"quake"}
	}
	if site := siteOf(town, stagetest.Topic("quake", evening)); site.Square.Side > 0 {
		t.Errorf("got %+v", site)
	}
}

func TestTagsOnTheSamePostsGoTogether(t *testing.T) {
	town := towntest.New(1, 14, 500)
	talk := gather(town, 200, towntest.Centre, 3000)
	for i := range talk {
		switch {
		case i < 60:
			talk[i].Tags = []string{"quake", "shaking"}
		case i < 97:
			talk[i].Tags = []string{"quake"}
		case i < 100:
			talk[i].Tags = []string{"quake", "oscars"}
		default:
			talk[i].Tags = []string{"oscars"}
		}
	}
	if got := siteOf(town, stagetest.Topic("quake", evening)).Company; !slices.Equal(got, []string{"shaking"}) {
		t.Errorf("got %v", got)
	}
}

var everyone = judge.Claim{Kind: event.Surge, Span: evening}

func TestAMarathonHasARoute(t *testing.T) {
	const north, kilometres = 4200, 12
	for name, days := range map[string]int{"in four weeks of posts": 28, "in two": 14} {
		t.Run(name, func(t *testing.T) {
			town := towntest.New(1, days, 2000)
			for step := range 10 * kilometres {
				gather(town, 8, geo.XY{X: float64(100*step - 6000), Y: north}, 30)
			}
			route := siteOf(town, everyone).Route
			for kilometre := range kilometres {
				cell := counts.CellAt(geo.XY{X: float64(1000*kilometre - 5500), Y: north}, 0)
				if !slices.ContainsFunc(route, func(s counts.Square) bool { return s.Holds(cell) }) {
					t.Fatalf("kilometre %d is not on the route, which has %d cells", kilometre, len(route))
				}
			}
			for _, cell := range route {
				if math.Abs(cell.Centre().Y-north) > cell.Metres() {
					t.Errorf("the route strays to %v", cell.Centre())
				}
			}
		})
	}
}

func TestAnEveningThatIsBusyEverywhereHasNoRoute(t *testing.T) {
	town := towntest.New(1, 28, 1000)
	for _, p := range town.Posts {
		if hour := p.Hour - at(p.Day(), 0); hour >= 18 && hour < 20 {
			p.Hour = at(10, hour)
			town.Posts = append(town.Posts, p)
		}
	}
	if route := siteOf(town, everyone).Route; route != nil {
		t.Errorf("a route of %d cells", len(route))
	}
}

func TestAFewPeopleAreNotPlacedExactly(t *testing.T) {
	home := geo.XY{X: field.X + 31, Y: field.Y - 17}
	for people, want := range map[int]geo.XY{judge.MinCrowd - 1: counts.CellAt(home, 0).Centre(), judge.MinCrowd: home} {
		town := towntest.New(1, 1, 0)
		gather(town, people, home, 0)
		posts := stagetest.Posts(town)
		if got := locate.People(posts, posts.In(evening), 0); len(got) != 1 || got[0].At.To(want) > 1 || got[0].Amount != float64(people) {
			t.Errorf("%d people: got %v, want them at %v", people, got, want)
		}
	}
}

func TestCrowdsKilometresApartAreNoRoute(t *testing.T) {
	for metres, isRoute := range map[float64]bool{500: true, 3000: false} {
		town := towntest.New(1, 21, 500)
		for i := range 5 {
			gather(town, 200, geo.XY{X: field.X + metres*float64(i), Y: field.Y}, 40)
		}
		if route := siteOf(town, judge.Claim{Kind: event.Surge, Span: evening}).Route; (route != nil) != isRoute {
			t.Errorf("%v m apart: the route is %v", metres, route)
		}
	}
}
