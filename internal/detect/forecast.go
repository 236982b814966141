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
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
)

const (
	// MaxForecastDays is how far beyond the posts a forecast may reach.
	MaxForecastDays = 366
)

// ErrTooFewDays says that a region has too little history to forecast from.
var ErrTooFewDays = errors.New("a forecast needs two days of posts that are not excluded")

// ErrTooFarAhead says that a forecast would end over MaxForecastDays after the last post.
var ErrTooFarAhead = fmt.Errorf("the most is %d", MaxForecastDays)

// Horizon is what to forecast.
type Horizon struct {
	// From is where the forecast begins, if that is later than the last post.
	From time.Time
	Days int
	// Places are in the region. With none, the forecast is the region's own.
	Places []geo.Place
	// Check also has the last weeks forecast, each from those before it.
	Check bool
}

// Forecast fits the model to a region's latest weeks, and returns a forecast for each place, with what the weather has been seen to do.
func Forecast(ctx context.Context, name string, in paper.Input, options Options, horizon Horizon) ([]event.Forecast, []event.WeatherEffect, error) {
	r, in := wholeRegion(name, in, options)
	end, days := clock.SlotOf(endOf(in).Unix())+1, r.learnedDays()
	if horizon.Check {
		days += checkedWeeks * daysPerWeek
	}
	in.Posts = in.Posts.Between((end - clock.Slot(days)*clock.SlotsPerDay).Unix(), end.Unix())
	rec := r.tally(ctx, withoutTalk(in.Posts))
	if err := ctx.Err(); err != nil { // the tally is then cut short
		return nil, nil, err
	}
	taken := sync.OnceValue(func() *census.Census { return census.Take(r.visits(in.Posts, rec.repeated, r.findPileUps(ctx, in))) })
	if len(horizon.Places)+len(options.Planned) > 0 {
		var aside sync.WaitGroup // beside the sums and the fit, which mostly have one core
		defer aside.Wait()
		aside.Go(func() { taken() })
	}
	rec.AddAll(rec.arrivals)
	stretches := r.stretches(rec, time.Unix(end.Unix()-1, 0))
	if len(stretches) == 0 {
		return nil, nil, errors.Join(ErrTooFewDays, ctx.Err())
	}
	r.findGaps(rec, stretches)
	forecaster := r.forecasterOf(rec.History, stretches[len(stretches)-1], taken)
	if forecaster == nil {
		return nil, nil, errors.Join(ErrTooFewDays, ctx.Err())
	}
	ahead := outlook.Steps(clock.NewCalendar(in.Zone), max(end, clock.SlotOf(horizon.From.Unix())), horizon.Days, forecaster.latest().View.Step)
	if beyond := int(ahead[len(ahead)-1].To-end) / clock.SlotsPerDay; beyond > MaxForecastDays {
		return nil, nil, fmt.Errorf("the forecast would end %d days after the last post; %w", beyond, ErrTooFarAhead)
	}
	places := horizon.Places
	if len(places) == 0 {
		places = []geo.Place{{}}
	}
	var trials []trial
	if horizon.Check {
		trials = forecaster.trials(stretches[len(stretches)-1])
	}
	forecasts := make([]event.Forecast, len(places))
	err := parallel.For(ctx, len(places), func(_, i int) error {
		forecasts[i] = forecaster.forecast(places[i], ahead)
		forecasts[i].Check = forecaster.check(places[i], trials)
		return nil
	})
	return forecasts, forecaster.WeatherEffects(), err
}

// learnedDays is how many a forecast from a file goes by.
func (r *region) learnedDays() int {
	return r.params.Model.States.MemoryDays + r.params.Model.States.HindsightDays
}

// forecasterOf returns one that knows the last weeks of a stretch, or nil if those are too few.
func (r *region) forecasterOf(history *counts.History, stretch clock.Span, taken func() *census.Census) *Forecaster {
	stretch.From = max(stretch.From, stretch.To-clock.Slot(r.learnedDays())*clock.SlotsPerDay)
	view := counts.View{History: history, Days: stretch, Masks: counts.Masks{Coverage: history.Covered(true)}, OneSided: true}
	view.Coverage.Span = stretch
	m := r.fit(view, stretch.To, nil)
	if unjudgeable(m) != "" {
		return nil
	}
	return &Forecaster{region: r, eras: []era{{stretch, m, &m.View.Coverage}}, census: taken}
}

// WeatherEffects returns what the weather has been seen to do.
func (f *Forecaster) WeatherEffects() []event.WeatherEffect { return f.climate(f.eras...).effects() }

// Forecast returns what a place should count in the days after those judged. One with no radius is the whole region.
func (f *Forecaster) Forecast(place geo.Place, days int) (event.Forecast, error) {
	if len(f.eras) == 0 {
		return event.Forecast{}, ErrTooFewDays
	}
	known := f.eras[len(f.eras)-1].span
	return f.forecast(place, outlook.Steps(clock.NewCalendar(f.zone), known.To, days, f.latest().View.Step)), nil
}

func (f *Forecaster) forecast(place geo.Place, ahead []clock.Span) event.Forecast {
	m, latest, calendar := f.latest(), f.eras[len(f.eras)-1], clock.NewCalendar(f.zone)
	selection, remaining := f.selection(m, place), 1.0
	there := f.outlook().Of(place, selection)
	planned := there.Entries(place, clock.Span{From: latest.span.To - clock.SlotsPerWeek, To: ahead[len(ahead)-1].To})
	if place.RadiusM == 0 {
		place, remaining = geo.Place{Name: f.name, Centre: round.Point(f.plane.Origin)}, m.View.Roster.Remaining()
	}
	forecast := event.Forecast{
		Place: place.Name, Region: f.name, Lat: place.Centre.Lat, Lon: place.Centre.Lon, RadiusM: place.RadiusM,
		Unit: m.View.Unit(), TooFew: len(selection.Plus) == 0, Days: f.days(there, ahead, remaining), Planned: planned,
	}
	for _, span := range ahead {
		forecast.Steps = append(forecast.Steps, stepOf(calendar, there, remaining, span))
	}

	known := latest.span
	recent := outlook.Steps(calendar, max(known.From, known.To-clock.SlotsPerWeek), daysPerWeek, m.View.Step)
	forecast.Recent = &event.Curve{Start: calendar.Time(recent[0].From), StepMinutes: int(max(m.View.Step, clock.SlotsPerHour)) * clock.SlotSeconds / 60, Observed: []int{}, Expected: []float64{}}
	for _, span := range recent {
		if span.From < known.To {
			city := m.CityIn(latest.coverage, span) // nothing is due while the feed is out
			due := there.Baseline().Forecast(span).Mean() * min(m.View.Roster.Reporting(selection, span), 1) * city.Most / max(city.Usual, math.SmallestNonzeroFloat64)
			forecast.Recent.Observed = append(forecast.Recent.Observed, int(selection.Sum(span)))
			forecast.Recent.Expected = append(forecast.Recent.Expected, round.To(due, 2))
		}
	}
	return forecast
}

// stepOf returns the forecast of some steps together, for the part of a place's stations that remain.
func stepOf(calendar *clock.Calendar, there *outlook.Place, remaining float64, spans ...clock.Span) event.Step {
	count, planned := there.Count(spans...)
	count = count.Scaled(remaining)
	return event.Step{
		Start: calendar.Time(spans[0].From), End: calendar.Time(spans[len(spans)-1].To), Expected: round.To(count.Mean(), 3),
		Low: count.Quantile(outlook.Tail), High: count.Quantile(1 - outlook.Tail), Planned: round.To(planned*remaining, 3),
	}
}

// days returns the forecast of each date among some steps.
func (f *Forecaster) days(there *outlook.Place, steps []clock.Span, remaining float64) (days []event.Step) {
	calendar, holidays := clock.NewCalendar(f.zone), f.holidays(f.eras[len(f.eras)-1].span)
	for from, to := 0, 1; to <= len(steps); to++ {
		if date := calendar.Date(steps[from].From); to == len(steps) || calendar.Date(steps[to].From) != date {
			day := stepOf(calendar, there, remaining, steps[from:to]...)
			day.Holiday, day.Weather = holidays[date], f.weatherOn(calendar, date)
			days, from = append(days, day), to
		}
	}
	return days
}

const daysPerWeek = 7
