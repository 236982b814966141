package explain

import (
	"iter"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/place"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/negbin"
)

func (s *Scene) forecast(h *happening, span clock.Span, observed float64, kind event.Kind) negbin.Mixture {
	if h.baseline == nil {
		return s.InPlace(h.lead.Subject, span, observed)
	}
	return s.Given(h.baseline, span, observed, kind)
}

// Describe says when, where, what and how sure, with up to so many of the posts' texts.
func (s *Scene) Describe(t *track.Track, samples int) event.Event {
	h, origin := s.outline(t), s.Plane.Origin
	e := event.Event{
		ID: t.ID, Region: s.Region, Kind: h.lead.Kind, Scope: event.Citywide,
		Lat: paper.Round(origin.Lat, 5), Lon: paper.Round(origin.Lon, 5),
		Observed: int(h.observed), Expected: paper.Round(h.expected, 2), Unit: s.Model.View.Unit(),
		Score:          paper.Round(t.Score, 2),
		RecurrenceDays: math.Round(min(math.Exp(t.Score), event.MaxRecurrenceDays)),
		Curve:          s.curve(&h), Tags: []string{},
	}
	e.Start, e.End = Times(s.Calendar, h.span, s.Model.View.WholeDays)
	if e.Unit == event.People {
		observed, expected := s.people(&h)
		e.Observed, e.Expected = int(observed), paper.Round(expected, 2)
	}
	e.Curve.Unit = event.StepUnit(e.Unit, e.Curve.StepMinutes, s.Model.View.WholeDays)
	if len(h.squares) > 0 {
		s.place(&h, &e)
	} else {
		s.placeInSmallRegion(&h, &e)
	}
	if e.Scope == event.Local {
		e.Place = s.nameOfSpot(&h, &e)
	} else {
		e.Place = place.City(origin)
	}
	s.account(&h, &e)
	if h.lead.Kind != event.Lull {
		e.Tags, e.Words = s.terms(&h)
		e.Samples = sampleTexts(s.members(&h), samples)
	}
	return e
}

// account lists the rows that an event counts, if the posts have numbered rows.
func (s *Scene) account(h *happening, e *event.Event) {
	if !slices.ContainsFunc(s.Posts(h.span), func(posts *post.Posts) bool { return len(posts.Row) > 0 }) {
		return
	}
	counted := s.members(h)
	if h.lead.Tagged() && !inPlace(h.lead.Subject) && e.Unit != event.People { // it counts its leading tag alone
		counted = s.using(h.span, nil, h.lead.Subject.Tag)
	}
	for r := range counted {
		e.Rows = append(e.Rows, r.Row[r.i])
	}
	slices.Sort(e.Rows)
}

// members yields the posts that a happening counts.
func (s *Scene) members(h *happening) iter.Seq[row] { return s.membersIn(h, h.span) }

func (s *Scene) membersIn(h *happening, span clock.Span) iter.Seq[row] {
	switch {
	case !h.lead.Tagged():
		return s.rows(span, h.counted)
	case inPlace(h.lead.Subject):
		return s.using(span, h.counted, h.lead.Subject.Tag)
	}
	return s.using(span, nil, h.bursts...)
}

// people returns how many different people a happening had, and how many are usual. The model counts
// visits, and the same span on the days before says how many visits a person usually makes.
func (s *Scene) people(h *happening) (observed, expected float64) {
	const few, daysBefore = 5, 2
	observed, expected = s.distinct(s.members(h)), h.expected
	var people, visits float64
	for days := -1; days >= -daysBefore; days-- {
		before := s.Calendar.Shift(h.span, days*(1+h.span.Len()/clock.SlotsPerDay))
		if seen := s.distinct(s.membersIn(h, before)); seen > 0 {
			people, visits = people+seen, visits+h.selection.Sum(before)
		}
	}
	expected *= min(1, (people+few)/(visits+few))
	if h.lead.Kind.Sign()*(observed-expected) <= 0 { // the same people came more often, or less
		expected = h.expected * max(observed, 1) / max(h.observed, 1)
	}
	return observed, expected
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
	private := s.privateIn(h, clock.Span{From: from, To: span.To + step})
	curve := &event.Curve{Start: s.Calendar.Time(from), StepMinutes: int(step) * clock.SlotSeconds / 60}
	for ; from < min(span.To, known.To); from += step {
		piece := clock.Span{From: from, To: min(from+step, known.To)}
		observed := h.selection.Sum(piece)
		forecast := s.forecast(h, piece, observed, "")
		mean, spread := forecast.Mean(), deviations*math.Sqrt(forecast.Variance())
		curve.Observed, curve.Expected = append(curve.Observed, int(max(0, observed-private.Sum(piece)))), append(curve.Expected, paper.Round(mean, 2))
		curve.Low, curve.High = append(curve.Low, paper.Round(max(0, mean-spread), 2)), append(curve.High, paper.Round(mean+spread, 2))
	}
	return curve
}

// privateIn returns the part of a happening's count in a span that would tell of a home.
func (s *Scene) privateIn(h *happening, span clock.Span) (private counts.Series) {
	if h.lead.Tagged() || len(s.Private.Homes) == 0 || h.lead.Citywide() && s.Private.Exposed.Size() == 0 {
		return private
	}
	var visits []counts.Entry
	counted := map[uint64]clock.Slot{}
	for r := range s.rows(clock.Span{From: span.From - clock.SlotsPerHour, To: span.To}, h.counted) {
		home, exposed := s.Private.AtHome(r.Posts, r.i, s.Plane)
		if slot := clock.SlotOf(r.Time[r.i]); (exposed || home && !h.lead.Citywide()) && slot-counted[r.Author[r.i]] >= clock.SlotsPerHour {
			visits, counted[r.Author[r.i]] = append(visits, counts.Entry{Slot: slot, Count: 1}), slot
		}
	}
	private.Merge(visits)
	return private
}
