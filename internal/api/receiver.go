package api

import (
	"math"
	"net/url"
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
	return a.AsOpening()
}

// AsOpening returns what an alert is to a receiver for which its event opens with it.
func (a Alert) AsOpening() []Alert {
	opening := a
	opening.Stage, opening.Over = event.Opened, false
	if !a.Over && a.Stage != event.Closed {
		return []Alert{opening}
	}
	opening.Key += "-opened" // receivers drop repeats by key
	return []Alert{opening, a}
}

// Traits are what a receiver may choose events by, apart from novelty, and what may change as one grows.
type Traits struct {
	Kind           event.Kind  `json:"kind"`
	Scope          event.Scope `json:"scope"`
	Lat            float64     `json:"lat"`
	Lon            float64     `json:"lon"`
	RecurrenceDays float64     `json:"recurrence_days"`
}

// TraitsOf rounds the centre to about ten metres, so that a crowd that stays has few different traits.
func TraitsOf(e *event.Event) Traits {
	const steps = 1e4
	return Traits{e.Kind, e.Scope, math.Round(e.Lat*steps) / steps, math.Round(e.Lon*steps) / steps, e.RecurrenceDays}
}

// Join returns a list with the traits in it. Of those that differ only in recurrence, it has the rarest.
func (t Traits) Join(list []Traits) []Traits {
	list = slices.Clone(list)
	for i, other := range list {
		other.RecurrenceDays = t.RecurrenceDays
		if other == t {
			list[i].RecurrenceDays = max(list[i].RecurrenceDays, t.RecurrenceDays)
			return list
		}
	}
	return append(list, t)
}

// Linked returns the alert with its address on the page of a server.
func (a Alert) Linked(server string) Alert {
	a.URL = server + "/#region=" + url.QueryEscape(a.Region)
	if a.Event != nil {
		a.URL += "&event=" + url.QueryEscape(a.Event.ID)
	} else {
		a.URL += "&tab=health"
	}
	return a
}
