package explain

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/place"
	"github.com/throng/throng/paper"
)

// place gives a local event its centre, radius, footprint and name.
func (s *Scene) place(h *happening, e *event.Event) {
	masses := s.masses(h)
	centre, radius := core(masses, h.lead.Square)
	point := s.Plane.Unproject(centre)
	e.Scope, e.Place, e.Footprint = event.Local, place.Near(point), s.footprint(h, masses)
	e.Lat, e.Lon, e.RadiusM = paper.Round(point.Lat, 5), paper.Round(point.Lon, 5), math.Round(radius/10)*10
}

// masses returns a happening's excess cell by cell, placed where the cell's posts are.
func (s *Scene) masses(h *happening) (masses []mass) {
	type sum struct {
		posts, x, y int64 // whole decimetres add up alike in any order
		people      crowd
	}
	cells, sums := cellsOf(h.squares, 2), map[counts.Square]sum{}
	for r := range s.members(h) {
		at, n := s.Plane.Project(r.Point(r.i)), int64(r.WeightOf(r.i))
		cell := counts.CellAt(at, cells[0].Level)
		before := sums[cell]
		before.people.add(r.Posts, r.i)
		sums[cell] = sum{before.posts + n, before.x + n*int64(10*at.X), before.y + n*int64(10*at.Y), before.people}
	}
	if h.lead.Tagged() {
		for _, cell := range cells {
			if people := sums[cell].people.size; people > 0 {
				masses = append(masses, mass{cell, cell.Centre(), float64(people)})
			}
		}
	} else {
		masses = s.excess(h.lead.Kind, h.span, cells, h.expected)
	}
	for i, m := range masses {
		if sum := sums[m.cell]; sum.people.size >= judge.MinCrowd { // a place that fewer share would give them away
			masses[i].at = geo.XY{X: float64(sum.x) / float64(10*sum.posts), Y: float64(sum.y) / float64(10*sum.posts)}
		}
	}
	return masses
}

// footprint outlines the cells that hold a crowd of their own, if they hold most
// of the excess, which lets a parade be long and thin. Else it outlines the squares.
func (s *Scene) footprint(h *happening, masses []mass) *event.Polygon {
	const most, slight = 0.8, 0.02
	var rects []geo.Rect
	held, whole := 0.0, total(masses)
	for _, m := range masses {
		if m.amount >= max(judge.MinCrowd, slight*whole) && !h.lead.Tagged() {
			rects, held = append(rects, m.cell.Rect()), held+m.amount
		}
	}
	if held <= most*whole {
		rects = rects[:0]
		for _, square := range h.squares {
			rects = append(rects, square.Rect())
		}
	}
	var ring [][2]float64
	for _, corner := range geo.Outline(rects) {
		point := s.Plane.Unproject(corner)
		ring = append(ring, [2]float64{paper.Round(point.Lon, 5), paper.Round(point.Lat, 5)})
	}
	return &event.Polygon{Type: "Polygon", Coordinates: [][][2]float64{ring}}
}
