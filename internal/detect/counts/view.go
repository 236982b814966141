package counts

import (
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
)

// Exclusion is some spans, and perhaps a place, that the user keeps out of the baseline.
type Exclusion struct {
	Spans  []clock.Span
	Square Square // it has no side if the whole region is excluded
	// Planned says that they are entries of the schedule.
	Planned bool
}

// Masks say what a view leaves out. They destroy no count, and reach only what they cover.
type Masks struct {
	Coverage   Coverage
	Exclusions []Exclusion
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

// Excluded returns the spans that the user keeps out of a selection's baseline or, for an empty one, out of all.
// The exclusion of a place reaches a wider subject only if it holds most of that one's count.
func (v *View) Excluded(s Selection) (spans []clock.Span) {
	for _, x := range v.Exclusions {
		everywhere := x.Square.Side == 0
		if everywhere != (len(s.Plus) == 0) {
			continue
		}
		shared, whole := x.Square.shared(s.Squares)
		if !everywhere && len(shared) == 0 {
			continue
		}
		var there Selection
		if !everywhere && !whole {
			there = v.SelectSquares(s.Class, shared...)
		}
		for _, span := range x.Spans {
			if span := span.Within(v.Days); span.Len() > 0 && (everywhere || whole || holdsMost(there, s, span)) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func holdsMost(part, whole Selection, span clock.Span) bool {
	rest := 2 * part.Sum(span)
	for _, series := range whole.Minus {
		rest += series.Sum(span)
	}
	for i := 0; i < len(whole.Plus) && rest > 0; i++ {
		rest -= whole.Plus[i].Sum(span)
	}
	return rest > 0
}

// shared returns the cells that a square shares with some others, and whether those are all of them.
func (s Square) shared(others []Square) (cells []Square, whole bool) {
	sharedArea, area := 0.0, 0.0
	for _, other := range others {
		area += other.Metres() * other.Metres()
		if other.Apart(s) >= 0 {
			continue
		}
		fine, coarse := other, s
		if fine.Level > coarse.Level {
			fine, coarse = coarse, fine
		}
		for _, cell := range fine.Cells(fine.Level) {
			if coarse.Apart(cell) < 0 {
				cells, sharedArea = append(cells, cell), sharedArea+cell.Metres()*cell.Metres()
			}
		}
	}
	return cells, sharedArea == area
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
