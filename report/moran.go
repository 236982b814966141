package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/paper/moran"
)

// MoranSeries names the CSV series of Moran.
func MoranSeries() []string { return []string{"events", "gei", "esd", "lei", "days"} }

// Moran is the document of the Moran method. Its table shows the top events, or
// all if top is 0. Its GeoJSON is the cells of the LEI maps.
func Moran(result *throng.MoranResult, data *throng.Data, top int) Document {
	return Document{
		table: func(text *terminal) {
			text.Linef("%s", headline(&result.Result))
			for _, analysis := range result.Moran {
				text.fishnet(analysis, inRegion(&result.Result, analysis.Region))
			}
			text.findings(result, top)
			for i, analysis := range result.Moran {
				if result.Regions[i].Settings["date"] != "" {
					text.leiPeaks(analysis)
				}
			}
			text.unusualDays(&result.Result)
		},
		json: result,
		series: []tidyTable{
			eventSeries(result.Events),
			moranSeries(result, "gei", geiRows, "posts", "i", "z", "gei", "outlier"),
			moranSeries(result, "esd", esdRows, "step", "gei", "r", "lambda", "high", "outlier"),
			moranSeries(result, "lei", leiRows, "row", "col", "lat", "lon", "posts", "local_i", "lei", "quadrant"),
			daySeries(result.Days),
		},
		features: func() []feature { return leiFeatures(result) },
		page:     &webPage{Data: data, Moran: result},
	}
}

func (t *terminal) fishnet(a throng.MoranAnalysis, region string) {
	outliers := 0
	for _, series := range a.Series {
		outliers += len(series.Outliers)
	}
	t.Linef("%s over %s on %s by %s cells of %g m%s: %s, %s of them with a crowd at one place",
		words.Plural(len(a.Series), "topic"), words.Plural(len(a.Segments), "segment"), words.Count(a.Fishnet.Rows), words.Count(a.Fishnet.Cols),
		a.Fishnet.CellM, region, words.Plural(outliers, "high outlier"), words.Count(len(a.Findings)))
}

func (t *terminal) findings(result *throng.MoranResult, top int) {
	shown := leading(result.Events, top)
	if len(shown) == 0 {
		return
	}
	findings := map[string]throng.MoranFinding{}
	for _, analysis := range result.Moran {
		for _, finding := range analysis.Findings {
			findings[finding.Event] = finding
		}
	}
	rows := make([][]string, len(shown))
	for i, e := range shown {
		f := findings[e.ID]
		rows[i] = []string{
			words.Count(i + 1), words.Span(e.Start, e.End), where(e, len(result.Regions) > 1), fmt.Sprintf("%.4f,%.4f", e.Lat, e.Lon),
			words.Count(e.Observed), fmt.Sprintf("%.1f", f.GEI), fmt.Sprintf("%.1f", f.MedianGEI), words.Count(f.Topic), cmp.Or(subject(e), f.Label),
		}
	}
	t.Linef("")
	t.Table([]tableColumn{
		{Title: "#", Right: true},
		{Title: "WHEN"},
		{Title: "WHERE", Max: 44},
		{Title: "AT"},
		{Title: "POSTS", Right: true},
		{Title: "GEI", Right: true},
		{Title: "USUAL", Right: true},
		{Title: "TOPIC", Right: true},
		{Title: "ABOUT", Max: 40},
	}, rows)
	t.andMore(len(result.Events) - len(shown))
}

// leiPeaks writes the highest cells of each map: a few if there is one map, else one.
func (t *terminal) leiPeaks(a throng.MoranAnalysis) {
	each := 1
	if len(a.Maps) == 1 {
		each = 10
	}
	var rows [][]string
	for _, m := range a.Maps {
		for _, c := range m.Cells[:min(each, len(m.Cells))] {
			rows = append(rows, []string{
				words.Count(m.Topic), m.Label, words.Span(m.Start, m.End), fmt.Sprintf("%.4f,%.4f", c.Lat, c.Lon),
				words.Count(c.Posts), fmt.Sprintf("%.1f", c.LEI), c.Quadrant,
			})
		}
	}
	t.Linef("")
	if len(rows) == 0 {
		t.Linef("No cell of %s has three people behind it on that date.", a.Region)
		return
	}
	t.Linef("Cells of %s with the highest LEI on that date:", a.Region)
	t.Table([]tableColumn{
		{Title: "TOPIC", Right: true},
		{Title: "LABEL", Max: 40},
		{Title: "WHEN"},
		{Title: "AT"},
		{Title: "POSTS", Right: true},
		{Title: "LEI", Right: true},
		{Title: "QUADRANT"},
	}, rows)
}

// topicRow writes a row about one topic in one segment.
type topicRow func(topic int, label string, segment int, cells ...any)

func moranSeries(result *throng.MoranResult, name string, rows func(throng.MoranAnalysis, topicRow), columns ...string) tidyTable {
	columns = append([]string{"region", "topic", "label", "start", "end"}, columns...)
	return tidyTable{Name: name, Columns: columns, Rows: func(row func(...any)) {
		for _, a := range result.Moran {
			rows(a, func(topic int, label string, segment int, cells ...any) {
				row(append([]any{a.Region, topic, label, a.Segments[segment].Start, a.Segments[segment].End}, cells...)...)
			})
		}
	}}
}

func geiRows(a throng.MoranAnalysis, row topicRow) {
	for _, s := range a.Series {
		for i := range a.Segments {
			_, outlier := slices.BinarySearch(s.Outliers, i)
			row(s.Topic.Number, s.Topic.Label, i, s.Posts[i], s.I[i], s.Z[i], s.GEI[i], outlier)
		}
	}
}

func esdRows(a throng.MoranAnalysis, row topicRow) {
	for _, s := range a.Series {
		for i, step := range s.ESD {
			row(s.Topic.Number, s.Topic.Label, step.Segment, i+1, s.GEI[step.Segment], step.R, step.Lambda, step.High, step.Outlier)
		}
	}
}

func leiRows(a throng.MoranAnalysis, row topicRow) {
	for _, m := range a.Maps {
		for _, c := range m.Cells {
			row(m.Topic, m.Label, m.Segment, c.Row, c.Col, c.Lat, c.Lon, c.Posts, c.LocalI, c.LEI, c.Quadrant)
		}
	}
}

func leiFeatures(result *throng.MoranResult) (features []feature) {
	for _, a := range result.Moran {
		for _, m := range a.Maps {
			for _, c := range m.Cells {
				features = append(features, leiFeature(a, m, c))
			}
		}
	}
	return features
}

func leiFeature(a throng.MoranAnalysis, m throng.LEIMap, c moran.MapCell) feature {
	return feature{
		Geometry: polygonOf(a.Fishnet.Outline(c.Row, c.Col, c.Row, c.Col)),
		Properties: map[string]any{
			"region": a.Region, "topic": m.Topic, "label": m.Label, "start": m.Start, "end": m.End,
			"posts": c.Posts, "local_i": c.LocalI, "lei": c.LEI, "quadrant": c.Quadrant,
		},
	}
}
