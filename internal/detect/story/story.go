// Package story ties events together: those of one happening, and those of one place.
package story

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

const (
	// longestPause lets a story go on the next day, at the same hour.
	longestPause = 24 * time.Hour
	// A place is at least placeMetres in radius. From districtMetres, an event is about more than one.
	placeMetres, districtMetres = 250, 1000
	// leadingTerms is how many of an event's tags, and of its words, say what it is about.
	leadingTerms = 5
	// keptPlaces bounds the places that a stream remembers.
	keptPlaces = 5000
)

// Chronicle is the events that later ones may belong with. Its fields are exported for snapshots.
type Chronicle struct {
	Recent []event.Event
	Places []Place // the least recently busy first
}

// Place is somewhere that has had events.
type Place struct {
	Centre  geo.Point
	RadiusM float64
	Lulls   bool
	Events  int
}

// Tell gives the events of an archive their stories and their places' counts. It sorts them by time.
func Tell(events []event.Event) {
	slices.SortFunc(events, func(a, b event.Event) int { return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.ID, b.ID)) })
	var c Chronicle
	first := make([]int, len(events)) // of each event's story, or else an earlier event of it
	root := func(i int) int {
		for first[i] != i {
			i = first[i]
		}
		return i
	}
	var recent []int
	for i := range events {
		first[i], events[i].TimesHere = i, c.visit(&events[i])
		recent = slices.DeleteFunc(recent, func(j int) bool { return events[i].Start.Sub(events[j].End) > longestPause })
		for _, j := range recent {
			if a, b := root(i), root(j); a != b && related(&events[i], &events[j]) {
				first[max(a, b)] = min(a, b)
			}
		}
		recent = append(recent, i)
	}
	for i := range events {
		events[i].Story = events[root(i)].ID
	}
}

// ByPlace groups the local events of each place, lulls among them. It keeps their order.
func ByPlace(events []event.Event) (groups [][]event.Event) {
	var places []Place
	for _, e := range events {
		here := Place{Centre: centre(&e), RadiusM: e.RadiusM}
		at := slices.IndexFunc(places, here.same)
		if at < 0 {
			at, places, groups = len(places), append(places, here), append(groups, nil)
		}
		groups[at] = append(groups[at], e)
	}
	return groups
}

// Update is Tell for the latest state of an event in a stream. An event that others have joined keeps its story.
func (c *Chronicle) Update(e *event.Event) {
	const longestEvent = 7 * 24 * time.Hour
	c.Recent = slices.DeleteFunc(c.Recent, func(old event.Event) bool { return e.End.Sub(old.End) > longestEvent })
	at := slices.IndexFunc(c.Recent, func(old event.Event) bool { return old.ID == e.ID })
	if at < 0 {
		at, c.Recent = len(c.Recent), append(c.Recent, event.Event{Story: e.ID})
	}
	e.Story, e.TimesHere = c.Recent[at].Story, c.Recent[at].TimesHere
	if e.TimesHere == 0 {
		e.TimesHere = c.visit(e)
	}
	joined := slices.ContainsFunc(c.Recent, func(other event.Event) bool { return other.Story == e.ID && other.ID != e.ID && other.ID != "" })
	earlier := slices.IndexFunc(c.Recent[:at], func(other event.Event) bool { return related(e, &other) })
	if e.Story == e.ID && !joined && earlier >= 0 {
		e.Story = c.Recent[earlier].Story
	}
	c.Recent[at] = *e
	c.Recent[at].Curve, c.Recent[at].Footprint, c.Recent[at].Evidence, c.Recent[at].Samples, c.Recent[at].Rows = nil, nil, nil, nil, nil
}

// Drop forgets an event that has been merged into another.
func (c *Chronicle) Drop(id string) {
	c.Recent = slices.DeleteFunc(c.Recent, func(e event.Event) bool { return e.ID == id })
}

// visit counts an event at its place, and returns how many that has had.
func (c *Chronicle) visit(e *event.Event) int {
	if e.Scope != event.Local {
		return 0
	}
	here := Place{Centre: centre(e), RadiusM: e.RadiusM, Lulls: e.Kind == event.Lull}
	best := -1
	for i, place := range c.Places {
		if place.same(here) && (best < 0 || place.Events > c.Places[best].Events) {
			best = i
		}
	}
	if best >= 0 {
		here = c.Places[best]
		c.Places = slices.Delete(c.Places, best, best+1)
	}
	here.Events++
	c.Places = append(c.Places[max(0, len(c.Places)+1-keptPlaces):], here)
	return here.Events
}

func centre(e *event.Event) geo.Point { return geo.Point{Lat: e.Lat, Lon: e.Lon} }

// same reports whether two places are about as wide, and each holds the other's centre.
func (p Place) same(q Place) bool {
	const muchWider = 4
	narrow, wide := max(placeMetres, min(p.RadiusM, q.RadiusM)), max(p.RadiusM, q.RadiusM)
	near := math.Abs(p.Centre.Lat-q.Centre.Lat)*geo.MetresPerDegree <= narrow
	return near && p.Lulls == q.Lulls && wide <= muchWider*narrow && geo.Distance(p.Centre, q.Centre) <= narrow
}

// related reports whether two events are of one happening.
func related(a, b *event.Event) bool {
	pause := max(a.Start.Sub(b.End), b.Start.Sub(a.End))
	switch {
	case pause > longestPause:
		return false
	case movesCity(a) && movesCity(b):
		return a.Kind == b.Kind
	case movesCity(a) && pause < 0 && followsCity(b, a), movesCity(b) && pause < 0 && followsCity(a, b):
		return true
	case a.Kind.Sign() != b.Kind.Sign():
		return false
	case a.Scope == event.Local && b.Scope == event.Local && (Place{Centre: centre(a), RadiusM: a.RadiusM}).same(Place{Centre: centre(b), RadiusM: b.RadiusM}):
		return len(terms(a)) == 0 || len(terms(b)) == 0 || slices.ContainsFunc(terms(a), func(term string) bool { return slices.Contains(terms(b), term) })
	case isWide(a) && isWide(b), (isWide(a) || isWide(b)) && pause < 0:
		return leadsWithTermOf(a, b) || leadsWithTermOf(b, a)
	}
	return false
}

func movesCity(e *event.Event) bool { return e.Scope == event.Citywide && e.Kind != event.Topic }

func isWide(e *event.Event) bool { return e.Scope == event.Citywide || e.RadiusM >= districtMetres }

// followsCity reports whether an event is only a side of a citywide one at the same time.
func followsCity(e, city *event.Event) bool {
	return e.Kind == city.Kind && (e.Kind == event.Lull || isWide(e))
}

func terms(e *event.Event) []string {
	return slices.Concat(e.Tags[:min(len(e.Tags), leadingTerms)], e.Words[:min(len(e.Words), leadingTerms)])
}

func leadsWithTermOf(e, other *event.Event) bool {
	return len(e.Tags) > 0 && slices.Contains(terms(other), e.Tags[0]) || len(e.Words) > 0 && slices.Contains(terms(other), e.Words[0])
}
