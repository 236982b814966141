package event

import (
	"cmp"
	"strings"
	"time"

	"github.com/throng/throng/geo"
)

// Known is a happening that the user knows of: one that is planned, one to keep
// out of the baseline, or one to score the results against.
type Known struct {
	Name  string    `json:"name"`
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// OpenEnded says that no end was given, so that End is only [OpenEndedLength] after Start.
	OpenEnded bool `json:"open_ended,omitempty"`
	// Centre is nil for a happening of the whole region.
	Centre  *geo.Point `json:"centre,omitempty"`
	RadiusM float64    `json:"radius_m,omitempty"`
	// Place is the name of the one among the user's places that gave Centre and RadiusM, if any did.
	Place string `json:"place,omitempty"`
	// Size is how many people came or, failing that, how many fit. It is 0 if that is not known.
	Size float64  `json:"size,omitempty"`
	Tags []string `json:"tags,omitempty"`
	// Kind is Lull for a happening that empties a place, and otherwise may be left out.
	Kind Kind `json:"kind,omitempty"`
	// LongestHours, if set, is how long an event may last and still count as this one.
	LongestHours float64 `json:"longest_h,omitempty"`
}

const (
	// KnownSlackM is how far outside a known event's radius a matching event may be centred.
	KnownSlackM = 250
	// KnownLongestHours is how long a matching event may last, unless the known event sets a limit.
	KnownLongestHours = 14 * 24
	// OpenEndedLength holds a game or a concert, and the leaving after it.
	OpenEndedLength = 4 * time.Hour

	namingTags = 5
)

// Matches reports whether the found event is the known one. They must overlap in
// time. A known event with a place matches a local event centred near it, a lull
// only if it is itself one. One with no place matches citywide and topic events.
func (k Known) Matches(e Event) bool {
	switch {
	case !e.Start.Before(k.End), !e.End.After(k.Start):
		return false
	case e.End.Sub(e.Start).Hours() > cmp.Or(k.LongestHours, KnownLongestHours):
		return false
	case k.Centre == nil:
		return e.Scope == Citywide || e.Kind == Topic
	case e.Scope != Local, (e.Kind == Lull) != (k.Kind == Lull):
		return false
	}
	return geo.Distance(geo.Point{Lat: e.Lat, Lon: e.Lon}, *k.Centre) <= k.RadiusM+KnownSlackM
}

// NamedBy reports whether one of the known event's tags is part of one of the found event's first five.
func (k Known) NamedBy(e Event) bool {
	for _, tag := range e.Tags[:min(len(e.Tags), namingTags)] {
		for _, word := range k.Tags {
			if strings.Contains(tag, word) {
				return true
			}
		}
	}
	return false
}
