package throng_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testkit/towntest"
)

func TestForecastOfAPlaceAndOfTheCity(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, 42, 2000)
	for day := 5; day < 42; day += 7 {
		town.Gather(towntest.Crowd{From: at(day, 9), Hours: 1, People: 60, At: field, Spread: 40})
	}
	data, options := scenario{posts: town.Table(), zone: time.UTC}.data(t), throng.DefaultForecastOptions()
	city := must(throng.Forecast(t.Context(), data, options)).Forecasts[0]
	week := 0.0
	for _, day := range city.Days {
		week += day.Expected
	}
	if len(city.Steps) != 7*24 || !city.Steps[0].Start.Equal(towntest.Time(at(42, 0))) || math.Abs(week/14_060-1) > 0.03 {
		t.Errorf("%d hours from %v, which add up to %.0f", len(city.Steps), city.Steps[0].Start, week)
	}
	options.Places = []throng.Place{{Name: "market", Centre: towntest.Plane.Unproject(field), RadiusM: 200}}
	hours := must(throng.Forecast(t.Context(), data, options)).Forecasts[0].Steps
	if friday, saturday := hours[4*24+9], hours[5*24+9]; friday.Expected > 2 || saturday.Low > 60 || saturday.Low < 25 || saturday.High < 60 {
		t.Errorf("Friday: %+v; Saturday: %+v", friday, saturday)
	}
}

func TestForecastRefusals(t *testing.T) {
	fortnight, oneDay := towntest.New(1, 14, 200), towntest.New(1, 1, 200)
	for want, c := range map[string]struct {
		town    *towntest.Town
		options throng.ForecastOptions
	}{
		"1 to 366 days":         {fortnight, throng.ForecastOptions{Days: 367}},
		"a radius above 0":      {fortnight, throng.ForecastOptions{Days: 1, Places: []throng.Place{{}}}},
		"latitude comes before": {fortnight, throng.ForecastOptions{Days: 1, Places: []throng.Place{{Centre: throng.Point{Lat: -0.19, Lon: 5.6}, RadiusM: 100}}}},
		"two days of posts":     {oneDay, throng.ForecastOptions{Days: 1}},
	} {
		_, err := throng.Forecast(t.Context(), scenario{posts: c.town.Table(), zone: time.UTC}.data(t), c.options)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
