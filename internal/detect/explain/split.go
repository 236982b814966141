package explain

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
)

const (
	// A spot is spotCells cells a side. They are sought from the smallest of which the finding is at most mostAcross wide.
	spotCells, mostAcross = 3, 24
	// Up to maxSpots spots, each with spotShare of an excess, are all that it is if they have spotsShare together.
	maxSpots              = 3
	spotShare, spotsShare = 0.1, 0.75
	// mostOfCity is the usual share from which districts stand for the whole city.
	mostOfCity = 0.5
)

// Split returns the narrower findings that a wide surge only happens to hold, or none if it is a thing in itself.
func (s *Scene) Split(f *judge.Finding, stands func(judge.Finding) bool) (narrower []judge.Finding) {
	if f.Kind != event.Surge {
		return nil
	}
	for _, spot := range s.spotsOf(f) {
		claim := f.Claim
		claim.Subject.Square = spot
		narrower = append(narrower, s.Test(claim))
	}
	// A spot that expects more than the whole square has changed for good, which the square's own baseline has missed.
	changed := func(spot judge.Finding) bool { return spot.Forecast.Mean() > f.Forecast.Mean() }
	weaker := len(narrower) == 1 && narrower[0].Strength < spotsShare*f.Strength
	if !f.Subject.Local() || slices.ContainsFunc(narrower, changed) || !weaker && slices.ContainsFunc(narrower, stands) {
		return narrower
	}
	return nil
}

// spotsOf returns the finest spots that hold a finding's excess.
func (s *Scene) spotsOf(f *judge.Finding) []counts.Square {
	if f.Subject.Local() {
		return s.spotsIn(f.Subject.Square, f.Span, f.Forecast.Mean())
	}
	var cells []counts.Square
	for id := range int32(len(s.Model.View.Grid.Keys)) {
		if cell := s.Model.View.Grid.Cell(id); cell.Level == counts.Levels-1 {
			cells = append(cells, cell)
		}
	}
	if len(cells) == 0 {
		return nil
	}
	slices.SortFunc(cells, counts.Square.Compare)
	districts := spots(s.excess(f.Kind, f.Span, cells, f.Forecast.Mean()))
	if len(districts) == 0 {
		return nil
	}
	everywhere := floats.Sum(s.roughly(f.Span, cells))
	share := func(squares []counts.Square) float64 {
		return floats.Sum(s.roughly(f.Span, cellsOf(squares, 0))) / everywhere
	}
	if share(districts) > mostOfCity && len(districts) == 1 {
		districts = s.spotsIn(districts[0], f.Span, f.Forecast.Mean()*share(districts))
	}
	if share(districts) > mostOfCity {
		return nil
	}
	return districts
}

func (s *Scene) spotsIn(square counts.Square, span clock.Span, expected float64) []counts.Square {
	for level := range square.Level {
		across := int(square.Side << (square.Level - level))
		room := across * across / (3 * spotCells * spotCells) // spots that fill more than a third of a square are the square
		if across > mostAcross || room == 0 {
			continue
		}
		if found := spots(s.excess(event.Surge, span, square.Cells(level), expected)); found != nil && len(found) <= room {
			return found
		}
	}
	return nil
}

// spots returns a few small squares, well apart, that hold most of the masses, if there are such.
func spots(masses []mass) (squares []counts.Square) {
	const apart = 0.8 // the spots of one broad crowd lean towards each other
	var middles []geo.XY
	whole, held := total(masses), 0.0
	for len(squares) < maxSpots && len(masses) > 0 {
		spot, amount := heaviestSpot(masses)
		middle := gather(masses, spot.Centre(), spot.Metres()/2).at
		if amount < spotShare*whole || slices.ContainsFunc(middles, func(other geo.XY) bool { return other.To(middle) < apart*spot.Metres() }) {
			break
		}
		squares, middles, held = append(squares, spot), append(middles, middle), held+amount
		masses = slices.DeleteFunc(masses, func(m mass) bool { return spot.Apart(m.cell) < 0 })
	}
	if held < spotsShare*whole {
		return nil
	}
	return squares
}

// heaviestSpot returns the spot around a mass that holds the most. Of two that hold alike, it is that with the heavier middle.
func heaviestSpot(masses []mass) (best counts.Square, amount float64) {
	highest := 0.0
	for _, middle := range masses {
		spot, held := counts.Square{Level: middle.cell.Level, X: middle.cell.X - 1, Y: middle.cell.Y - 1, Side: spotCells}, 0.0
		for _, m := range masses {
			if east, north := m.cell.X-spot.X, m.cell.Y-spot.Y; min(east, north) >= 0 && max(east, north) < spotCells {
				held += m.amount
			}
		}
		if held+middle.amount > highest {
			best, amount, highest = spot, held, held+middle.amount
		}
	}
	return best, amount
}
