package api

import "time"

// CollectorState says whether a feed's rows are coming in.
type CollectorState string

// The states of a collector.
const (
	Starting   CollectorState = "starting" // its first poll has not ended
	Collecting CollectorState = "collecting"
	Silent     CollectorState = "silent"  // the feed answers, but has long brought nothing newer
	Failing    CollectorState = "failing" // its last poll did not get through
	Stalled    CollectorState = "stalled" // no process polls the feed
)

// Collector is how the polls of one entry of the feeds file are going. It never has the address, which may hold a key.
type Collector struct {
	Region       string         `json:"region"`
	Name         string         `json:"name"`
	Kind         string         `json:"kind"`
	Every        string         `json:"every" doc:"The pause between polls"`
	State        CollectorState `json:"state" enum:"starting,collecting,silent,failing,stalled"`
	Reason       string         `json:"reason,omitempty" doc:"Why it is not collecting"`
	FailingSince time.Time      `json:"failing_since,omitzero"`
	LastHeard    time.Time      `json:"last_heard,omitzero" doc:"When the collector last said how it stands"`
	Through      time.Time      `json:"through,omitzero" doc:"How far the feed has been read"`
	HistoryUntil time.Time      `json:"history_until,omitzero" doc:"The end of its first catch-up, which raises no alerts"`
	LastPoll     Receipt        `json:"last_poll" doc:"What became of the new rows of the last poll"`
	Gaps         []Missed       `json:"gaps,omitempty" doc:"The latest spans that could not be collected in full"`
	Credit       string         `json:"credit,omitempty" doc:"What the source's terms ask to be said"`
}

// Missed is a span of a feed that could not be collected in full.
type Missed struct {
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
	Reason string    `json:"reason"`
}
