package detect

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/locale/clock"
)

// A check forecasts up to checkedWeeks, beside the mean of up to seasonalWeeks.
const checkedWeeks, seasonalWeeks = 4, 8

// trial is a past week, with a forecaster that knows only what came before it.
type trial struct {
	*Forecaster
	steps []clock.Span
}

// trials returns the last whole weeks of a stretch that have a week or more before them.
func (f *Forecaster) trials(stretch clock.Span) (trials []trial) {
	calendar, view := clock.NewCalendar(f.zone), &f.latest().View
	last := calendar.Date(stretch.To + max(view.Step, clock.SlotsPerHour))
	for week := range clock.Date(checkedWeeks) {
		cut := calendar.Day(last - (week+1)*daysPerWeek).From
		if cut-stretch.From < clock.SlotsPerWeek-clock.SlotsPerDay {
			break
		}
		if before := f.forecasterOf(view.History, clock.Span{From: stretch.From, To: cut}, f.census); before != nil {
			trials = append(trials, trial{before, outlook.Steps(calendar, cut, daysPerWeek, view.Step)})
		}
	}
	return trials
}

// check returns how some trials did at a place, in the steps that the feed covered. It is nil if there are none.
func (f *Forecaster) check(place geo.Place, trials []trial) *event.Check {
	calendar := clock.NewCalendar(f.zone)
	type totals struct{ count, forecast, seasonal float64 }
	var steps float64
	check, days := event.Check{Weeks: len(trials)}, map[clock.Date]totals{}
	var dates []clock.Date
	for _, t := range trials {
		selection := f.selection(f.latest(), place)
		for _, step := range t.forecast(place, t.steps).Steps {
			span := clock.SpanOf(step.Start.Unix(), step.End.Unix())
			seasonal, known := f.seasonal(calendar, selection, span)
			if !known || !f.heard(selection, span) {
				continue
			}
			count, date := selection.Sum(span), calendar.Date(span.From)
			steps, check.Forecast.Step, check.Seasonal.Step = steps+1, check.Forecast.Step+math.Abs(count-step.Expected), check.Seasonal.Step+math.Abs(count-seasonal)
			if count < float64(step.Low) || count > float64(step.High) {
				check.Outside++
			}
			day, met := days[date]
			if !met {
				dates = append(dates, date)
			}
			days[date] = totals{day.count + count, day.forecast + step.Expected, day.seasonal + seasonal}
		}
	}
	if steps == 0 {
		return nil
	}
	for _, date := range dates {
		day := days[date]
		check.Daily, check.Forecast.Day, check.Seasonal.Day = check.Daily+day.count, check.Forecast.Day+math.Abs(day.count-day.forecast), check.Seasonal.Day+math.Abs(day.count-day.seasonal)
	}
	means := func(sums event.Errors) event.Errors {
		return event.Errors{Step: round.To(sums.Step/steps, 2), Day: round.To(sums.Day/float64(len(dates)), 1)}
	}
	check.Forecast, check.Seasonal = means(check.Forecast), means(check.Seasonal)
	check.Outside, check.Daily = round.To(check.Outside/steps, 3), round.To(check.Daily/float64(len(dates)), 1)
	return &check
}

// heard reports whether the feed and a place's stations all reported in a step.
func (f *Forecaster) heard(selection counts.Selection, span clock.Span) bool {
	view := &f.latest().View
	if view.Step > 1 { // a step's rows sit at its start
		span.To = span.From + 1
	}
	return view.Coverage.Complete(span) && view.Roster.Reporting(selection, span) == 1
}

// seasonal returns a place's mean count at the same time in the weeks before.
func (f *Forecaster) seasonal(calendar *clock.Calendar, selection counts.Selection, span clock.Span) (mean float64, known bool) {
	var sum, weeks float64
	for week := 1; week <= seasonalWeeks; week++ {
		if then := calendar.Shift(span, -daysPerWeek*week); f.heard(selection, then) {
			sum, weeks = sum+selection.Sum(then), weeks+1
		}
	}
	return sum / max(weeks, 1), weeks > 0
}
