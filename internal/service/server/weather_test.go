//go:build unix

package server

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/testkit/towntest"
	"github.com/throng/throng/weather"
)

const wetDay = 26

// rainyTown loses two thirds of its posts on each wet day. Its weather reaches two days past them, and the second is wet.
func rainyTown() (throng.Region, weather.Series) {
	const days = 28
	town, wet := towntest.New(1, days, 1500), []int{5, 9, 13, 17, 22, wetDay, days + 1}
	town.Thin(1.0/3, func(p towntest.Post) bool { return slices.Contains(wet, p.Day()) })
	var series weather.Series
	for day := range days + 2 {
		o := weather.Unknown(towntest.Time(towntest.At(day, 0)), 24*time.Hour)
		o.RainMM = 0
		if slices.Contains(wet, day) {
			o.RainMM = 25
		}
		series = append(series, o)
	}
	return throng.Region{Name: "town", Zone: time.UTC, Posts: town.Table()}, series
}

func TestAWetDaysLullIsExplainedAfterACrash(t *testing.T) {
	t.Parallel()
	region, series := rainyTown()
	detector := must(throng.NewDetector("town", time.UTC, throng.DefaultDetectOptions()))
	must(0, detector.AddWeather(series))
	detector.Add(region.Posts)
	want := must(detector.Advance(t.Context(), endOf(region)))

	p, s := alone(t)
	server := p.start(t)
	if got := s.push(upTo(region, 3, 4), push.Options{Weather: series}).Weather; got.Accepted != len(series) {
		t.Errorf("the first push: %+v", got)
	}
	server.end(syscall.SIGKILL)
	p.start(t)
	s.push(region, push.Options{})
	s.hasExactly(region, want)
	events := get[api.EventPage](s, town+"/events?order=time").Events
	last := events[slices.IndexFunc(events, func(e api.EventState) bool { return e.Kind == event.Lull })]
	if int(towntest.Hours(last.Start))/24 != wetDay || last.Novelty != event.Explained || !strings.Contains(last.Because, "25 mm") {
		t.Errorf("the last lull is at %v, %s (%s)", last.Start, last.Novelty, last.Because)
	}

	sameJSON(t, "the observations", get[api.Weather](s, town+"/weather").Observations, series)
	if got := s.push(region, push.Options{Weather: series}).Weather; got.Accepted != 0 || got.Skipped["unchanged"] != len(series) {
		t.Errorf("the same weather again: %+v", got)
	}
	effects := get[api.Report](s, town+"/report").Regions[0].Weather
	if len(effects) == 0 || effects[0].Change > -0.2 {
		t.Errorf("the report's effects are %+v", effects)
	}
	sameJSON(t, "the effects", effects, detector.WeatherEffects())
	forecast := get[throng.PlaceForecast](s, town+"/forecast?days=2")
	sameJSON(t, "the forecasts", forecast, must(detector.Forecast(throng.Place{}, 2)))

	wetHours := get[api.Places](s, town+"/places").Profiles[0].Ahead[24:48]

	// A correction needs no new slot to reach the report, the forecast and the places.
	for i := range series {
		series[i].RainMM = 0
	}
	must(s.SendWeather(t.Context(), "town", series))
	s.settled("town")
	if effects := get[api.Report](s, town+"/report").Regions[0].Weather; len(effects) > 0 {
		t.Errorf("with no rain, the effects are %+v", effects)
	}
	if wet, dry := forecast.Days[1].Expected, get[throng.PlaceForecast](s, town+"/forecast?days=2").Days[1].Expected; wet > 0.7*dry {
		t.Errorf("the forecast is %v with rain and %v without", wet, dry)
	}
	if wet, dry := slices.Max(wetHours), slices.Max(get[api.Places](s, town+"/places").Profiles[0].Ahead[24:48]); wet > 0.7*dry {
		t.Errorf("a place's busiest hour is %v with rain and %v without", wet, dry)
	}
}

func TestAGameWithNoCrowdAlertsAndTheOthersDoNot(t *testing.T) {
	t.Parallel()
	city, field := towntest.New(1, 25, 600), towntest.Plane.Unproject(towntest.Field)
	var games []throng.Known
	for _, day := range []int{5, 8, 11, 14, 17, 20, 23, 26} {
		from := towntest.At(day, 18)
		games = append(games, throng.Known{Name: fmt.Sprint("game ", day), Start: towntest.Time(from), End: towntest.Time(from + 2), Centre: &field, RadiusM: 200})
		for i := 0; day < 23 && i < 80; i++ {
			city.Posts = append(city.Posts, towntest.Post{Hour: from + 2*city.Float64(), At: city.Around(towntest.Field, 40)})
		}
	}
	region := throng.Region{Name: "town", Zone: time.UTC, Posts: city.Table()}
	p, s := alone(t)
	desk := newReceiver(t)
	p.Webhooks = desk.config
	server := p.start(t)
	s.push(upTo(region, 3, 4), push.Options{Planned: games})
	server.end(syscall.SIGKILL)
	p.start(t)
	s.push(region, push.Options{})

	var heard []string
	for _, alert := range s.delivered(desk) {
		heard = append(heard, fmt.Sprint(alert.Stage, " ", alert.Event.Novelty, ": ", alert.Event.Because))
	}
	if want := []string{"opened surprise: no crowd came to game 23", "closed surprise: no crowd came to game 23"}; !slices.Equal(heard, want) {
		t.Errorf("the webhook heard %q", heard)
	}
	if planned := get[api.EventPage](s, town+"/events?novelty=planned").Total; planned != 6 {
		t.Errorf("%d games are on record as planned, want 6", planned)
	}
	if shift := get[api.Shift](s, "/v1/shift"); shift.Waiting != 1 || shift.Unhandled[0].Event.Kind != event.Lull {
		t.Errorf("the shift is %+v", shift)
	}
	days := get[throng.PlaceForecast](s, fmt.Sprintf("%s/forecast?days=2&at=%f,%f,300m", town, field.Lat, field.Lon)).Days
	if days[0].Expected > 10 || days[1].Expected < 40 {
		t.Errorf("the field's forecast for a free day and a game is %+v", days)
	}
	if ahead := get[api.Places](s, town+"/places").Profiles[0].Ahead; ahead[18] > 5 || ahead[24+18] < 20 {
		t.Errorf("its profile expects %v and %v at 18:00", ahead[18], ahead[24+18])
	}
}

func TestWeatherThatCannotBeIsRefused(t *testing.T) {
	s := serveTown(t, nil)
	const path, hour = town + "/weather", `"start": "2025-03-01T10:00:00Z", "end": "2025-03-01T11:00:00Z"`
	list := func(observations string) string { return `{"observations": [` + observations + `]}` }
	for body, want := range map[string]string{
		`[]`:                                                     "the body must be",
		list(`{` + hour + `, "rain_in": 1}`):                     "unknown field",
		list(`{` + hour + `, "rain_mm": 900}`):                   "900 mm of rain cannot be",
		list(`{` + hour + `}, {` + hour + `}`):                   "starts before",
		list(`{"rain_mm": 1}`):                                   "needs a start",
		list(`{"start": "2025-03-01T10:00:00Z"}`):                "an hour or a day",
		list(strings.ReplaceAll(`{`+hour+`}`, "2025", "2925")):   "a year from now",
		list(strings.Repeat(`{}, `, api.MaxObservations) + `{}`): "may hold 10000",
	} {
		s.expect(http.StatusBadRequest, want, "POST", path, body)
	}
	s.expect(http.StatusRequestEntityTooLarge, "bytes", "POST", path, strings.Repeat(" ", maxWeatherBytes+1))
	s.expect(http.StatusForbidden, "viewer", "POST", path, list(`{`+hour+`}`), "Authorization", "Bearer "+viewerToken)
	s.expect(http.StatusNotFound, "no region", "POST", "/v1/regions/nowhere/weather", list(""))
	s.expect(http.StatusOK, `{"observations":[]}`, "GET", path, "", "Authorization", "Bearer "+viewerToken)

	s.expect(http.StatusOK, `"accepted":1`, "POST", path, list(`{`+hour+`, "rain_mm": 0}`))
	s.expect(http.StatusOK, `"end":"2025-03-01T12:00:00+01:00","rain_mm":0}`, "GET", path, "")
	s.expect(http.StatusNoContent, "", "DELETE", town, "")
	s.makeTown()
	s.expect(http.StatusOK, `{"observations":[]}`, "GET", path, "")
}

func TestAServersBriefTellsOfItsLastWeek(t *testing.T) {
	t.Parallel()
	s, _ := serve(t, testOptions(t.TempDir()))
	s.expect(200, "", "PUT", town, `{"tz": "UTC", "clock": "manual"}`)
	s.expect(409, "still learning", "GET", town+"/brief", "")
	region, series := rainyTown()
	s.push(region, push.Options{Weather: series})
	result := get[throng.BriefResult](s, town+"/brief")
	total := result.Totals[0]
	if rows := region.Posts.Between(total.Start.Unix(), total.End.Unix()).Len(); total.Observed != rows || total.End.Sub(total.Start) != 7*24*time.Hour || len(result.Forecasts) != 1 {
		t.Errorf("of %d rows, the total is %+v, with %d forecasts", rows, total, len(result.Forecasts))
	}
	s.expect(200, "25 mm of rain: citywide, a lull", "GET", town+"/brief?format=text&since=21d", "", "Authorization", "Bearer "+viewerToken)
	s.expect(200, "&lt;b&gt;trips", "GET", town+"/brief?format=html&unit=<b>trips", "")
	s.expect(400, "since", "GET", town+"/brief?since=lately", "")
	s.expect(422, "format", "GET", town+"/brief?format=csv", "")
}
