// Package locate says where a finding's people were, more closely than the square that it was found in.
package locate

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
)

// Params are the numbers for placing a finding.
type Params struct {
	// Core is the part of an excess that its radius holds.
	Core float64
	// Spots that each have SpotShare of an excess are all that it is if they have Most of it together.
	SpotShare, Most float64
	// A citywide excess has a place if Most of it lies where at most CityShare of the people usually are.
	CityShare float64
	// Talk is local if half its people are in one part of the region, which has at most a TalkOdds-th of
	// those odds among all posts. Evidence is the log likelihood ratio that this takes, and that makes a cell hot.
	TalkOdds, Evidence float64
	// Company is the part of a burst's posts that another tag or word must be on to go with it.
	Company float64
}

// DefaultParams were chosen on made-up towns.
func DefaultParams() Params {
	return Params{Core: 0.8, SpotShare: 0.1, Most: 0.75, CityShare: 0.4, TalkOdds: 6, Evidence: 6, Company: 0.25}
}

// Locator places what a judge finds. Like the judge, it belongs to one goroutine.
type Locator struct {
	Judge  *judge.Judge
	Params *Params

	// levels are the grid's cells, as of when it had so many.
	levels [counts.Levels][]counts.Square
	cells  int
}

// level returns the cells of one size, in order.
func (l *Locator) level(level int32) []counts.Square {
	grid := &l.Judge.Model.View.Grid
	if l.cells != len(grid.Keys) {
		l.levels, l.cells = [counts.Levels][]counts.Square{}, len(grid.Keys)
	}
	if l.levels[level] == nil {
		l.levels[level] = grid.Level(level)
	}
	return l.levels[level]
}

// Mass is some of an event's excess, at a place.
type Mass struct {
	Cell   counts.Square
	At     geo.XY
	Amount float64
}

// Excess returns the masses of some cells, each at its middle. The rough shares say how
// the expected count is spread. Noise is shaved off each cell, so that a wide square's
// ordinary parts do not drag the centre.
func Excess(m *model.Model, kind event.Kind, span clock.Span, cells []counts.Square, expected float64) (masses []Mass) {
	clump := 1 + m.Priors.Dispersions[cells[0].Level].At(span.Len()).Clump
	for i, usual := range spread(m, kind, span, cells, expected) {
		if amount := kind.Sign()*(m.View.CountIn(cells[i], span)-usual) - math.Sqrt(usual*clump); amount > 0 {
			masses = append(masses, Mass{cells[i], cells[i].Centre(), amount})
		}
	}
	return masses
}

// spread divides an expected count among some cells.
func spread(m *model.Model, kind event.Kind, span clock.Span, cells []counts.Square, expected float64) []float64 {
	usual := m.Roughly(span, cells, model.Side(kind.Sign()))
	if total := floats.Sum(usual); total > 0 {
		floats.Scale(expected/total, usual)
	} else {
		floats.AddConst(expected/float64(len(cells)), usual)
	}
	return usual
}

// CellsOf covers the squares with cells of one level, at most so many levels finer than the coarsest square's.
func CellsOf(squares []counts.Square, finer int32) (cells []counts.Square) {
	level := int32(0)
	for _, square := range squares {
		level = max(level, square.Level-finer)
	}
	for _, square := range squares {
		for _, cell := range square.Cells(min(level, square.Level)) {
			cells = append(cells, counts.CellAt(cell.Centre(), level))
		}
	}
	slices.SortFunc(cells, counts.Square.Compare)
	return slices.Compact(cells)
}

// People returns a mass for each of the finest cells. Each person is in the cell of their first post, at the middle of its people if they are a crowd.
func People(posts *witness.Posts, rows iter.Seq[witness.Row], level int32) (masses []Mass) {
	people, sums := posts.NewCrowd(), map[counts.Square]Mass{}
	for _, r := range witness.InOrder(rows) {
		if at, placed := posts.Locate(r); placed {
			cell, n := counts.CellAt(at, level), float64(people.Add(r))
			sum := sums[cell]
			sums[cell] = Mass{cell, geo.XY{X: sum.At.X + n*at.X, Y: sum.At.Y + n*at.Y}, sum.Amount + n}
		}
	}
	for _, cell := range slices.SortedFunc(maps.Keys(sums), counts.Square.Compare) {
		switch sum := sums[cell]; {
		case sum.Amount >= judge.MinCrowd:
			masses = append(masses, Mass{cell, geo.XY{X: sum.At.X / sum.Amount, Y: sum.At.Y / sum.Amount}, sum.Amount})
		case sum.Amount > 0: // a place that so few share would give them away
			masses = append(masses, Mass{cell, cell.Centre(), sum.Amount})
		}
	}
	return masses
}

// CoreOf returns the centre of the masses, and the radius that holds most of them. Where
// they have two modes, the centre is on the larger one, not in the empty streets between.
func (p *Params) CoreOf(masses []Mass, square counts.Square) (centre geo.XY, radius float64) {
	const tries = 64
	if len(masses) == 0 {
		return square.Centre(), square.Metres() / 2
	}
	slices.SortStableFunc(masses, func(a, b Mass) int { return cmp.Compare(b.Amount, a.Amount) })
	var mode Mass
	reach := max(square.Metres()/4, 2.5*counts.CellMetres)
	for _, m := range masses[:min(len(masses), tries)] {
		if around := gather(masses, m.At, reach); around.Amount > mode.Amount {
			mode = around
		}
	}
	centre = gather(masses, mode.At, reach).At
	slices.SortStableFunc(masses, func(a, b Mass) int { return cmp.Compare(centre.To(a.At), centre.To(b.At)) })
	for held, i, most := 0.0, 0, p.Core*Total(masses); held < most; i++ {
		held, radius = held+masses[i].Amount, centre.To(masses[i].At)
	}
	return centre, radius + masses[0].Cell.Metres()/2
}

// gather returns the masses within reach of a place as one.
func gather(masses []Mass, near geo.XY, reach float64) Mass {
	var x, y, amount float64
	for i := range masses {
		m := &masses[i]
		if east, north := m.At.X-near.X, m.At.Y-near.Y; east*east+north*north <= reach*reach {
			x, y, amount = x+m.Amount*m.At.X, y+m.Amount*m.At.Y, amount+m.Amount
		}
	}
	if amount == 0 {
		return Mass{At: near}
	}
	return Mass{At: geo.XY{X: x / amount, Y: y / amount}, Amount: amount}
}

// Total adds up some masses.
func Total(masses []Mass) (amount float64) {
	for _, m := range masses {
		amount += m.Amount
	}
	return amount
}
