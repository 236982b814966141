package event

import (
	"slices"

	"github.com/throng/throng/geo"
)

// SameAs reports whether two events, perhaps from different runs, tell of one happening:
// they overlap in time, depart the same way, and share a place, a leading tag or word, or the whole region.
func (e Event) SameAs(other Event) bool {
	switch {
	case e.Region != other.Region || e.Kind.Sign() != other.Kind.Sign():
		return false
	case !e.Start.Before(other.End) || !other.Start.Before(e.End):
		return false
	case e.Scope == Local && other.Scope == Local:
		return geo.Distance(geo.Point{Lat: e.Lat, Lon: e.Lon}, geo.Point{Lat: other.Lat, Lon: other.Lon}) <= e.RadiusM+other.RadiusM
	case e.Kind == Topic || other.Kind == Topic:
		return e.leadsWithTermOf(other) || other.leadsWithTermOf(e)
	}
	return e.Scope == other.Scope
}

func (e Event) leadsWithTermOf(other Event) bool {
	return len(e.Tags) > 0 && slices.Contains(other.Tags, e.Tags[0]) || len(e.Words) > 0 && slices.Contains(other.Words, e.Words[0])
}
