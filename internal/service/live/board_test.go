package live

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

// A step is an event's id and then its count, "muted", "history", "seen" by an operator, or the id of the event that it joins.
func TestAnAlertStaysUnhandledThroughAMerge(t *testing.T) {
	for steps, want := range map[string]string{
		"a 50, b 50, b a":          "a true",
		"a 50, b 50, b seen, b a":  "a false",
		"a 400, b 50, b seen, b a": "a true",
		"a 50, a seen, b 50, b a":  "a false",
		"a history, b 50, b a":     "a true",
		"a history, b 50":          "b true",
		"a muted":                  "a false",
		"a muted, b 50, b a":       "a true",
	} {
		board, byEvent := lines{}, map[string]reviewed{}
		for step := range strings.SplitSeq(steps, ", ") {
			id, what, _ := strings.Cut(step, " ")
			alert := api.Alert{Change: event.Change{Stage: event.Opened, Event: &event.Event{ID: id}}}
			_, notCount := fmt.Sscan(what, &alert.Event.Observed)
			switch {
			case what == "seen":
				byEvent[id] = reviewed{api.Handling{Acknowledged: true}, board[id].seen}
				continue
			case what == "muted":
				alert.Muted = api.MutedByOperator
			case what == "history":
				alert.Muted = api.MutedHistory
			case notCount != nil:
				alert.Stage, alert.Event.MergedInto = event.Closed, what
			}
			board.take(alert, time.Time{})
		}
		if got := board.entries(byEvent); len(got) != 1 || fmt.Sprint(got[0].Event.ID, " ", got[0].Unhandled) != want {
			t.Errorf("%s: got %+v, want %s", steps, got, want)
		}
	}
}

// recorded returns a town with more events than a report holds. The one called "weak" is the oldest, and "part" has joined it.
func recorded(t *testing.T) town {
	w := newTown(t)
	var alerts []api.Alert
	add := func(e event.Event) {
		alerts = append(alerts, api.Alert{Region: "town", Change: event.Change{Stage: event.Closed, Event: &e}})
	}
	add(event.Event{ID: "weak"})
	add(event.Event{ID: "part", MergedInto: "weak"})
	for i := range reportedEvents + 1 {
		add(event.Event{ID: fmt.Sprint(i), Start: at("10:00:00").Add(time.Duration(i) * time.Hour), Score: 9, Observed: 90})
	}
	must(0, must(newNewsWriter(t.Context(), w.store, must(w.Regions.definition(t.Context(), "town")))).write(t.Context(), 1, alerts))
	return w
}

func TestAReportHasTheEventThatALinkNames(t *testing.T) {
	w := recorded(t)
	for id, want := range map[string]string{"": "false map[]", "weak": "true map[]", "part": "true map[part:weak]"} {
		report := must(w.Reports.Report(t.Context(), "town", id))
		if got := fmt.Sprint(slices.ContainsFunc(report.Events, func(e throng.Event) bool { return e.ID == "weak" }), report.Merged); got != want {
			t.Errorf("%q: got %s, want %s", id, got, want)
		}
	}
}

func TestAShiftsPastIsBounded(t *testing.T) {
	began := time.Now().Add(-time.Minute)
	w := recorded(t)
	all, none := must(w.Board.Shift(t.Context(), began)), must(w.Board.Shift(t.Context(), time.Now().Add(time.Minute)))
	if len(all.Past) != longestList || len(all.Past)+all.LeftOut != reportedEvents+2 || len(none.Past)+none.LeftOut != 0 {
		t.Errorf("got %d entries and %d left out, and %d since a later time", len(all.Past), all.LeftOut, len(none.Past))
	}
}
