package detect

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/parallel"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

const (
	// MaxForecastDays is how far beyond the posts a forecast may reach.
	MaxForecastDays = 366
	// forecastWeeks is how many of the latest weeks a forecast learns from.
	forecastWeeks = 16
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
	r, calendar := wholeRegion(name, in, options), clock.NewCalendar(in.Zone)
	end := clock.SlotOf(in.Posts.Time[in.Posts.Len()-1]) + 1
	posts := in.Posts.Between((end - forecastWeeks*clock.SlotsPerWeek).Unix(), end.Unix())
	posts.Text = post.Lists[byte]{}
	rec := r.count(ctx, wholeDays(posts), posts)
	stretches := rec.Stretches(calendar)
	if len(stretches) == 0 {
		return nil, errors.Join(ErrTooFewDays, ctx.Err())
	}
	r.findGaps(rec, stretches)
	view := r.view(rec.History, stretches[len(stretches)-1], rec.Covered(true), nil)
	view.Coverage.Span, view.OneSided = view.Days, true
	f := forecaster{region: r, model: model.Fit(view, model.DefaultParams()), posts: posts, known: view.Days, holidays: r.holidays(view.Days)}
	if unjudgeable(f.model) != "" {
		return nil, errors.Join(ErrTooFewDays, ctx.Err())
	}

	f.ahead = stepsAhead(calendar, max(end, clock.SlotOf(horizon.From.Unix())), horizon.Days, rec.WholeDays)
	if beyond := int(f.ahead[len(f.ahead)-1].To-end) / clock.SlotsPerDay; beyond > MaxForecastDays {
		return nil, fmt.Errorf("the forecast would end %d days after the last post; the most is %d", beyond, MaxForecastDays)
	}
	places := horizon.Places
	if len(places) == 0 {
		places = []geo.Place{{Name: name, Centre: paper.RoundPoint(r.plane.Origin)}}
	}
	forecasts := make([]event.Forecast, len(places))
	err := parallel.For(ctx, len(places), func(_, i int) error {
		selection := f.model.View.Select(counts.Subject{})
		if places[i].RadiusM > 0 {
			selection = f.selectPlace(ctx, places[i])
		}
		forecasts[i] = f.forecast(places[i], selection)
		return nil
	})
	return forecasts, err
}

// stepsAhead returns the hours, or the days, from the first that begins no sooner than a slot.
func stepsAhead(calendar *clock.Calendar, from clock.Slot, days int, wholeDays bool) (steps []clock.Span) {
	if wholeDays {
		for i := range clock.Date(days) {
			steps = append(steps, calendar.Day(calendar.Date(from-1)+1+i))
		}
		return steps
	}
	for calendar.Time(from).Minute() != 0 {
		from++
	}
	for end := calendar.Shift(from.Span(), days).From; from < end; from += clock.SlotsPerHour {
		steps = append(steps, clock.Span{From: from, To: from + clock.SlotsPerHour})
	}
	return steps
}

type forecaster struct {
	*region
	model    *model.Model
	posts    *post.Posts
	known    clock.Span
	ahead    []clock.Span
	holidays map[clock.Date]string
}

// Forecast returns what a place should count in the days after those judged. One with no radius is the whole region.
func (a *Atlas) Forecast(place geo.Place, days int) (event.Forecast, error) {
	if len(a.eras) == 0 {
		return event.Forecast{}, ErrTooFewDays
	}
	m, known := a.latest(), a.eras[len(a.eras)-1].span
	f := forecaster{region: a.region, model: m, known: known, holidays: a.holidays(known)}
	f.ahead = stepsAhead(clock.NewCalendar(a.zone), known.To, days, m.View.WholeDays)
	if place.RadiusM == 0 {
		return f.forecast(geo.Place{Name: a.name, Centre: a.plane.Origin}, m.View.Select(counts.Subject{})), nil
	}
	class, cells := a.cellsOf(place)
	return f.forecast(place, m.View.SelectSquares(class, cells...)), nil
}

func (f *forecaster) forecast(place geo.Place, selection counts.Selection) event.Forecast {
	baseline, calendar := f.model.Baseline(selection), clock.NewCalendar(f.zone)
	forecast := event.Forecast{Place: place.Name, Region: f.name, Lat: place.Centre.Lat, Lon: place.Centre.Lon, RadiusM: place.RadiusM, Unit: f.model.View.Unit()}
	const tail = 0.025
	step := func(span clock.Span) event.Step {
		count := baseline.Outlook(span)
		return event.Step{
			Start: calendar.Time(span.From), End: calendar.Time(span.To),
			Expected: paper.Round(count.Mean(), 3), Low: count.Quantile(tail), High: count.Quantile(1 - tail),
		}
	}
	whole := f.ahead[0].Union(f.ahead[len(f.ahead)-1])
	for _, span := range f.ahead {
		forecast.Steps = append(forecast.Steps, step(span))
	}
	for date := calendar.Date(whole.From); date <= calendar.Date(whole.To-1); date++ {
		day := step(calendar.Day(date).Within(whole))
		day.Holiday = f.holidays[date]
		forecast.Days = append(forecast.Days, day)
	}

	known := f.known
	recent := stepsAhead(calendar, max(known.From, known.To-clock.SlotsPerWeek), daysPerWeek, f.model.View.WholeDays)
	forecast.Recent = &event.Curve{Start: calendar.Time(recent[0].From), StepMinutes: 60, Observed: []int{}, Expected: []float64{}}
	if f.model.View.WholeDays {
		forecast.Recent.StepMinutes = 24 * 60
	}
	for _, span := range recent {
		if span.From < known.To {
			forecast.Recent.Observed = append(forecast.Recent.Observed, int(selection.Sum(span)))
			forecast.Recent.Expected = append(forecast.Recent.Expected, paper.Round(baseline.Forecast(span).Mean(), 2))
		}
	}
	return forecast
}

const daysPerWeek = 7

// selectPlace counts the people in a place, which keeps to no grid.
func (f *forecaster) selectPlace(ctx context.Context, place geo.Place) counts.Selection {
	bounds := place.Bounds()
	south, north := geo.ToE7(bounds.South)-1, geo.ToE7(bounds.North)+1
	var rows []int32
	for i, lat := range f.posts.Lat {
		if lat < south || lat > north || f.posts.Is(i, post.Coarse) {
			continue
		}
		if point := f.posts.Point(i); bounds.Contains(point) && place.Contains(point) {
			rows = append(rows, int32(i))
		}
	}
	square := counts.Around(f.plane.Project(place.Centre), place.RadiusM)
	selection := counts.Selection{Class: counts.Class(square.Level), Squares: []counts.Square{square}}
	if len(rows) > 0 {
		bare := post.Posts{Time: f.posts.Time, Lat: f.posts.Lat, Lon: f.posts.Lon, Author: f.posts.Author, Weight: f.posts.Weight}
		selection.Plus = []*counts.Series{&f.count(ctx, false, bare.Select(rows)).All}
	}
	return selection
}
