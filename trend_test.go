package throng_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/datasets"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/simulate"
)

// trendsOf returns those of the places, the districts and the categories, by name. Its districts are a grid round a point.
func trendsOf(t *testing.T, s scenario, places ...throng.Place) (map[string]*event.Trend, *throng.PlacesResult) {
	t.Helper()
	options := throng.DefaultPlacesOptions()
	options.Methods, options.Places = []string{"scan"}, places
	for i := range 9 {
		centre := geo.NewPlane(s.centre).Unproject(geo.XY{X: float64(i%3-1) * 3000, Y: float64(i/3-1) * 3000})
		options.Places = append(options.Places, throng.Place{Name: fmt.Sprint("Ward ", i), Centre: centre, RadiusM: 1500, District: true})
	}
	result, trends := must(throng.Places(t.Context(), s.data(t), options)), map[string]*event.Trend{}
	for _, site := range result.Places {
		if site.Trend != nil {
			trends[site.Name] = site.Trend
		}
	}
	for _, total := range result.Categories {
		if total.Trend != nil {
			trends["#"+total.Name] = total.Trend
		}
	}
	return trends, result
}

func townScenario(town *towntest.Town) scenario {
	return scenario{posts: town.Table(), zone: time.UTC, centre: towntest.Plane.Origin}
}

// daily adds about so many posts to each of twelve weeks' days.
func daily(town *towntest.Town, place geo.XY, tag string, posts func(day float64) float64) {
	for day := range 84 {
		people := 0
		for waited := town.ExpFloat64(); waited < posts(float64(day)+0.5); waited += town.ExpFloat64() {
			people++
		}
		town.Gather(towntest.Crowd{From: at(day, 8), Hours: 14, People: people, At: place, Spread: 50, Tag: tag})
	}
}

func doubling(day float64) float64 { return 20 * (1 + day/84) }

func TestAPlaceThatDoublesInTwelveWeeksIsFoundUnnamed(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	const towns = 20
	found, held := 0, 0
	for seed := range uint64(towns) {
		town := towntest.New(seed, 84, []int{300, 1000}[seed%2])
		daily(town, field, "", doubling)
		_, result := trendsOf(t, townScenario(town))
		for _, site := range result.Places {
			if trend := site.Trend; trend != nil && trend.Direction == event.Rising && towntest.Plane.Project(geo.Point{Lat: site.Lat, Lon: site.Lon}).To(field) < 300 {
				found++
				if trend.Low <= 100 && 100 <= trend.High {
					held++
				}
				break
			}
		}
	}
	t.Logf("found in %d of %d towns, with the doubling in its range in %d", found, towns, held)
	if 10*found < 9*towns || 10*held < 8*found {
		t.Fail()
	}
}

func TestFewCitiesWithNoChangeShowATrend(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	const cities = 20
	shown := 0
	for seed := range uint64(cities) {
		options := simulate.DefaultOptions()
		options.Seed, options.Days, options.PostsPerDay, options.Events = seed, 56+28*int(seed%3), []int{300, 1000}[seed%2], 0
		city := must(simulate.City(t.Context(), options))
		if trends, _ := trendsOf(t, scenario{posts: city.Posts, zone: city.Zone, centre: options.Centre}); len(trends) > 0 {
			t.Logf("seed %d: %v", seed, trends)
			shown++
		}
	}
	if 10*shown > cities {
		t.Errorf("%d of %d cities show a trend", shown, cities)
	}
}

func TestATrendIsAgainstTheCityAndOpeningIsNone(t *testing.T) {
	t.Parallel()
	town, depot := towntest.New(1, 84, 800), geo.XY{X: 8000, Y: -8000}
	daily(town, field, "tram", func(day float64) float64 { return 90 * math.Pow(2, -day/84) })
	daily(town, depot, "", func(day float64) float64 { return 40 * math.Floor(min(day/30, 1)) })
	town.Thin(0, func(p towntest.Post) bool { return town.Float64() > 0.5+p.Hour/at(168, 0) }) // the whole city doubles
	trends, _ := trendsOf(t, townScenario(town), circle("Field", field, 250), circle("Depot", depot, 250))
	for _, name := range []string{"Field", "#tram"} {
		if trend := trends[name]; trend == nil || trend.Direction != event.Falling || trend.Low > -50 || trend.High < -50 || trend.Weeks() != 12 {
			t.Errorf("%s is %v, want halved", name, trend)
		}
	}
	if len(trends) != 2 {
		t.Errorf("got %v", trends)
	}
}
