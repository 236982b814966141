package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// DetectionSeries names the CSV series of Detection.
func DetectionSeries() []string { return []string{"events", "days", "gaps", "timeline"} }

// Detection is the document of a detection. Its table shows the top events, or
// all if top is 0; the other forms hold all.
func Detection(result *throng.Result, data *throng.Data, top int) Document {
	return Document{
		Table: func(text *Text) {
			text.Events(result, top)
			text.unusualDays(result)
			text.gaps(result)
			text.unjudged(result)
		},
		JSON: result,
		Series: []Series{
			EventSeries(result.Events), DaySeries(result.Days), gapSeries(result.Gaps), timelineSeries(result.Regions),
		},
		Features: func() []Feature { return EventFeatures(result.Events) },
		Page:     &Page{Data: data, Detection: result},
	}
}

// Events writes a headline and a table of the top events, or of all if top is 0.
func (t *Text) Events(result *throng.Result, top int) {
	t.Linef("%s", headline(result))
	shown := result.Events
	if len(shown) == 0 {
		return
	}
	if top > 0 {
		shown = shown[:min(top, len(shown))]
	}
	oneYear := !slices.ContainsFunc(result.Regions, func(r throng.RegionInfo) bool { return r.First.Year() != r.Last.Year() })
	oneYear = oneYear && len(result.Regions) == 1 // the headline then gives it
	rows := make([][]string, len(shown))
	for i, e := range shown {
		rows[i] = []string{
			Count(i + 1), when(e, oneYear), where(e, len(result.Regions) > 1), string(e.Kind),
			Count(e.Observed), About(e.Expected), change(e.Observed, e.Expected), Rarity(e.RecurrenceDays),
			detectedAfter(e), subject(e),
		}
	}
	t.Linef("")
	t.Table([]Column{
		{Title: "#", Right: true},
		{Title: "WHEN"},
		{Title: "WHERE", Max: 36},
		{Title: "KIND"},
		{Title: strings.ToUpper(unit(shown)), Right: true},
		{Title: "USUAL", Right: true},
		{Title: "", Right: true},
		{Title: "ONCE IN", Right: true},
		{Title: "SEEN AFTER", Right: true},
		{Title: "ABOUT", Max: 36},
	}, rows)
	if rest := len(result.Events) - len(shown); rest > 0 {
		t.Linef("... and %s more; the other formats hold them all.", Count(rest))
	}
	for i, e := range shown {
		for _, sample := range e.Samples {
			t.Linef("%4d> %s", i+1, sample)
		}
	}
}

func headline(result *throng.Result) string {
	found := "No events"
	switch {
	case len(result.Events) > 0:
		found = Plural(len(result.Events), "event")
	case len(result.Unjudged) > 0 && !judgedAny(result):
		found = "Nothing could be judged"
	case len(result.Unjudged) > 0:
		found = "No events, where they could be judged,"
	}
	line := found + " in " + Plural(result.Input.Posts, "post")
	if len(result.Regions) != 1 {
		return line + " from " + Plural(len(result.Regions), "region")
	}
	const date = "2 Jan 2006"
	r := result.Regions[0]
	return fmt.Sprintf("%s: %s, %s to %s (%s time)", line, r.Name, r.First.Format(date), r.Last.Format(date), r.Zone)
}

// when keeps the column narrow: a long event has its length in place of its end.
func when(e throng.Event, withoutYear bool) string {
	text := Span(e.Start, e.End)
	if start, _, long := strings.Cut(text, " to "); long {
		text = fmt.Sprintf("%s, %.0f h", start, e.End.Sub(e.Start).Hours())
	}
	if withoutYear {
		return strings.Replace(text, e.Start.Format(" 2006"), "", 1)
	}
	return text
}

func where(e throng.Event, nameRegion bool) string {
	at := cmp.Or(e.Place, fmt.Sprintf("%.4f, %.4f", e.Lat, e.Lon))
	if e.Scope == event.Citywide {
		at = "citywide"
	}
	if nameRegion {
		return e.Region + ": " + at
	}
	return at
}

// unit returns what the events count, if they agree.
func unit(events []throng.Event) string {
	if slices.ContainsFunc(events, func(e throng.Event) bool { return e.Unit != events[0].Unit }) {
		return "seen"
	}
	return cmp.Or(events[0].Unit, "seen")
}

func detectedAfter(e throng.Event) string {
	if e.DetectedAt.IsZero() {
		return ""
	}
	return Count(int(e.DetectedAt.Sub(e.Start).Minutes())) + " min"
}

func subject(e throng.Event) string {
	const most = 3
	about := cmp.Or(Hashtags(e.Tags[:min(most, len(e.Tags))]), strings.Join(e.Words[:min(most, len(e.Words))], ", "))
	if e.Planned != "" {
		return strings.TrimSpace("[planned: " + e.Planned + "] " + about)
	}
	return about
}

func (t *Text) unusualDays(result *throng.Result) {
	days := slices.DeleteFunc(slices.Clone(result.Days), func(d throng.Day) bool { return d.Score == nil })
	if len(days) == 0 {
		return
	}
	slices.SortStableFunc(days, func(a, b throng.Day) int { return cmp.Compare(*b.Score, *a.Score) })
	var names []string
	for _, day := range days[:min(3, len(days))] {
		names = append(names, fmt.Sprintf("%.3s %s%s", day.Date.Weekday(), day.Date, inRegion(result, day.Region)))
	}
	t.Linef("")
	t.Linef("Most unusual days: %s", strings.Join(names, ", "))
}

func (t *Text) gaps(result *throng.Result) {
	if len(result.Gaps) == 0 {
		return
	}
	longest := slices.MaxFunc(result.Gaps, func(a, b throng.Gap) int {
		return cmp.Compare(a.End.Sub(a.Start), b.End.Sub(b.Start))
	})
	span := strings.Join(strings.Fields(Span(longest.Start, longest.End)), " ") + inRegion(result, longest.Region)
	if len(result.Gaps) > 1 {
		span = "the longest is " + span
	}
	t.Linef("%s in the data, not judged: %s", Plural(len(result.Gaps), "gap"), span)
}

// judgedAny reports whether any of the regions' time lies outside the spans that could not be judged.
func judgedAny(result *throng.Result) bool {
	var judged time.Duration
	for _, r := range result.Regions {
		judged += r.Last.Sub(r.First)
	}
	for _, u := range result.Unjudged {
		judged -= u.End.Sub(u.Start)
	}
	return judged > 0
}

var unjudgedReasons = map[event.Reason]string{
	event.TooFewDays:  "too few days to compare it with",
	event.TooFewPosts: "only stray rows",
	event.Excluded:    "the days to compare it with are all excluded",
}

func (t *Text) unjudged(result *throng.Result) {
	const most = 3
	for _, u := range result.Unjudged[:min(most, len(result.Unjudged))] {
		span := strings.Join(strings.Fields(Span(u.Start, u.End)), " ")
		t.Linef("Not judged: %s%s (%s)", span, inRegion(result, u.Region), unjudgedReasons[u.Reason])
	}
	if rest := len(result.Unjudged) - most; rest > 0 {
		t.Linef("... and %s that JSON lists.", Plural(rest, "more span"))
	}
}

func inRegion(result *throng.Result, name string) string {
	if len(result.Regions) > 1 {
		return " in " + name
	}
	return ""
}

// EventSeries is the series "events": a row for each event, in rank order.
func EventSeries(events []throng.Event) Series {
	return Series{Name: "events", Columns: eventColumns(), Rows: func(row func(...any)) {
		for i, e := range events {
			row(eventCells(i+1, e)...)
		}
	}}
}

// EventFeatures returns a feature for each event: its footprint, or its centre if it has none.
func EventFeatures(events []throng.Event) []Feature {
	features, columns := make([]Feature, len(events)), eventColumns()
	for i, e := range events {
		features[i] = Feature{Geometry: PointAt(geo.Point{Lat: e.Lat, Lon: e.Lon}), Properties: map[string]any{}}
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
		"planned", "detected_at", "samples",
	}
}

func eventCells(rank int, e throng.Event) []any {
	var methods []string
	for _, evidence := range e.Evidence {
		if !slices.Contains(methods, evidence.Method) {
			methods = append(methods, evidence.Method)
		}
	}
	var detectedAt any
	if !e.DetectedAt.IsZero() {
		detectedAt = e.DetectedAt
	}
	return []any{
		rank, e.ID, e.Region, e.Kind, e.Scope, e.Start, e.End, e.Lat, e.Lon, e.RadiusM, e.Place,
		e.Observed, e.Expected, e.Unit, e.Score, e.RecurrenceDays,
		strings.Join(e.Tags, " "), strings.Join(e.Words, " "), strings.Join(methods, " "),
		e.Planned, detectedAt, strings.Join(e.Samples, " | "),
	}
}

// DaySeries is the series "days": each date's score and the parts of it.
func DaySeries(days []throng.Day) Series {
	parts := []string{"volume", "shape", "place", "tags"}
	return Series{Name: "days", Columns: append([]string{"region", "date", "score"}, parts...), Rows: func(row func(...any)) {
		for _, day := range days {
			cells := []any{day.Region, day.Date, day.Score}
			for _, name := range parts {
				var cell any
				if part, ok := day.Parts[name]; ok {
					cell = part
				}
				cells = append(cells, cell)
			}
			row(cells...)
		}
	}}
}

func gapSeries(gaps []throng.Gap) Series {
	return Series{Name: "gaps", Columns: []string{"region", "source", "start", "end"}, Rows: func(row func(...any)) {
		for _, gap := range gaps {
			row(gap.Region, gap.Source, gap.Start, gap.End)
		}
	}}
}

func timelineSeries(regions []throng.RegionInfo) Series {
	return Series{Name: "timeline", Columns: []string{"region", "start", "observed", "expected"}, Rows: func(row func(...any)) {
		for _, region := range regions {
			curve := region.Timeline
			if curve == nil {
				continue
			}
			for i, observed := range curve.Observed {
				row(region.Name, curve.Start.Add(time.Duration(i*curve.StepMinutes)*time.Minute), observed, curve.Expected[i])
			}
		}
	}}
}
