package throng_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/testkit/towntest"
)

// stationTown is four weeks of trips as CSV, west of Greenwich, with a crowd at one station on each of some days.
// Each row has a station's name and a formula.
func stationTown(days int, crowdDays ...int) string {
	town := towntest.New(1, 28, 300)
	var file strings.Builder
	file.WriteString("time,lat,lon,station,remark\n")
	add := func(hour float64, at geo.XY, station string) {
		if point := towntest.Plane.Unproject(at); hour < towntest.At(days, 0) {
			fmt.Fprintf(&file, "%s,%.5f,%.5f,%s,\"=1+1, %d\"\n", towntest.Time(hour).Format(time.RFC3339), point.Lat, point.Lon, station, file.Len())
		}
	}
	for _, p := range town.Posts {
		add(p.Hour, p.At, "")
	}
	for _, day := range crowdDays {
		for range 60 {
			add(towntest.At(day, 23+2*town.Float64()), town.Around(towntest.Field, 30), "Harbour Gate")
		}
	}
	return file.String()
}

func detectIn(t *testing.T, file string, options throng.DetectOptions) (*throng.Data, *throng.Result) {
	t.Helper()
	data := must(throng.ReadFrom(t.Context(), "trips", strings.NewReader(file), throng.ReadOptions{Load: throng.LoadAll | throng.LoadRows}))
	options.FalseAlarmDays = 365
	return data, must(throng.Detect(t.Context(), data, options))
}

func TestAnEventIsNamedByTheBestSource(t *testing.T) {
	t.Parallel()
	file, field := stationTown(28, 20), towntest.Plane.Unproject(towntest.Field)
	district := throng.Place{Name: "Docks", Centre: field, RadiusM: 2000, District: true}
	for want, c := range map[string]struct {
		file   string
		places []throng.Place
	}{
		"Arena":        {file, []throng.Place{district, {Name: "Arena", Centre: field, RadiusM: 100}}},
		"Docks":        {file, []throng.Place{district}},
		"Harbour Gate": {file, nil},
		" km ":         {strings.Replace(file, "station", "other", 1), nil},
	} {
		if _, result := detectIn(t, c.file, throng.DetectOptions{Places: c.places}); len(result.Events) != 1 || !strings.Contains(result.Events[0].Place, want) {
			t.Errorf("got %+v, want one event at %q", result.Events, want)
		}
	}
}

func TestMembersAccountForTheCount(t *testing.T) {
	t.Parallel()
	file := stationTown(28, 20, 24)
	for _, live := range []bool{false, true} {
		data, result := detectIn(t, file, throng.DetectOptions{AsLive: live})
		header, rows, err := data.Members(result.Events)
		if err != nil || len(result.Events) != 2 || strings.Join(header, ",") != "event,time,lat,lon,station,remark" {
			t.Fatalf("got %d events, %v, %v", len(result.Events), header, err)
		}
		counts := map[string]int{}
		for row := range rows {
			counts[row[0]]++
			if line := strings.Join(row[1:5], ",") + `,"` + row[5] + "\"\n"; !strings.Contains(file, line) {
				t.Fatalf("%q is not a row of the file", line)
			}
		}
		for _, e := range result.Events {
			if counts[e.ID] != e.Observed {
				t.Errorf("live %v: %d rows for a count of %d", live, counts[e.ID], e.Observed)
			}
		}
	}
}

func TestEventsKeepTheirIDsAsTheFileGrows(t *testing.T) {
	t.Parallel()
	_, before := detectIn(t, stationTown(24, 18, 23, 26), throng.DetectOptions{Selection: throng.Selection{Sort: "time"}})
	for i := range before.Events {
		before.Events[i].ID = fmt.Sprint("old", i)
	}
	_, after := detectIn(t, stationTown(28, 18, 23, 26), throng.DetectOptions{Previous: before, Selection: throng.Selection{Sort: "time"}})
	var got []string
	for _, e := range after.Events {
		got = append(got, fmt.Sprint(strings.HasPrefix(e.ID, "old"), " ", e.Status, " ", e.Story == e.ID))
	}
	if want := []string{"true same true", "true changed true", "false new true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACrowdInAOnePlaceRegionIsLocal(t *testing.T) {
	t.Parallel()
	options := throng.DefaultReadOptions()
	options.Area = geo.Circle{Centre: towntest.Plane.Origin, RadiusM: 300}
	town := towntest.New(2, 28, 3000)
	var posts []throng.Post
	for i := range 300 {
		town.Posts = append(town.Posts, towntest.Post{Hour: towntest.At(20, 19+float64(i)/150), At: town.Around(towntest.Centre, 200)})
	}
	for _, p := range town.Posts {
		point := towntest.Plane.Unproject(p.At)
		posts = append(posts, throng.Post{Time: towntest.Time(p.Hour), Lat: point.Lat, Lon: point.Lon})
	}
	events := must(throng.Detect(t.Context(), must(throng.NewData(throng.NewPosts(posts), options)), throng.DefaultDetectOptions())).Events
	if len(events) == 0 || slices.ContainsFunc(events, func(e throng.Event) bool { return e.Scope != event.Local || e.Unit != event.Posts }) {
		t.Errorf("got %+v", events)
	}
}

func TestProfilesAgreeWithThePosts(t *testing.T) {
	t.Parallel()
	data, _ := detectIn(t, stationTown(28, 20), throng.DetectOptions{})
	result := must(throng.Places(t.Context(), data, throng.PlacesOptions{DetectOptions: throng.DetectOptions{FalseAlarmDays: 365}, Profiles: 20}))
	site, profile := result.Places[0], result.Profiles[0]
	if got := profile.Observed[20*24+23] + profile.Observed[21*24]; site.Name != "Harbour Gate" || site.Typical.Start != "23:00" || got != 60 {
		t.Errorf("got %+v, with %d in its two hours", site, got)
	}
	busiest := result.Profiles[1]
	observed := 0
	for _, count := range busiest.Observed {
		observed += count
	}
	if weekly := float64(observed) / 4; math.Abs(floats.Sum(busiest.Week)/weekly-1) > 0.15 || math.Abs(floats.Sum(busiest.Usual)/4/weekly-1) > 0.1 {
		t.Errorf("a week of %.0f is forecast as %.0f", weekly, floats.Sum(busiest.Week))
	}
}
