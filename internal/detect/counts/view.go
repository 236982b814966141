package counts

import (
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
)

// Masks say what a view leaves out. They destroy no count, and reach only what they cover.
type Masks struct {
	Coverage   Coverage
	exclusions []Exclusion
	// Holidays are whole days, in the view and after it.
	Holidays []clock.Span
	// Unlike are the periods in which the feed had another form.
	Unlike []clock.Span
	// PileUps are the finest cells whose posts count only citywide.
	PileUps []int32
}

// View is the days of a history that a model learns from. An archive's lie on
// both sides of the day that is judged, and a stream's end where that day begins.
type View struct {
	*History
	Masks
	Zone *time.Location
	Days clock.Span
	// OneSided says that the model is for the days after these.
	OneSided bool
	// Step is the slots from one of the times that it is for to the next. Finer times are rounded down to those.
	Step   clock.Slot
	Roster *Roster
}

// WholeDays reports whether the posts have dates but no times.
func (v *View) WholeDays() bool { return v.Step == clock.SlotsPerDay }

// Subject names what is counted: the people in a square, the uses of a tag or a bucket
// of words, the uses of a tag in a square or, with neither, everyone.
type Subject struct {
	Square Square
	Tag    string
}

// Local reports whether the subject is a place.
func (s Subject) Local() bool { return s.Square.Side > 0 }

// InPlace reports whether the subject is a tag in a place.
func (s Subject) InPlace() bool { return s.Tag != "" && s.Local() }

// Squares returns the subject's square, if it has one.
func (s Subject) Squares() []Square {
	if s.Local() {
		return []Square{s.Square}
	}
	return nil
}

// Class is a set of subjects whose counts vary alike: the places of one level of the grid, the tags, the words, or the city.
type Class int

// The classes beyond the grid's levels.
const (
	CityClass Class = Levels + iota
	TagClass
	WordClass
	Classes
)

// Class returns the subject's class.
func (s Subject) Class() Class {
	switch {
	case IsWord(s.Tag):
		return WordClass
	case s.Tag != "":
		return TagClass
	case s.Local():
		return Class(s.Square.Level)
	}
	return CityClass
}

// Selection is the series that make up a subject's count.
type Selection struct {
	Class Class
	// Squares are where it is, if it is a place. They do not overlap.
	Squares     []Square
	Plus, Minus []*Series
	// Stations are those of a place, if the feed has any.
	Stations []int32
	// Halvings says that the series hold only one count in 2^Halvings.
	Halvings int
}

// Select returns a subject's series. That of a tag in a square is a sample.
func (v *View) Select(s Subject) Selection {
	switch s.Class() {
	case CityClass:
		return Selection{Class: CityClass, Plus: []*Series{&v.All}}
	case TagClass, WordClass:
		selection := Selection{Class: s.Class()}
		if id, ok := v.Tags.Find(s.Tag); ok {
			selection.Plus = []*Series{&v.Tags.Counts[id]}
			if sample := &v.Tags.Samples[id]; s.Local() {
				selection.Squares, selection.Plus[0], selection.Halvings = []Square{s.Square}, sample.in(s.Square), int(sample.Halvings)
			}
		}
		return selection
	}
	return v.SelectSquares(s.Class(), s.Square)
}

// SelectSquares returns the series of some squares that do not overlap.
func (v *View) SelectSquares(class Class, squares ...Square) Selection {
	selection := Selection{Class: class, Squares: squares, Stations: v.Roster.In(squares...)}
	var ids [9]int32
	for _, square := range squares {
		for _, id := range v.Grid.Within(ids[:0], square) {
			selection.Plus = append(selection.Plus, &v.Grid.Counts[id])
		}
		for _, id := range v.PileUps {
			if square.Holds(v.Grid.Cell(id)) {
				selection.Minus = append(selection.Minus, &v.Grid.Counts[id])
			}
		}
	}
	return selection
}

// Sum returns the count in a span, which may lie beyond the view's days.
func (s Selection) Sum(span clock.Span) (sum float64) {
	for _, series := range s.Plus {
		sum += series.Sum(span)
	}
	for _, series := range s.Minus {
		sum -= series.Sum(span)
	}
	return sum
}

// BySlot returns the count in each slot of a span.
func (s Selection) BySlot(span clock.Span) []float64 {
	counts := make([]float64, span.Len())
	entries := make([]Entry, 0, min(span.Len(), 256))
	for i, side := range [2][]*Series{s.Plus, s.Minus} {
		for _, series := range side {
			for _, e := range series.Read(entries, span) {
				counts[e.Slot-span.From] += float64(1-2*i) * float64(e.Count)
			}
		}
	}
	return counts
}

// Placed reports whether people at a place count as being there.
func (v *View) Placed(at geo.XY) bool {
	return len(v.PileUps) == 0 || !slices.Contains(v.PileUps, v.Grid.Find(CellAt(at, 0)))
}

// CountIn returns the count of one cell in a span, without any pile-up in it, and with what its absent stations usually count.
func (v *View) CountIn(cell Square, span clock.Span) float64 {
	id := v.Grid.Find(cell)
	if id == NoCell {
		return 0
	}
	count := v.Grid.Counts[id].Sum(span) + v.Roster.Lacking(v.Roster.In(cell), span)
	for _, pileUp := range v.PileUps {
		if cell.Holds(v.Grid.Cell(pileUp)) {
			count -= v.Grid.Counts[pileUp].Sum(span)
		}
	}
	return count
}
