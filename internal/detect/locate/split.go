package locate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/locale/clock"
)

// A spot is spotCells cells a side. They are sought from the smallest of which the finding is at most mostAcross wide, and there are up to maxSpots.
const spotCells, mostAcross, maxSpots = 3, 24, 3

// Split returns the narrower findings that a wide surge, or a citywide lull, only happens to hold, or none if it is a thing in itself.
func (l *Locator) Split(f *judge.Finding, stands func(judge.Finding) bool) (narrower []judge.Finding) {
	if f.Kind == event.Topic || f.Kind == event.Lull && f.Subject.Local() {
		return nil
	}
	for _, spot := range l.spotsOf(f) {
		claim := f.Claim
		claim.Subject.Square = spot
		narrower = append(narrower, l.Judge.Test(claim))
	}
	// A spot that expects more than the whole square has changed for good, which the square's own baseline has missed.
	changed := func(spot judge.Finding) bool { return spot.Forecast.Mean() > f.Forecast.Mean() }
	weaker := len(narrower) == 1 && narrower[0].Strength < l.Params.Most*f.Strength
	if !f.Subject.Local() || slices.ContainsFunc(narrower, changed) || !weaker && slices.ContainsFunc(narrower, stands) {
		return narrower
	}
	return nil
}

// spotsOf returns the finest spots that hold a finding's excess.
func (l *Locator) spotsOf(f *judge.Finding) []counts.Square {
	m, expected := l.Judge.Model, f.Forecast.Mean()
	if f.Subject.Local() {
		return l.spotsIn(f, f.Subject.Square, expected)
	}
	cells := l.level(counts.Levels - 1)
	if len(cells) == 0 {
		return nil
	}
	districts := l.spots(Excess(m, f.Kind, f.Span, cells, expected))
	share := func(squares []counts.Square, span clock.Span) float64 {
		side := model.Side(f.Kind.Sign())
		return floats.Sum(m.Roughly(span, CellsOf(squares, 0), side)) / floats.Sum(m.Roughly(span, cells, side))
	}
	day := f.Span.Widen(clock.SlotsPerDay / 2) // a school may be most of a small town at eight in the morning
	if len(districts) == 1 && share(districts, day) > l.Params.CityShare {
		districts = l.spotsIn(f, districts[0], expected*share(districts, f.Span))
	}
	if share(districts, day) > l.Params.CityShare {
		return nil
	}
	return districts
}

func (l *Locator) spotsIn(f *judge.Finding, square counts.Square, expected float64) []counts.Square {
	for level := range square.Level {
		across := int(square.Side << (square.Level - level))
		room := across * across / (maxSpots * spotCells * spotCells) // spots that fill more than a third of a square are the square
		if across > mostAcross || room == 0 {
			continue
		}
		if found := l.spots(Excess(l.Judge.Model, f.Kind, f.Span, square.Cells(level), expected)); found != nil && len(found) <= room {
			return found
		}
	}
	return nil
}

// spots returns a few small squares, well apart, that hold most of the masses, if there are such.
func (l *Locator) spots(masses []Mass) (squares []counts.Square) {
	var middles []geo.XY
	whole, held := Total(masses), 0.0
	for len(squares) < maxSpots && len(masses) > 0 {
		spot, amount := heaviestSpot(masses)
		middle := gather(masses, spot.Centre(), spot.Metres()/2).At
		leans := func(other geo.XY) bool { return other.To(middle) < l.Params.Core*spot.Metres() } // as the spots of one broad crowd do
		if amount < l.Params.SpotShare*whole || slices.ContainsFunc(middles, leans) {
			break
		}
		squares, middles, held = append(squares, spot), append(middles, middle), held+amount
		masses = slices.DeleteFunc(masses, func(m Mass) bool { return spot.Apart(m.Cell) < 0 })
	}
	if held < l.Params.Most*whole {
		return nil
	}
	return squares
}

// heaviestSpot returns the spot around a mass that holds the most. Of two that hold alike, it is that with the heavier middle.
func heaviestSpot(masses []Mass) (best counts.Square, amount float64) {
	highest := 0.0
	for i := range masses {
		middle := &masses[i]
		spot, held := counts.Square{Level: middle.Cell.Level, X: middle.Cell.X - 1, Y: middle.Cell.Y - 1, Side: spotCells}, 0.0
		for j := range masses {
			if m := &masses[j]; uint32(m.Cell.X-spot.X) < spotCells && uint32(m.Cell.Y-spot.Y) < spotCells {
				held += m.Amount
			}
		}
		if held+middle.Amount > highest {
			best, amount, highest = spot, held, held+middle.Amount
		}
	}
	return best, amount
}
