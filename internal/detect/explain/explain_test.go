package explain_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/about"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/explain"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/testkit/towntest"
)

var (
	at, field = towntest.At, towntest.Field
	evening   = towntest.Span(at(15, 18), 2)
)

// outline returns the happening that some claims make.
func outline(town *towntest.Town, claims ...judge.Claim) *explain.Happening {
	return outlineBy(stagetest.Judge(town), claims...)
}

func outlineBy(j *judge.Judge, claims ...judge.Claim) *explain.Happening {
	rules := explain.Rules{Explain: explain.DefaultParams(), About: about.DefaultParams(), Locate: locate.DefaultParams(), Track: track.DefaultParams()}
	locator := locate.Locator{Judge: j, Params: &rules.Locate}
	var t track.Track
	for _, claim := range claims {
		f := j.Test(claim)
		t.Parts = append(t.Parts, track.Part{Finding: f, Needed: 12, Site: locator.Site(&f, new(j.Hear(&f)))})
	}
	return explain.Outline(&t, j, &rules)
}

func centreOf(e event.Event) geo.XY { return towntest.Plane.Project(geo.Point{Lat: e.Lat, Lon: e.Lon}) }

func TestACrowdIsPlacedCountedAndNamed(t *testing.T) {
	town, place := towntest.New(1, 21, 2000).WithAuthors(50_000).WithChatter(), geo.XY{X: 330, Y: 140}
	town.Gather(towntest.Crowd{From: at(15, 18), Hours: 2, People: 150, At: place, Spread: 50, Tag: "derby"})
	e := outline(town, stagetest.Surge(geo.XY{X: 200}, 700, evening)).Event(2)
	off := centreOf(e).To(place)
	if off > 30 || e.RadiusM > 300 || math.Abs(float64(e.Observed)-e.Expected-150) > 20 || e.Tags[0] != "derby" || len(e.Samples) != 2 {
		t.Errorf("%.0f m off: %+v", off, e)
	}
}

func TestACrowdLeadsOverTalkOfIt(t *testing.T) {
	town := towntest.New(1, 21, 500)
	town.Gather(towntest.Crowd{From: at(15, 18), Hours: 2, People: 150, At: field, Spread: 30, Tag: "derby"})
	e := outline(town, stagetest.Topic("derby", evening), stagetest.Surge(field, 300, evening)).Event(0)
	if e.Kind != event.Surge || e.Observed != 150 || len(e.Tags) != 1 || e.Tags[0] != "derby" {
		t.Errorf("got %+v", e)
	}
}

func TestAParadeIsCountedOverAllItsParts(t *testing.T) {
	town := towntest.New(1, 21, 500)
	var claims []judge.Claim
	for hour := range 3 {
		place, from := geo.XY{X: field.X + float64(300*hour), Y: field.Y}, at(15, float64(14+hour))
		town.Gather(towntest.Crowd{From: from, Hours: 1, People: 60, At: place, Spread: 25})
		claims = append(claims, stagetest.Surge(place, 150, towntest.Span(from, 1)))
	}
	if e := outline(town, claims...).Event(0); e.Observed != 180 || towntest.Hours(e.Start) != at(15, 14) || towntest.Hours(e.End) != at(15, 17) {
		t.Errorf("%d people from %v to %v", e.Observed, e.Start, e.End)
	}
}

func TestACurveShowsACrowdBetweenUsualHours(t *testing.T) {
	town := towntest.New(1, 21, 500)
	town.Gather(towntest.Crowd{From: at(15, 18), Hours: 2, People: 150, At: field, Spread: 30})
	curve := outline(town, stagetest.Surge(field, 300, evening)).Curve(&census.Private{})
	var before, during, after int
	for i, observed := range curve.Observed {
		hour := towntest.Hours(curve.Start) + float64(i*curve.StepMinutes)/60
		switch above := float64(observed) > curve.High[i]; {
		case above && hour >= at(15, 18) && hour < at(15, 20):
			during += observed
		case above:
			t.Errorf("%d people at hour %v", observed, hour-at(15, 0))
		case hour < at(15, 18):
			before++
		default:
			after++
		}
	}
	if during != 150 || before == 0 || after == 0 {
		t.Errorf("%d people above the usual range, with %d steps before and %d after", during, before, after)
	}
}

func TestACrowdGoesOnUntilItHasLeft(t *testing.T) {
	town := towntest.New(1, 21, 500)
	town.Gather(towntest.Crowd{From: at(15, 18), Hours: 2, People: 150, At: field, Spread: 30})
	h := outline(town, stagetest.Surge(field, 300, evening))
	if then, later := h.GoesOn(evening.To), h.GoesOn(evening.To+2); !then || later {
		t.Errorf("as it ends: %v; half an hour later: %v", then, later)
	}
}

func TestACrowdIsUnseenWhenItsFeedFallsAway(t *testing.T) {
	for kept, unseen := range map[float64]bool{1: false, 0.1: true} {
		town := towntest.New(1, 21, 2000)
		town.Gather(towntest.Crowd{From: at(15, 18), Hours: 2, People: 150, At: field, Spread: 30})
		town.Thin(kept, func(p towntest.Post) bool { return p.Hour >= at(15, 20) && p.Hour < at(15, 21) })
		h := outline(town, stagetest.Surge(field, 300, evening))
		if first, second := h.Unseen(evening.To+1), h.Unseen(evening.To+2); first != unseen || second {
			t.Errorf("with %v of the posts, it is unseen in the first slot: %v; in the second: %v", kept, first, second)
		}
	}
}

func TestACrowdAtAnAirportIsNamedForIt(t *testing.T) {
	town, terminal := towntest.New(1, 21, 500), towntest.Plane.Project(geo.Point{Lat: 5.606, Lon: -0.169})
	town.Gather(towntest.Crowd{From: at(15, 18), Hours: 2, People: 150, At: terminal, Spread: 30})
	if e := outline(town, stagetest.Surge(terminal, 300, evening)).Event(0); e.Venue != "Kotoka International Airport (ACC)" || e.Place != e.Venue {
		t.Errorf("it is at %q, venue %q", e.Place, e.Venue)
	}
}

func TestACountIsBrokenDownByTheCategoriesThatThreeAreIn(t *testing.T) {
	town := towntest.New(1, 21, 500)
	for category, calls := range map[string]int{"fire": 40, "flood": 25, "overdose": 2} {
		for range calls {
			town.Posts = append(town.Posts, towntest.Post{Hour: at(15, 18+2*town.Float64()), At: town.Around(field, 30), Tags: []string{category}})
		}
	}
	if e := outline(town, stagetest.Surge(field, 300, evening)).Event(0); fmt.Sprint(e.Observed, e.Categories) != "67 [{fire 40} {flood 25}]" {
		t.Errorf("%d, of which %v", e.Observed, e.Categories)
	}
	if e := outline(town.WithChatter(), stagetest.Surge(field, 300, evening)).Event(0); e.Categories != nil {
		t.Errorf("hashtags are taken for categories: %v", e.Categories)
	}
}

func TestAPeakThatMovesWithTheWholeCityHasItsLag(t *testing.T) {
	for name, c := range map[string]struct {
		cityLag, people, want int
		holiday               bool
	}{
		"the city is late":            {cityLag: 3, people: 60, want: 3},
		"the city is early":           {cityLag: -2, people: 60, want: -2},
		"only the place is late":      {people: 60},
		"far more come than are late": {cityLag: 3, people: 400},
		"it is a holiday":             {cityLag: 3, people: 60, holiday: true},
	} {
		town, placeLag := towntest.New(1, 49, 2000), float64(cmp.Or(c.cityLag, 3))
		for i, p := range town.Posts {
			if p.Day() >= 14 && p.Day() <= 16 {
				town.Posts[i].Hour += float64(c.cityLag)
			}
		}
		for day := range 49 {
			rush := towntest.Crowd{From: at(day, 17), Hours: 2, People: 60, At: field, Spread: 30}
			if day == 15 {
				rush.From, rush.People = rush.From+placeLag, c.people
			}
			town.Gather(rush)
		}
		j := stagetest.Judge(town)
		if c.holiday {
			j.Model.View.Holidays = append(j.Model.View.Holidays, towntest.Span(at(15, 0), 24))
		}
		if e := outlineBy(j, stagetest.Surge(field, 300, towntest.Span(at(15, 17+placeLag), 2))).Event(0); e.LagHours != c.want {
			t.Errorf("%s: a lag of %d hours for %d against %.1f, want %d", name, e.LagHours, e.Observed, e.Expected, c.want)
		}
	}
}
