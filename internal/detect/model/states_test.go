package model_test

import (
	"math"
	"testing"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
)

func evening(day int) clock.Span { return towntest.Span(at(day, 19), 2) }

// venueView returns a small town whose field has so many people each evening.
func venueView(days int, people func(day int) int) counts.View {
	town := towntest.New(1, days, 300)
	evenings(town, days, people)
	view, _ := town.View()
	return view
}

// before returns what a stream knows when a day begins.
func before(view counts.View, day int) *model.Model {
	view.Days.To, view.OneSided = towntest.Span(at(day, 0), 1).From, true
	return stagetest.Fit(view)
}

// bar returns the count that an evening at the field is set against.
func bar(m *model.Model, day int, side model.Side) float64 {
	baseline, span := m.Baseline(m.View.Select(venue)), evening(day)
	forecast, _ := baseline.Given(span, m.CityIn(&m.View.Coverage, span), baseline.Selection().Sum(span), side)
	return forecast.Mean()
}

// The changes are too small to pass for events, which would be set aside in any case.
func TestASpanIsLeftOutOfItsOwnForecast(t *testing.T) {
	t.Parallel()
	forecast := func(own int) float64 {
		view := venueView(10, func(day int) int { return choose(day == 4, own, 20) })
		return stagetest.Fit(view).Forecast(venue, evening(4)).Mean()
	}
	if few, many := forecast(14), forecast(27); math.Abs(many/few-1) > 0.03 {
		t.Errorf("%.2f were due on an evening that had 14, and %.2f when it had 27", few, many)
	}
}

func TestWhatTheUserExcludesIsNotLearned(t *testing.T) {
	t.Parallel()
	view := venueView(42, func(day int) int { return choose(day%7 == 3, 60, 2) })
	for name, c := range map[string]struct {
		square      counts.Square
		least, most float64
	}{
		"at the place": {venue.Square, 0.5, 5},
		"everywhere":   {counts.Square{}, 0.5, 5},
		"elsewhere":    {counts.Around(towntest.Centre, 150), 45, 75},
	} {
		var exclusions []counts.Exclusion
		for day := 3; day < 42; day += 7 {
			exclusions = append(exclusions, counts.Exclusion{Spans: []clock.Span{evening(day)}, Square: c.square})
		}
		view.Exclude(exclusions)
		if got := stagetest.Fit(view).Forecast(venue, evening(45)).Mean(); got < c.least || got > c.most {
			t.Errorf("with a weekly crowd's hours excluded %s: got %.1f, want %v to %v", name, got, c.least, c.most)
		}
	}
}

func TestACrowdThatReturnsNightAfterNightIsStillASurge(t *testing.T) {
	t.Parallel()
	const first, nights = 35, 12
	view := venueView(first+nights, func(day int) int { return choose(day >= first, 80, 2) })
	archive := stagetest.Fit(view)
	for _, night := range []int{1, 4, 8, nights} {
		day := first + night - 1
		if live, later := bar(before(view, day), day, model.AgainstSurge), bar(archive, day, model.AgainstSurge); max(live, later) > 8 {
			t.Errorf("night %d is set against %.1f in a stream and %.1f in an archive, want about 2", night, live, later)
		}
	}
}

func TestAStateThatHasLastedForWeeksIsUsual(t *testing.T) {
	t.Parallel()
	const change, today = 49, 84
	for name, c := range map[string]struct {
		old, now int
		side     model.Side
	}{"an opening": {2, 50, model.AgainstSurge}, "a closure": {50, 2, model.AgainstLull}} {
		m := before(venueView(today+1, func(day int) int { return choose(day >= change, c.now, c.old) }), today)
		for what, got := range map[string]float64{"is set against": bar(m, today, c.side), "is forecast at": m.Forecast(venue, evening(today)).Mean()} {
			if !near(got, c.now) {
				t.Errorf("five weeks after %s, an evening %s %.1f, want about %d", name, what, got, c.now)
			}
		}
	}
}

func TestAnOldLevelIsTakenBackAtOnce(t *testing.T) {
	t.Parallel()
	const left, back = 35, 70
	for name, c := range map[string]struct {
		old, between int
		side         model.Side
	}{"a school reopens": {50, 2, model.AgainstSurge}, "a summer's market ends": {2, 50, model.AgainstLull}} {
		view := venueView(back+3, func(day int) int { return choose(day >= left && day < back, c.between, c.old) })
		t.Run(name+", first day", func(t *testing.T) {
			if got := bar(before(view, back), back, c.side); !near(got, c.old) {
				t.Errorf("it is set against %.1f, want about %d", got, c.old)
			}
		})
		t.Run(name+", third day", func(t *testing.T) {
			if got := before(view, back+2).Forecast(venue, evening(back+2)).Mean(); !near(got, c.old) {
				t.Errorf("it is forecast at %.1f, want about %d", got, c.old)
			}
		})
	}
}

// near reports whether a forecast is within a quarter of a count, and two people.
func near(got float64, want int) bool { return math.Abs(got-float64(want)) <= float64(want)/4+2 }

func TestOddLastDaysDoNotBecomeTheForecast(t *testing.T) {
	t.Parallel()
	const days, odd = 39, 3
	for name, last := range map[string]int{"a fair": 300, "a closure": 0} {
		m := before(venueView(days+1, func(day int) int { return choose(day >= days-odd, last, 30) }), days)
		for _, day := range []int{days, days + 6} {
			if got := m.Forecast(venue, evening(day)).Mean(); !near(got, 30) {
				t.Errorf("%d days after %s: got %.1f, want about 30", day-days+1, name, got)
			}
		}
	}
	town := towntest.New(1, days+1, 1000)
	calm, _ := town.View()
	town.Thin(0.3, func(p towntest.Post) bool { return p.Day() >= days-odd })
	stormy, _ := town.View()
	week := func(view counts.View) float64 { return before(view, days).Usual(towntest.Span(at(days, 0), 7*24)) }
	if got, want := week(stormy), week(calm); math.Abs(got/want-1) > 0.05 {
		t.Errorf("the city's week after a storm: got %.0f, and %.0f without it", got, want)
	}
}

func TestADarkNightIsALullOnlyWhereDarkNightsKeepToOtherWeekdays(t *testing.T) {
	t.Parallel()
	const today = 56
	for name, c := range map[string]struct {
		isDark func(day int) bool
		want   int
	}{
		"a hall that happened to be full on Mondays": {func(day int) bool { return day%7 != 0 && day%5 < 2 }, 2},
		"an office that is shut at weekends":         {func(day int) bool { return day%7 >= 5 }, 60},
	} {
		m := before(venueView(today+1, func(day int) int { return choose(c.isDark(day), 2, 60) }), today)
		if got := bar(m, today, model.AgainstLull); !near(got, c.want) {
			t.Errorf("%s is set against %.1f, want about %d", name, got, c.want)
		}
	}
}
