package engine

import (
	"context"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/paper"
)

// Replay feeds a region's posts to a live detector, and returns the last that it
// said of each event and gap. It calls onDay as it finishes each day.
func Replay(ctx context.Context, name string, in paper.Input, options Options, onDay func()) (*Report, error) {
	live := NewLive(name, in.Zone, options)
	live.Add(in.Posts)
	end := clock.SlotOf(in.Posts.Time[in.Posts.Len()-1]) + 1
	first, last := in.Dates()
	events, whole := map[string]event.Event{}, &Report{}
	for date := first; date <= last; date++ {
		day := live.Calendar.Day(date)
		changes, err := live.Advance(ctx, live.Calendar.Time(min(day.To, end)))
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			switch {
			case change.Event != nil && change.Event.MergedInto != "":
				delete(events, change.Event.ID)
			case change.Event != nil:
				events[change.Event.ID] = *change.Event
			case change.Stage == event.Closed:
				whole.Gaps = append(whole.Gaps, *change.Gap)
			}
		}
		whole.Days = append(whole.Days, event.Day{Region: name, Date: date})
		if at := slices.IndexFunc(live.Days, func(d event.Day) bool { return d.Date == date }); at >= 0 {
			whole.Days[date-first] = live.Days[at]
		}
		if live.History != nil {
			whole.Timeline = live.extendTimeline(whole.Timeline)
		}
		onDay()
	}
	report := live.Report()
	report.Events, report.Days, report.Timeline = nil, whole.Days, whole.Timeline
	report.Gaps = append(whole.Gaps, report.Gaps...)
	for _, e := range events {
		report.Events = append(report.Events, e)
	}
	return report, nil
}
