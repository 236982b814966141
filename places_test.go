package throng_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/paulmach/orb"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/towntest"
)

func circle(name string, middle geo.XY, radiusM float64) throng.Place {
	return throng.Place{Name: name, Centre: towntest.Plane.Unproject(middle), RadiusM: radiusM}
}

func detectorOf(t *testing.T, town *towntest.Town, days int) *throng.Detector {
	detector := must(throng.NewDetector("town", time.UTC, throng.DefaultDetectOptions()))
	detector.Add(town.Table())
	must(detector.Advance(t.Context(), towntest.Time(at(days, 0))))
	return detector
}

func total(counts []int) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

func TestEveryFigureOfAPlaceIsThePlainCountOfItsRows(t *testing.T) {
	t.Parallel()
	town := towntest.New(1, 14, 3000)
	data, origin := scenario{posts: town.Table(), zone: time.UTC}.data(t), towntest.Plane.Origin
	places := []throng.Place{circle("door", geo.XY{X: 40, Y: 10}, 60), circle("hall", geo.XY{X: -130, Y: 70}, 200)}
	for i, name := range []string{"SW", "SE", "NW", "NE"} {
		west, south := origin.Lon+float64(i%2-1), origin.Lat+float64(i/2-1)
		places = append(places, geo.Outlined(name, orb.MultiPolygon{orb.Bound{Min: orb.Point{west + 1e-8, south + 1e-8}, Max: orb.Point{west + 1 + 1e-8, south + 1 + 1e-8}}.ToPolygon()}))
	}
	options := throng.PlacesOptions{DetectOptions: throng.DetectOptions{FalseAlarmDays: 365, Places: places}, Profiles: 20}
	profiles := must(throng.Places(t.Context(), data, options)).Profiles
	forecasts := must(throng.Forecast(t.Context(), data, throng.ForecastOptions{Days: 1, Places: places})).Forecasts
	detector := detectorOf(t, town, 14)
	for i, place := range places {
		posts, want := data.Regions[0].Posts, make([]int, 14*24)
		for row := range posts.Len() {
			if place.Contains(posts.Point(row)) {
				want[int(towntest.Hours(time.Unix(posts.Time[row], 0)))]++
			}
		}
		profile := profiles[slices.IndexFunc(profiles, func(p event.Profile) bool { return p.Name == place.Name })]
		live := must(detector.Forecast(place, 1))
		if !slices.Equal(profile.Observed, want) || !slices.Equal(forecasts[i].Recent.Observed, want[7*24:]) || !slices.Equal(live.Recent.Observed, want[7*24:]) {
			t.Errorf("%s has %d rows, %d in the last week; its profile has %d, its forecast %d and the detector's %d", place.Name,
				total(want), total(want[7*24:]), total(profile.Observed), total(forecasts[i].Recent.Observed), total(live.Recent.Observed))
		}
		// A stream's priors are some days old, which may move it by a little of a day's own noise.
		if fromFile, fromStream := forecasts[i].Days[0].Expected, live.Days[0].Expected; math.Abs(fromStream-fromFile) > max(0.03*fromFile, math.Sqrt(fromFile)/5) {
			t.Errorf("%s is forecast %v from a file and %v from a stream", place.Name, fromFile, fromStream)
		}
	}
}

// Nobody else posts before 06:00, so a count at 04:00 is the resident's, wherever it shows.
func TestNoFigureShowsAResidentsHours(t *testing.T) {
	t.Parallel()
	const days = 21
	town, home := towntest.New(1, days, 600).WithAuthors(20_000), geo.XY{X: field.X + 30, Y: field.Y}
	town.Gather(towntest.Crowd{Hours: at(days, 0), People: 1500, At: geo.XY{X: field.X - 500, Y: field.Y}, Spread: 10})
	town.Gather(towntest.Crowd{From: at(19, 6), Hours: 2, People: 200, At: field, Spread: 40})
	town.Thin(0, func(p towntest.Post) bool { return int(p.Hour)%24 < 6 })
	for day := range days {
		town.Posts = append(town.Posts, towntest.Post{Hour: at(day, 4.5), At: home, Author: "resident"})
	}
	hides := func(what string, start time.Time, stepMinutes int, counts []int) {
		for i, count := range counts {
			if start.Add(time.Duration(i*stepMinutes)*time.Minute).Hour() == 4 && count > 0 {
				t.Errorf("%s shows the resident", what)
				return
			}
		}
	}
	curveHides := func(what string, c *throng.Curve) { hides(what, c.Start, c.StepMinutes, c.Observed) }
	data := scenario{posts: town.Table(), zone: time.UTC}.data(t)
	places := []throng.Place{circle("home", home, 10), circle("street", home, 900), circle("everywhere", centre, 50_000)}
	options := throng.PlacesOptions{DetectOptions: throng.DefaultDetectOptions(), Profiles: 200}
	options.Places = places
	options.Planned = []throng.Known{{Name: "night", Start: towntest.Time(at(9, 4)), End: towntest.Time(at(9, 5)), Centre: &places[0].Centre, RadiusM: 10}}
	for _, options.AsLive = range []bool{false, true} {
		result := must(throng.Places(t.Context(), data, options))
		curveHides("the timeline", result.Regions[0].Timeline)
		for _, p := range result.Profiles {
			hides("a profile", towntest.Start, 60, p.Observed)
		}
		crowd := events(result.Events).near(field, 100)
		check(t, crowd.one("the crowd beside the home"))
		for _, e := range result.Events {
			curveHides("an event's curve", e.Curve)
		}
		for _, site := range result.Places {
			if site.Week != nil && site.Week[4] > 0.3 {
				t.Errorf("the week of %s shows the resident", site.Name)
			}
		}
		if result.Planned[0].Observed > 0 {
			t.Errorf("a planned entry shows the resident: %+v", result.Planned[0])
		}
	}
	detector := detectorOf(t, town, days)
	curveHides("a detector's timeline", detector.Timeline())
	for _, place := range append(places, throng.Place{}) {
		asked := throng.ForecastOptions{Days: 1, Places: slices.DeleteFunc([]throng.Place{place}, func(p throng.Place) bool { return p.RadiusM == 0 })}
		curveHides("the forecast of "+place.Name, must(throng.Forecast(t.Context(), data, asked)).Forecasts[0].Recent)
		curveHides("a detector's forecast of "+place.Name, must(detector.Forecast(place, 1)).Recent)
	}
}
