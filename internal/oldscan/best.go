package scan

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/baseline"
)

// perSlot caps the candidates of each scale and kind in a slot, which bounds the judge's work.
const perSlot = 8

// best returns the highest candidates of each scale and kind, without those that overlap a higher one.
func (s *Scan) best(m *baseline.Model) []Candidate {
	slices.SortFunc(s.found, func(a, b Candidate) int {
		if order := cmp.Or(cmp.Compare(a.Scale, b.Scale), cmp.Compare(a.Kind, b.Kind), cmp.Compare(b.height, a.height)); order != 0 {
			return order
		}
		if a.Scale == baseline.TagScale {
			return cmp.Compare(m.Tags.Names[a.Tag], m.Tags.Names[b.Tag])
		}
		return cmp.Or(cmp.Compare(a.Square.X, b.Square.X), cmp.Compare(a.Square.Y, b.Square.Y))
	})
	kept, group := s.found[:0], 0
	for _, c := range s.found {
		if len(kept) > group && (kept[group].Scale != c.Scale || kept[group].Kind != c.Kind) {
			group = len(kept)
		}
		if s.Resumed != 0 {
			c.Span.From = max(c.Span.From, s.Resumed)
		}
		overlaps := func(higher Candidate) bool { return c.Scale < baseline.Levels && higher.Square.Apart(c.Square) < 0 }
		if len(kept)-group < perSlot && !slices.ContainsFunc(kept[group:], overlaps) && s.beyondNoise(m, c) {
			kept = append(kept, c)
		}
	}
	return kept
}

// beyondNoise reports whether a candidate is still worth judging once counts are
// allowed to vary more than Poisson's, which in a large block is much more.
func (s *Scan) beyondNoise(m *baseline.Model, c Candidate) bool {
	expected := m.Usual.Sum(c.Span)
	if c.Scale == baseline.TagScale {
		expected *= s.Shares.ofTag(c.Tag)
	} else if c.Scale != baseline.CityScale {
		expected *= s.Shares.ofSquare(m, c.Square, c.Span)
	}
	const benefitOfDoubt = 0.75
	return float64(c.height) >= float64(s.Floor)*max(1, m.Spread.At(c.Scale, c.Span).Inflation(expected)*benefitOfDoubt)
}
