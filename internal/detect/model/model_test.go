package model_test

import (
	"math"
	"testing"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/stagetest"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/testkit/towntest"
)

var (
	at, field = towntest.At, towntest.Field
	venue     = counts.Subject{Square: counts.Around(field, 150)}
)

// evenings adds so many people at the field from 19:00 to 21:00 on each day.
func evenings(town *towntest.Town, days int, people func(day int) int) {
	for day := range days {
		town.Gather(towntest.Crowd{From: at(day, 19), Hours: 2, People: people(day), At: field, Spread: 30})
	}
}

func fit(town *towntest.Town) *model.Model {
	view, _ := town.View()
	return stagetest.Fit(view)
}

func choose(holds bool, then, otherwise int) int {
	if holds {
		return then
	}
	return otherwise
}

func TestWhatIsUsualOnAnEvening(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name        string
		people      func(day int) int
		day         int
		least, most float64
	}{
		{"every day alike", func(int) int { return 20 }, 45, 17, 23},
		{"an event is not its own baseline", func(day int) int { return choose(day == 45, 2000, 20) }, 45, 17, 23},
		{"nor that of the next week", func(day int) int { return choose(day == 45, 2000, 20) }, 52, 17, 23},
		{"a weekly habit, on its day", func(day int) int { return choose(day%7 == 3, 60, 2) }, 45, 50, 70},
		{"a weekly habit, on another", func(day int) int { return choose(day%7 == 3, 60, 2) }, 44, 1, 4},
		{"games on two evenings in five", func(day int) int { return choose(day%10 < 4, 40, 2) }, 42, 1, 4},
		{"an opening, on its first day", func(day int) int { return choose(day >= 35, 50, 0) }, 35, 0, 1},
		{"an opening, weeks later", func(day int) int { return choose(day >= 35, 50, 0) }, 60, 40, 60},
		{"a closure, weeks later", func(day int) int { return choose(day >= 35, 0, 50) }, 60, 0, 2},
		{"a fair of a week", func(day int) int { return choose(day/7 == 5, 80, 2) }, 39, 1, 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			town := towntest.New(1, 70, 800)
			evenings(town, 70, c.people)
			if got := fit(town).Forecast(venue, towntest.Span(at(c.day, 19), 2)).Mean(); got < c.least || got > c.most {
				t.Errorf("got %.1f, want %v to %v", got, c.least, c.most)
			}
		})
	}
}

func TestRangesHoldInWeeksThatWereNotSeen(t *testing.T) {
	t.Parallel()
	view, _ := towntest.New(2, 56, 3000).View()
	view.Days.To, view.OneSided = towntest.Span(at(42, 0), 1).From, true
	m := stagetest.Fit(view)
	for _, subject := range []counts.Subject{{}, {Square: counts.Around(towntest.Centre, 1500)}, {Square: counts.Around(towntest.Centre, 300)}} {
		selection := view.Select(subject)
		baseline := m.Baseline(selection)
		var outside, squares, seen, due float64
		const hours = 14 * 24
		for hour := range hours {
			span := towntest.Span(at(42, float64(hour)), 1)
			forecast, count := baseline.Outlook(span), selection.Sum(span)
			if count < float64(forecast.Quantile(0.025)) || count > float64(forecast.Quantile(0.975)) {
				outside++
			}
			squares, seen, due = squares+math.Pow(count-forecast.Mean(), 2)/forecast.Variance(), seen+count, due+forecast.Mean()
		}
		if outside/hours > 0.06 || squares/hours < 0.6 || math.Abs(seen/due-1) > 0.05 {
			t.Errorf("%v: %v hours outside, a mean squared deviate of %.2f, and %v against %.0f", subject, outside, squares/hours, seen, due)
		}
	}
}

func TestAPlaceFollowsTheCityButNotAFestival(t *testing.T) {
	t.Parallel()
	town := towntest.New(3, 42, 3000)
	town.Thin(0.3, func(p towntest.Post) bool { return p.Day() == 30 })
	town.Gather(towntest.Crowd{From: at(31, 10), Hours: 4, People: 10_000, At: field, Spread: 100})
	m := fit(town)
	baseline := m.Baseline(m.View.Select(counts.Subject{Square: counts.Around(towntest.Centre, 400)}))
	for day, want := range map[int][2]float64{30: {0.25, 0.5}, 31: {0.85, 1.2}} {
		span := towntest.Span(at(day, 10), 4)
		given, _ := baseline.Given(span, m.CityIn(&m.View.Coverage, span), baseline.Selection().Sum(span), model.Even)
		if ratio := given.Mean() / baseline.Forecast(span).Mean(); ratio < want[0] || ratio > want[1] {
			t.Errorf("day %d: %.2f times the usual, want %v", day, ratio, want)
		}
	}
}

func TestCrowdsInSeveralDistrictsAreNotTheCity(t *testing.T) {
	t.Parallel()
	town := towntest.New(3, 21, 1500)
	for _, place := range []geo.XY{{X: 8000}, {X: -8000}, {Y: 8000}} {
		town.Gather(towntest.Crowd{From: at(18, 10), Hours: 4, People: 1000, At: place, Spread: 50})
	}
	m := fit(town)
	if city := m.CityIn(&m.View.Coverage, towntest.Span(at(18, 10), 4)); city.Everyone < 3000 || city.Cleared > 1.3*city.Usual {
		t.Errorf("got %+v", city)
	}
}

func TestPeopleWhoComeInGroupsWidenTheRange(t *testing.T) {
	t.Parallel()
	town := towntest.New(4, 56, 800)
	single := geo.XY{X: field.X, Y: -field.Y}
	town.Gather(towntest.Crowd{Hours: at(56, 0), People: 9000, At: single})
	for range 3000 {
		town.Gather(towntest.Crowd{From: at(56, 0) * town.Float64(), People: 3, At: field})
	}
	m := fit(town)
	var inGroups, alone float64
	for hour := range 24 { // each has a dispersion of its own
		span := towntest.Span(at(57, float64(hour)), 1)
		groups, singles := m.Forecast(venue, span), m.Forecast(counts.Subject{Square: counts.Around(single, 150)}, span)
		inGroups, alone = inGroups+groups.Variance()/groups.Mean()/24, alone+singles.Variance()/singles.Mean()/24
	}
	if inGroups < 2 || alone > 1.5 {
		t.Errorf("the variance is %.2f times the mean in groups of three, and %.2f times alone", inGroups, alone)
	}
}

func TestAWeekendOnFridayIsLearned(t *testing.T) {
	t.Parallel()
	town := towntest.New(5, 57, 3000)
	for i := range town.Posts {
		town.Posts[i].Hour -= 24
	}
	const fridaySaturday, noon = 0b0110000, 6
	if got := fit(town).Priors.Kinds.Weekend[noon]; got != fridaySaturday {
		t.Errorf("the days off are %07b", got)
	}
}

func TestAStreamAllowsForHabitsThatItHasYetToMeet(t *testing.T) {
	t.Parallel()
	view, _ := towntest.New(6, 42, 3000).View()
	view.OneSided = true
	surprise := func(day int) float64 {
		view.Days.To = towntest.Span(at(day, 0), 1).From
		return -stagetest.Fit(view).Forecast(venue, towntest.Span(at(day, 19), 2)).LogAtLeast(20)
	}
	if early, late := surprise(4), surprise(39); early > 15 || late < 35 {
		t.Errorf("20 people in an empty place have a strength of %.0f in the first week and %.0f in the sixth", early, late)
	}
}

func BenchmarkBaseline(b *testing.B) {
	m := fit(towntest.New(1, 91, 20_000))
	selection := m.View.Select(counts.Subject{Square: counts.Around(towntest.Centre, 200)})
	for b.Loop() {
		m.Baseline(selection).Forecast(clock.Span{From: m.View.Days.From + 500, To: m.View.Days.From + 508})
	}
}
