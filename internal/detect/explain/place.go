package explain

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// place gives a local event its centre, radius and footprint.
func (s *Scene) place(h *happening, e *event.Event) {
	masses := s.masses(h)
	centre, radius := core(masses, h.lead.Square)
	point := s.Plane.Unproject(centre)
	e.Scope, e.Footprint = event.Local, s.footprint(h, masses)
	e.Lat, e.Lon, e.RadiusM = paper.Round(point.Lat, 5), paper.Round(point.Lon, 5), math.Round(radius/10)*10
}

// placeInSmallRegion makes an event local if all the region is one place, as when the posts are only an arena's.
func (s *Scene) placeInSmallRegion(h *happening, e *event.Event) {
	const onePlaceM, nearlyAll = 700, 0.9
	if s.Model.BusiestShare() < nearlyAll {
		return
	}
	people, sums := s.newCrowd(), map[counts.Square]float64{}
	for r := range inOrder(s.witnessesOf(h)) {
		if !r.Is(r.i, post.Coarse) {
			sums[counts.CellAt(s.Plane.Project(r.Point(r.i)), 0)] += float64(people.add(r))
		}
	}
	var masses []mass
	for _, cell := range slices.SortedFunc(maps.Keys(sums), counts.Square.Compare) {
		masses = append(masses, mass{cell, cell.Centre(), sums[cell]})
	}
	centre, radius := core(masses, counts.Square{Side: 1})
	if total(masses) < judge.MinCrowd || radius > onePlaceM {
		return
	}
	point, outlined := s.Plane.Unproject(centre), *h
	outlined.squares = []counts.Square{counts.Around(centre, radius)}
	e.Scope, e.Footprint = event.Local, s.footprint(&outlined, masses)
	e.Lat, e.Lon, e.RadiusM = paper.Round(point.Lat, 5), paper.Round(point.Lon, 5), math.Round(radius/10)*10
}

// witnessesOf yields the posts that tell where a happening is: its own or, for a lull, those of the days before.
func (s *Scene) witnessesOf(h *happening) iter.Seq[row] {
	if h.lead.Kind == event.Lull {
		return s.membersIn(h, clock.Span{From: h.span.From - 2*clock.SlotsPerDay, To: h.span.From})
	}
	return s.members(h)
}

// masses returns a happening's excess cell by cell, placed where the cell's people are.
func (s *Scene) masses(h *happening) []mass {
	if h.lead.Tagged() {
		return s.peopleByCell(s.using(h.span, h.squares, h.bursts...))
	}
	type sum struct{ people, x, y float64 }
	cells, sums, people := cellsOf(h.squares, 2), map[counts.Square]sum{}, s.newCrowd()
	for r := range inOrder(s.members(h)) {
		at, n := s.Plane.Project(r.Point(r.i)), float64(people.add(r))
		cell := counts.CellAt(at, cells[0].Level)
		before := sums[cell]
		sums[cell] = sum{before.people + n, before.x + n*math.Round(at.X), before.y + n*math.Round(at.Y)}
	}
	masses := s.excess(h.lead.Kind, h.span, cells, h.expected)
	for i, m := range masses {
		sum := sums[m.cell]
		if h.lead.Kind == event.Surge {
			masses[i].amount = min(m.amount, sum.people) // one person's many visits move nothing
		}
		if sum.people >= judge.MinCrowd { // a place that fewer share would give them away
			masses[i].at = geo.XY{X: sum.x / sum.people, Y: sum.y / sum.people}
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
