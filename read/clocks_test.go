package read

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/read/advice"
)

// withClocks returns a file that has each time of day, so many times, on each of some days.
func withClocks(name string, days, repeats int, clocks string) string {
	text := "Date," + name + ",lat,lon\n"
	for day := range days {
		for clock := range strings.FieldsSeq(clocks) {
			text += strings.Repeat(fmt.Sprintf("2023-05-%d,%s,1.5,2.5\n", 13+day, clock), repeats)
		}
	}
	return text
}

func spanOf(result *Result, err error) string {
	if err != nil {
		return err.Error()
	}
	show := func(unix int64) string { return time.Unix(unix, 0).UTC().Format("02 15:04") }
	return fmt.Sprint(show(slices.Min(result.Posts.Time)), " to ", show(slices.Max(result.Posts.Time)), " ", result.Skipped)
}

func TestWholeNumbersAreSettledByAllTheRows(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{withClocks("Time", 2, 1, "0 5 23"), "13 00:00 to 14 23:00"},
		{withClocks("Time", 2, 1, "302 1.405"), "13 03:02 to 14 14:05"},
		{withClocks("hour", 2, 6000, "5 2307"), "13 00:05 to 14 23:07"},
		{withClocks("hour", 2, 1, "1 12 24"), "13 00:00 to 14 23:00 map[]"},
		{withClocks("hour", 2, 1, "0 12 24"), "13 00:00 to 15 00:00 map[]"},
		{withClocks("hour", 2, 1, "3 4 5 6 7 8 9 10 11 99"), "13 03:00 to 14 11:00 map[unreadable time:2]"},
		{withClocks("Time", 2, 1, "1 30 48"), `to go by whole days, give Columns.Time="Date"`},
		{withClocks("ora", 2, 300, "0 1 2 3"), `if it is, give Columns.Time="Date+ora"`},
	} {
		if got := spanOf(From(t.Context(), "posts", strings.NewReader(c.text), Options{})); !strings.Contains(got, c.want) {
			t.Errorf("%.60q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestABatchDoesNotGuessTheUnit(t *testing.T) {
	for text, want := range map[string]string{
		withClocks("Time", 1, 1, "5 12"): "could be hours, or minutes", withClocks("hour", 1, 1, "5 24"): "13 05:00 to 14 00:00",
		withClocks("Time", 1, 1, "0005 0012"): "13 00:05 to 13 00:12", withClocks("Time", 1, 1, "5 112"): "13 00:05 to 13 01:12",
	} {
		if got := spanOf(Batch(t.Context(), strings.NewReader(text), Options{})); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestQuestionsHaveAnswersThatWork(t *testing.T) {
	table, noTimes, noPlaces := "time,lat,lon,Comptage\n", "time,seen_at,lat,lon\n", "time,lat,lon,lat_rounded,lon_rounded\n"
	for i := range 200 {
		at := time.Date(2023, 5, 13, i/2, 0, 0, 0, time.UTC).Format(time.DateTime)
		exactTime, exactPlace := "", ","
		if i%3 == 0 {
			exactTime, exactPlace = at, "1.501,2.501"
		}
		table += fmt.Sprintf("%s,1.5,2.%d,%d\n", at, i%2, 1+i*i%17)
		noTimes += exactTime + "," + at + ",1.5,2.5\n"
		noPlaces += at + "," + exactPlace + ",1.5,2.5\n"
	}
	for text, answer := range map[string]Columns{table: {Count: "Comptage"}, noTimes: {Time: "seen_at"}, noPlaces: {Lat: "lat_rounded", Lon: "lon_rounded"}} {
		_, err := From(t.Context(), "posts", strings.NewReader(text), Options{})
		var questions advice.Questions
		errors.As(err, &questions)
		var got Columns
		for _, setting := range questions.Answers() {
			*map[advice.Option]*string{advice.Count: &got.Count, advice.Time: &got.Time, advice.Lat: &got.Lat, advice.Lon: &got.Lon}[setting.Option] = setting.Value
		}
		if result, then := From(t.Context(), "posts", strings.NewReader(text), Options{Columns: got}); got != answer || then != nil || result.Posts.Len() != 200 {
			t.Errorf("%v led to %+v, and then %v", err, got, then)
		}
	}
	if _, err := From(t.Context(), "posts", strings.NewReader(table), Options{Columns: Columns{Count: "none"}}); err != nil {
		t.Errorf("told that nothing is a count: %v", err)
	}
}
