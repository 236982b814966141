package explain

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/stat/negbin"
)

// happening is a track reduced to one thing to count, over one span.
type happening struct {
	lead    *track.Part
	span    clock.Span
	squares []counts.Square // none if it is citywide
	// counted are the squares that the selection is of. They may reach a little further.
	counted []counts.Square
	// bursts are the tags and buckets of words that burst in it, strongest first, and words are what those buckets held.
	bursts, words []string

	selection          counts.Selection
	baseline           *model.Baseline // nil for a tag in a place
	observed, expected float64
}

// outline reduces a track. A crowd leads over talk of it, and the city over its places.
func (s *Scene) outline(t *track.Track) happening {
	first := slices.IndexFunc(t.Parts, func(p track.Part) bool { return p.Citywide() })
	if first < 0 {
		first = max(0, slices.IndexFunc(t.Parts, func(p track.Part) bool { return !p.Tagged() && p.Excess()/t.Parts[0].Excess() >= track.MainPart }))
	}
	lead := &t.Parts[first]
	alone := happening{lead: lead, span: lead.Span, observed: lead.Observed, expected: lead.Forecast.Mean()}
	alone.bursts, alone.words = burstsOf(t)
	if inPlace(lead.Subject) {
		alone.selection, alone.baseline = s.selectInPlace(lead.Subject, t.Span().Widen(clock.SlotsPerDay)), nil
	} else {
		alone.selection, alone.baseline = s.Model.View.Select(lead.Subject), s.Baseline(lead.Subject)
	}
	if lead.Local() {
		alone.squares, alone.counted = []counts.Square{lead.Square}, []counts.Square{lead.Square}
	}

	h := alone
	for i := range t.Parts {
		part := &t.Parts[i]
		if part.Tagged() != lead.Tagged() || part.Local() != lead.Local() && !lead.Tagged() || part.Surrounds(lead.Radius) {
			continue
		}
		h.span = h.span.Union(part.Span)
		if lead.Local() && part.Local() && !slices.Contains(h.squares, part.Square) {
			h.squares = append(slices.Clip(h.squares), part.Square)
		}
	}
	if len(h.squares) > 1 && !lead.Tagged() {
		h.counted = cellsOf(h.squares, 1)
		h.selection = s.Model.View.SelectSquares(lead.Subject.Class(), h.counted...)
		h.baseline = s.Model.Baseline(h.selection)
	}
	h.observed = h.selection.Sum(h.span)
	h.expected = s.forecast(&h, h.span, h.observed, lead.Kind).Mean()
	if now := s.forecast(&alone, lead.Span, lead.Observed, lead.Kind).Mean(); now > 0 {
		h.expected *= alone.expected / now // a stream's model may since have learned from the event itself
	}
	if h.expected == 0 || lead.Kind.Sign()*(h.observed-h.expected) <= 0 { // the ordinary hours and streets between its parts would hide it
		h = alone
	}
	if lead.Kind == event.Surge && len(h.squares) == 1 {
		return s.withOutskirts(h)
	}
	return h
}

func burstsOf(t *track.Track) (bursts, words []string) {
	for _, part := range t.Parts {
		if part.Tagged() && !slices.Contains(bursts, part.Subject.Tag) {
			bursts = append(bursts, part.Subject.Tag)
		}
		if part.Word != "" && !slices.Contains(words, part.Word) {
			words = append(words, part.Word)
		}
	}
	return bursts, words
}

// withOutskirts widens a crowd by a ring of cells, if the ring holds much of it. The square that proves a crowd best leaves out its thin edge.
func (s *Scene) withOutskirts(h happening) happening {
	const share, height = 0.2, 4
	wide, square := h, h.squares[0]
	if square.Level > 1 {
		return h
	}
	square = counts.Square{X: square.X<<square.Level - 1, Y: square.Y<<square.Level - 1, Side: square.Side<<square.Level + 2}
	wide.squares, wide.selection = []counts.Square{square}, s.Model.View.SelectSquares(h.lead.Subject.Class(), square)
	wide.counted = wide.squares
	wide.observed = wide.selection.Sum(h.span)
	if wide.observed-h.observed < share*(h.observed-h.expected) {
		return h
	}
	wide.baseline = s.Model.Baseline(wide.selection)
	wide.expected = s.forecast(&wide, h.span, wide.observed, event.Surge).Mean()
	ring, usual := wide.observed-h.observed, wide.expected-h.expected
	if usual <= 0 || ring-usual < share*(h.observed-h.expected) || negbin.PoissonDeviance(ring, usual) < height {
		return h
	}
	return wide
}
