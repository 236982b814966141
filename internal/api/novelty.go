package api

import (
	"slices"

	"github.com/throng/throng/event"
)

// For returns what an alert is to a receiver that wants only some novelties, or all if none is given. An event's
// novelty may change as it grows. It opens for the receiver when it first has one of them, and is then told to its end.
// The alert says all that this takes, so a receiver needs no state, and any server may send to it.
func (a Alert) For(wanted []event.Novelty) []Alert {
	if a.Event == nil || len(wanted) == 0 {
		return []Alert{a}
	}
	first := slices.IndexFunc(a.AlertedAs, func(n event.Novelty) bool { return n.Among(wanted) })
	if first < 0 {
		// What is muted, or was stored by an older release, has only its own novelty to go by.
		if (a.Muted != "" || len(a.AlertedAs) == 0) && a.Event.Novelty.Among(wanted) {
			return []Alert{a}
		}
		return nil
	}
	if !a.Reclassified || first < len(a.AlertedAs)-1 {
		return []Alert{a}
	}
	opening := a
	opening.Stage, opening.Over = event.Opened, false
	if !a.Over && a.Stage != event.Closed {
		return []Alert{opening}
	}
	opening.Key += "-opened" // receivers drop repeats by key
	return []Alert{opening, a}
}
