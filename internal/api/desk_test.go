package api

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/throng/throng/event"
)

func TestAMuteCoversOnlyWhatItNames(t *testing.T) {
	crowd := &event.Event{Scope: event.Local, Lat: 52.5, Lon: 13.4, Place: "Canal Hall", District: "Mitte", Tags: []string{"gig", "live", "encore", "fire"}}
	talk := &event.Event{Scope: event.Citywide, Lat: 52.5, Lon: 13.4, Place: "Berlin", Words: []string{"gig"}}
	for request, want := range map[string][2]bool{
		`"tag": "#Gig"`: {true, true}, `"tag": "fire"`: {}, `"place": "canal hall"`: {true, false}, `"place": "Mitte"`: {true, false}, `"place": "Berlin"`: {},
		`"centre": {"lat": 52.501, "lon": 13.4}, "radius_m": 200`: {true, false}, `"centre": {"lat": 52.51, "lon": 13.4}, "radius_m": 200`: {},
		`"tag": "gig", "place": "Old Market"`: {},
	} {
		var asked MuteRequest
		err := json.Unmarshal([]byte(`{"for": "1h", `+request+`}`), &asked)
		mute, refusal := asked.Mute(time.Now())
		if got := [2]bool{mute.Covers(crowd), mute.Covers(talk)}; got != want || err != nil || refusal != nil {
			t.Errorf("%s: covers the crowd and the talk: %v, want %v (%v, %v)", request, got, want, err, refusal)
		}
	}
	for _, asked := range []MuteRequest{{For: "1h"}, {For: "1h", Cover: Cover{Tag: "#"}}, {For: "soon", Cover: Cover{Tag: "a"}}, {For: "1h", Cover: Cover{RadiusM: 5}}} {
		if _, err := asked.Mute(time.Now()); err == nil {
			t.Errorf("%+v was taken", asked)
		}
	}
}

func TestANoteKeepsWhatWasWrittenMeanwhile(t *testing.T) {
	for _, c := range []struct{ seen, current, written, want string }{
		{"", "", "A gig", "A gig"},
		{"A gig", "A gig", "A fair", "A fair"},
		{"A gig", "A gig", "", ""},
		{"", "Police told", "A gig", "Police told / A gig"},
		{"", "Police told / A gig", "A gig", "Police told / A gig"},
		{"A gig.", "A gig. Police told", "A gig. Sold out", "A gig. Police told / Sold out"},
		{"A gig.", "A fair", "A gig. Sold out", "A fair / A gig. Sold out"},
		{"A gig", "A fair", "", "A fair"},
	} {
		if got := (Handling{Note: c.current}).With(Review{Note: &c.written, NoteWas: &c.seen}, time.Time{}).Note; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
