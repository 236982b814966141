package detect

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/holiday"
	"github.com/throng/throng/paper"
)

// Replay feeds a region's posts to a live detector, and returns the last that it
// said of each event and gap. It calls onDay as it finishes each day.
func Replay(ctx context.Context, name string, in paper.Input, options Options, onDay func()) (*Report, error) {
	live := NewLive(name, in.Zone, options)
	live.sources = map[uint64]bool{}
	live.Add(in.Posts)
	end := endOf(in)
	record := clock.SpanOf(in.Posts.Time[0], end.Unix()+1)
	first, last := live.calendar.Date(record.From), live.calendar.Date(record.To-1)
	holidays := holiday.Between(options.holidaysAt(in.Extent.Plane.Origin), first, last)
	events, report := map[string]event.Event{}, &Report{End: end}
	// A stream's own census would be taken again for every planned day, and would know only of the last weeks.
	whole, in := wholeRegion(name, in, options)
	report.Timeline = newTimeline(live.calendar, record.From, whole.form.Periods.At(record.To).Step())
	visits := sync.OnceValue(func() census.Visits {
		return whole.visits(in.Posts, whole.count(context.WithoutCancel(ctx), withoutTalk(in.Posts)).repeated, whole.findPileUps(ctx, in))
	})
	counted, private := sync.OnceValue(func() *census.Census { return census.Take(visits()) }), census.Private{}
	if len(in.Posts.Author) > 0 {
		private = census.Protect(visits())
	}
	effects := func(planned ...event.Known) []event.Effect {
		forecaster := live.Forecaster()
		forecaster.census = counted
		return forecaster.effects(planned)
	}
	report.Effects = effects(options.Planned...)
	for date := first; date <= last; date++ {
		day := live.calendar.Day(date).Within(record)
		if reason := live.unjudgeable(); reason != "" {
			report.noteUnjudged(name, live.calendar, day, reason)
		}
		live.skim = date < last-1
		changes, err := live.advance(ctx, live.calendar.Time(day.To))
		if err != nil {
			return nil, err
		}
		live.learn()
		for _, change := range changes {
			switch {
			case change.Event != nil && change.Event.MergedInto != "":
				delete(events, change.Event.ID)
			case change.Event != nil:
				events[change.Event.ID] = *change.Event
			case change.Stage == event.Closed:
				report.Gaps = append(report.Gaps, *change.Gap)
			}
		}
		report.Days = append(report.Days, event.Day{Region: name, Date: date, Holiday: holidays[date]})
		if scored := len(live.Days) - 1; scored >= 0 && live.Days[scored].Date == date {
			report.Days[date-first] = live.Days[scored]
		}
		for i, planned := range options.Planned { // while the history still holds it
			if day.Overlap(min(clock.SlotOf(planned.End.Unix()-1), record.To-1).Span()) > 0 {
				report.Effects[i] = effects(planned)[0]
			}
		}
		report.Timeline = live.extendTimeline(report.Timeline, &private)
		onDay()
	}
	report.noteUnjudged(name, live.calendar, clock.Span{From: record.To, To: clock.SlotOf(in.Posts.Time[in.Posts.Len()-1]) + 1}, event.TooFewPosts)
	report.Events, report.Gaps = slices.Collect(maps.Values(events)), append(report.Gaps, live.openGaps()...)
	report.PileUps, report.Origin = live.Fit.PileUps, live.Intake.Origin
	if len(report.Timeline.Observed) == 0 {
		report.Timeline = nil
	}
	report.Sources, report.Forecaster = len(live.sources), live.Forecaster()
	report.Weather = report.Forecaster.WeatherEffects()
	if history := live.Intake.History; history != nil {
		report.Collapsed = history.Collapsed
		live.describeFeed(history, &report.Feed)
	}
	return report, nil
}

// unjudgeable returns why the detector cannot judge today, or nothing if it can.
func (l *Live) unjudgeable() event.Reason {
	if l.today == nil {
		return event.TooFewDays
	}
	return unjudgeable(l.today.Model)
}
