package detect

import (
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/locale/clock"
)

// sources returns what an era's outlook is made from. It counts places by the grid, so no series of it may be shown.
func (r *region) sources(e era) outlook.Sources {
	view := &e.model.View
	count := func(place geo.Place) counts.Selection {
		if place.RadiusM == 0 {
			return view.Select(counts.Subject{})
		}
		return view.Select(counts.Subject{Square: counts.Around(r.plane.Project(place.Centre), place.RadiusM+event.KnownSlackM)})
	}
	return outlook.Sources{
		Model: e.model, Coverage: e.coverage, Now: max(e.span.To, min(view.Days.To, e.coverage.Span.To)),
		Planned: r.options.Planned, Weather: r.options.Weather, Count: count, Params: &r.params.Outlook,
	}
}

// absences returns an event for each entry that is due and to which no crowd came, if that is beyond chance.
func (r *region) absences(e era, due func(*event.Known) bool) (events []event.Event) {
	for _, found := range outlook.Absences(r.sources(e), due) {
		absent := r.describeAbsence(found, e.model.View.Unit())
		if found.Score >= math.Log(r.options.FalseAlarmDays) && !slices.ContainsFunc(events, func(other event.Event) bool { return other.ID == absent.ID }) {
			events = append(events, absent)
		}
	}
	return events
}

func (r *region) describeAbsence(found outlook.Absence, unit string) event.Event {
	known := found.Known
	calendar, span, centre := clock.NewCalendar(r.zone), clock.SpanOf(known.Start.Unix(), known.End.Unix()), round.Point(*known.Centre)
	id := fmt.Sprintf("%016x", xxh3.Hash(fmt.Appendf(nil, "absent %v %v", span, centre)))
	name := known.Place
	if name == "" {
		name = known.Name
	}
	return event.Event{
		ID: id, Story: id, Region: r.name, Kind: event.Lull, Scope: event.Local, Start: calendar.Time(span.From), End: calendar.Time(span.To),
		Lat: centre.Lat, Lon: centre.Lon, RadiusM: outlook.Catchment(known).RadiusM + event.KnownSlackM, Place: name, Venue: known.Place,
		Observed: int(found.Observed), Expected: round.To(found.Expected, 2), Unit: unit,
		Score: round.To(found.Score, 2), RecurrenceDays: math.Round(min(math.Exp(found.Score), event.MaxRecurrenceDays)),
		Planned: known.Name, Novelty: event.Surprise, Because: "no crowd came to " + known.Name,
		Evidence: []event.Evidence{{Method: "schedule", Detail: "far fewer than the venue's other entries brought"}},
	}
}

// climate is what the weather does to a region, by some eras' days.
type climate struct {
	outlooks    []*outlook.Region
	eras        []era
	sensitivity outlook.Sensitivity
}

// climate returns nil if there is no weather to go by.
func (r *region) climate(eras ...era) *climate {
	if len(r.options.Weather) == 0 || len(eras) == 0 {
		return nil
	}
	c := &climate{eras: eras}
	for _, e := range eras {
		sources, weight := r.sources(e), 1.0
		if len(eras) > 1 {
			weight = float64(e.span.Len()) / float64(e.model.View.Days.Len())
		}
		sources.Planned = nil
		c.outlooks = append(c.outlooks, outlook.New(sources))
		c.sensitivity.Add(c.outlooks[len(c.outlooks)-1].Sensitivity(weight))
	}
	return c
}

// explainer returns what names the weather behind an event, or nil.
func (c *climate) explainer(ratio float64) func(*event.Event) string {
	if c == nil {
		return nil
	}
	return func(e *event.Event) string {
		at := slices.IndexFunc(c.eras, func(era era) bool { return e.Start.Unix() < era.span.To.Unix() })
		if at < 0 {
			at = len(c.eras) - 1
		}
		return c.outlooks[at].Explain(e, &c.sensitivity, ratio)
	}
}

func (c *climate) effects() []event.WeatherEffect {
	if c == nil {
		return nil
	}
	return c.sensitivity.Effects(&c.outlooks[0].Params.Weather)
}
