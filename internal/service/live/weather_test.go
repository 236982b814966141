package live

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/weather"
)

// rain has an observation for each amount, from the start of a town on.
func rain(length time.Duration, from int, amounts ...float64) (series weather.Series) {
	for i, mm := range amounts {
		o := weather.Unknown(towntest.Start.Add(time.Duration(from+i)*length), length)
		o.RainMM = mm
		series = append(series, o)
	}
	return series
}

func TestTheIndexFollowsTheOrderOfTheLog(t *testing.T) {
	var index weatherIndex
	for _, part := range []weatherPart{{1, rain(time.Hour, 0, 1, 1, 1, 1)}, {3, rain(time.Hour, 2, 3)}, {2, rain(time.Hour, 1, 2, 2)}} {
		index.add(part)
	}
	if got, want := fmt.Sprint(index.all(), index.between(1, 2)), fmt.Sprint(rain(time.Hour, 0, 1, 2, 3, 1), rain(time.Hour, 1, 2)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	index.add(weatherPart{4, rain(time.Hour, 4, make([]float64, api.MaxObservations-1)...)})
	if all := index.all(); len(all) != api.MaxObservations || towntest.Hours(all[0].Start) != 3 {
		t.Errorf("it keeps %d from %v", len(all), all[0].Start)
	}
}

func TestWeatherOutlastsItsRecordAndItsSnapshot(t *testing.T) {
	const days = 20
	w, ctx := newTown(t), t.Context()
	must(0, w.Regions.Delete(ctx, "town"))
	must(0, w.Regions.Put(ctx, "town", []byte(`{"tz": "UTC", "clock": "manual"}`)))
	city, amounts := towntest.New(1, days, 600), make([]float64, days)
	for day := 3; day < days; day += 4 {
		amounts[day] = 25
	}
	city.Thin(0.3, func(p towntest.Post) bool { return amounts[p.Day()] > 0 })
	series, end := rain(24*time.Hour, 0, amounts...), towntest.Time(towntest.At(days, 0))
	must(w.Logs.AddWeather(ctx, "town", series))
	expired := must(w.store.state(ctx, logStream("town"), "")).LastSeq
	must(0, sendSpan(t, w.Service, "town", city.Table(), towntest.Start, end))
	detector := must(throng.NewDetector("town", time.UTC, throng.DefaultDetectOptions()))
	must(0, detector.AddWeather(series))
	detector.Add(city.Table())
	must(detector.Advance(ctx, end))
	want := string(must(json.Marshal(detector.WeatherEffects())))

	check := func(after string) *owner {
		t.Helper()
		o := w.owner()
		if effects := o.overview().Effects; len(effects) == 0 || string(must(json.Marshal(effects))) != want {
			t.Errorf("after %s the effects are %+v, want %s", after, effects, want)
		}
		return o
	}
	must(0, check("the first run").snapshot(ctx))
	o := check("a restart")
	o.claim.Snapshot.Detector, o.claim.Detector = "older", "older"
	must(0, o.commit(ctx))
	check("an upgrade")
	must(0, w.store.purge(ctx, logStream("town"), logSubject("town"), expired+1))
	check("its record has expired")

	got := must(w.Logs.AddWeather(ctx, "town", append(rain(24*time.Hour, -60, 1), series...)))
	if got.Accepted != 0 || got.Skipped[skippedOld] != 1 || must(w.Reports.RegionNow(ctx, "town")).Backlog != 0 {
		t.Errorf("weather that is of no use: %+v", got)
	}
}
