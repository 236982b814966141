package story

import (
	"math"
	"slices"
	"strconv"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// Place is somewhere that has had events.
type Place struct {
	// ID is that of its first event.
	ID      string
	Venue   string
	Centre  geo.Point
	RadiusM float64
	// Events counts its crowds and bursts, and then its lulls.
	Events [2]int
}

// PlaceOf returns where a local event was.
func PlaceOf(e *event.Event) Place {
	return Place{ID: e.ID, Venue: e.Venue, Centre: geo.Point{Lat: e.Lat, Lon: e.Lon}, RadiusM: e.RadiusM}
}

// SameSite reports whether two events count as at one place. The crowds of one stadium gather at its different gates.
func (p *Params) SameSite(a, b Place) bool { return p.same(a, b, p.SiteMetres) }

// same reports whether two places are one venue or else are about as wide, and each holds the other's centre.
func (p *Params) same(a, b Place, leastRadius float64) bool {
	north := math.Abs(a.Centre.Lat-b.Centre.Lat) * geo.MetresPerDegree
	narrow, wide := max(leastRadius, min(a.RadiusM, b.RadiusM)), max(a.RadiusM, b.RadiusM)
	if a.Venue != "" && a.Venue == b.Venue { // a chain has its name in many places
		narrow += p.WideMetres
	}
	return north <= narrow && wide*leastRadius <= narrow*p.WideMetres && geo.Distance(a.Centre, b.Centre) <= narrow
}

// visit counts a local event at its place. An event at a venue counts there, even if another place is near.
func (c *Chronicle) visit(e *event.Event, p *Params) {
	const keptPlaces = 5000
	if e.Scope != event.Local {
		return
	}
	here, best := PlaceOf(e), -1
	for i, place := range c.Places {
		if place.Venue == here.Venue && p.SameSite(place, here) && (best < 0 || place.Events[0] > c.Places[best].Events[0]) {
			best = i
		}
	}
	if best >= 0 {
		here = c.Places[best]
		c.Places = slices.Delete(c.Places, best, best+1)
	}
	count := &here.Events[int(1-e.Kind.Sign())/2]
	*count++
	weight := 1 / float64(here.Events[0]+here.Events[1]) // its first crowd may have been at its edge
	here.Centre.Lat += weight * (e.Lat - here.Centre.Lat)
	here.Centre.Lon += weight * math.Remainder(e.Lon-here.Centre.Lon, 360)
	e.Site, e.TimesHere = here.ID, *count
	c.Places = append(c.Places[max(0, len(c.Places)+1-keptPlaces):], here)
}

// leave takes back a visit, of an event that has turned out to be at another place.
func (c *Chronicle) leave(e *event.Event) {
	if at := slices.IndexFunc(c.Places, func(place Place) bool { return place.ID == e.Site }); at >= 0 {
		c.Places[at].Events[int(1-e.Kind.Sign())/2]--
		if c.Places[at].Events == [2]int{} {
			c.Places = slices.Delete(c.Places, at, at+1)
		}
	}
}

// ByPlace groups local events by their places, lulls among them. It keeps their order.
func ByPlace(events []event.Event) (groups [][]event.Event) {
	var c Chronicle
	positions, p := map[string]int{}, DefaultParams()
	for i, e := range events {
		placed := e
		placed.ID = strconv.Itoa(i) // whatever its own is
		if placed.Site == "" {      // a server keeps events as they were told
			c.visit(&placed, &p)
		} else if _, met := positions[e.Site]; !met {
			place := PlaceOf(&e)
			place.ID = e.Site
			c.Places = append(c.Places, place)
		}
		if _, met := positions[placed.Site]; !met {
			positions[placed.Site], groups = len(groups), append(groups, nil)
		}
		groups[positions[placed.Site]] = append(groups[positions[placed.Site]], e)
	}
	return groups
}
