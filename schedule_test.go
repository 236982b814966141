package throng_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/weather"
)

// season has a game at the field on every third evening, and a week beyond the town's days.
func season(town *towntest.Town, days int, people func(day int) int) (planned []throng.Known) {
	for day := 1; day < days+7; day += 3 {
		if day < days {
			town.Gather(towntest.Crowd{From: at(day, 19), Hours: 3, People: people(day), At: field, Spread: 40})
		}
		planned = append(planned, throng.Known{
			Name: "Rovers", Start: towntest.Time(at(day, 19)), End: towntest.Time(at(day, 22)), Centre: new(towntest.Plane.Unproject(field)), RadiusM: 250,
		})
	}
	return planned
}

func (list events) are(want string) error {
	if len(list) != 1 {
		return list.one(want)
	}
	if got := fmt.Sprintf("%s %s: %s", list[0].Novelty, list[0].Kind, list[0].Because); got != want {
		return fmt.Errorf("got %q, want %q", got, want)
	}
	return nil
}

func TestAGameIsNewsOnlyIfItsCrowdIsHugeOrAbsent(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(42, 600)
		r.options.Planned = season(town, 41, func(day int) int { return map[int]int{31: -80, 40: 320}[day] + 80 })
		there := r.detect(town).near(field, 300)
		others := len(there.of(event.Surge)) - 1
		return errors.Join(there.during(at(28, 19), 3).are("planned surge: Rovers"), there.during(at(31, 19), 3).are("surprise lull: no crowd came to Rovers"),
			there.of(event.Lull).one("the empty ground"), there.during(at(40, 19), 3).are(fmt.Sprintf("surprise surge: Rovers, far larger than the %d others planned here", others)))
	})
}

func TestRainExplainsAWetDaysLullAndNotADryOnes(t *testing.T) {
	try(t, func(r trial) error {
		town, rain := r.town(56, 1500), map[int]float64{5: 4, 9: 12, 17: 25, 22: 2, 30: 8, 36: 15, 44: 32}
		for day := range 56 {
			r.options.Weather = append(r.options.Weather, weather.Unknown(towntest.Time(at(day, 0)), 24*time.Hour))
			r.options.Weather[day].RainMM = rain[day]
			town.Thin(math.Pow(1+rain[day], -0.2), func(p towntest.Post) bool { return p.Day() == day })
		}
		town.Thin(0.5, func(p towntest.Post) bool { return p.Day() == 50 })
		town.Gather(towntest.Crowd{From: at(44, 15), Hours: 2, People: 80, At: field, Spread: 40})
		found := r.detect(town)
		return errors.Join(found.citywide().during(at(44, 12), 1).are("explained lull: 32 mm of rain"),
			found.citywide().during(at(50, 12), 1).are("surprise lull: "), found.near(field, 300).are("surprise surge: "))
	})
}

func TestACheckSetsTheForecastBesideTheSeasonalMean(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, 63, 600)
	options := throng.ForecastOptions{Days: 7, Check: true, Places: []throng.Place{circle("ground", field, 250)}, Planned: season(town, 63, func(int) int { return 90 })}
	forecast := must(throng.Forecast(t.Context(), scenario{posts: town.Table(), zone: time.UTC}.data(t), options)).Forecasts[0]
	// The mean of a weekday is about 30, so it is off by 60 on a third of the days and by 30 on the rest.
	if c := forecast.Check; c.Weeks != 4 || math.Abs(c.Daily-30) > 2 || math.Abs(c.Seasonal.Day-40) > 6 || c.Forecast.Day > 5 || c.Outside > 0.05 {
		t.Errorf("got %+v", c)
	}
	for i, day := range forecast.Days {
		hours := 0.0
		for _, step := range forecast.Steps[24*i:][:24] {
			hours += step.Expected
		}
		if game := (63+i)%3 == 1; math.Abs(day.Expected-hours) > 0.02 || game != (day.Planned > 75) || game != (day.Low > 0) {
			t.Errorf("its hours come to %.2f, and the day is %+v", hours, day)
		}
	}
}

func TestAnIdleScheduleAndIdleWeatherHideNoCrowd(t *testing.T) {
	try(t, func(r trial) error {
		town := r.town(42, 600)
		r.options.Planned = season(town, 42, func(int) int { return 0 })
		for day := range 42 {
			r.options.Weather = append(r.options.Weather, weather.Unknown(towntest.Time(at(day, 0)), 24*time.Hour))
			r.options.Weather[day].RainMM = float64(day % 4 * 10)
		}
		town.Gather(towntest.Crowd{From: at(35, 15), Hours: 2, People: 40, At: field, Spread: 40})
		return r.detect(town).near(field, 300).are("surprise surge: ")
	})
}

func TestWeatherAtMidnightDoesNotDependOnWhenTheChoresWereDone(t *testing.T) {
	t.Parallel()
	town, rain := towntest.New(1, 5, 300), weather.Unknown(towntest.Time(at(3, 0)), 24*time.Hour)
	rain.RainMM = 12
	days := func(chores bool) string {
		detector := must(throng.NewDetector("town", time.UTC, throng.DefaultDetectOptions()))
		detector.Add(town.Table())
		must(detector.Advance(t.Context(), towntest.Time(at(4, 0))))
		if chores {
			detector.DoChores()
		}
		check(t, detector.AddWeather(weather.Series{rain}))
		must(detector.Advance(t.Context(), towntest.Time(at(5, 0))))
		return asJSON(t, detector.Days())
	}
	if days(true) != days(false) {
		t.Errorf("got %s, and after the chores %s", days(false), days(true))
	}
}
