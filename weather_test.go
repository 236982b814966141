package throng_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testkit/datasets"
)

// fourDays has posts in Berlin from 1 to 4 March 2024.
func fourDays(t *testing.T) *throng.Data {
	t.Helper()
	data, err := throng.ReadFrom(t.Context(), "posts", strings.NewReader("time,lat,lon\n2024-03-01 12:00,52.5,13.4\n2024-03-04 12:00,52.51,13.41\n"), throng.DefaultReadOptions())
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func folderOf(t *testing.T, texts ...string) string {
	t.Helper()
	folder := t.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(folder, string(rune('a'+i))), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestWeatherMustBeOfThePostsPlaceAndTime(t *testing.T) {
	region := fourDays(t).Regions[0]
	for text, want := range map[string]string{
		"date,rain_mm\n2023-03-01,1":                   "another time: it has none of the posts' days, 2024-03-01 to 2024-03-04, and runs from 2023-03-01 to 2023-03-01",
		"date,rain_mm,lat,lon\n2024-03-01,1,48.1,11.6": "another place",
	} {
		if _, _, err := throng.ReadWeather(t.Context(), filepath.Join(folderOf(t, text), "a"), region); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	series, notes, err := throng.ReadWeather(t.Context(), folderOf(t, "date,rain_mm\n2024-03-01,1\n2024-03-02,2", "date,rain_mm\n2024-03-02,5\n2024-03-09,0"), region)
	if err != nil || len(series) != 3 || series[1].RainMM != 5 || len(notes) != 1 || !strings.HasSuffix(notes[0], "unknown for 50% of the posts' time") {
		t.Errorf("got %v, %q, %v", series, notes, err)
	}
}

func TestRepeatsSpanThePostsAndTheDaysAhead(t *testing.T) {
	path := filepath.Join(folderOf(t, "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20200101T190000\nRRULE:FREQ=DAILY\nGEO:52.5;13.4\nEND:VEVENT\nEND:VCALENDAR\n"), "a")
	planned, _, err := throng.ReadPlanned(path, fourDays(t), throng.PlannedOptions{DaysAhead: 7})
	if err != nil || len(planned) != 11 || planned[0].Start.Format(time.RFC3339) != "2024-03-01T19:00:00+01:00" {
		t.Errorf("got %v, %v", planned, err)
	}
}

func TestRealWeatherIsReadWithoutDoubts(t *testing.T) {
	for _, set := range []string{"bikes-sf-2014", "bikes-seattle-2015", "uber-nyc-2014", "walkers-melbourne-2012", "taxis-terminal5-2013"} {
		series, notes, err := throng.ReadWeather(t.Context(), filepath.Join(datasets.Folder(t, set), "weather.csv"), throng.Region{Zone: time.UTC})
		if err != nil || len(notes) > 0 || len(series) < 90 {
			t.Errorf("%s: %d days, %q, %v", set, len(series), notes, err)
		}
	}
}
