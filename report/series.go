package report

import (
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// eventSeries is the series "events": a row for each event, in rank order.
func eventSeries(events []throng.Event) tidyTable {
	shapes := func() []*geometry { return outlines(eventFeatures(events)) }
	return tidyTable{Name: "events", Columns: eventColumns(), Shapes: shapes, Rows: func(row func(...any)) {
		for i, e := range events {
			row(eventCells(i+1, e)...)
		}
	}}
}

// outlines returns each feature's outline, or nil where it is only a point or has no place.
func outlines(features []feature) []*geometry {
	shapes := make([]*geometry, len(features))
	for i, f := range features {
		if f.Outline != nil {
			shapes[i] = new(f.as("polygons"))
		} else if strings.HasSuffix(f.Geometry.Type, "Polygon") {
			shapes[i] = new(f.Geometry)
		}
	}
	return shapes
}

// eventFeatures returns a feature for each event: its footprint, or its centre if it has none. One with no place has no geometry.
func eventFeatures(events []throng.Event) []feature {
	features, columns := make([]feature, len(events)), eventColumns()
	for i, e := range events {
		features[i] = feature{Properties: map[string]any{}}
		if e.Scope == event.Local {
			features[i].Circle = geo.Circle{Centre: geo.Point{Lat: e.Lat, Lon: e.Lon}, RadiusM: e.RadiusM}
			features[i].Geometry = pointAt(features[i].Circle.Centre)
		}
		if e.Footprint != nil {
			features[i].Geometry = footprintOf(e.Footprint)
		}
		for c, cell := range eventCells(i+1, e) {
			features[i].Properties[columns[c]] = cell
		}
	}
	return features
}

func eventColumns() []string {
	return []string{
		"rank", "id", "region", "kind", "scope", "start", "end", "lat", "lon", "radius_m", "place",
		"observed", "expected", "unit", "score", "recurrence_days", "tags", "words", "methods",
		"planned", "detected_at", "samples", "story", "times_here", "district", "status",
		"novelty", "because", "holiday", "venue", "site", "place_id", "district_id",
	}
}

func eventCells(rank int, e throng.Event) []any {
	var methods []string
	for _, evidence := range e.Evidence {
		if !slices.Contains(methods, evidence.Method) {
			methods = append(methods, evidence.Method)
		}
	}
	var lat, lon, detectedAt any
	if e.Scope == event.Local { // a spatial join would put the region's centre in one district
		lat, lon = e.Lat, e.Lon
	}
	if !e.DetectedAt.IsZero() {
		detectedAt = e.DetectedAt
	}
	return []any{
		rank, e.ID, e.Region, e.Kind, e.Scope, e.Start, e.End, lat, lon, e.RadiusM, e.Place,
		e.Observed, e.Expected, e.Unit, e.Score, e.RecurrenceDays,
		joined{e.Tags, " "},
		joined{e.Words, " "},
		joined{methods, " "},
		e.Planned, detectedAt,
		joined{e.Samples, " | "},
		e.Story, e.TimesHere, e.District, e.Status,
		e.Novelty, e.Because, e.Holiday, e.Venue, e.Site, e.PlaceID, e.DistrictID,
	}
}

// daySeries is the series "days": each date's score, the parts of it, and its count.
func daySeries(days []throng.Day) tidyTable {
	parts := []string{"volume", "shape", "place", "tags"}
	return tidyTable{Name: "days", Columns: slices.Concat([]string{"region", "date", "score"}, parts, []string{"holiday", "why", "observed", "expected"}), Rows: func(row func(...any)) {
		for _, day := range days {
			cells := []any{day.Region, day.Date, day.Score}
			for _, name := range parts {
				var cell any
				if part, ok := day.Parts[name]; ok {
					cell = part
				}
				cells = append(cells, cell)
			}
			row(append(cells, day.Holiday, day.Why, day.Observed, day.Expected)...)
		}
	}}
}

func categorySeries(totals []event.Total) tidyTable {
	return tidyTable{Name: "categories", Columns: append([]string{"region", "category", "start", "end", "observed", "expected", "unit"}, trendColumns...), Rows: func(row func(...any)) {
		for _, t := range totals {
			row(append([]any{t.Region, t.Name, t.Start, t.End, t.Observed, t.Expected, t.Unit}, trendCells(t.Trend)...)...)
		}
	}}
}

func districtSeries(totals []event.Total) tidyTable {
	return tidyTable{Name: "districts", Columns: append([]string{"region", "district", "id", "start", "end", "observed", "expected", "unit"}, trendColumns...), Rows: func(row func(...any)) {
		for _, t := range totals {
			row(append([]any{t.Region, t.Name, t.ID, t.Start, t.End, t.Observed, t.Expected, t.Unit}, trendCells(t.Trend)...)...)
		}
	}}
}

func gapSeries(gaps []throng.Gap) tidyTable {
	return tidyTable{Name: "gaps", Columns: []string{"region", "source", "start", "end"}, Rows: func(row func(...any)) {
		for _, gap := range gaps {
			row(gap.Region, gap.Source, gap.Start, gap.End)
		}
	}}
}

func timelineSeries(regions []throng.RegionInfo) tidyTable {
	return tidyTable{Name: "timeline", Columns: []string{"region", "start", "observed", "expected"}, Rows: func(row func(...any)) {
		for _, region := range regions {
			curve := region.Timeline
			if curve == nil {
				continue
			}
			for i, observed := range curve.Observed {
				row(region.Name, stepStart(curve, i), observed, curve.Expected[i])
			}
		}
	}}
}

// stepStart keeps steps of a day on the local midnights.
func stepStart(curve *throng.Curve, step int) time.Time {
	if curve.StepMinutes == 24*60 {
		return curve.Start.AddDate(0, 0, step)
	}
	return curve.Start.Add(time.Duration(step*curve.StepMinutes) * time.Minute)
}

func plannedSeries(effects []event.Effect) tidyTable {
	columns := []string{"name", "region", "start", "end", "observed", "expected", "unit", "effect", "events"}
	return tidyTable{Name: "planned", Columns: columns, Rows: func(row func(...any)) {
		for _, e := range effects {
			row(e.Name, e.Region, e.Start, e.End, e.Observed, e.Expected, e.Unit, e.Verdict, e.Events)
		}
	}}
}
