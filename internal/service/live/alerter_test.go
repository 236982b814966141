package live

import (
	"cmp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

// A step is a crowd's count so far, "over", or an operator's "seen" or "unseen". The result has each alert's reason to be one again.
func TestWhenACrowdAlertsAgain(t *testing.T) {
	for steps, want := range map[string]string{
		"60 400":                   "- -",
		"60 seen 170 180 900":      "- - grown -",
		"60 seen 180 seen 400 540": "- grown - grown",
		"60 seen unseen 400":       "- -",
		"60 over 70 80 over 90":    "- - returned - - returned",
		"60 seen over 400 500":     "- - returned -",
	} {
		var a alerter
		var got []string
		last := api.Alert{Change: throng.Change{Event: &throng.Event{ID: "gig"}}}
		for step := range strings.FieldsSeq(steps) {
			e := *last.Event
			if strings.HasSuffix(step, "seen") {
				a.review(deskItem{Event: e.ID, Review: api.Review{Acknowledged: new(step == "seen")}, Seen: sightingOf(&e, last.Round)})
				continue
			}
			count, _ := strconv.Atoi(step)
			e.Observed, e.Ongoing = cmp.Or(count, e.Observed), step != "over"
			last = a.alerts(occasion{}, []throng.Change{{Stage: event.Updated, At: time.Unix(0, 0), Over: !e.Ongoing, Event: &e}})[0]
			got = append(got, cmp.Or(last.Again, "-"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}
