package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// JudgedUntil returns the end of the last slot judged, or the zero time before the first watermark.
func (l *Live) JudgedUntil() time.Time {
	if !l.Started {
		return time.Time{}
	}
	return l.Calendar.Time(l.Now)
}

// Report returns the open events and gaps, and the recent days.
func (l *Live) Report() *Report {
	report := &Report{Days: slices.Clone(l.Days), PileUps: slices.Clone(l.PileUps), Origin: l.Origin}
	if l.History == nil {
		report.Gaps = slices.Clone(l.Stalled)
		return report
	}
	report.Timeline, report.WholeDays = l.extendTimeline(nil), l.WholeDays
	for _, track := range l.Tracker.Tracks {
		if !track.Closed {
			report.Events = append(report.Events, *track.Told)
		}
	}
	for _, feed := range l.Feeds {
		if last := len(feed.Outages) - 1; last >= 0 && feed.Outages[last].Open {
			report.Gaps = append(report.Gaps, l.gap(feed.Name, feed.Outages[last]))
		}
	}
	return report
}

// DensityCell is a map cell with its count.
type DensityCell struct {
	Lat   float64 `json:"lat"`
	Lon   float64 `json:"lon"`
	Count int     `json:"count"`
}

// Density returns the finest cells that enough different people have posted from
// in the last few days, with their counts over the whole history.
func (l *Live) Density() []DensityCell {
	people := map[baseline.Square]*post.Quorum{}
	l.each(clock.Span{From: l.Now - historyDays*clock.SlotsPerDay, To: l.Now}, nil, func(posts *post.Posts, i int) bool {
		if at, placed := l.locate(posts, i); placed {
			cell := baseline.CellAt(at, 0)
			if people[cell] == nil {
				people[cell] = new(post.Quorum)
			}
			people[cell].Add(posts, i)
		}
		return true
	})
	var cells []DensityCell
	for cell, quorum := range people {
		if quorum.Met() {
			centre, count := l.plane.Unproject(cell.Centre()), l.Observed(l.Place(0, cell), l.Known)
			cells = append(cells, DensityCell{Lat: paper.Round(centre.Lat, 5), Lon: paper.Round(centre.Lon, 5), Count: int(count)})
		}
	}
	slices.SortFunc(cells, func(a, b DensityCell) int { return cmp.Or(cmp.Compare(a.Lat, b.Lat), cmp.Compare(a.Lon, b.Lon)) })
	return cells
}

// Settings returns every effective setting of a region's detection.
func Settings(options Options, origin geo.Point) map[string]any {
	methods := options.Methods
	if len(methods) == 0 {
		methods = Methods()
	}
	return map[string]any{
		"projection": geo.Projection, "origin": origin,
		"cell_m": baseline.CellMetres, "cell_sizes": baseline.Levels, "slot_minutes": clock.SlotSeconds / 60,
		"baseline_weeks": baseline.Weeks, "min_crowd": MinCrowd,
		"false_alarm_days": options.FalseAlarmDays, "methods": methods, "samples": options.Samples,
		"planned": len(options.Planned), "excluded": len(options.Exclude),
		"given_pile_ups": len(options.PileUps), "given_not_pile_ups": len(options.NotPileUps),
	}
}
