package counts

import "github.com/throng/throng/internal/locale/clock"

// Exclusion is some spans, and perhaps a place, that the user keeps out of the baseline.
type Exclusion struct {
	Spans  []clock.Span
	Square Square // it has no side if the whole region is excluded
	// Planned says that they are entries of the schedule.
	Planned bool
	// counts are the square's in each span.
	counts []float64
}

// Exclude gives the view its exclusions, as far as they lie in its days.
func (v *View) Exclude(exclusions []Exclusion) {
	v.exclusions = nil
	for _, x := range exclusions {
		kept, there := Exclusion{Square: x.Square, Planned: x.Planned}, v.SelectSquares(Class(x.Square.Level), x.Square)
		for _, span := range x.Spans {
			if span := span.Within(v.Days); span.Len() > 0 {
				kept.Spans, kept.counts = append(kept.Spans, span), append(kept.counts, there.Sum(span))
			}
		}
		if len(kept.Spans) > 0 {
			v.exclusions = append(v.exclusions, kept)
		}
	}
}

// WithoutSchedule returns the view with only those exclusions that are not entries of the schedule.
func (v *View) WithoutSchedule() View {
	rest := *v
	rest.exclusions = nil
	for _, x := range v.exclusions {
		if !x.Planned {
			rest.exclusions = append(rest.exclusions, x)
		}
	}
	return rest
}

// ExcludedEverywhere returns the spans that the user keeps out of every baseline.
func (v *View) ExcludedEverywhere() (spans []clock.Span) {
	for _, x := range v.exclusions {
		if x.Square.Side == 0 {
			spans = append(spans, x.Spans...)
		}
	}
	return spans
}

// Excluded returns the other spans that the user keeps out of a selection's baseline, given its count in any span.
// The exclusion of a place reaches a wider subject only if it holds most of that one's count.
func (v *View) Excluded(s Selection, count func(clock.Span) float64) (spans []clock.Span) {
	var shared []Square
	for i := range v.exclusions {
		x := &v.exclusions[i]
		part := x.Square.covers(s.Squares)
		if part == 0 || len(s.Plus) == 0 {
			continue
		}
		var there *Selection
		holdsMost := func(i int) bool {
			whole := count(x.Spans[i])
			if 2*x.counts[i] <= whole { // which spares most of the sums
				return false
			}
			if there == nil {
				shared = x.Square.shared(shared[:0], s.Squares)
				there = new(v.SelectSquares(s.Class, shared...))
			}
			return 2*there.Sum(x.Spans[i]) > whole
		}
		for i, span := range x.Spans {
			if part == 1 || holdsMost(i) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// covers returns the part of some squares' area that lies in the square.
func (s Square) covers(others []Square) float64 {
	var shared, area int64
	for _, other := range others {
		overlap := func(from, otherFrom int32) int64 {
			return int64(max(0, min((from+s.Side)<<s.Level, (otherFrom+other.Side)<<other.Level)-max(from<<s.Level, otherFrom<<other.Level)))
		}
		side := int64(other.Side << other.Level)
		shared, area = shared+overlap(s.X, other.X)*overlap(s.Y, other.Y), area+side*side
	}
	return float64(shared) / float64(max(area, 1))
}

// shared appends the cells that a square shares with some others.
func (s Square) shared(cells, others []Square) []Square {
	for _, other := range others {
		fine, coarse := other, s
		if fine.Level > coarse.Level {
			fine, coarse = coarse, fine
		}
		for _, cell := range fine.Cells(fine.Level) {
			if coarse.Apart(cell) < 0 {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}
