package explain

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/track"
)

// mass is some of an event's excess, at a place.
type mass struct {
	cell   counts.Square
	at     geo.XY
	amount float64
}

// excess returns the masses of some cells, each at its middle. The rough shares say how
// the expected count is spread. Noise is shaved off each cell, so that a wide square's
// ordinary parts do not drag the centre.
func (s *Scene) excess(kind event.Kind, span clock.Span, cells []counts.Square, expected float64) (masses []mass) {
	m := s.Model
	rough := s.roughly(span, cells)
	total := floats.Sum(rough)
	clump := 1 + m.Priors.Dispersions[cells[0].Level].At(span.Len()).Clump
	for i, cell := range cells {
		usual := expected / float64(len(cells))
		if total > 0 {
			usual = expected * rough[i] / total
		}
		if amount := kind.Sign()*(m.View.CountIn(cell, span)-usual) - math.Sqrt(usual*clump); amount > 0 {
			masses = append(masses, mass{cell, cell.Centre(), amount})
		}
	}
	return masses
}

// roughly returns the usual count of some cells, by the rough shares.
func (s *Scene) roughly(span clock.Span, cells []counts.Square) []float64 {
	m := s.Model
	var exposure model.ByBand
	for slot := span.From; slot < span.To; slot++ {
		exposure[m.Band(slot)] += m.Usual(slot.Span())
	}
	rough := make([]float64, len(cells))
	for i, cell := range cells {
		rough[i] = m.Priors.Shares.Cells.Expected(&exposure, m.View.Grid.Find(cell))
	}
	return rough
}

// cellsOf covers the squares with cells of one level, at most so many levels finer than the coarsest square's.
func cellsOf(squares []counts.Square, finer int32) (cells []counts.Square) {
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

// core returns the centre of the masses, and the radius that holds most of them. Where
// they have two modes, the centre is on the larger one, not in the empty streets between.
func core(masses []mass, square counts.Square) (centre geo.XY, radius float64) {
	if len(masses) == 0 {
		return square.Centre(), square.Metres() / 2
	}
	reach := max(square.Metres()/4, 2.5*counts.CellMetres)
	centre = gather(masses, mode(masses, reach).at, reach).at
	slices.SortStableFunc(masses, func(a, b mass) int { return cmp.Compare(centre.To(a.at), centre.To(b.at)) })
	for held, i, most := 0.0, 0, track.CoreShare*total(masses); held < most; i++ {
		held, radius = held+masses[i].amount, centre.To(masses[i].at)
	}
	return centre, radius + masses[0].cell.Metres()/2
}

// mode returns the most mass that lies within reach of one place.
func mode(masses []mass, reach float64) (heaviest mass) {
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
		if east, north := m.at.X-near.X, m.at.Y-near.Y; east*east+north*north <= reach*reach {
			x, y, amount = x+m.amount*m.at.X, y+m.amount*m.at.Y, amount+m.amount
		}
	}
	if amount == 0 {
		return mass{at: near}
	}
	return mass{at: geo.XY{X: x / amount, Y: y / amount}, amount: amount}
}

func total(masses []mass) (amount float64) {
	for _, m := range masses {
		amount += m.amount
	}
	return amount
}
