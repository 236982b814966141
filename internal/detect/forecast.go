package detect

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/parallel"
	"github.com/throng/throng/paper"
)

const (
	// MaxForecastDays is how far beyond the posts a forecast may reach.
	MaxForecastDays = 366
)

// ErrTooFewDays says that a region has too little history to forecast from.
var ErrTooFewDays = errors.New("a forecast needs two days of posts that are not excluded")

// Horizon is what to forecast.
type Horizon struct {
	// From is where the forecast begins, if that is later than the last post.
	From time.Time
	Days int
	// Places are in the region. With none, the forecast is the region's own.
	Places []geo.Place
}

// Forecast fits the model to a region's latest weeks, and returns a forecast for each place.
func Forecast(ctx context.Context, name string, in paper.Input, options Options, horizon Horizon) ([]event.Forecast, error) {
	r, in := wholeRegion(name, in, options)
	calendar := clock.NewCalendar(in.Zone)
	end := clock.SlotOf(endOf(in).Unix()) + 1
	posts := in.Posts.Between((end - clock.Slot(r.params.Model.States.MemoryDays+r.params.Model.States.HindsightDays)*clock.SlotsPerDay).Unix(), end.Unix())
	in.Posts = posts
	rec := r.count(ctx, withoutTalk(posts))
	stretches := r.stretches(rec, time.Unix(end.Unix()-1, 0))
	if len(stretches) == 0 {
		return nil, errors.Join(ErrTooFewDays, ctx.Err())
	}
	r.findGaps(rec, stretches)
	view := counts.View{History: rec.History, Days: stretches[len(stretches)-1], Masks: counts.Masks{Coverage: rec.Covered(true)}, OneSided: true}
	view.Coverage.Span = view.Days
	m := r.fit(view, end, nil)
	if unjudgeable(m) != "" {
		return nil, errors.Join(ErrTooFewDays, ctx.Err())
	}
	forecaster := &Forecaster{region: r, eras: []era{{view.Days, m, &m.View.Coverage}}}
	forecaster.census = sync.OnceValue(func() *census.Census { return census.Take(r.visits(posts, rec.repeated, r.findPileUps(ctx, in))) })

	ahead := outlook.Steps(calendar, max(end, clock.SlotOf(horizon.From.Unix())), horizon.Days, m.View.Step)
	if beyond := int(ahead[len(ahead)-1].To-end) / clock.SlotsPerDay; beyond > MaxForecastDays {
		return nil, fmt.Errorf("the forecast would end %d days after the last post; the most is %d", beyond, MaxForecastDays)
	}
	places := horizon.Places
	if len(places) == 0 {
		places = []geo.Place{{}}
	}
	forecasts := make([]event.Forecast, len(places))
	err := parallel.For(ctx, len(places), func(_, i int) error {
		forecasts[i] = forecaster.forecast(places[i], ahead)
		return nil
	})
	return forecasts, err
}

// Forecast returns what a place should count in the days after those judged. One with no radius is the whole region.
func (f *Forecaster) Forecast(place geo.Place, days int) (event.Forecast, error) {
	if len(f.eras) == 0 {
		return event.Forecast{}, ErrTooFewDays
	}
	known := f.eras[len(f.eras)-1].span
	return f.forecast(place, outlook.Steps(clock.NewCalendar(f.zone), known.To, days, f.latest().View.Step)), nil
}

func (f *Forecaster) forecast(place geo.Place, ahead []clock.Span) event.Forecast {
	m, latest := f.latest(), f.eras[len(f.eras)-1]
	selection, remaining, there := f.selection(m, place), 1.0, f.outlook().At(place)
	if place.RadiusM == 0 {
		place, remaining = geo.Place{Name: f.name, Centre: paper.RoundPoint(f.plane.Origin)}, m.View.Roster.Remaining()
	}
	baseline, calendar, holidays := there.Baseline(), clock.NewCalendar(f.zone), f.holidays(latest.span)
	forecast := event.Forecast{
		Place: place.Name, Region: f.name, Lat: place.Centre.Lat, Lon: place.Centre.Lon, RadiusM: place.RadiusM,
		Unit: m.View.Unit(), TooFew: len(selection.Plus) == 0,
	}
	const tail = 0.025
	step := func(spans ...clock.Span) event.Step {
		count, planned := there.Count(spans...)
		count = count.Scaled(remaining)
		return event.Step{
			Start: calendar.Time(spans[0].From), End: calendar.Time(spans[len(spans)-1].To),
			Expected: paper.Round(count.Mean(), 3), Low: count.Quantile(tail), High: count.Quantile(1 - tail), Planned: paper.Round(planned*remaining, 3),
		}
	}
	for from, to := 0, 1; to <= len(ahead); to++ {
		forecast.Steps = append(forecast.Steps, step(ahead[to-1]))
		if date := calendar.Date(ahead[from].From); to == len(ahead) || calendar.Date(ahead[to].From) != date {
			day := step(ahead[from:to]...)
			day.Holiday = holidays[date]
			forecast.Days, from = append(forecast.Days, day), to
		}
	}

	known := latest.span
	recent := outlook.Steps(calendar, max(known.From, known.To-clock.SlotsPerWeek), daysPerWeek, m.View.Step)
	forecast.Recent = &event.Curve{Start: calendar.Time(recent[0].From), StepMinutes: int(max(m.View.Step, clock.SlotsPerHour)) * clock.SlotSeconds / 60, Observed: []int{}, Expected: []float64{}}
	for _, span := range recent {
		if span.From < known.To {
			city := m.CityIn(latest.coverage, span) // nothing is due while the feed is out
			due := baseline.Forecast(span).Mean() * min(m.View.Roster.Reporting(selection, span), 1) * city.Most / max(city.Usual, math.SmallestNonzeroFloat64)
			forecast.Recent.Observed = append(forecast.Recent.Observed, int(selection.Sum(span)))
			forecast.Recent.Expected = append(forecast.Recent.Expected, paper.Round(due, 2))
		}
	}
	return forecast
}

const daysPerWeek = 7
