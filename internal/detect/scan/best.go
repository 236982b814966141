package scan

import (
	"cmp"
	"slices"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
)

// Candidates returns the highest of each class and kind since it was last called, without those that overlap a higher one.
func (s *Scan) Candidates(m *model.Model, coverage *counts.Coverage, p *Params) []Candidate {
	group := func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(a.Subject.Class(), b.Subject.Class()), cmp.Compare(a.Kind, b.Kind))
	}
	slices.SortFunc(s.found, func(a, b Candidate) int {
		if order := cmp.Or(group(a, b), cmp.Compare(b.height, a.height)); order != 0 {
			return order
		}
		return cmp.Or(a.Subject.Square.Compare(b.Subject.Square), cmp.Compare(a.Subject.Tag, b.Subject.Tag))
	})
	found, kept, first := s.found, s.found[:0], 0
	s.found = kept
	for _, c := range found {
		if len(kept) > first && group(kept[first], c) != 0 {
			first = len(kept)
		}
		overlaps := func(higher Candidate) bool {
			return c.Subject == higher.Subject || c.Subject.Local() && higher.Subject.Square.Apart(c.Subject.Square) < 0
		}
		if len(kept)-first == p.Most || slices.ContainsFunc(kept[first:], overlaps) {
			continue
		}
		c.Span.From = coverage.Resumed(c.Span)
		if c.Span.Len() > 0 && s.beyondNoise(m, c, p) {
			kept = append(kept, c)
		}
	}
	return slices.DeleteFunc(slices.Clone(kept), func(c Candidate) bool {
		return c.height < s.Waiting[Wait{c.Subject, c.Span.From}] || slices.ContainsFunc(kept, func(narrow Candidate) bool { return c.dilutes(narrow, p) })
	})
}

// dilutes reports whether a candidate is only a narrower one with ordinary streets around it.
func (c Candidate) dilutes(narrow Candidate, p *Params) bool {
	inside := narrow.Subject.Local() && narrow.Subject.Square.Level < c.Subject.Square.Level && narrow.Subject.Square.Apart(c.Subject.Square) < 0
	return inside && narrow.Kind == c.Kind && c.height < float32(p.Diluted)*narrow.height
}

// beyondNoise reports whether a candidate is still worth judging once counts are
// allowed to vary more than Poisson's, which in a large block is much more.
func (s *Scan) beyondNoise(m *model.Model, c Candidate, p *Params) bool {
	expected := float64(c.share) * max(0, *s.volume(c.Span.To - 1)-*s.volume(c.Span.From - 1))
	inflation := m.Priors.Dispersions[c.Subject.Class()].At(c.Span.Len()).Inflation(expected)
	return float64(c.height) >= float64(s.Floor)*max(1, inflation*p.Noise)
}
