package collect

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known"
)

func callerOf(service *standIn, interval time.Duration, keys ...string) *caller {
	c := newCaller(interval, keys...)
	c.now, c.sleep = service.now, service.sleep
	return c
}

// serveWeather has 1 mm an hour in its archive, which ends eight days before noon, and 2 mm in its forecast.
func serveWeather(w http.ResponseWriter, r *http.Request) {
	today := noon.Truncate(24 * time.Hour)
	past, _ := strconv.Atoi(r.FormValue("past_days"))
	ahead, _ := strconv.Atoi(r.FormValue("forecast_days"))
	from, to, rain := today.AddDate(0, 0, -past), today.AddDate(0, 0, ahead), 2
	if r.URL.Path == "/archive" {
		from, _ = time.Parse(time.DateOnly, r.FormValue("start_date"))
		to, _ = time.Parse(time.DateOnly, r.FormValue("end_date"))
		to, rain = to.AddDate(0, 0, 1), 1
	}
	if r.FormValue("apikey") != testKey || past > 92 || ahead > 16 || rain == 1 && to.After(today) {
		answer(400, `{"error": true, "reason": "Refused `+r.FormValue("apikey")+`"}`)(w, r)
		return
	}
	hourly := map[string][]any{}
	for at := from; at.Before(to); at = at.Add(time.Hour) {
		hourly["time"], hourly["precipitation"] = append(hourly["time"], at.Format("2006-01-02T15:04")), append(hourly["precipitation"], rain)
		if rain == 1 && at.After(today.AddDate(0, 0, -8)) {
			hourly["precipitation"][len(hourly["time"])-1] = nil
		}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{
		"latitude": json.Number(r.FormValue("latitude")), "longitude": json.Number(r.FormValue("longitude")),
		"hourly": hourly, "hourly_units": map[string]string{"precipitation": "mm"},
	})
}

func TestTheForecastGoesOnWhereTheArchiveEnds(t *testing.T) {
	day := func(n int) time.Time { return noon.Truncate(24*time.Hour).AddDate(0, 0, n) }
	for _, c := range []struct {
		from, to time.Time
		key      string
		want     string
	}{
		{day(-30), time.Time{}, testKey, fmt.Sprint(22*24+2*(24*24-1), " mm in 2 requests")},
		{day(-30), day(-20), testKey, "240 mm in 1 requests"},
		{day(0), day(1), testKey, "48 mm in 1 requests"},
		{day(20), day(21), testKey, "there is no weather for that span"},
		{day(0), day(1), "wrong-key", "400 Bad Request: Refused [key]"},
	} {
		service := newStandIn(t, noon, serveWeather)
		o := WeatherOptions{ForecastURL: service.URL, ArchiveURL: service.URL + "/archive", Key: c.key, At: geo.Point{Lat: 52.5, Lon: 13.4}, Zone: time.UTC, From: c.from, To: c.to}
		series, err := o.fetch(t.Context(), callerOf(service, 0, c.key))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(series.Over(c.from, cmp.Or(c.to, series[len(series)-1].End())).RainMM, " mm in ", len(service.requests), " requests")
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

const overpassAnswer = `{"elements": [
	{"type": "node", "lat": 52.5, "lon": 13.4, "tags": {"name": "Halt"}},
	{"type": "node", "lat": 52.54, "lon": 13.47, "tags": {"name": "In the box's corner"}},
	{"type": "way", "tags": {"name": "Arena"}, "geometry": [{"lat": 52.5, "lon": 13.41}, {"lat": 52.5, "lon": 13.412}, null, {"lat": 52.501, "lon": 13.411}, {"lat": 52.5, "lon": 13.41}]},
	{"type": "relation", "tags": {"name": "Park"}, "members": [{"type": "node", "lat": 52.51, "lon": 13.39},
		{"type": "way", "role": "outer", "geometry": [{"lat": 52.5, "lon": 13.38}, {"lat": 52.5, "lon": 13.4}, {"lat": 52.52, "lon": 13.4}]},
		{"type": "way", "role": "outer", "geometry": [{"lat": 52.5, "lon": 13.38}, {"lat": 52.52, "lon": 13.38}, {"lat": 52.52, "lon": 13.4}]},
		{"type": "way", "role": "inner", "geometry": [{"lat": 52.505, "lon": 13.385}, {"lat": 52.505, "lon": 13.395}, {"lat": 52.515, "lon": 13.39}, {"lat": 52.505, "lon": 13.385}]}]}]}`

func TestPlacesComeFromOverpassAndReadBack(t *testing.T) {
	service := newStandIn(t, noon, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.PostFormValue("data"), `nwr["place"~"^(square)$"]["name"](52.45`) {
			fmt.Fprint(w, overpassAnswer)
		}
	})
	service.faults[1] = answer(http.StatusTooManyRequests, "")
	area := geo.Circle{Centre: geo.Point{Lat: 52.5, Lon: 13.4}, RadiusM: 5000}
	places, err := fetchPlaces(t.Context(), callerOf(service, overpassPause), service.URL, area)
	var file bytes.Buffer
	if err := cmp.Or(err, known.WritePlaces(&file, places, PlacesCredit)); err != nil || service.requests[1].Sub(noon) < 30*time.Second {
		t.Fatalf("%v, with requests at %v", err, service.requests)
	}
	places, err = known.ReadPlaces(bytes.NewReader(file.Bytes()))
	if err != nil || len(places) != 3 || places[0].RadiusM != 60 || places[1].Name != "Arena" || !strings.Contains(file.String(), "OpenStreetMap contributors") {
		t.Fatalf("got %+v, %v", places, err)
	}
	if park := places[2]; park.District || !park.Contains(geo.Point{Lat: 52.518, Lon: 13.382}) || park.Contains(geo.Point{Lat: 52.508, Lon: 13.39}) {
		t.Errorf("the park is %+v", park)
	}

	service.faults[3] = answer(200, `{"elements": [{"type": "node", "lat": 52.5, "lon": 13.4, "tags": {"name": "Halt"}}], "remark": "runtime error: Query timed out"}`)
	for want, radius := range map[string]float64{"gave up": 5000, "over 150 km across": 100_000} {
		area.RadiusM = radius
		if _, err := fetchPlaces(t.Context(), callerOf(service, 0), service.URL, area); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzOverpass(f *testing.F) {
	f.Add(overpassAnswer)
	f.Fuzz(func(t *testing.T, text string) {
		places, _ := known.ReadOverpass([]byte(text))
		for _, place := range places {
			if place.Check() != nil {
				t.Errorf("read %+v", place)
			}
		}
	})
}
