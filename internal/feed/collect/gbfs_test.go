package collect

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"
)

// bikeStation is a station of the GBFS stand-in.
type bikeStation struct {
	name            string
	lat, lon        float64
	bikes, disabled int
	closed          bool
	reported        time.Time // if zero, the system's time
}

// bikeSystem serves a version of GBFS. Its own clock is behind by lag.
type bikeSystem struct {
	*standIn
	version  int
	lag      time.Duration
	stations []*bikeStation
}

func newBikeSystem(t *testing.T, now time.Time, version int) (*bikeSystem, *trial) {
	t.Helper()
	b := &bikeSystem{version: version}
	b.standIn = newStandIn(t, now, b.serve)
	source, err := NewGBFS(b.URL + "/gbfs.json?key=" + url.QueryEscape(testKey))
	if err != nil {
		t.Fatal(err)
	}
	tr := newTrial(t, b.standIn, source, source.caller)
	tr.Overlap = 0
	return b, tr
}

func (b *bikeSystem) stamp(t time.Time) any {
	if b.version == 3 {
		return t.Format(time.RFC3339)
	}
	return t.Unix()
}

func (b *bikeSystem) serve(w http.ResponseWriter, r *http.Request) {
	var data any
	switch name := path.Base(r.URL.Path); name {
	case "gbfs.json":
		var feeds []map[string]string
		for _, name := range []string{"system_information", "station_information", "station_status"} {
			feeds = append(feeds, map[string]string{"name": name, "url": b.URL + "/elsewhere/" + name})
		}
		data = map[string]any{"feeds": feeds}
		if b.version < 3 {
			data = map[string]any{"fr": data}
		}
	case "system_information":
		data = map[string]string{"timezone": map[bool]string{true: "Etc/UTC", false: "America/Los_Angeles"}[b.version == 1]}
	default:
		stations := make([]map[string]any, len(b.stations))
		for id, s := range b.stations {
			stations[id] = b.describe(s, name == "station_status")
			stations[id]["station_id"] = fmt.Sprint(id)
		}
		data = map[string]any{"stations": stations}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"last_updated": b.stamp(b.time.Add(-b.lag)), "ttl": 0, "data": data})
}

func (b *bikeSystem) describe(s *bikeStation, status bool) map[string]any {
	var name, installed, renting any = s.name, true, !s.closed
	noun, reported := "bikes", s.reported
	switch b.version {
	case 1:
		installed, renting = 1, map[bool]int{false: 1}[s.closed]
	case 3:
		noun, name = "vehicles", []map[string]string{{"text": s.name, "language": "en"}}
	}
	if !status {
		return map[string]any{"name": name, "lat": s.lat, "lon": s.lon}
	} else if reported.IsZero() {
		reported = b.time.Add(-b.lag)
	}
	return map[string]any{
		"num_" + noun + "_available": s.bikes, "num_" + noun + "_disabled": s.disabled,
		"is_installed": installed, "is_renting": renting, "last_reported": b.stamp(reported),
	}
}

// play polls at some minutes past noon, each after its change, and returns the readings in brief. A ? marks an undercount.
func (b *bikeSystem) play(tr *trial, minutes []int, change func(minute int)) string {
	tr.t.Helper()
	for _, minute := range minutes {
		b.time = noon.Add(time.Duration(minute)*time.Minute + b.lag)
		change(minute)
		if err := tr.run(); err != nil {
			tr.t.Fatal(err)
		}
	}
	var readings []string
	for _, p := range tr.posts() {
		readings = append(readings, fmt.Sprintf("%s %s=%d%s", p.Time[11:16], p.Venue, *p.Count, map[bool]string{true: "?"}[p.Undercounted]))
	}
	return strings.Join(readings, " ")
}

func (tr *trial) skipped(reason string) (count int) {
	for _, poll := range tr.polls {
		count += poll.Skipped[reason]
	}
	return count
}

func (b *bikeSystem) add(name string, bikes int) *bikeStation {
	b.stations = append(b.stations, &bikeStation{name: name, lat: 37.77, lon: -122.41, bikes: bikes})
	return b.stations[len(b.stations)-1]
}

func TestFallsBecomeReadingsInEveryVersion(t *testing.T) {
	for version := 1; version <= 3; version++ {
		b, tr := newBikeSystem(t, noon, version)
		b.lag = 20 * time.Minute
		busy, broken, shut := b.add("busy", 30), b.add("broken", 5), b.add("shut", 9)
		shut.closed = true
		got := b.play(tr, []int{0, 10, 10, 20, 30, 35}, func(minute int) {
			busy.bikes = map[int]int{0: 30, 10: 27, 20: 23, 30: 25, 35: 20}[minute]
			broken.bikes, broken.disabled, shut.bikes = 5-minute/10, minute/10, 9-minute/10
		})
		// The fall of four from 12:10 to 12:20 is shared between two quarter hours.
		if want := "05:00 busy=5 05:00 broken=0 05:15 busy=2 05:15 broken=0"; got != want || tr.skipped(faultClosed) != 3 {
			t.Errorf("version %d: got %s, and skipped %d", version, got, tr.skipped(faultClosed))
		}
		if through := tr.polls[len(tr.polls)-1].Through; !through.Equal(noon.Add(30 * time.Minute)) {
			t.Errorf("version %d is through %v", version, through)
		}
	}
}

func TestLateReadingsAreMarkedAndLongPausesAreGaps(t *testing.T) {
	b, tr := newBikeSystem(t, noon, 2)
	s := b.add("s", 0)
	got := b.play(tr, []int{5, 10, 15, 20, 25, 30, 60, 65, 70, 75, 300, 305, 310, 315}, func(minute int) { s.bikes = 100 - minute/5 })
	if want := "05:00 s=2? 05:15 s=3 05:30 s=3? 05:45 s=3? 06:00 s=3 10:00 s=3"; got != want || tr.skipped(faultUnwatched) != 45 {
		t.Errorf("got %s, and skipped %d", got, tr.skipped(faultUnwatched))
	}
	if len(tr.polls[6].Gaps) != 1 || len(tr.polls[10].Gaps) != 1 || len(tr.polls[7].Gaps) != 0 {
		t.Errorf("the polls are %+v", tr.polls)
	}
}

func TestAStationsOwnReportsAreHeeded(t *testing.T) {
	b, tr := newBikeSystem(t, noon, 2)
	early, stale, silent := b.add("early", 9), b.add("stale", 9), b.add("silent", 9)
	silent.reported = noon.Add(-48 * time.Hour)
	got := b.play(tr, []int{0, 10, 20, 30}, func(minute int) {
		if minute == 20 {
			early.bikes, early.reported = 3, noon.Add(14*time.Minute)
		}
		stale.bikes, stale.reported = 7, noon.Add(5*time.Minute)
		if minute == 0 || minute == 20 { // a cache gives the first state again
			stale.bikes, stale.reported = 9, noon
		}
	})
	if want := "05:00 early=6 05:00 stale=2 05:15 early=0 05:15 stale=0"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestSingleDeparturesFavourNoQuarterHour(t *testing.T) {
	b, tr := newBikeSystem(t, noon, 2)
	for range 900 {
		b.add("s", 1)
	}
	got := b.play(tr, []int{10, 25, 30}, func(minute int) {
		for _, s := range b.stations {
			s.bikes = map[int]int{10: 1}[minute]
		}
	})
	if early, late := strings.Count(got, "05:00 s=1"), strings.Count(got, "05:15 s=1"); early+late != 900 || math.Abs(float64(early)-300) > 50 {
		t.Errorf("%d and %d, where a third of the time was in the first", early, late)
	}
}

func TestWhatIsNoBikeSystemIsNamed(t *testing.T) {
	for want, fault := range map[string]http.HandlerFunc{
		"that of the system's gbfs.json": answer(200, `{"data": {"stations": []}}`),
		"lists no stations":              answer(200, `{"data": {"en": {"feeds": [{"name": "free_bike_status", "url": "x"}]}}}`),
		"403 Forbidden: bad [key]":       answer(403, `{"message": "bad `+testKey+`"}`),
	} {
		b, tr := newBikeSystem(t, noon, 2)
		b.faults[1] = fault
		if err := tr.run(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzStationStatus(f *testing.F) {
	f.Add(`{"station_id": 1, "num_bikes_available": 3, "is_renting": 1, "last_reported": 1741608100}`)
	f.Fuzz(func(t *testing.T, text string) {
		var status stationStatus
		_ = json.Unmarshal([]byte(text), &status)
		dock := &Dock{Bikes: 10, Open: true, Read: noon.Unix(), Lat: 1}
		feed := dockFeed{GBFS: new(GBFS), memory: &Memory{Docks: map[string]*Dock{"1": dock}}}
		r := reading{at: noon.Add(20 * time.Minute), before: noon, skipped: map[string]int{}}
		feed.update(status, r)
		accounted := r.skipped[faultClosed]
		for _, due := range dock.Due {
			accounted += due.Count
		}
		if accounted != max(0, 10-dock.Bikes) {
			t.Errorf("%d are accounted for in %+v", accounted, dock)
		}
	})
}
