package throng_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/towntest"
)

var during, stationAt = towntest.During, towntest.StationAt

// comingAndGoing has a station that starts, one that stops, one that fails for three days and one that misses an afternoon.
func comingAndGoing(seed uint64) *towntest.Town {
	town := towntest.NewNetwork(seed, 42, 6, 1, 400)
	for _, absent := range []func(towntest.Post) bool{during(0, 0, at(30, 9)), during(1, at(32, 12), 1000), during(2, at(25, 0), 72), during(3, at(36, 11), 6)} {
		town.Thin(0, absent)
	}
	return town
}

func TestStationsThatStartStopOrFailAreNoEvents(t *testing.T) {
	try(t, func(r trial) error {
		town := comingAndGoing(r.seed)
		town.Multiply(4, during(4, at(38, 19), 3))
		found := r.detect(town).rare()
		return errors.Join(found.one("the whole network"), found.near(stationAt(4), 200).during(at(38, 19), 3).one("the crowd"))
	})
}

func TestZerosAreALullAndMissingRowsAreNot(t *testing.T) {
	try(t, func(r trial) error {
		town := towntest.NewNetwork(r.seed, 35, 6, 1, 400)
		town.Multiply(0, during(0, at(29, 9), 6))
		town.Thin(0, during(3, at(31, 9), 6))
		found := r.detect(town).rare()
		return errors.Join(found.one("the whole network"), found.of(event.Lull).near(stationAt(0), 200).during(at(29, 9), 6).one("the closed gate"))
	})
}

func TestEventsBeginAndEndOnTheReadingsIntervals(t *testing.T) {
	for _, every := range []float64{1.0 / 12, 1, 3, 24} {
		t.Run(fmt.Sprintf("%.2f hours", every), func(t *testing.T) {
			try(t, func(r trial) error {
				town, from, hours := towntest.NewNetwork(r.seed, 35, 4, every, 200), math.Floor(at(30, 12)/every+0.01)*every, max(3, every)
				town.Multiply(4, during(0, from, hours))
				found := r.detect(town).rare()
				if len(found) != 1 {
					return found.one("the crowd")
				}
				if e := found[0]; math.Abs(towntest.Hours(e.Start)-from) > 0.01 || e.End.Sub(e.Start).Hours() != hours || e.Unit != event.Counts {
					return fmt.Errorf("got %s from %v to %v, want counts for %v hours from %v", e.Unit, e.Start, e.End, hours, towntest.Time(from))
				}
				return nil
			})
		})
	}
}

func TestTheTableSaysWhenEachStationReported(t *testing.T) {
	t.Parallel()
	var got []string
	for _, s := range (scenario{posts: comingAndGoing(1).Table(), zone: time.UTC}).detect(t, throng.DefaultDetectOptions()).Regions[0].Stations[:4] {
		line := fmt.Sprintf("%s %v-%v %.2f", s.Name, towntest.Hours(s.First), towntest.Hours(s.Last), s.Reported)
		for _, pause := range s.Breaks {
			line += fmt.Sprintf(" but %v-%v", towntest.Hours(pause.Start), towntest.Hours(pause.End))
		}
		got = append(got, line)
	}
	if want := []string{"gate 0 729-1008 1.00", "gate 1 0-780 1.00", "gate 2 0-1008 0.93 but 600-672", "gate 3 0-1008 0.99"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAForecastGoesByTheStationsThatRemain(t *testing.T) {
	t.Parallel()
	whole, want := towntest.NewNetwork(1, 42, 6, 1, 400), 0.0
	for _, p := range whole.Posts {
		if p.Station != towntest.StationName(1) {
			want += float64(p.Count) / 6
		}
	}
	forecast := must(throng.Forecast(t.Context(), scenario{posts: comingAndGoing(1).Table(), zone: time.UTC}.data(t), throng.ForecastOptions{Days: 7})).Forecasts[0]
	week := 0.0
	for _, step := range forecast.Steps {
		week += step.Expected
	}
	if math.Abs(week/want-1) > 0.05 || forecast.Unit != event.Counts {
		t.Errorf("%.0f %s are forecast, and the five that remain count %.0f a week", week, forecast.Unit, want)
	}
}

func TestDailyReadingsAreForecastByTheDay(t *testing.T) {
	t.Parallel()
	data := scenario{posts: towntest.NewNetwork(1, 42, 4, 24, 100).Table(), zone: time.UTC}.data(t)
	steps := must(throng.Forecast(t.Context(), data, throng.ForecastOptions{Days: 7})).Forecasts[0].Steps
	if len(steps) != 7 || !steps[0].Start.Equal(towntest.Time(at(42, 0))) || steps[0].End.Sub(steps[0].Start) != 24*time.Hour || steps[0].Low == 0 {
		t.Errorf("got %+v", steps)
	}
}

func TestASnapshotKeepsTheStations(t *testing.T) {
	t.Parallel()
	town := comingAndGoing(1)
	town.Multiply(4, during(4, at(34, 19), 3))
	straight := must(throng.NewDetector("town", time.UTC, throng.DefaultDetectOptions()))
	straight.Add(town.Table())
	must(straight.Advance(t.Context(), towntest.Time(at(32, 15))))
	var snapshot bytes.Buffer
	must(0, straight.Snapshot(&snapshot))
	restored, end := must(throng.RestoreDetector(&snapshot)), towntest.Time(at(37, 0))
	want, got := must(straight.Advance(t.Context(), end)), must(restored.Advance(t.Context(), end))
	if len(want) == 0 || asJSON(t, got) != asJSON(t, want) || asJSON(t, restored.Stations()) != asJSON(t, straight.Stations()) {
		t.Errorf("got %s, want %s", asJSON(t, got), asJSON(t, want))
	}
}

func TestAChangeOfFormIsANoteAndNoEvent(t *testing.T) {
	const day = 30
	for note, change := range map[string]func(town *towntest.Town, p *towntest.Post){
		"the times are whole hours": func(_ *towntest.Town, p *towntest.Post) { p.Hour = math.Floor(p.Hour) + 1e-6 },
		"rounded to 0.01 degrees": func(_ *towntest.Town, p *towntest.Post) {
			exact := towntest.Plane.Unproject(p.At)
			p.At = towntest.Plane.Project(geo.Point{Lat: math.Round(exact.Lat*100) / 100, Lon: math.Round(exact.Lon*100) / 100})
		},
		"are stamped midnight": func(town *towntest.Town, p *towntest.Post) {
			if p.Day()%4 == 0 && town.IntN(2) == 0 {
				p.Hour = at(p.Day(), 0)
			}
		},
		`the source "b" joins`: func(town *towntest.Town, p *towntest.Post) {
			town.Posts = append(town.Posts, towntest.Post{Hour: at(p.Day(), 24*town.Float64()), At: town.Around(p.At, 100), Source: "b"})
		},
	} {
		t.Run(note, func(t *testing.T) {
			try(t, func(r trial) error {
				town := r.town(49, 1000)
				town.Gather(towntest.Crowd{From: at(45, 15), Hours: 2, People: 150, At: field, Spread: 60})
				for i, p := range town.Posts {
					p.Source = "a"
					if p.Day() >= day {
						change(town, &p)
					}
					town.Posts[i] = p
				}
				result := scenario{posts: town.Table(), zone: time.UTC}.detect(t, r.options)
				if notes := fmt.Sprint(result.Notes); strings.Count(notes, note) != 1 {
					return fmt.Errorf("the notes are %s", notes)
				}
				found := events(result.Events).rare()
				return errors.Join(found.one("the whole town"), found.near(field, 1000).one("the crowd"))
			})
		})
	}
}
