package live

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
)

func TestASuccessorTellsNothingTwiceAndLeavesNothingOpen(t *testing.T) {
	noon := time.Date(2025, time.May, 1, 12, 0, 0, 0, time.UTC)
	change := func(stage event.Stage, id string, lat float64, hour int) throng.Change {
		e := throng.Event{ID: id, Kind: event.Surge, Scope: event.Local, Lat: lat, RadiusM: 100, Start: noon.Add(-time.Hour), End: noon}
		return throng.Change{Stage: stage, At: noon.Add(time.Duration(hour) * time.Hour), Event: &e}
	}
	in := inheritance{Since: noon, Aliases: map[string]alias{}, Told: []throng.Change{
		change(event.Updated, "match", 1, 0), change(event.Closed, "fair", 2, 0), change(event.Opened, "doubtful", 3, 0),
	}}
	var got []string
	for _, news := range in.reconcile([]throng.Change{
		change(event.Opened, "a", 1, 1), change(event.Updated, "b", 2, 1), change(event.Updated, "unseen", 4, 1),
		change(event.Closed, "over", 5, 2), change(event.Closed, "b", 2, 2), change(event.Closed, "a", 1, 5), change(event.Closed, "unseen", 4, 5),
	}, noon.Add(6*time.Hour)) {
		got = append(got, fmt.Sprint(news.Event.ID, " ", news.Stage))
	}
	if want := "match updated, unseen opened, doubtful closed, match closed, unseen closed"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
