package explain

import (
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/place"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// happening is a track reduced to one thing to count, over one span.
type happening struct {
	lead    *track.Part
	span    clock.Span
	squares []counts.Square // none if it is citywide
	// bursts are the tags that burst in it, strongest first.
	bursts []string

	selection          counts.Selection
	baseline           *model.Baseline
	observed, expected float64
}

// outline reduces a track. A crowd leads over talk of it, and the city over its places.
func (s *Scene) outline(t *track.Track) happening {
	first := slices.IndexFunc(t.Parts, func(p track.Part) bool { return p.Citywide() })
	if first < 0 {
		first = max(0, slices.IndexFunc(t.Parts, func(p track.Part) bool { return !p.Tagged() && p.Excess()/t.Parts[0].Excess() >= track.MainPart }))
	}
	lead := &t.Parts[first]
	alone := happening{
		lead: lead, span: lead.Span, observed: lead.Observed, expected: lead.Forecast.Mean(),
		selection: s.Model.View.Select(lead.Subject), baseline: s.Baseline(lead.Subject),
	}
	for i := range t.Parts {
		if tag := t.Parts[i].Subject.Tag; tag != "" && !slices.Contains(alone.bursts, tag) {
			alone.bursts = append(alone.bursts, tag)
		}
	}
	if lead.Local() {
		alone.squares = []counts.Square{lead.Square}
	}

	h := alone
	for i := range t.Parts {
		part := &t.Parts[i]
		if part.Tagged() != lead.Tagged() || part.Local() != lead.Local() || part.Surrounds(lead.Radius) {
			continue
		}
		h.span = h.span.Union(part.Span)
		if part.Local() && !slices.Contains(h.squares, part.Square) {
			h.squares = append(slices.Clip(h.squares), part.Square)
		}
	}
	if len(h.squares) > 1 && !lead.Tagged() {
		h.selection = s.Model.View.SelectSquares(lead.Subject.Class(), cellsOf(h.squares, 1)...)
		h.baseline = s.Model.Baseline(h.selection)
	}
	h.observed = h.selection.Sum(h.span)
	h.expected = s.Given(h.baseline, h.span, h.observed, lead.Kind).Mean()
	if now := s.Given(alone.baseline, lead.Span, lead.Observed, lead.Kind).Mean(); now > 0 {
		h.expected *= alone.expected / now // a stream's model may since have learned from the event itself
	}
	if h.expected == 0 || lead.Kind.Sign()*(h.observed-h.expected) <= 0 { // the ordinary hours and streets between its parts would hide it
		return alone
	}
	return h
}

// Describe says when, where, what and how sure, with up to so many of the posts' texts.
func (s *Scene) Describe(t *track.Track, samples int) event.Event {
	h, origin := s.outline(t), s.Plane.Origin
	e := event.Event{
		ID: t.ID, Region: s.Region, Kind: h.lead.Kind, Scope: event.Citywide,
		Lat: paper.Round(origin.Lat, 5), Lon: paper.Round(origin.Lon, 5), Place: place.City(origin),
		Observed: int(h.observed), Expected: paper.Round(h.expected, 2), Unit: "posts",
		Score:          paper.Round(t.Score, 2),
		RecurrenceDays: math.Round(min(math.Exp(t.Score), event.MaxRecurrenceDays)),
		Curve:          s.curve(&h), Tags: []string{},
	}
	e.Start, e.End = Times(s.Calendar, h.span, s.Model.View.WholeDays)
	if slices.ContainsFunc(s.Posts(h.span.Widen(clock.SlotsPerDay)), hasAuthors) {
		e.Unit = "people"
	}
	if len(h.squares) > 0 {
		s.place(&h, &e)
	}
	if h.lead.Kind != event.Lull {
		e.Tags, e.Words = s.terms(&h)
		e.Samples = sampleTexts(s.members(&h), samples)
	}
	return e
}

// members yields the posts that a happening counts.
func (s *Scene) members(h *happening) func(yield func(row) bool) {
	bursts := s.tagIDs(h.bursts...)
	return func(yield func(row) bool) {
		for r := range s.rows(h.span, h.squares) {
			if (!h.lead.Tagged() || r.hasAny(bursts)) && !yield(r) {
				return
			}
		}
	}
}

func hasAuthors(posts *post.Posts) bool {
	return slices.ContainsFunc(posts.Author, func(author uint64) bool { return author != 0 })
}

// curve returns the count beside its usual range, from well before the event to well after.
func (s *Scene) curve(h *happening) *event.Curve {
	const maxSteps, deviations = 36, 2
	span, step := h.span.Widen(clock.Slot(max(h.span.Len()/2, 2*clock.SlotsPerHour))), clock.Slot(1)
	for _, longer := range []clock.Slot{2, 4, 8, 12, 24, clock.SlotsPerDay} {
		if span.Len() > maxSteps*int(step) {
			step = longer
		}
	}
	from, known := h.span.From-(h.span.From-span.From+step-1)/step*step, s.Coverage.Span
	if s.Model.View.WholeDays {
		const days = 4
		step, from, span.To = clock.SlotsPerDay, h.span.From-days*clock.SlotsPerDay-clock.SlotsPerHour, h.span.To+days*clock.SlotsPerDay
	}
	for from+step <= known.From {
		from += step
	}
	curve := &event.Curve{Start: s.Calendar.Time(from), StepMinutes: int(step) * clock.SlotSeconds / 60}
	for ; from < min(span.To, known.To); from += step {
		piece := clock.Span{From: from, To: min(from+step, known.To)}
		observed := h.selection.Sum(piece)
		forecast := s.Given(h.baseline, piece, observed, "")
		mean, spread := forecast.Mean(), deviations*math.Sqrt(forecast.Variance())
		curve.Observed, curve.Expected = append(curve.Observed, int(observed)), append(curve.Expected, paper.Round(mean, 2))
		curve.Low, curve.High = append(curve.Low, paper.Round(max(0, mean-spread), 2)), append(curve.High, paper.Round(mean+spread, 2))
	}
	return curve
}
