package detect

import (
	"maps"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/days"
	"github.com/throng/throng/internal/detect/explain"
	"github.com/throng/throng/internal/detect/form"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/novelty"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/holiday"
	"github.com/throng/throng/post"
	"github.com/throng/throng/weather"
)

// region is the place that is watched, and how.
type region struct {
	name    string
	zone    *time.Location
	plane   geo.Plane
	options Options
	params  *Params
	// repeats says that the feed logs one incident several times.
	repeats bool
	// form is that of posts that are all at hand.
	form form.Gauge
	// posts returns the raw posts of a span, as witness.Posts wants them.
	posts func(clock.Span) []*post.Posts
	// private is what its curves leave out.
	private census.Private
}

// visits returns some posts as the census wants them.
func (r *region) visits(posts *post.Posts, repeated []bool, pileUps []geo.Point) census.Visits {
	return census.Visits{Posts: posts, Repeated: repeated, Plane: r.plane, Calendar: clock.NewCalendar(r.zone), PileUps: r.pileUpCells(pileUps)}
}

// exclusions returns what the user keeps out of the baseline.
func (r *region) exclusions() (exclusions []counts.Exclusion) {
	type key struct {
		square  counts.Square
		planned bool
	}
	places := map[key]int{}
	for i, known := range slices.Concat(r.options.Planned, r.options.Exclude) {
		k := key{planned: i < len(r.options.Planned)}
		if known.Centre != nil {
			k.square = counts.Around(r.plane.Project(*known.Centre), known.RadiusM)
		}
		at, met := places[k]
		if !met {
			at, places[k], exclusions = len(exclusions), len(exclusions), append(exclusions, counts.Exclusion{Square: k.square, Planned: k.planned})
		}
		exclusions[at].Spans = append(exclusions[at].Spans, clock.SpanOf(known.Start.Unix(), known.End.Unix()))
	}
	return exclusions
}

// holidays returns the names of the public holidays in a span and in the year after it.
func (r *region) holidays(span clock.Span) map[clock.Date]string {
	calendar := clock.NewCalendar(r.zone)
	return holiday.Between(r.options.holidaysAt(r.plane.Origin), calendar.Date(span.From), calendar.Date(span.To)+MaxForecastDays)
}

// fit is the one way to a model, for archives, streams and forecasts. It adds to a view the user's
// exclusions, the holidays, the stations, and the form that the feed has in a slot that is to be judged.
func (r *region) fit(view counts.View, judged clock.Slot, priors *model.Priors) *model.Model {
	view.Zone, view.Step, view.Unlike = r.zone, view.Form.Periods.At(judged).Step(), view.Form.Periods.Unlike(judged)
	view.Exclude(r.exclusions())
	view.Roster = counts.NewRoster(&view, &r.params.Counts.Stations)
	calendar := clock.NewCalendar(r.zone)
	for _, date := range slices.Sorted(maps.Keys(r.holidays(view.Days))) {
		view.Holidays = append(view.Holidays, calendar.Day(date))
	}
	return model.Fit(view, &r.params.Model, priors)
}

// unjudgeable returns why a model cannot judge, or nothing if it can.
func unjudgeable(m *model.Model) event.Reason {
	const enoughDays = 1.25 // each hour needs another day's
	switch learned, excluded := m.Days(); {
	case learned+excluded < enoughDays:
		return event.TooFewDays
	case learned < enoughDays:
		return event.Excluded
	}
	return ""
}

// scoreDay scores a day against others.
func (r *region) scoreDay(norms *days.Norms, measure days.Measure, holidays map[clock.Date]string) event.Day {
	day := norms.Score(measure, holidays[measure.Date], &r.params.Days)
	day.Region, day.Weather = r.name, r.weatherOn(clock.NewCalendar(r.zone), measure.Date)
	return day
}

// weatherOn returns a date's weather, or nil if none of it is known.
func (r *region) weatherOn(calendar *clock.Calendar, date clock.Date) *weather.Observation {
	day := calendar.Day(date)
	seen := r.options.Weather.Over(calendar.Time(day.From), calendar.Time(day.To))
	if seen.IsUnknown() {
		return nil
	}
	seen.RainMM, seen.TempC, seen.SnowCM = round.To(seen.RainMM, 1), round.To(seen.TempC, 1), round.To(seen.SnowCM, 1)
	return &seen
}

// knowledge returns what the events of a span are set against.
func (r *region) knowledge(others []novelty.Precedent, record clock.Span, holidays map[clock.Date]string, c *climate) *novelty.Knowledge {
	return &novelty.Knowledge{
		Params: &r.params.Novelty, Story: &r.params.Story, Others: others,
		Since: time.Unix(record.From.Unix(), 0), Until: time.Unix(record.To.Unix(), 0), Holidays: holidays, Weather: c.explainer(r.params.Novelty.Ratio),
	}
}

// pileUps returns the user's pile-ups and those that were found, without the real places that the user names.
func (r *region) pileUps(found []geo.Point) (pileUps []geo.Point) {
	for _, point := range slices.Concat(r.options.PileUps, found) {
		if !among(pileUps, point) && !among(r.options.NotPileUps, point) {
			pileUps = append(pileUps, point)
		}
	}
	return pileUps
}

func among(points []geo.Point, p geo.Point) bool {
	const sameMetres = 200
	return slices.ContainsFunc(points, func(q geo.Point) bool { return geo.Distance(p, q) <= sameMetres })
}

func (r *region) pileUpCells(pileUps []geo.Point) (cells []counts.Square) {
	for _, point := range pileUps {
		cells = append(cells, counts.PileUpCells(r.plane.Project(point))...)
	}
	slices.SortFunc(cells, counts.Square.Compare)
	return slices.Compact(cells)
}

// pileUpMask returns the numbers of the pile-ups' cells, which it adds to the grid if they are new.
func (r *region) pileUpMask(grid *counts.Grid, pileUps []geo.Point) (ids []int32) {
	for _, cell := range r.pileUpCells(pileUps) {
		ids = append(ids, grid.Enter(cell))
	}
	return ids
}

// flagPileUps returns the posts with those on pile-ups marked as coarse, for the published methods.
func (r *region) flagPileUps(posts *post.Posts, pileUps []geo.Point) *post.Posts {
	if len(pileUps) == 0 {
		return posts
	}
	flagged, cells := *posts, r.pileUpCells(pileUps)
	flagged.Flags = make([]post.Flag, posts.Len())
	for i := range flagged.Flags {
		flagged.Flags[i] = posts.FlagsOf(i)
		if slices.Contains(cells, counts.CellAt(r.plane.Project(posts.Point(i)), 0)) {
			flagged.Flags[i] |= post.Coarse
		}
	}
	return &flagged
}

func (r *region) gap(source string, outage counts.Outage, periods form.Periods) event.Gap {
	calendar := clock.NewCalendar(r.zone)
	span := explain.Aligned(calendar, outage.Span, periods.At(outage.Span.From).Step())
	return event.Gap{Region: r.name, Source: source, Start: calendar.Time(span.From), End: calendar.Time(span.To)}
}

// slotsOf yields the posts of each slot that has any.
func slotsOf(posts *post.Posts) func(yield func(*post.Posts) bool) {
	return func(yield func(*post.Posts) bool) {
		for from := 0; from < posts.Len(); {
			to := posts.Search((clock.SlotOf(posts.Time[from]) + 1).Unix())
			if !yield(posts.Slice(from, to)) {
				return
			}
			from = to
		}
	}
}
