package server

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/push"
)

// format1.zip holds a data folder as the first release left it, in the middle of a football
// match; what that server then said of its region and its events; and the posts that follow.
func TestAFolderOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	dir, archive := t.TempDir(), must(zip.OpenReader("testdata/format1.zip"))
	defer archive.Close()
	must(0, os.CopyFS(dir, archive))
	var before api.Region
	var told api.EventPage
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "region.json"))), &before))
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "events.json"))), &told))

	s, stop := serve(t, testOptions(filepath.Join(dir, "data")))
	region := s.settled("town")
	sameJSON(t, "the settings", region.Settings, before.Settings)
	sameJSON(t, "the counts", region.Tally, before.Tally)
	byID := func(a, b api.EventState) int { return strings.Compare(a.ID, b.ID) }
	sameJSON(t, "the events", slices.SortedFunc(slices.Values(must(s.Events(t.Context(), "town"))), byID), slices.SortedFunc(slices.Values(told.Events), byID))

	alerts := s.stream("/v1/alerts?all=true")
	rest := must(throng.Read(t.Context(), []string{filepath.Join(dir, "rest.csv")}, throng.DefaultReadOptions())).Regions[0]
	rest.Name = "town"
	s.push(rest, push.Options{})
	match := told.Events[slices.IndexFunc(told.Events, func(e api.EventState) bool { return e.Open })]
	stages := ""
	for concert := false; !concert; {
		alert := alerts.take(1)[0]
		switch e := alert.Event; {
		case e.ID == match.ID:
			stages += string(alert.Stage[0])
		case e.Start.Before(*before.JudgedUntil):
			t.Errorf("an old event is told again: %+v", e)
		default:
			concert = alert.Stage == event.Opened && slices.Contains(e.Tags, "concert")
		}
	}
	if len(stages) < 2 || stages[0] != 'u' || slices.Index([]byte(stages), 'c') != len(stages)-1 {
		t.Errorf("the match went through %q, want updates and then its close", stages)
	}

	after := must(s.Events(t.Context(), "town"))
	for _, old := range told.Events {
		now := after[slices.IndexFunc(after, func(e api.EventState) bool { return e.ID == old.ID })]
		if !old.Open {
			sameJSON(t, "a past event", now, old)
		} else if now.Open || now.Observed <= old.Observed {
			t.Errorf("the match ended as %+v", now)
		}
	}
	stop()
	s, _ = serve(t, testOptions(filepath.Join(dir, "data")))
	var exported lineCounter
	must(0, s.Export(t.Context(), "town", &exported))
	if want := before.Posts + rest.Posts.Len(); s.settled("town").Posts != want || int(exported) != want {
		t.Errorf("%d posts are exported, want %d", exported, want)
	}
	sameJSON(t, "the events after a restart", must(s.Events(t.Context(), "town")), after)
}
