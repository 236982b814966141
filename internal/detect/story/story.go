// Package story ties events together: those of one happening, and those of one place.
package story

import (
	"cmp"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// Params say which events belong together.
type Params struct {
	// PauseHours lets a story go on the next day, at the same hour.
	PauseHours float64
	// A place is at least PlaceMetres in radius. From WideMetres, an event is about more than one.
	PlaceMetres, WideMetres float64
	// Events of different stories within SiteMetres of each other are at one place.
	SiteMetres float64
	// LeadingTerms is how many of an event's tags, and of its words, say what it is about.
	LeadingTerms int
}

// DefaultParams were chosen on made-up towns.
func DefaultParams() Params {
	return Params{PauseHours: 24, PlaceMetres: 250, WideMetres: 1000, SiteMetres: 360, LeadingTerms: 5}
}

// Chronicle is the events that later ones may belong with. Its fields are exported for snapshots.
type Chronicle struct {
	Recent []event.Event
	Places []Place // the least recently busy first
}

// Tell gives the events of an archive their stories and their places. It sorts them by time.
func Tell(events []event.Event, p *Params) {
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
		first[i] = i
		c.visit(&events[i], p)
		recent = slices.DeleteFunc(recent, func(j int) bool { return events[i].Start.Sub(events[j].End).Hours() > p.PauseHours })
		for _, j := range recent {
			if a, b := root(i), root(j); a != b && p.related(&events[i], &events[j]) {
				first[max(a, b)] = min(a, b)
			}
		}
		recent = append(recent, i)
	}
	for i := range events {
		events[i].Story = events[root(i)].ID
	}
}

// Update is Tell for the latest state of an event in a stream. Where it ties two stories together, it returns the
// other recent events that now have the older one's id.
func (c *Chronicle) Update(e *event.Event, p *Params) (moved []string) {
	const longestEvent = 7 * 24 * time.Hour
	c.Recent = slices.DeleteFunc(c.Recent, func(old event.Event) bool { return e.End.Sub(old.End) > longestEvent })
	at := slices.IndexFunc(c.Recent, func(old event.Event) bool { return old.ID == e.ID })
	if at < 0 {
		at, c.Recent = len(c.Recent), append(c.Recent, event.Event{Story: e.ID})
	}
	before := &c.Recent[at]
	e.Story, e.Site, e.TimesHere = before.Story, before.Site, before.TimesHere
	if e.TimesHere == 0 || e.Venue != before.Venue {
		c.leave(before)
		c.visit(e, p)
	}
	*before = *e
	before.Curve, before.Footprint, before.Evidence, before.Samples, before.Rows = nil, nil, nil, nil, nil
	for i := range c.Recent {
		other := &c.Recent[i]
		if other.Story == e.Story || !p.related(e, other) {
			continue
		}
		older := c.Recent[slices.IndexFunc(c.Recent, func(r event.Event) bool { return r.Story == e.Story || r.Story == other.Story })].Story
		younger := map[bool]string{true: other.Story, false: e.Story}[older == e.Story]
		for j := range c.Recent {
			if c.Recent[j].Story == younger {
				c.Recent[j].Story, moved = older, append(moved, c.Recent[j].ID)
			}
		}
		e.Story = older
	}
	return slices.DeleteFunc(moved, func(id string) bool { return id == e.ID })
}

// StoryOf returns the story of a recent event.
func (c *Chronicle) StoryOf(id string) string {
	return c.Recent[slices.IndexFunc(c.Recent, func(e event.Event) bool { return e.ID == id })].Story
}

// Drop forgets an event that has been merged into another.
func (c *Chronicle) Drop(id string) {
	if at := slices.IndexFunc(c.Recent, func(e event.Event) bool { return e.ID == id }); at >= 0 {
		c.leave(&c.Recent[at])
		c.Recent = slices.Delete(c.Recent, at, at+1)
	}
}

// related reports whether two events are of one happening.
func (p *Params) related(a, b *event.Event) bool {
	pause := max(a.Start.Sub(b.End), b.Start.Sub(a.End)).Hours()
	bothLocal := a.Scope == event.Local && b.Scope == event.Local
	switch {
	case pause > p.PauseHours:
		return false
	case movesCity(a) && movesCity(b):
		return a.Kind == b.Kind || pause <= p.PauseHours/2 // people who stay in at one time go out at another
	case pause < 0 && (p.followsCity(a, b) || p.followsCity(b, a)):
		return true
	case a.Kind.Sign() != b.Kind.Sign():
		return false
	case bothLocal && p.same(PlaceOf(a), PlaceOf(b), p.PlaceMetres):
		ours, theirs := p.terms(a), p.terms(b)
		return len(ours) == 0 || len(theirs) == 0 || slices.ContainsFunc(ours, func(term string) bool { return slices.Contains(theirs, term) })
	case p.IsWide(a) && p.IsWide(b), (p.IsWide(a) || p.IsWide(b)) && pause < 0, bothLocal && pause <= 1 && p.withinWalk(a, b):
		return p.leadsWithTermOf(a, b) || p.leadsWithTermOf(b, a)
	}
	return false
}

func movesCity(e *event.Event) bool { return e.Scope == event.Citywide && e.Kind != event.Topic }

// IsWide reports whether an event is about more than one place.
func (p *Params) IsWide(e *event.Event) bool {
	return e.Scope == event.Citywide || e.RadiusM >= p.WideMetres
}

func (p *Params) withinWalk(a, b *event.Event) bool {
	return geo.Distance(PlaceOf(a).Centre, PlaceOf(b).Centre) <= a.RadiusM+b.RadiusM+2*p.WideMetres
}

// followsCity reports whether an event is only a side of a citywide one at the same time.
func (p *Params) followsCity(e, city *event.Event) bool {
	return movesCity(city) && e.Kind == city.Kind && (e.Kind == event.Lull || p.IsWide(e))
}

func (p *Params) terms(e *event.Event) []string {
	return slices.Concat(e.Tags[:min(len(e.Tags), p.LeadingTerms)], e.Words[:min(len(e.Words), p.LeadingTerms)])
}

func (p *Params) leadsWithTermOf(e, other *event.Event) bool {
	return len(e.Tags) > 0 && slices.Contains(p.terms(other), e.Tags[0]) || len(e.Words) > 0 && slices.Contains(p.terms(other), e.Words[0])
}
