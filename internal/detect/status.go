package detect

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// JudgedUntil returns the end of the last slot judged, or the zero time before the first watermark.
func (l *Live) JudgedUntil() time.Time {
	if !l.Started {
		return time.Time{}
	}
	return l.calendar.Time(l.Now)
}

// Judging reports whether the detector knows enough of what is usual to find events.
func (l *Live) Judging() bool {
	if l.Scale == nil {
		l.Learn()
	}
	return l.Scale != nil
}

// Open returns the events that have not closed.
func (l *Live) Open() []event.Event { return slices.Clone(l.Told) }

// ScoredDays returns the scores of the last year's days that have ended.
func (l *Live) ScoredDays() []event.Day {
	l.Learn()
	return slices.Clone(l.Days)
}

// Timeline returns the city's count over the history, or nil if there is none.
func (l *Live) Timeline() *event.Curve {
	l.Learn()
	if l.today == nil {
		return nil
	}
	return l.extendTimeline(newTimeline(l.calendar, l.Intake.History.Span.From, l.today.Model.View.Step), new(l.protect()))
}

func (l *Live) extendTimeline(curve *event.Curve, private *census.Private) *event.Curve {
	if l.today == nil {
		return curve
	}
	return extendTimeline(curve, l.Intake.History, l.Intake.History.Span.To, private, func(span clock.Span) float64 {
		return l.today.Model.Due(&l.coverage, span.Within(l.today.Model.View.Days.Union(l.coverage.Span)))
	})
}

// logged returns the visits of the history.
func (l *Live) logged() census.Visits {
	return l.visits(l.Intake.Visits.in(l.Intake.History.Span), nil, l.Fit.PileUps)
}

// protect finds what is private as of now.
func (l *Live) protect() census.Private {
	if l.Intake.History == nil || !l.Intake.History.Authored {
		return census.Private{}
	}
	return census.Protect(l.logged())
}

func (l *Live) openGaps() []event.Gap {
	history := l.Intake.History
	if history == nil {
		return slices.Clone(l.Stalled)
	}
	var gaps []event.Gap
	for _, feed := range history.Feeds {
		if outage := feed.Ongoing(); outage != nil && outage.Gap {
			gaps = append(gaps, l.gap(feed.Name, *outage, history.Form.Periods))
		}
	}
	return gaps
}

// Stations returns when each station of the history has reported, or nil if the feed has none.
func (l *Live) Stations() []event.Station {
	if l.Intake.History == nil {
		return nil
	}
	return l.Intake.History.StationTable(l.calendar, &l.params.Counts.Stations)
}

// FormChanges returns the changes in how the feed is written.
func (l *Live) FormChanges() []event.FormChange {
	if l.Intake.History == nil {
		return nil
	}
	return l.formChanges(l.Intake.History)
}

// Density returns the finest cells that crowds have posted from, with their counts over the history. It changes once a day.
func (l *Live) Density() []event.DensityCell {
	l.Learn()
	if l.today != nil && l.density == nil {
		l.density = l.findDensity()
		l.Rest()
	}
	return slices.Clone(l.density)
}

func (l *Live) findDensity() []event.DensityCell {
	cells := []event.DensityCell{}
	for cell, size := range census.Take(l.logged()).Sizes() {
		if cell.Level == 0 && size >= post.MinAuthors {
			centre := l.plane.Unproject(cell.Centre())
			cells = append(cells, event.DensityCell{Lat: round.To(centre.Lat, 5), Lon: round.To(centre.Lon, 5), Count: size})
		}
	}
	slices.SortFunc(cells, func(a, b event.DensityCell) int { return cmp.Or(cmp.Compare(a.Lat, b.Lat), cmp.Compare(a.Lon, b.Lon)) })
	return cells
}

// Forecaster returns what is usual anywhere in the region. It is valid until the detector is next told anything.
func (l *Live) Forecaster() *Forecaster {
	l.Learn()
	forecaster := &Forecaster{region: new(l.region), census: sync.OnceValue(func() *census.Census { return census.Take(l.logged()) })}
	if l.unjudgeable() == "" {
		forecaster.eras = []era{{l.coverage.Span, l.today.Model, &l.coverage}}
	}
	return forecaster
}

// Report returns all that the detector knows of its history but the events and the gaps, which it has told. It needs a timeline.
func (l *Live) Report(timeline *event.Curve) *Report {
	report := &Report{
		End: l.JudgedUntil().Add(-time.Second), Days: l.ScoredDays(), Timeline: timeline, Origin: l.Intake.Origin,
		Feed: Feed{PileUps: l.Fit.PileUps}, Forecaster: l.Forecaster(),
	}
	report.Days = slices.DeleteFunc(report.Days, func(day event.Day) bool { return day.Date < l.calendar.Date(l.Intake.History.Span.From) })
	report.Effects, report.Weather = report.Forecaster.effects(l.Options.Planned), report.Forecaster.WeatherEffects()
	l.describeFeed(l.Intake.History, &report.Feed)
	return report
}
