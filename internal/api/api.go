// Package api defines what the server and its clients say to each other.
package api

import (
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
)

// The media types in which posts can be sent.
const (
	CSV       = "text/csv"
	JSONLines = "application/x-ndjson"
	Packed    = "application/vnd.throng.posts"
)

// Receipt says what became of the rows of a request. The accepted ones are durable.
type Receipt struct {
	Accepted int            `json:"accepted"`
	Skipped  map[string]int `json:"skipped" doc:"Rows left out, by reason"`
}

// Add adds another receipt to this one, whose Skipped must not be nil.
func (r *Receipt) Add(other Receipt) {
	r.Accepted += other.Accepted
	for reason, rows := range other.Skipped {
		r.Skipped[reason] += rows
	}
}

// Watermark says that all posts before Time are in.
type Watermark struct {
	Time    time.Time `json:"time"`
	History bool      `json:"history,omitempty" doc:"Record the events that this brings, but raise no alert"`
}

// Region is a region's settings and how far its work has come.
type Region struct {
	Name string `json:"name"`
	Settings
	Tally
	JudgedUntil *time.Time `json:"judged_until" doc:"Null until the first watermark"`
	OpenEvents  int        `json:"open_events"`
	Backlog     int        `json:"backlog" doc:"Durable records that these figures do not count yet"`
	Worker      string     `json:"worker" doc:"The process that last judged the region"`
	Problem     string     `json:"problem,omitempty" doc:"Why the region is not being judged"`
}

// Tally counts what a region has been sent since it was made.
type Tally struct {
	Posts   int       `json:"posts" doc:"Posts stored, each counted once"`
	Repeats int       `json:"repeats" doc:"Posts dropped because they had been sent before"`
	Late    int       `json:"late" doc:"Posts that came after their slot was judged, and reached only the baseline"`
	Waiting int       `json:"waiting" doc:"Posts whose slot is still to be judged"`
	First   time.Time `json:"first,omitzero"`
	Last    time.Time `json:"last,omitzero"`
	Feeds   []Feed    `json:"feeds"`
}

// Feed is the health of one source of posts.
type Feed struct {
	Source       string    `json:"source"`
	Posts        int       `json:"posts"`
	Late         int       `json:"late"`
	LastPost     time.Time `json:"last_post"`
	LastReceived time.Time `json:"last_received"`
	SilentSince  time.Time `json:"silent_since,omitzero" doc:"Set while a gap is open"`
}

// Why a change raises no alert.
const (
	MutedHistory = "history"
	MutedPlanned = "planned"
)

// Alert is a change as it is recorded and sent out.
type Alert struct {
	Key    string `json:"key" doc:"The same in every delivery of this alert"`
	Region string `json:"region"`
	event.Change
	Muted string `json:"muted,omitempty" enum:"history,planned" doc:"Why no one is alerted"`
}

// EventState is the latest state of an event.
type EventState struct {
	event.Event
	Open bool `json:"open"`
}

// EventPage is one page of a region's events.
type EventPage struct {
	Events []EventState `json:"events"`
	Total  int          `json:"total"`
	Next   string       `json:"next,omitempty" doc:"The cursor of the next page"`
}

// Report is a region in the form of a detection's result.
type Report struct {
	throng.Result
	Open    []string             `json:"open" doc:"The ids of the events that are going on"`
	Density []throng.DensityCell `json:"-"`
}
