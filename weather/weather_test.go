package weather_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/weather"
)

func at(hour int) time.Time { return time.Date(2024, 3, 1, hour, 0, 0, 0, time.UTC) }

func hour(n int, rain, temp float64) weather.Observation {
	return weather.Observation{Start: at(n), Length: time.Hour, RainMM: rain, TempC: temp, SnowCM: math.NaN()}
}

func Example() {
	series := weather.Series{hour(0, 2, 10), hour(1, 0.5, 12), hour(3, 0, 12)}
	fmt.Println(series.Over(at(0), at(2)).RainMM, series.Over(at(0), at(2)).TempC, series.Over(at(0), at(4)).RainMM)
	// Output: 2.5 11 NaN
}

func TestADayIsSharedAmongItsHours(t *testing.T) {
	day := weather.Series{{Start: at(0), Length: 24 * time.Hour, RainMM: 12, TempC: 5, SnowCM: 4}}
	if got := day.Over(at(6), at(12)); got.RainMM != 3 || got.TempC != 5 || got.SnowCM != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestJSONKeepsUnknownApartFromZero(t *testing.T) {
	const want = `[{"start":"2024-03-01T00:00:00Z","end":"2024-03-01T01:00:00Z","rain_mm":0,"temp_c":-1.5}]`
	text, err := json.Marshal(weather.Series{hour(0, 0, -1.5)})
	if string(text) != want {
		t.Fatalf("got %s, %v", text, err)
	}
	var back weather.Series
	if err := json.Unmarshal(text, &back); err != nil || fmt.Sprint(back) != fmt.Sprint(weather.Series{hour(0, 0, -1.5)}) {
		t.Errorf("got %v, %v", back, err)
	}
}

func TestNewerObservationsReplaceOlder(t *testing.T) {
	got := weather.Series{hour(0, 1, 0), hour(1, 1, 0), hour(3, 1, 0)}.With(weather.Series{hour(1, 5, 0), hour(2, 5, 0)})
	if err := got.Check(); err != nil || got.Over(at(0), at(4)).RainMM != 12 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCheck(t *testing.T) {
	for want, series := range map[string]weather.Series{
		"starts before":    {hour(1, 0, 0), hour(0, 0, 0)},
		"-1 mm":            {hour(0, -1, 0)},
		"500 mm":           {hour(0, 500, 0)},
		"70 °C":            {hour(0, 0, 70)},
		"an hour or a day": {weather.Unknown(at(0), 3*time.Hour)},
	} {
		if err := series.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
