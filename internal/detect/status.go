package detect

import (
	"cmp"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/paper"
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
	return l.extendTimeline(nil)
}

func (l *Live) extendTimeline(curve *event.Curve) *event.Curve {
	if l.today == nil {
		return curve
	}
	history := l.Intake.History
	return extendTimeline(curve, history, l.calendar, history.Span.From, func(span clock.Span) float64 {
		return l.today.Model.Usual(span.Within(l.coverage.Span))
	})
}

func (l *Live) openGaps() []event.Gap {
	history := l.Intake.History
	if history == nil {
		return slices.Clone(l.Stalled)
	}
	var gaps []event.Gap
	for _, feed := range history.Feeds {
		if outage := feed.Ongoing(); outage != nil && outage.Gap {
			gaps = append(gaps, l.gap(feed.Name, *outage, history.WholeDays))
		}
	}
	return gaps
}

// Density returns the finest cells that enough different people have posted from
// in the last few days, with their counts over the whole history. It changes once a day.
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
	view, people := &l.today.Model.View, map[counts.Square]*post.Quorum{}
	for _, posts := range l.posts(view.Span) {
		for i := range posts.Len() {
			if at := l.plane.Project(posts.Point(i)); !posts.Is(i, post.Coarse) && view.Placed(at) {
				cell := counts.CellAt(at, 0)
				people[cell] = cmp.Or(people[cell], new(post.Quorum))
				people[cell].Add(posts, i)
			}
		}
	}
	for cell, quorum := range people {
		if quorum.Met() {
			centre := l.plane.Unproject(cell.Centre())
			cells = append(cells, event.DensityCell{Lat: paper.Round(centre.Lat, 5), Lon: paper.Round(centre.Lon, 5), Count: int(view.CountIn(cell, view.Span))})
		}
	}
	slices.SortFunc(cells, func(a, b event.DensityCell) int { return cmp.Or(cmp.Compare(a.Lat, b.Lat), cmp.Compare(a.Lon, b.Lon)) })
	return cells
}

// Atlas returns what is usual anywhere in the region. It is valid until the detector is next told anything.
func (l *Live) Atlas() *Atlas {
	l.Learn()
	atlas := &Atlas{region: new(l.region)}
	if l.unjudgeable() == "" {
		atlas.eras = []era{{l.coverage.Span, l.today.Judge}}
	}
	return atlas
}
