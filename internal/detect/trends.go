package detect

import (
	"context"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/sites"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/trend"
)

// trendDays are the dates over which slow change is measured.
type trendDays struct {
	*Forecaster
	first clock.Date
	spans []clock.Span
	// city is everyone's count, as if all stations had reported, and cityTurnout the part that did. Both are 0 on a day that cannot be compared with the rest.
	city, cityTurnout []float64
	turnout           *counts.Turnout
}

// trendDays returns the judged dates of some time, and those before it if it is short. It is nil if they are too few.
func (f *Forecaster) trendDays(start, end time.Time) *trendDays {
	if len(f.eras) == 0 {
		return nil
	}
	calendar, p := clock.NewCalendar(f.zone), &f.params.Trend
	asked := clock.SpanOf(start.Unix(), end.Unix())
	asked.To = min(asked.To, f.eras[len(f.eras)-1].span.To)
	last := calendar.Date(asked.To - 1)
	first := max(min(calendar.Date(asked.From), last+1-clock.Date(p.Weeks*daysPerWeek)), calendar.Date(f.eras[0].span.From))
	if last-first < (trend.MinWeeks-1)*daysPerWeek {
		return nil
	}
	t := &trendDays{Forecaster: f, first: first, city: make([]float64, last+1-first), cityTurnout: make([]float64, last+1-first)}
	for date := first; date <= last; date++ {
		t.spans = append(t.spans, calendar.Day(date))
	}
	view := f.latest().View
	view.Days = clock.Span{From: t.spans[0].From, To: asked.To}
	t.turnout = counts.NewRoster(&view, &f.params.Counts.Stations).Turnout(t.spans)
	stations := make([]int32, len(view.Stations.List))
	for id := range stations {
		stations[id] = int32(id)
	}
	// A feed of another form puts its posts in other places.
	leftOut, holidays, everyone := view.Form.Periods.Unlike(asked.To-1), f.holidays(view.Days), f.everyone(f.latest())
	for _, era := range f.eras {
		leftOut = append(leftOut, era.model.View.ExcludedEverywhere()...)
	}
	for d, day := range t.spans {
		if holidays[first+clock.Date(d)] == "" && f.isWhole(day) && !touches(leftOut, day) {
			t.cityTurnout[d] = t.turnout.Of(stations, d)
			t.city[d] = everyone.Sum(day) / max(t.cityTurnout[d], 1e-9)
		}
	}
	return t
}

// isWhole reports whether nearly all of a day's posts had the chance to come in. Places keep different hours, so part of a day will not do.
func (f *Forecaster) isWhole(day clock.Span) bool {
	return slices.ContainsFunc(f.eras, func(e era) bool {
		if day.Overlap(e.span) == 0 {
			return false
		}
		city := e.model.CityIn(e.coverage, day)
		return city.Most >= f.params.Trend.Whole*city.Usual
	})
}

func touches(spans []clock.Span, day clock.Span) bool {
	return slices.ContainsFunc(spans, func(span clock.Span) bool { return span.Overlap(day) > 0 })
}

func (t *trendDays) excluded(selection counts.Selection) (spans []clock.Span) {
	for _, era := range t.eras {
		spans = append(spans, era.model.View.Excluded(selection, selection.Sum)...)
	}
	return spans
}

// against returns a count day by day, with the rest of the city as its exposure.
func (t *trendDays) against(selection counts.Selection) []trend.Day {
	days := make([]trend.Day, len(t.spans))
	if len(selection.Plus) == 0 {
		return days
	}
	leftOut := t.excluded(selection)
	for d, day := range t.spans {
		turnout := t.turnout.Of(selection.Stations, d)
		if selection.Class >= counts.TagClass {
			turnout = t.cityTurnout[d]
		}
		if count := selection.Sum(day); turnout > 0 && !touches(leftOut, day) {
			days[d] = trend.Day{Count: count, Exposure: max(0, t.city[d]*turnout-count)}
		}
	}
	return days
}

// trends returns the trend, or nil, of each of a family of counts.
func (t *trendDays) trends(ctx context.Context, size int, count func(i int) counts.Selection) ([]*event.Trend, error) {
	if t == nil {
		return make([]*event.Trend, size), nil
	}
	family := make([][]trend.Day, size)
	err := parallel.For(ctx, size, func(_, i int) error {
		family[i] = t.against(count(i))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return sites.Trends(family, clock.NewCalendar(t.zone), t.first, &t.params.Trend), nil
}

// WithTrends gives some places their trends over some time, and adds the busy spots elsewhere that have one.
func (f *Forecaster) WithTrends(ctx context.Context, found []sites.Found, start, end time.Time) ([]sites.Found, error) {
	t := f.trendDays(start, end)
	if t == nil {
		return found, nil
	}
	var districts, others []sites.Found
	var known []geo.Place
	for _, one := range found {
		if one.Place.District {
			districts = append(districts, one)
		} else {
			others, known = append(others, one), append(known, one.Place)
		}
	}
	judgedDays := int(f.eras[len(f.eras)-1].span.To-f.eras[0].span.From) / clock.SlotsPerDay
	for _, spot := range sites.Spots(f.census().Sizes(), judgedDays, f.plane, known, &f.params.Trend) {
		spot.Name = f.stationAt(spot)
		others = append(others, sites.Found{Place: spot})
	}
	for _, family := range [][]sites.Found{districts, others} {
		trends, err := t.trends(ctx, len(family), func(i int) counts.Selection { return f.count(family[i].Place) })
		if err != nil {
			return nil, err
		}
		for i := range family {
			family[i].Site.Trend = trends[i]
		}
	}
	return sites.AddSpots(f.name, slices.Concat(districts, others[:len(known)]), others[len(known):]), nil
}

// stationAt returns the name of a place's station, if it has just one.
func (f *Forecaster) stationAt(place geo.Place) string {
	if ids := f.roster().At(place); len(ids) == 1 {
		return f.latest().View.Stations.List[ids[0]].Name
	}
	return ""
}
