package live

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

// step plays a watermark of one event. It is a stage and a novelty, or "wait", and then "muted" if a mute holds.
func step(a *alerter, line string) []api.Alert {
	words, now := strings.Fields(line), at("10:00:00")
	on := occasion{mark: api.Watermark{Time: now}, stored: now, until: now}
	if slices.Contains(words, "muted") {
		on.region.Mutes = []api.Mute{{Cover: api.Cover{Tag: "gig"}, Until: at("12:00:00")}}
	}
	var changes []throng.Change
	if words[0] != "wait" {
		changes = changesIn([]string{"10:00", "gig/" + words[0]})
		changes[0].Event.Novelty = event.Novelty(strings.TrimPrefix(words[1], "none"))
	}
	return a.alerts(on, changes)
}

// hears plays steps, and writes what each brings to a receiver of surprises, or "-".
func hears(a *alerter, steps string) string {
	var heard []string
	for line := range strings.SplitSeq(steps, ",") {
		var stages []string
		for _, alert := range step(a, line) {
			for _, due := range alert.For([]event.Novelty{event.Surprise}) {
				switch {
				case due.Muted != "":
				case due.Over:
					stages = append(stages, "over")
				default:
					stages = append(stages, string(due.Stage))
				}
			}
		}
		if len(stages) == 0 {
			stages = []string{"-"}
		}
		heard = append(heard, strings.Join(stages, "+"))
	}
	return strings.Join(heard, " ")
}

func TestAReceiverOfSurprisesHearsEachFromStartToEnd(t *testing.T) {
	for steps, want := range map[string]string{
		"opened routine, updated continuing, over routine, closed routine": "- - - -",
		"opened surprise, wait, over surprise, closed surprise":            "opened - over closed",
		"opened none, over none": "opened over",
		"opened routine, updated surprise, updated surprise, over surprise":      "- opened updated over",
		"opened surprise, updated routine, over routine, closed routine":         "opened updated over closed",
		"opened routine, updated surprise, updated continuing, updated surprise": "- opened updated updated",
		"opened routine, over surprise, closed surprise":                         "- opened+over closed",
		"opened routine, over routine, closed surprise":                          "- - opened+closed",
		"opened surprise muted, updated routine muted, wait, closed routine":     "- - - -",
		"opened routine, updated surprise muted, wait, wait, over surprise":      "- - opened - over",
		"opened routine, updated surprise muted, over surprise muted":            "- - -",
		"opened surprise, updated routine muted, over routine muted, wait, wait": "opened - over - -",
	} {
		if got := hears(new(alerter), steps); got != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}

// The steps before the bar are an older release's, whose alerts say nothing of novelty.
func TestASuccessorKnowsWhoWasAlerted(t *testing.T) {
	for steps, want := range map[string]string{
		"opened none | updated routine, over routine":                "updated over",
		"opened none, updated none muted | wait, updated surprise":   "- updated",
		"opened none muted | updated surprise muted, wait":           "- opened",
		"opened none muted | over surprise muted, closed none muted": "- -",
	} {
		before, after, _ := strings.Cut(steps, "|")
		var old, successor alerter
		told := archive{latest: map[string]api.Alert{}}
		for line := range strings.SplitSeq(before, ",") {
			alert := step(&old, line)[0]
			alert.AlertedAs = nil
			told.keep(alert)
		}
		successor.resume(told.latest["gig"])
		if got := hears(&successor, after); got != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}

func TestASiteGoesByTheInheritedIdOfItsFirstEvent(t *testing.T) {
	in := inheritance{Aliases: map[string]alias{"new": {ID: "old"}}}
	change := throng.Change{Stage: event.Opened, Event: &throng.Event{ID: "later", Site: "new"}}
	in.rename(&change)
	if change.Event.Site != "old" {
		t.Errorf("got %q", change.Event.Site)
	}
}

// A mute lasts a year at most, and then the API no longer shows it. So this looks at what is stored.
func TestAMuteOfTheSecondReleaseIsKept(t *testing.T) {
	t.Parallel()
	dir, folder := t.TempDir(), must(zip.OpenReader("../server/testdata/detector2.zip"))
	defer folder.Close()
	must(0, os.CopyFS(dir, folder))
	s := must(Open(t.Context(), optionsIn(filepath.Join(dir, "data"))))
	defer s.Close()
	if mutes := must(s.Regions.definition(t.Context(), "town")).Mutes; len(mutes) != 1 || mutes[0].Tag != "derby" || mutes[0].Note != "Match days" {
		t.Errorf("got %+v", mutes)
	}
}
