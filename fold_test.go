package throng

import (
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/event"
)

// newsAndRoutine is in rank order. An event is an id, a novelty, a story, and a site, a tag or a citywide kind.
func newsAndRoutine() (events []Event) {
	for _, line := range []string{
		"a routine a arena", "b continuing c park", "x surprise x arena", "c surprise c park", "d explained d lull", "e routine e arena",
		"f routine f #derby", "g routine g #rain", "h routine h #derby", "i routine i surge", "j planned j lull", "old  old pier",
	} {
		part := strings.Split(line, " ")
		e := Event{ID: part[0], Novelty: event.Novelty(part[1]), Story: part[2], Scope: event.Citywide, Kind: event.Kind(part[3])}
		if tag, ok := strings.CutPrefix(part[3], "#"); ok {
			e.Kind, e.Tags = event.Topic, []string{tag}
		} else if e.Kind.Sign() == 0 {
			e.Kind, e.Scope, e.Site = event.Surge, event.Local, part[3]
		}
		events = append(events, e)
	}
	return events
}

func groupedIDs(groups ...[]Event) string {
	texts := make([]string, len(groups))
	for i, group := range groups {
		for _, e := range group {
			texts[i] += e.ID
		}
	}
	return strings.Join(texts, " ")
}

func TestFold(t *testing.T) {
	events := newsAndRoutine()
	elsewhere := events[0]
	elsewhere.ID, elsewhere.Region, elsewhere.Story = "z", "another", "c"
	surprises, rest := Fold(append(events, elsewhere))
	if got, want := groupedIDs(surprises...)+" | "+groupedIDs(rest...), "x cb old | ae dj fh g i z"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSelectingByNovelty(t *testing.T) {
	for want, novelties := range map[string][]event.Novelty{
		"abxcdefghijold": nil, "xcold": {event.Surprise}, "bj": {event.Planned, event.Continuing},
	} {
		if got := groupedIDs(Selection{Novelties: novelties}.keep(newsAndRoutine())); got != want {
			t.Errorf("%q: got %q, want %q", novelties, got, want)
		}
	}
	if err := (Selection{Novelties: []event.Novelty{"new"}}).validate(); err == nil {
		t.Error("an unknown novelty is accepted")
	}
}

func TestASiteKeepsTheEarlierIdOfItsFirstEvent(t *testing.T) {
	then := Event{ID: "old", Kind: event.Surge, Scope: event.Local, Start: time.Unix(0, 0), End: time.Unix(3600, 0)}
	now := then
	now.ID, now.Site = "new", "new"
	events := []Event{now, {ID: "later", Site: "new"}}
	keepIDs(events, []Event{then})
	if events[0].Site != "old" || events[1].Site != "old" {
		t.Errorf("the sites are %q and %q", events[0].Site, events[1].Site)
	}
}
