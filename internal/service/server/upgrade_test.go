package server

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
)

// format1.zip was left in the middle of a football match.
func TestAFolderOfTheFirstReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	opensWhole(t, "testdata/format1.zip")
}

// detector2.zip was left in the middle of a parade, with three reviews, a mute and no novelties. Today's detector has other ids for
// two of its events. The posts are those of: throng simulate --days 14 --posts-per-day 400 --events 7 --seed 5 --strength 250.
func TestAFolderOfTheSecondReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	opensWhole(t, "testdata/detector2.zip")
}

// opensWhole takes a zip of a data folder as a release left it while an event went on; what that
// server then said of its region and its events; and the posts that follow, which have a concert.
func opensWhole(t *testing.T, path string) {
	dir, archive := t.TempDir(), must(zip.OpenReader(path))
	defer archive.Close()
	must(0, os.CopyFS(dir, archive))
	var before api.Region
	var told api.EventPage
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "region.json"))), &before))
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "events.json"))), &told))

	s, stop := serve(t, testOptions(filepath.Join(dir, "data")))
	// Until the log has been replayed, the old server's figures stand. A record at its end makes settled wait for the new ones.
	must(s.PutRegion(t.Context(), "town", map[string]any{"clock": "manual"}))
	region := s.settled("town")
	sameJSON(t, "the settings", region.Settings, before.Settings)
	sameJSON(t, "the counts", region.Tally, before.Tally)
	inForce := slices.DeleteFunc(before.Mutes, func(m api.Mute) bool { return m.Until.Before(time.Now()) })
	sameJSON(t, "the mutes", append([]api.Mute{}, region.Mutes...), append([]api.Mute{}, inForce...))
	if before.Alerts != nil { // the first release did not list them
		sameJSON(t, "the open alerts", region.Alerts, before.Alerts)
	}
	if surprises := get[api.EventPage](s, town+"/events?novelty=surprise"); surprises.Total != len(told.Events) {
		t.Errorf("%d of %d events with no novelty count as surprises", surprises.Total, len(told.Events))
	}
	byID := func(a, b api.EventState) int { return strings.Compare(a.ID, b.ID) }
	sameJSON(t, "the events", slices.SortedFunc(slices.Values(must(s.Events(t.Context(), "town"))), byID), slices.SortedFunc(slices.Values(told.Events), byID))

	alerts := s.stream("/v1/alerts?all=true")
	surprises := s.stream("/v1/alerts?novelty=surprise")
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
		t.Errorf("the open event went through %q, want updates and then its close", stages)
	}

	if next := surprises.take(1)[0]; next.Event.ID != match.ID || next.Stage != event.Updated || next.Reclassified {
		t.Errorf("those who want surprises next hear %+v, want an update of %s", next, match.ID)
	}

	after := must(s.Events(t.Context(), "town"))
	older := slices.DeleteFunc(slices.Clone(after), func(e api.EventState) bool { return !e.Start.Before(*before.JudgedUntil) })
	if len(older) != len(told.Events) {
		t.Errorf("%d events began before the upgrade, want %d", len(older), len(told.Events))
	}
	for _, old := range told.Events {
		now := after[slices.IndexFunc(after, func(e api.EventState) bool { return e.ID == old.ID })]
		if !old.Open {
			sameJSON(t, "a past event", now, old)
		} else if now.Open || now.Observed <= old.Observed || now.Handling != old.Handling || now.Novelty == "" {
			t.Errorf("the open event ended as %+v", now)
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
