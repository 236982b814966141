package engine

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	scan "github.com/throng/throng/internal/oldscan"
	"github.com/throng/throng/internal/place"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// happening is a track reduced to one thing to count, over one span.
type happening struct {
	lead    *Finding
	span    clock.Span
	squares []baseline.Square // none if it is citywide
	subject baseline.Subject
	// bursts are the tags that burst in it, strongest first.
	bursts []string
}

// outline reduces a track. A crowd leads over talk of it, and the city over its places.
func (r *region) outline(t *Track) happening {
	first := slices.IndexFunc(t.Parts, func(f Finding) bool { return f.Scale == baseline.CityScale })
	if first < 0 {
		first = max(0, slices.IndexFunc(t.Parts, func(f Finding) bool { return !f.tagged() }))
	}
	lead := &t.Parts[first]
	h := happening{lead: lead, span: lead.Span, subject: r.subject(lead)}
	for i := range t.Parts {
		part := &t.Parts[i]
		if part.tagged() && !slices.Contains(h.bursts, part.Tags[0]) {
			h.bursts = append(h.bursts, part.Tags[0])
		}
		if part.tagged() == lead.tagged() && part.local() == lead.local() {
			h.span, h.squares = h.span.Union(part.Span), append(h.squares, part.squares()...)
		}
	}
	if len(h.squares) > 1 && !lead.tagged() {
		h.subject = r.Place(lead.Scale, cellsOf(h.squares, 1)...)
	}
	return h
}

// cellsOf covers the squares with cells of one level, at most so many levels finer than the coarsest square's.
func cellsOf(squares []baseline.Square, finer int32) []baseline.Square {
	level := int32(0)
	for _, square := range squares {
		level = max(level, square.Level-finer)
	}
	var cells []baseline.Square
	seen := map[baseline.Square]bool{}
	for _, square := range squares {
		for _, cell := range square.Cells(min(level, square.Level)) {
			if cell = baseline.CellAt(cell.Centre(), level); !seen[cell] {
				seen[cell], cells = true, append(cells, cell)
			}
		}
	}
	return cells
}

// describe says when, where, what and how sure.
func (r *region) describe(t *Track, proposals []paper.Proposal) event.Event {
	h := r.outline(t)
	observed, forecast := r.Forecast(h.subject, h.span, h.lead.Kind)
	if !forecast.Known() {
		observed, forecast = h.lead.Observed, h.lead.Forecast
	}
	e := event.Event{
		ID: t.ID, Region: r.name, Kind: h.lead.Kind, Scope: event.Citywide,
		Lat: paper.Round(r.plane.Origin.Lat, 5), Lon: paper.Round(r.plane.Origin.Lon, 5), Place: place.City(r.plane.Origin),
		Observed: int(observed), Expected: paper.Round(forecast.Mean(), 2), Unit: "posts",
		Score:          paper.Round(t.Parts[0].Score, 2),
		RecurrenceDays: math.Round(min(math.Exp(t.Parts[0].Score), event.MaxRecurrenceDays)),
		Curve:          r.curve(h),
	}
	e.Start, e.End = r.times(h.span)
	if slices.ContainsFunc(r.posts(h.span.Widen(clock.SlotsPerDay)), hasAuthors) {
		e.Unit = "people"
	}
	if len(h.squares) > 0 {
		masses := r.masses(h)
		centre, radius := heart(h, masses)
		point := r.plane.Unproject(centre)
		e.Scope, e.Place, e.Footprint = event.Local, place.Near(point), r.footprint(h, masses)
		e.Lat, e.Lon, e.RadiusM = paper.Round(point.Lat, 5), paper.Round(point.Lon, 5), math.Round(radius/10)*10
	}
	r.explain(h, &e)
	e.Evidence = r.evidence(t, &e, proposals)
	for _, planned := range r.options.Planned {
		if planned.Matches(e) {
			e.Planned = planned.Name
			break
		}
	}
	return e
}

func hasAuthors(posts *post.Posts) bool {
	return slices.ContainsFunc(posts.Author, func(author uint64) bool { return author != 0 })
}

// curve returns the count beside its usual range, from well before the event to well after.
func (r *region) curve(h happening) *event.Curve {
	const maxSteps, deviations = 36, 2
	span, step := h.span.Widen(clock.Slot(max(h.span.Len()/2, 2*clock.SlotsPerHour))), clock.Slot(1)
	for _, longer := range []clock.Slot{2, 4, 8, 12, 24, clock.SlotsPerDay} {
		if span.Len() > maxSteps*int(step) {
			step = longer
		}
	}
	from := h.span.From - (h.span.From-span.From+step-1)/step*step
	if r.WholeDays {
		const days = 4
		step, from, span.To = clock.SlotsPerDay, h.span.From-days*clock.SlotsPerDay-clock.SlotsPerHour, h.span.To+days*clock.SlotsPerDay
	}
	for from+step <= r.Known.From {
		from += step
	}
	curve := &event.Curve{Start: r.Calendar.Time(from), StepMinutes: int(step) * clock.SlotSeconds / 60}
	for ; from < min(span.To, r.Known.To); from += step {
		observed, forecast := r.Forecast(h.subject, clock.Span{From: from, To: min(from+step, r.Known.To)}, "")
		mean, variance := forecast.Moments()
		curve.Observed = append(curve.Observed, int(observed))
		curve.Expected = append(curve.Expected, paper.Round(mean, 2))
		curve.Low = append(curve.Low, paper.Round(max(0, mean-deviations*math.Sqrt(variance)), 2))
		curve.High = append(curve.High, paper.Round(mean+deviations*math.Sqrt(variance), 2))
	}
	return curve
}

// evidence lists each method that saw the event, in the order of Methods.
func (r *region) evidence(t *Track, e *event.Event, proposals []paper.Proposal) []event.Evidence {
	var evidence []event.Evidence
	for _, name := range Methods() {
		own := slices.IndexFunc(t.Parts, func(f Finding) bool { return f.Method == name })
		agrees := slices.IndexFunc(proposals, func(p paper.Proposal) bool { return p.Evidence.Method == name && supports(p, e) })
		switch {
		case agrees >= 0 && r.options.uses(name):
			evidence = append(evidence, proposals[agrees].Evidence)
		case own >= 0 && name == scan.Name:
			evidence = append(evidence, event.Evidence{Method: name, Detail: t.Parts[own].detail()})
		case own >= 0:
			evidence = append(evidence, event.Evidence{Method: name})
		}
	}
	return evidence
}

func (f *Finding) detail() string {
	where := "in the whole region"
	if f.tagged() {
		where = "uses of #" + f.Tags[0]
	} else if f.local() {
		where = fmt.Sprintf("in a square of %.0f m", f.Square.Metres())
	}
	return fmt.Sprintf("%.0f %s against %.1f, over %g h", f.Observed, where, f.Forecast.Mean(), float64(f.Span.Len())/clock.SlotsPerHour)
}

// supports reports whether a method's claim is about the event.
func supports(p paper.Proposal, e *event.Event) bool {
	const slackMetres = 2 * baseline.CellMetres
	if p.End <= e.Start.Unix() || p.Start >= e.End.Unix() || p.Kind.Sign()*e.Kind.Sign() < 0 {
		return false
	}
	if p.RadiusM > 0 {
		return e.Scope == event.Local && geo.Distance(p.Centre, geo.Point{Lat: e.Lat, Lon: e.Lon}) <= p.RadiusM+e.RadiusM+slackMetres
	}
	if len(p.Tags) > 0 {
		return slices.ContainsFunc(p.Tags, func(tag string) bool { return slices.Contains(e.Tags, tag) })
	}
	return e.Scope == event.Citywide && e.Kind != event.Topic
}
