package days_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/days"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
)

var at = towntest.At

// score scores each of a town's first days against the others, with a holiday on all of them or on none.
func score(town *towntest.Town, n int, holiday string) (scored []event.Day) {
	view, arrivals := town.View()
	p, first := new(days.DefaultParams()), clock.NewCalendar(time.UTC).Date(towntest.Span(0, 1).From)
	gauge := days.NewGauge(stagetest.Fit(view), &view.Coverage, p)
	var measures []days.Measure
	for day := range n {
		var tallier counts.Tallier
		span := towntest.Span(at(day, 0), 24).Within(view.Days)
		for slot := span.From; slot < span.To; slot++ {
			for _, use := range arrivals[slot-view.Days.From].Tags {
				tallier.Add(use.ID, int(use.Count))
			}
		}
		measures = append(measures, gauge.Measure(first+clock.Date(day), tallier.Take(nil)))
	}
	norms := days.NormsOf(measures, p)
	for _, measure := range measures {
		scored = append(scored, norms.Score(measure, holiday, p))
	}
	return scored
}

func TestAHolidayScoresAboveADayWithOneCrowd(t *testing.T) {
	town := towntest.New(1, 28, 3000)
	town.Thin(0.3, func(p towntest.Post) bool { return p.Day() == 15 && p.At.To(towntest.Centre) < 2000 })
	town.Gather(towntest.Crowd{From: at(22, 18), Hours: 2, People: 150, Spread: 30})
	var scores []float64
	for _, day := range score(town, 28, "") {
		scores = append(scores, *day.Score)
	}
	if scores[15] != slices.Max(scores) || scores[15] < 3*scores[22] {
		t.Errorf("got %v", scores)
	}
}

func TestWhyTellsOfADayAsItWas(t *testing.T) {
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
		"a day on which people go elsewhere": {21, func(town *towntest.Town) {
			for i, p := range town.Posts {
				if p.Day() == 3 {
					town.Posts[i].At = geo.XY{X: p.At.X + 1500, Y: p.At.Y}
				}
			}
		}, "^in other places than usual$"},
		"a day of other talk": {21, func(town *towntest.Town) {
			for i, p := range town.Posts {
				town.Posts[i].Tags = []string{[]string{"food", "work", "music", "sport", "vote"}[i%5]}
				if p.Day() == 3 && i%2 == 0 {
					town.Posts[i].Tags = []string{"vote"}
				}
			}
		}, "more of #vote$"},
	} {
		town := towntest.New(1, c.days, 1500)
		c.change(town)
		if day := score(town, c.days, "")[3]; !day.Unusual || !regexp.MustCompile(c.want).MatchString(day.Why) {
			t.Errorf("%s: %q", name, day.Why)
		}
	}
}

func TestMostOrdinaryDaysAreCalledUsual(t *testing.T) {
	usual := 0
	for _, day := range score(towntest.New(1, 28, 1000), 28, "") {
		if !day.Unusual && day.Why == "much like a usual "+day.Date.Weekday().String() {
			usual++
		}
	}
	if usual < 21 {
		t.Errorf("%d of 28 are", usual)
	}
}

func TestADayThatIsMostlyMissingHasNoScore(t *testing.T) {
	town := towntest.New(1, 15, 1000)
	town.Thin(0, func(p towntest.Post) bool { return p.Hour > at(14, 9) })
	scored := score(town, 15, "Founders' Day")
	if day := scored[14]; day.Score != nil || day.Unusual || day.Why != "Founders' Day" {
		t.Errorf("a day that ends at 09:00: %+v", day)
	}
	if day := scored[13]; day.Score == nil || !regexp.MustCompile("usual.*; Founders' Day$").MatchString(day.Why) {
		t.Errorf("a whole one: %+v", day)
	}
}
