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
	Replay  bool      `json:"replay,omitempty" doc:"The past is being played back, so the region is not stale"`
}

// Region is a region's settings and how far its work has come.
type Region struct {
	Name string `json:"name"`
	Settings
	Tally
	State       State       `json:"state" enum:"watching,learning,stale,replaying,stopped"`
	Reason      string      `json:"reason,omitempty" doc:"Why it is not watching"`
	JudgedUntil *time.Time  `json:"judged_until" doc:"Null until the first watermark"`
	OpenEvents  int         `json:"open_events" doc:"Events that have not closed, though they may be over"`
	Alerts      []OpenAlert `json:"alerts" doc:"Those of them that someone was alerted to"`
	RecentGaps  []event.Gap `json:"recent_gaps,omitempty" doc:"The latest gaps that have closed"`
	Mutes       []Mute      `json:"mutes,omitempty"`
	Backlog     int         `json:"backlog" doc:"Durable records that these figures do not count yet"`
	Worker      string      `json:"worker" doc:"The process that last judged the region"`
	Problem     string      `json:"problem,omitempty" doc:"What is wrong: why the region has stopped, or what its log has lost"`
	Holes       []Hole      `json:"holes,omitempty"`
}

// State says whether a crowd would raise an alert now.
type State string

// The states of a region.
const (
	Watching  State = "watching"
	Learning  State = "learning"  // it has too few days to tell what is usual
	Stale     State = "stale"     // it knows nothing of the present
	Replaying State = "replaying" // it watches a past that is being played back
	Stopped   State = "stopped"   // a fault keeps it from being judged
)

// OpenAlert is an open event in brief.
type OpenAlert struct {
	ID           string        `json:"id"`
	Kind         event.Kind    `json:"kind"`
	Scope        event.Scope   `json:"scope"`
	Place        string        `json:"place"`
	Start        time.Time     `json:"start"`
	Ongoing      bool          `json:"ongoing"`
	Unknown      bool          `json:"unknown,omitempty" doc:"Its feed is silent, so ongoing is only the last that was seen"`
	Novelty      event.Novelty `json:"novelty,omitempty"`
	Because      string        `json:"because,omitempty"`
	Round        int           `json:"round,omitempty"`
	Acknowledged bool          `json:"acknowledged"`
}

// Hole is a run of a log's records that can no longer be read.
type Hole struct {
	FirstRecord uint64    `json:"first_record"`
	LastRecord  uint64    `json:"last_record"`
	Start       time.Time `json:"start" doc:"The watermark before it. The posts that it held lie after this, unless they came late"`
	End         time.Time `json:"end" doc:"The watermark after it"`
}

// Webhook is how the deliveries to one receiver are going.
type Webhook struct {
	Name         string    `json:"name"`
	Pending      int       `json:"pending" doc:"Alerts that wait for it"`
	FailingSince time.Time `json:"failing_since,omitzero"`
	Reason       string    `json:"reason,omitempty" doc:"Why the last attempt failed"`
	Gone         bool      `json:"gone,omitempty" doc:"Nothing more is sent until the server restarts"`
	GivenUp      GivenUp   `json:"given_up,omitzero"`
}

// GivenUp counts the alerts that a receiver never took, until an operator clears them. The rest is of the last.
type GivenUp struct {
	Alerts int       `json:"alerts"`
	At     time.Time `json:"at"`
	Region string    `json:"region"`
	Event  string    `json:"event,omitempty" doc:"Its id, unless the alert was of a gap"`
	Reason string    `json:"reason"`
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
	MutedHistory    = "history"
	MutedPlanned    = "planned"
	MutedByOperator = "operator"
)

// Alert is a change as it is recorded and sent out.
type Alert struct {
	Key    string `json:"key" doc:"The same in every delivery of this alert"`
	Region string `json:"region"`
	event.Change
	Muted string `json:"muted,omitempty" enum:"history,planned,operator" doc:"Why no one is alerted"`
	Again string `json:"again,omitempty" enum:"returned,grown" doc:"Why this update needs attention as an opening does"`
	Round int    `json:"round,omitempty" doc:"How many times that has been so for its event"`
	URL   string `json:"url,omitempty" doc:"Where the page shows it"`
	// Earlier are the traits that the event had in its earlier alerts. They are stored, and not sent.
	Earlier []Traits `json:"-"`
	// AlertedAs and Reclassified are what [Alert.For] goes by.
	AlertedAs    []event.Novelty `json:"alerted_as,omitempty" doc:"The novelties that the event has had in its alerts so far, in the order in which they came"`
	Reclassified bool            `json:"reclassified,omitempty" doc:"This alert adds the last of them, and is not the event's first"`
}

// EventState is the latest state of an event.
type EventState struct {
	event.Event
	Open  bool `json:"open" doc:"It has not closed. Whether it is going on is told by ongoing"`
	Round int  `json:"round,omitempty" doc:"How many times it has returned, or outgrown a review"`
	Handling
}

// EventPage is one page of a region's events.
type EventPage struct {
	Events   []EventState `json:"events"`
	Total    int          `json:"total"`
	Verdicts Verdicts     `json:"verdicts" doc:"Of all the region's events"`
	Next     string       `json:"next,omitempty" doc:"The cursor of the next page"`
}

// Report is a region in the form of a detection's result.
type Report struct {
	throng.Result
	Open []string `json:"open" doc:"The ids of the events that have not closed"`
	// Handling is by the ids of the events that have any.
	Handling map[string]Handling `json:"handling"`
	Mutes    map[string][]Mute   `json:"mutes,omitempty" doc:"The mutes in force, by the ids of the events that they cover"`
	Merged   map[string]string   `json:"merged,omitempty" doc:"If the event asked for has joined another: its id, and that one's"`
	Total    int                 `json:"total" doc:"How many events there are. The report holds the strongest and the latest"`
	Verdicts Verdicts            `json:"verdicts"`
	Density  []event.DensityCell `json:"-"`
}

// Places is a region's events by place.
type Places struct {
	Places   []event.Site    `json:"places"`
	Profiles []event.Profile `json:"profiles"`
}

// Form says how a region's posts come in.
type Form struct {
	Stations    []throng.Station    `json:"stations" doc:"Of a feed of counts, with when each reported in the last weeks"`
	FormChanges []throng.FormChange `json:"form_changes" doc:"Changes in how the feed is written, oldest first"`
}
