package report

import (
	"bytes"
	"context"
	"sync"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/simulate"
)

// markup would run in a page that took it for more than text.
const markup = `</script><img src=x onerror="window.ran=1"><!--`

// houston returns a result of two weeks with three events and a gap.
func houston(t testing.TB) *throng.Result {
	t.Helper()
	zone := must(time.LoadLocation("America/Chicago"))
	at := func(day, hour, minute int) time.Time { return time.Date(2017, 9, day, hour, minute, 0, 0, zone) }
	timeline := &throng.Curve{Start: at(1, 0, 0), StepMinutes: 60}
	for hour := range 14 * 24 {
		timeline.Observed, timeline.Expected = append(timeline.Observed, 50+hour%24), append(timeline.Expected, 60)
	}
	result := &throng.Result{
		Schema: throng.Schema, Input: throng.Input{Rows: 25900, Posts: 25871, Skipped: map[string]int{"no coordinates": 29}},
		Regions: []throng.RegionInfo{{
			Name: "houston", Zone: zone.String(), Posts: 25871, First: at(1, 0, 0), Last: at(14, 23, 59), Timeline: timeline,
		}},
		Gaps: []throng.Gap{{Region: "houston", Start: at(3, 2, 0), End: at(3, 9, 0)}},
		Events: []throng.Event{{
			ID: "game", Region: "houston", Kind: event.Surge, Scope: event.Local, Start: at(10, 10, 0), End: at(10, 15, 30),
			Lat: 29.6847, Lon: -95.4107, RadiusM: 220, Place: "near Bellaire",
			Footprint: &event.Polygon{Type: "Polygon", Coordinates: [][][2]float64{
				{{-95.413, 29.683}, {-95.409, 29.683}, {-95.409, 29.687}, {-95.413, 29.683}},
			}},
			Observed: 171, Expected: 4.2, Unit: "posts", Score: 88.1, RecurrenceDays: 36500,
			Tags: []string{"texans"}, Evidence: []event.Evidence{{Method: "scan", Detail: "a full stadium"}, {Method: "moran"}},
			Curve: &throng.Curve{
				Start: at(10, 9, 0), StepMinutes: 120, Observed: []int{3, 90, 80, 2}, Expected: []float64{1, 2, 2, 1},
				Low: []float64{0, 0, 0, 0}, High: []float64{4, 5, 5, 4},
			},
		}, {
			ID: "storm", Region: "houston", Kind: event.Lull, Scope: event.Citywide, Start: at(5, 6, 0), End: at(7, 12, 0),
			Lat: 29.76, Lon: -95.37, Observed: 1200, Expected: 3000, Unit: "posts", Score: 7, RecurrenceDays: 1100,
		}, {
			ID: "fair", Region: "houston", Kind: event.Surge, Scope: event.Local, Start: at(12, 0, 0), End: at(13, 0, 0),
			Lat: 29.75, Lon: -95.36, RadiusM: 100, Place: "near Midtown",
			Observed: 30, Expected: 0.2, Unit: "posts", Score: 3.8, RecurrenceDays: 45, Words: []string{"rides", "candy"},
		}},
	}
	for day := range 14 {
		date := clock.New(zone).Date(at(day+1, 12, 0).Unix())
		result.Days = append(result.Days, throng.Day{Region: "houston", Date: date, Score: new(float64(day % 10)), Unusual: day%10 > 5})
	}
	result.Days[0].Score = nil
	return result
}

// city is a small simulated city, long enough for every method. No test may change it.
var city = sync.OnceValues(func() (*throng.Data, []throng.Known) {
	options := simulate.DefaultOptions()
	options.PostsPerDay, options.Events, options.Centre = 300, 4, throng.Point{Lat: 29.74, Lon: -95.38}
	simulation := must(simulate.City(context.Background(), options))
	data := must(throng.NewData(simulation.Posts, throng.ReadOptions{Zone: simulation.Zone}))
	data.Regions[0].Name = "houston"
	return data, simulation.Known
})

func houstonPage(t testing.TB) Document {
	t.Helper()
	data, _ := city()
	return Detection(houston(t), data, 0)
}

func asFlag(option, value string) string { return "--" + option + " " + value }

func render(t testing.TB, document Document, options Options) string {
	t.Helper()
	var out bytes.Buffer
	if err := document.Write(&out, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
