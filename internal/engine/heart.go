package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// mass is some of an event's excess, at a place.
type mass struct {
	cell   baseline.Square
	at     geo.XY
	amount float64
}

// heart returns the centre of a local event's excess, and the radius that holds
// most of it. Where the excess has two humps, the centre is on the larger one,
// not in the empty streets between.
func heart(h happening, masses []mass) (centre geo.XY, radius float64) {
	const most, minRadius = 0.8, baseline.CellMetres / 2
	if len(masses) == 0 {
		return h.lead.Square.Centre(), h.lead.Square.Metres() / 2
	}
	reach := max(h.lead.Square.Metres()/4, 2.5*baseline.CellMetres)
	centre = gather(masses, hump(masses, reach).at, reach).at
	total := gather(masses, centre, math.Inf(1)).amount
	slices.SortStableFunc(masses, func(a, b mass) int { return cmp.Compare(centre.To(a.at), centre.To(b.at)) })
	for held, i := 0.0, 0; held < most*total; i++ {
		held, radius = held+masses[i].amount, centre.To(masses[i].at)
	}
	return centre, radius + minRadius
}

// footprint outlines the cells that hold a crowd of their own, if they hold most
// of the excess, which lets a parade be long and thin. Else it outlines the squares.
func (r *region) footprint(h happening, masses []mass) *event.Polygon {
	const most, slight = 0.8, 0.02
	var rects []geo.Rect
	held, total := 0.0, gather(masses, geo.XY{}, math.Inf(1)).amount
	for _, m := range masses {
		if m.amount >= max(MinCrowd, slight*total) && !h.lead.tagged() {
			rects, held = append(rects, m.cell.Rect()), held+m.amount
		}
	}
	if held <= most*total {
		rects = rects[:0]
		for _, square := range h.squares {
			rects = append(rects, square.Rect())
		}
	}
	var ring [][2]float64
	for _, corner := range geo.Outline(rects) {
		point := r.plane.Unproject(corner)
		ring = append(ring, [2]float64{paper.Round(point.Lon, 5), paper.Round(point.Lat, 5)})
	}
	return &event.Polygon{Type: "Polygon", Coordinates: [][][2]float64{ring}}
}

// twoHumps reports whether a wide finding is only two narrow crowds, well apart,
// that one square happens to hold. Each is then left to be found by itself.
func (r *region) twoHumps(f *Finding) bool {
	const eachShare, bothShare = 0.2, 0.6
	masses := r.masses(happening{lead: f, span: f.Span, squares: f.squares()})
	reach, total := f.Square.Metres()/6, gather(masses, geo.XY{}, math.Inf(1)).amount
	first := hump(masses, reach)
	second := hump(slices.DeleteFunc(masses, func(m mass) bool { return m.at.To(first.at) <= 3*reach }), reach)
	return second.amount > eachShare*total && first.amount+second.amount > bothShare*total
}

// hump returns the most mass that lies within reach of one place.
func hump(masses []mass, reach float64) (heaviest mass) {
	for _, m := range masses {
		if around := gather(masses, m.at, reach); around.amount > heaviest.amount {
			heaviest = around
		}
	}
	return heaviest
}

// gather returns the masses within reach of a place as one.
func gather(masses []mass, near geo.XY, reach float64) mass {
	var x, y, amount float64
	for _, m := range masses {
		if near.To(m.at) <= reach {
			x, y, amount = x+m.amount*m.at.X, y+m.amount*m.at.Y, amount+m.amount
		}
	}
	if amount == 0 {
		return mass{at: near}
	}
	return mass{at: geo.XY{X: x / amount, Y: y / amount}, amount: amount}
}

// masses returns the excess cell by cell, placed where the cell's posts are. Noise
// is shaved off each cell, so that a wide square's ordinary parts do not drag the centre.
func (r *region) masses(h happening) []mass {
	cells := cellsOf(h.squares, 2)
	type sum struct {
		posts, x, y int64 // whole decimetres add up alike in any order
		people      crowd
	}
	sums := make(map[baseline.Square]sum, len(cells))
	tags := r.tagIDs(h.lead.Tags)
	r.each(h.span, h.squares, func(posts *post.Posts, i int) bool {
		if len(tags) == 0 || slices.Contains(posts.Tags.At(i), tags[0]) {
			at, n := r.plane.Project(posts.Point(i)), int64(posts.WeightOf(i))
			cell := baseline.CellAt(at, cells[0].Level)
			s := sums[cell]
			s.people.add(posts, i)
			sums[cell] = sum{s.posts + n, s.x + n*int64(10*at.X), s.y + n*int64(10*at.Y), s.people}
		}
		return true
	})
	var masses []mass
	for _, cell := range cells {
		s := sums[cell]
		m := mass{cell: cell, at: cell.Centre(), amount: float64(s.people.size)}
		if s.people.size >= MinCrowd { // a place that fewer share would give them away
			m.at = geo.XY{X: float64(s.x) / float64(10*s.posts), Y: float64(s.y) / float64(10*s.posts)}
		}
		subject := r.Place(baseline.Scale(cell.Level), cell)
		if !h.lead.tagged() {
			m.amount = 0
			if len(subject.Counts) > 0 && (h.lead.Kind == event.Lull || r.Observed(subject, h.span) > 0) {
				observed, forecast := r.Forecast(subject, h.span, "")
				m.amount = h.lead.Kind.Sign()*(observed-forecast.Mean()) - math.Sqrt(forecast.Mean())
			}
		}
		if m.amount > 0 {
			masses = append(masses, m)
		}
	}
	return masses
}
