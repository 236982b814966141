package outlook_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/stat/negbin"
	"github.com/throng/throng/weather"
)

// Every town has this many days, and is forecast from the next.
const today, perDay = 56, 1000

var (
	at    = towntest.At
	arena = towntest.Field
	hall  = geo.XY{X: 9000, Y: -9000}
	city  geo.Place
)

func placeAt(spot geo.XY) geo.Place {
	return geo.Place{Centre: towntest.Plane.Unproject(spot), RadiusM: 250}
}

func sources(town *towntest.Town, planned []event.Known, series weather.Series) outlook.Sources {
	view, _ := town.View()
	view.OneSided = true
	m := stagetest.Fit(view)
	count := func(place geo.Place) counts.Selection {
		if place.RadiusM == 0 {
			return m.View.Select(counts.Subject{})
		}
		return m.View.Select(counts.Subject{Square: counts.Around(towntest.Plane.Project(place.Centre), place.RadiusM)})
	}
	return outlook.Sources{Model: m, Coverage: &m.View.Coverage, Now: view.Days.To, Planned: planned, Weather: series, Count: count, Params: new(outlook.DefaultParams())}
}

func outlookOf(s outlook.Sources, place geo.Place) *outlook.Place {
	return outlook.New(s).Of(place, s.Count(place))
}

// count returns the forecast of some hours of one day together.
func count(p *outlook.Place, from float64, hours int) negbin.Mixture {
	var steps []clock.Span
	for hour := range hours {
		steps = append(steps, towntest.Span(from+float64(hour), 1))
	}
	count, _ := p.Count(steps...)
	return count
}

func week(p *outlook.Place) (sum float64) {
	for day := range 7 {
		sum += count(p, at(today+day, 0), 24).Mean()
	}
	return sum
}

func near(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		t.Errorf("%s: got %.3g, want %.3g", what, got, want)
	}
}

// game returns an entry of three hours. If it is past, so many come in the hour before it and leave in its last.
func game(town *towntest.Town, spot geo.XY, from float64, people int) event.Known {
	if from < at(today, 0) {
		town.Gather(towntest.Crowd{From: from - 1, Hours: 1, People: people / 4, At: spot, Spread: 40})
		town.Gather(towntest.Crowd{From: from + 2, Hours: 1, People: people * 3 / 4, At: spot, Spread: 40})
	}
	return event.Known{Name: "game", Start: towntest.Time(from), End: towntest.Time(from + 3), Centre: new(towntest.Plane.Unproject(spot)), RadiusM: 250}
}

// season has a game on every fourth day, up to a week ahead. One in three is in the afternoon.
func season(town *towntest.Town, people func(day int) int) (planned []event.Known) {
	for day := 2; day < today+7; day += 4 {
		planned = append(planned, game(town, arena, at(day, []float64{13, 19, 19}[day%3]), people(day)))
	}
	return planned
}

func always(people int) func(int) int { return func(int) int { return people } }

func TestAnEntryBringsItsVenuesCurve(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, today, perDay)
	planned := season(town, always(200))
	s := sources(town, planned, nil)
	there, whole := outlookOf(s, placeAt(arena)), outlookOf(s, city)
	near(t, "the hour before a game", count(there, at(58, 18), 1).Mean(), 50, 0.2)
	near(t, "its last hour", count(there, at(58, 21), 1).Mean(), 150, 0.2)
	near(t, "its day", count(there, at(58, 0), 24).Mean(), 200, 0.1)
	if middle, idle := count(there, at(58, 19), 1).Mean(), count(there, at(59, 0), 24).Mean(); middle > 10 || idle > 1 {
		t.Errorf("%.1f come during a game, and %.1f on a day with none", middle, idle)
	}
	near(t, "the city's gain", count(whole, at(58, 21), 1).Mean()-count(whole, at(65, 21), 1).Mean(), 150, 0.2)
	near(t, "the city with no game", count(whole, at(65, 21), 1).Mean(), count(outlookOf(sources(towntest.New(1, today, perDay), nil, nil), city), at(65, 21), 1).Mean(), 0.1)

	entries := there.Entries(placeAt(arena), towntest.Span(at(today, 0), 7*24))
	if len(entries) != 2 || entries[0].Precedents != 14 || entries[0].Low < 100 || entries[0].High > 320 || entries[0].Borrowed {
		t.Fatalf("got %+v", entries)
	}
	near(t, "what a game brings", entries[0].Brings, 200, 0.1)
}

func TestALargerEntryBringsMore(t *testing.T) {
	t.Parallel()
	town, size := towntest.New(1, today, perDay), func(day int) int { return 100 * (1 + 2*(day/4%2)) }
	planned := season(town, size)
	for i := range planned {
		planned[i].Size = 100 * float64(size(2+4*i))
	}
	there := outlookOf(sources(town, planned, nil), placeAt(arena))
	if small, large := count(there, at(58, 0), 24).Mean(), count(there, at(62, 0), 24).Mean(); small > 140 || large < 250 {
		t.Errorf("got %.0f and %.0f, want about 100 and 300", small, large)
	}
}

func TestANewVenueBorrowsWithAWiderRange(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, today, perDay)
	s := sources(town, append(season(town, always(200)), game(town, hall, at(58, 19), 0)), nil)
	own, borrowed := count(outlookOf(s, placeAt(arena)), at(58, 0), 24), count(outlookOf(s, placeAt(hall)), at(58, 0), 24)
	near(t, "a first game", borrowed.Mean(), 200, 0.15)
	if borrowed.Variance() < 4*own.Variance() {
		t.Errorf("its variance is %.0f, and that of a known venue %.0f", borrowed.Variance(), own.Variance())
	}
}

func TestAScheduleThatBringsNobodyChangesNothing(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, today, perDay)
	var planned []event.Known
	for day := 0; day < today+7; day += 2 {
		planned = append(planned, game(town, towntest.Centre, at(day, 12), 0))
	}
	place := placeAt(towntest.Centre)
	near(t, "a week", week(outlookOf(sources(town, planned, nil), place)), week(outlookOf(sources(town, nil, nil), place)), 1e-9)
}

func TestOnlyAnEntryWithNoCrowdIsAnAbsence(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, today, perDay)
	planned := season(town, func(day int) int { return map[int]int{30: -200, 42: -90}[day] + 200 })
	s, empty := sources(town, planned, nil), &planned[(30-2)/4]
	found := outlook.Absences(s, func(*event.Known) bool { return true })
	if len(found) != 1 || found[0].Known != empty || found[0].Score < math.Log(30) || found[0].Expected < 120 {
		t.Errorf("got %+v, want only day 30", found)
	}
	if found := outlook.Absences(s, func(known *event.Known) bool { return known != empty }); len(found) > 0 {
		t.Errorf("one that is not due: %+v", found)
	}
}

// rainOn has 20 mm on one day in five, and 2 mm on the next.
func rainOn(day int) float64 { return []float64{20, 2, 0, 0, 0}[(day+2)%5] }

func daily(days int, rain func(day int) float64) (series weather.Series) {
	for day := range days {
		o := weather.Unknown(towntest.Time(at(day, 0)), 24*time.Hour)
		o.RainMM = rain(day)
		series = append(series, o)
	}
	return series
}

func wetTown() *towntest.Town {
	town := towntest.New(1, today, perDay)
	for _, mm := range []float64{20, 2} {
		town.Thin(math.Pow(1+mm, -0.2), func(p towntest.Post) bool { return rainOn(p.Day()) == mm })
	}
	return town
}

func TestRainIsLearnedAndAnUnknownDayIsNotDry(t *testing.T) {
	t.Parallel()
	s := sources(wetTown(), nil, daily(today+7, rainOn))
	dry, unknown := s, s
	dry.Weather = daily(today+7, func(day int) float64 { return rainOn(day) * float64(min(1, max(0, today-day))) })
	unknown.Weather = s.Weather[:today]
	for name, place := range map[string]geo.Place{"the city": city, "a place": placeAt(towntest.Centre)} {
		on := func(s outlook.Sources) float64 { return count(outlookOf(s, place), at(58, 0), 24).Mean() }
		near(t, name+" in 20 mm", on(s)/on(dry), math.Pow(21, -0.2), 0.12)
		near(t, name+" on an unknown day", on(unknown)/on(dry), math.Pow(21*3, -0.2/5), 0.05)
	}
	sensitivity := outlook.New(s).Sensitivity(1)
	effects := sensitivity.Effects(&s.Params.Weather)
	if want := math.Pow(11, -0.2) - 1; len(effects) != 1 || effects[0].Low > want+0.01 || effects[0].High < want-0.01 || effects[0].High > -0.3 {
		t.Errorf("got %+v, want %.2f", effects, want)
	}
}

func TestWeatherThatDoesNothingChangesNothing(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, today, perDay)
	s := sources(town, nil, daily(today+7, rainOn))
	near(t, "a week", week(outlookOf(s, city)), week(outlookOf(sources(town, nil, nil), city)), 0.005)
	if sensitivity := outlook.New(s).Sensitivity(1); len(sensitivity.Effects(&s.Params.Weather)) > 0 {
		t.Error("it has an effect")
	}
}

func TestAShowerEmptiesItsOwnHours(t *testing.T) {
	t.Parallel()
	wet := func(hour int) bool { return hour/24%3 == 1 && hour%24/3 == 3+hour/24%4 }
	town := towntest.New(1, today, 3*perDay)
	town.Thin(0.3, func(p towntest.Post) bool { return wet(int(p.Hour)) })
	var series weather.Series
	for hour := range 24 * (today + 7) {
		series = append(series, weather.Unknown(towntest.Time(float64(hour)), time.Hour))
		series[hour].RainMM = map[bool]float64{true: 4}[wet(hour)]
	}
	there, usual := outlookOf(sources(town, nil, series), city), outlookOf(sources(towntest.New(1, today, 3*perDay), nil, nil), city)
	near(t, "in the shower", count(there, at(58, 16), 1).Mean()/count(usual, at(58, 16), 1).Mean(), 0.3, 0.25)
	near(t, "before it", count(there, at(58, 12), 1).Mean()/count(usual, at(58, 12), 1).Mean(), 1, 0.15)
}

func TestWhatRainExplains(t *testing.T) {
	t.Parallel()
	s := sources(wetTown(), nil, daily(today, rainOn))
	r := outlook.New(s)
	sensitivity := r.Sensitivity(1)
	for name, c := range map[string]struct {
		day      int
		what     string
		observed int
		want     string
	}{
		"a wet day's lull":             {48, "citywide lull", 450, "20 mm of rain"},
		"that of a park":               {48, "local lull", 300, "20 mm of rain"},
		"a dry day's":                  {50, "citywide lull", 450, ""},
		"one too deep for a drizzle":   {49, "citywide lull", 100, ""},
		"a surge, which rain prevents": {48, "citywide surge", 1500, ""},
		"a crowd":                      {48, "local surge", 1500, ""},
	} {
		scope, kind, _ := strings.Cut(c.what, " ")
		e := event.Event{Scope: event.Scope(scope), Kind: event.Kind(kind), Start: towntest.Time(at(c.day, 6)), End: towntest.Time(at(c.day, 23)), Observed: c.observed, Expected: 1000}
		if got := r.Explain(&e, &sensitivity, 2); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestSteadyGrowthGoesOn(t *testing.T) {
	t.Parallel()
	for _, weekly := range []float64{1.03, 1.06, 1.12} {
		town, level := towntest.New(1, today, 2*perDay), func(day int) float64 { return math.Pow(weekly, float64(day-today)/7) }
		for day := range today {
			town.Thin(level(day), func(p towntest.Post) bool { return p.Day() == day })
		}
		near(t, "the next week", week(outlookOf(sources(town, nil, nil), city)), 7*2*perDay*level(today+3), 0.05)
	}
}

func TestTomorrowTakesAfterTodayMoreThanNextWeekDoes(t *testing.T) {
	t.Parallel()
	spells := func(last float64) *outlook.Place {
		town := towntest.New(1, today, 2*perDay)
		for day := range today {
			share := []float64{0.8, 0.95, 0.65}[day/4%3]
			if day == today-1 {
				share = last
			}
			town.Thin(share, func(p towntest.Post) bool { return p.Day() == day })
		}
		return outlookOf(sources(town, nil, nil), city)
	}
	busy, slow := spells(1), spells(0.6)
	gain := func(day int) float64 { return count(busy, at(day, 0), 24).Mean() / count(slow, at(day, 0), 24).Mean() }
	if gain(today) < 1.2 || gain(today+5)-1 > (gain(today)-1)/2 {
		t.Errorf("tomorrow gains %.2f, and the sixth day %.2f", gain(today), gain(today+5))
	}
}
