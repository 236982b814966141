package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/about"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/place"
)

// place gives a local event its centre, radius, footprint and name.
func (h *Happening) place(e *event.Event, posts *about.Subject) {
	masses := h.masses(posts.Rows)
	centre, radius := h.rules.Locate.CoreOf(masses, h.squares[0])
	e.Footprint = h.footprint(masses, h.squares)
	point := h.judge.Posts.Plane.Unproject(centre)
	e.Scope, e.Lat, e.Lon, e.RadiusM = event.Local, round.To(point.Lat, 5), round.To(point.Lon, 5), math.Round(radius/10)*10
	if radius <= h.rules.Explain.VenueMetres {
		e.Venue = cmp.Or(posts.Venue(centre, radius), place.Airport(point))
	}
	e.Place = e.Venue
	if e.Place == "" {
		e.Place = place.Near(geo.Point{Lat: e.Lat, Lon: e.Lon})
	}
}

// masses returns its excess cell by cell, placed where the cell's people are.
func (h *Happening) masses(rows []witness.Row) []locate.Mass {
	if h.lead.Tagged() {
		bursts, _ := h.bursts()
		return locate.People(h.judge.Posts, h.judge.Posts.Using(h.span, h.squares, bursts...), 0)
	}
	cells := locate.CellsOf(h.squares, 2)
	masses := locate.Excess(h.judge.Model, h.lead.Kind, h.span, cells, h.expected)
	if h.lead.Kind == event.Lull {
		return masses
	}
	people := locate.People(h.judge.Posts, slices.Values(rows), cells[0].Level)
	for i, m := range masses {
		masses[i].Amount = 0
		if at, found := slices.BinarySearchFunc(people, m, func(a, b locate.Mass) int { return a.Cell.Compare(b.Cell) }); found {
			masses[i].At, masses[i].Amount = people[at].At, min(m.Amount, people[at].Amount) // one person's many visits move nothing
		}
	}
	return masses
}

// footprint outlines the cells that hold a crowd of their own, if they hold most
// of the excess, which lets a parade be long and thin. Else it outlines the squares.
func (h *Happening) footprint(masses []locate.Mass, squares []counts.Square) *event.Polygon {
	var rects []geo.Rect
	held, whole := 0.0, locate.Total(masses)
	for _, m := range masses {
		if m.Amount >= max(judge.MinCrowd, whole/float64(len(masses))/2) && !h.lead.Tagged() {
			rects, held = append(rects, m.Cell.Rect()), held+m.Amount
		}
	}
	if held <= h.rules.Locate.Core*whole {
		rects = rects[:0]
		for _, square := range squares {
			rects = append(rects, square.Rect())
		}
	}
	var ring [][2]float64
	for _, corner := range geo.Outline(rects) {
		point := h.judge.Posts.Plane.Unproject(corner)
		ring = append(ring, [2]float64{round.To(point.Lon, 5), round.To(point.Lat, 5)})
	}
	return &event.Polygon{Type: "Polygon", Coordinates: [][][2]float64{ring}}
}
