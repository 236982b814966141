package api

import (
	"time"

	"github.com/throng/throng/event"
)

// Shift is what an operator who takes over must know of all the regions. An entry is in one of the lists, and the latest come first.
type Shift struct {
	GoingOn   []Entry `json:"going_on" doc:"The events that are going on, and the gaps that are open"`
	Unhandled []Entry `json:"unhandled" doc:"The other events that raised an alert which no one has handled, however long ago"`
	Past      []Entry `json:"past" doc:"The rest of what happened in the hours asked for"`
	Waiting   int     `json:"waiting" doc:"How many events are unhandled, going on or not"`
	LeftOut   int     `json:"left_out,omitempty" doc:"How many older entries the lists have no room for"`
}

// Entry is an event or a gap.
type Entry struct {
	Region    string     `json:"region"`
	Event     *Brief     `json:"event,omitempty"`
	Gap       *event.Gap `json:"gap,omitempty" doc:"While it is open, its end means nothing"`
	Open      bool       `json:"open"`
	Unhandled bool       `json:"unhandled"`
	ChangedAt time.Time  `json:"changed_at" doc:"When its last change was stored"`
}

// Brief is enough of an event for one line.
type Brief struct {
	ID       string        `json:"id"`
	Kind     event.Kind    `json:"kind"`
	Scope    event.Scope   `json:"scope"`
	Place    string        `json:"place"`
	Start    time.Time     `json:"start"`
	End      time.Time     `json:"end"`
	Observed int           `json:"observed"`
	Expected float64       `json:"expected"`
	Unit     string        `json:"unit"`
	Tags     []string      `json:"tags,omitempty" doc:"The first three"`
	Words    []string      `json:"words,omitempty" doc:"The first three"`
	Novelty  event.Novelty `json:"novelty,omitempty"`
	Ongoing  bool          `json:"ongoing"`
	Unknown  bool          `json:"unknown,omitempty"`
	Handling
}

// BriefOf shares no memory with the event's lists.
func BriefOf(e *event.Event) *Brief {
	first := func(list []string) []string { return append([]string(nil), list[:min(len(list), leadingTerms)]...) }
	return &Brief{
		ID: e.ID, Kind: e.Kind, Scope: e.Scope, Place: e.Place, Start: e.Start, End: e.End,
		Observed: e.Observed, Expected: e.Expected, Unit: e.Unit, Tags: first(e.Tags), Words: first(e.Words),
		Novelty: e.Novelty, Ongoing: e.Ongoing, Unknown: e.Unknown,
	}
}
