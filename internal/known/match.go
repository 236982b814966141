// Package known reads and writes lists of known events, and says which found events they match.
package known

import (
	"cmp"
	"strings"

	"github.com/throng/throng/internal/event"
	"github.com/throng/throng/internal/geo"
)

const (
	// SlackM is how far outside a known event's radius a matching event may be centred.
	SlackM = 250
	// LongestHours is how long a matching event may last, unless the known event sets a limit.
	LongestHours = 14 * 24

	namingTags = 5
)

// Matches reports whether the found event is the known one. They must overlap in
// time. A known event with a place matches a local event centred near it, a lull
// only if it is itself one. One with no place matches citywide and topic events.
func Matches(e event.Event, k event.Known) bool {
	switch {
	case !e.Start.Before(k.End), !e.End.After(k.Start):
		return false
	case e.End.Sub(e.Start).Hours() > cmp.Or(k.LongestHours, LongestHours):
		return false
	case k.Centre == nil:
		return e.Scope == event.Citywide || e.Kind == event.Topic
	case e.Scope != event.Local, (e.Kind == event.Lull) != (k.Kind == event.Lull):
		return false
	}
	return geo.Distance(geo.Point{Lat: e.Lat, Lon: e.Lon}, *k.Centre) <= k.RadiusM+SlackM
}

// Names reports whether one of the known event's tags is part of one of the found event's first five.
func Names(e event.Event, k event.Known) bool {
	for _, tag := range e.Tags[:min(len(e.Tags), namingTags)] {
		for _, word := range k.Tags {
			if strings.Contains(tag, word) {
				return true
			}
		}
	}
	return false
}
