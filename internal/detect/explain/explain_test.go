package explain_test

import (
	"math"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/explain"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/towntest"
	"github.com/throng/throng/post"
)

var at, field = towntest.At, towntest.Field

func sceneOf(town *towntest.Town) *explain.Scene {
	view, _ := town.View()
	table := town.Table()
	return &explain.Scene{
		Judge: &judge.Judge{Model: model.Fit(view, model.DefaultParams()), Coverage: &view.Coverage},
		Plane: towntest.Plane, Calendar: clock.NewCalendar(time.UTC), Private: &census.Private{},
		Posts: func(span clock.Span) []*post.Posts {
			return []*post.Posts{table.Between(span.From.Unix(), span.To.Unix())}
		},
	}
}

// evening tests the evening of day 15 around a place.
func evening(s *explain.Scene, place geo.XY, radius float64) judge.Finding {
	return s.Test(judge.Claim{Kind: event.Surge, Subject: counts.Subject{Square: counts.Around(place, radius)}, Span: towntest.Span(at(15, 18), 2)})
}

func TestACrowdIsPlacedCountedAndNamed(t *testing.T) {
	town, place := towntest.New(1, 21, 2000).WithAuthors(50_000).WithChatter(), geo.XY{X: 330, Y: 140}
	town.Gather(towntest.Crowd{From: at(15, 18), Hours: 2, People: 150, At: place, Spread: 50, Tag: "derby"})
	s := sceneOf(town)
	f := evening(s, geo.XY{X: 200}, 700)
	site := s.Site(&f)
	e := s.Describe(&track.Track{Parts: []track.Part{{Finding: f, Site: site}}}, 2)
	off := towntest.Plane.Project(geo.Point{Lat: e.Lat, Lon: e.Lon}).To(place)
	if off > 30 || e.RadiusM > 300 || math.Abs(float64(e.Observed)-e.Expected-150) > 20 || e.Tags[0] != "derby" || len(e.Samples) != 2 {
		t.Errorf("%.0f m off: %+v", off, e)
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
			town.Gather(towntest.Crowd{From: at(15, 18), Hours: 2, People: 200, At: geo.XY{X: field.X + east, Y: field.Y}, Spread: c.spread})
		}
		s := sceneOf(town)
		f := evening(s, field, 700)
		if got := s.Split(&f, func(judge.Finding) bool { return true }); len(got) != c.want {
			t.Errorf("%s: %d spots", name, len(got))
		}
	}
}

func TestAHolidayScoresAboveADayWithOneCrowd(t *testing.T) {
	town := towntest.New(1, 28, 3000)
	town.Thin(0.3, func(p towntest.Post) bool { return p.Day() == 15 && p.At.To(towntest.Centre) < 2000 })
	town.Gather(towntest.Crowd{From: at(22, 18), Hours: 2, People: 150, Spread: 30})
	s := sceneOf(town)
	var measures []explain.DayMeasure
	for day := range clock.Date(28) {
		measures = append(measures, s.MeasureDay(s.Calendar.Date(s.Model.View.Days.From)+day, s.BusiestPlaces()))
	}
	var scores []float64
	for _, measure := range measures {
		scores = append(scores, *explain.NormsOf(measures).ScoreDay("town", measure).Score)
	}
	if scores[15] != slices.Max(scores) || scores[15] < 3*scores[22] {
		t.Errorf("got %v", scores)
	}
}

func TestWhyTellsOfHoursAsTheyWere(t *testing.T) {
	for name, c := range map[string]struct {
		days   int
		change func(*towntest.Town)
		want   string
	}{
		"a busy day whose noon is less so": {28, func(town *towntest.Town) {
			for _, p := range town.Posts {
				if noon := p.Hour >= at(3, 12) && p.Hour < at(3, 14); p.Day() == 3 && (!noon || town.IntN(6) == 0) {
					town.Posts = append(town.Posts, p, p, p)
				}
			}
		}, `as on a usual Thursday, (spread over|unusually busy)`},
		"a quiet noon": {28, func(town *towntest.Town) {
			town.Thin(0.2, func(p towntest.Post) bool { return int(p.Hour/2) == 3*12+6 })
		}, "unusually quiet from 12:00 to 14:00"},
		"the only one of them": {6, func(town *towntest.Town) { town.Thin(0.4, func(p towntest.Post) bool { return p.Day() == 3 }) }, "fewer posts than a usual day"},
	} {
		town := towntest.New(1, c.days, 1500)
		c.change(town)
		scene := sceneOf(town)
		var measures []explain.DayMeasure
		for day := range c.days {
			measures = append(measures, scene.MeasureDay(scene.Calendar.Date(towntest.Span(at(day, 0), 1).From), nil))
		}
		why, unusual := explain.Why(explain.NormsOf(measures).ScoreDay("", measures[3]), measures[3])
		if !unusual || !regexp.MustCompile(c.want).MatchString(why) {
			t.Errorf("%s: %q", name, why)
		}
	}
}
