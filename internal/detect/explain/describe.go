package explain

import (
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/about"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/post"
)

// Aligned returns the steps of a feed that begin in a span. A row covers the step that it begins.
func Aligned(calendar *clock.Calendar, span clock.Span, step clock.Slot) clock.Span {
	from := calendar.Ceil(span.From, step)
	return clock.Span{From: from, To: calendar.Ceil(max(span.To, from+1), step)}
}

// Event says when, where, what and how sure, with up to so many of the posts' texts. It has no curve yet.
func (h *Happening) Event(samples int) event.Event {
	view, origin := &h.judge.Model.View, h.judge.Posts.Plane.Origin
	e := event.Event{
		ID: h.track.ID, Kind: h.lead.Kind, Scope: event.Citywide,
		Lat: round.To(origin.Lat, 5), Lon: round.To(origin.Lon, 5),
		Observed: int(h.observed), Expected: round.To(h.expected, 2), Unit: view.Unit(),
		Score:          round.To(h.track.Score, 2),
		RecurrenceDays: math.Round(min(math.Exp(h.track.Score), event.MaxRecurrenceDays)),
		Tags:           []string{},
	}
	calendar := clock.NewCalendar(view.Zone)
	e.Start, e.End = calendar.Time(h.span.From), calendar.Time(h.span.To)
	// A lull's own posts are missing, so those of the days before tell of its place.
	posts := about.Subject{Posts: h.judge.Posts, Params: &h.rules.About, Span: h.span}
	if h.lead.Kind == event.Lull {
		posts.Span = clock.Span{From: h.span.From - 2*clock.SlotsPerDay, To: h.span.From}
	}
	if len(h.squares) > 0 || h.lead.Kind != event.Lull && h.judge.Posts.HaveTerms(h.span) {
		posts.Rows = slices.Collect(h.members(posts.Span))
	}
	if e.Unit == event.People {
		observed, expected := h.people()
		e.Observed, e.Expected = int(observed), round.To(expected, 2)
	}
	if len(h.squares) > 0 {
		h.place(&e, &posts)
		e.LagHours = h.lagHours()
	} else {
		e.Place = place.City(origin)
	}
	if h.lead.Kind != event.Lull {
		posts.Excess = float64(e.Observed) - e.Expected
		e.Tags, e.Words = h.terms(&posts)
		e.Samples, e.Categories, e.Term = posts.Samples(samples), h.categories(posts.Rows, e.Unit), h.term()
	}
	e.Rows = h.rows(e.Unit)
	return e
}

// terms returns its tags, and its words if it has no tags or some of them burst.
func (h *Happening) terms(posts *about.Subject) (tags, words []string) {
	if lead := h.lead.Subject.Tag; lead != "" && !counts.IsWord(lead) {
		tags = []string{lead}
	}
	tags = posts.Tags(tags...)
	_, words = h.bursts()
	if len(tags) == 0 || len(words) > 0 {
		words = posts.Words(words...)
	}
	return tags, words
}

// term returns the word or the tag that it counts, if any.
func (h *Happening) term() string {
	if tag := h.lead.Subject.Tag; tag != "" && !counts.IsWord(tag) {
		return "#" + tag
	}
	return h.lead.Word
}

// countsLeadAlone reports whether its count is of its leading tag, and not of all its members.
func (h *Happening) countsLeadAlone(unit string) bool {
	return h.lead.Tagged() && !h.lead.Subject.InPlace() && unit != event.People
}

// rows lists the rows that an event counts, if the posts have numbered rows.
func (h *Happening) rows(unit string) (rows []int32) {
	if !slices.ContainsFunc(h.judge.Posts.During(h.span), func(posts *post.Posts) bool { return len(posts.Row) > 0 }) {
		return nil
	}
	counted := h.members(h.span)
	if h.countsLeadAlone(unit) {
		counted = h.judge.Posts.Using(h.span, nil, h.lead.Subject.Tag)
	}
	for r := range counted {
		rows = append(rows, r.Row[r.I])
	}
	slices.Sort(rows)
	return rows
}

// people returns how many different people it had, and how many are usual. The model counts
// visits, and the same span on the two days before says how many visits a person usually makes.
func (h *Happening) people() (observed, expected float64) {
	observed, expected = h.judge.Posts.Distinct(h.members(h.span)), h.expected
	forgotten := h.span // a stream keeps posts for less time than an event may last
	if kept := h.judge.Posts.During(h.span); len(kept) > 0 {
		forgotten.To = clock.SlotOf(kept[0].Time[0])
	}
	observed += h.selection.Sum(forgotten)
	var people, visits float64
	for _, days := range [2]int{-1, -2} {
		before := clock.NewCalendar(h.judge.Model.View.Zone).Shift(h.span, days*(1+h.span.Len()/clock.SlotsPerDay))
		if seen := h.judge.Posts.Distinct(h.members(before)); seen > 0 {
			people, visits = people+seen, visits+h.selection.Sum(before)
		}
	}
	expected *= min(1, (people+judge.MinCrowd)/(visits+judge.MinCrowd))
	if h.lead.Kind.Sign()*(observed-expected) <= 0 { // the same people came more often, or less
		expected = h.expected * max(observed, 1) / max(h.observed, 1)
	}
	return observed, expected
}
