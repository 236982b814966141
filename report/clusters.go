package report

import (
	"math"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/paper/clusters"
)

// ClustersSeries names the CSV series of Clusters.
func ClustersSeries() []string {
	return []string{"days", "slots", "differences", "references", "counts", "events"}
}

// Clusters is the document of the reference-cluster method. Its tables show the
// top days and events, or all if top is 0.
func Clusters(result *throng.ClustersResult, data *throng.Data, top int) Document {
	return Document{
		table: func(text *terminal) {
			for i, analysis := range result.Clusters {
				if i > 0 {
					text.Linef("")
				}
				text.regionLine(result.Regions[i])
				text.clusters(analysis, top)
			}
			text.outliers(&result.Result, top)
		},
		json: result,
		series: []tidyTable{
			clusterDays(result), clusterSlots(result), clusterDifferences(result),
			clusterReferences(result), clusterCounts(result), eventSeries(result.Events),
		},
		features: func() []feature { return clusterFeatures(result) },
		page:     &webPage{Data: data, Clusters: result},
	}
}

func (t *terminal) clusters(a throng.ClustersAnalysis, top int) {
	outliers := 0
	for _, d := range a.Differences {
		if d.Class != clusters.Normal {
			outliers++
		}
	}
	t.Linef("With eps %s m and min-points %s: %s, and %s in %s.", words.About(a.EpsM), words.Count(a.MinPoints),
		words.Plural(len(a.References), "reference cluster"), words.Plural(outliers, "outlier"), words.Plural(len(a.Slots), "slot"))
	t.rankedDays(a.Days, a.Threshold, top, []tableColumn{{Title: "DEGREE OF ANOMALY", Right: true}}, func(i int) []string {
		return []string{words.About(*a.Days[i].Score)}
	})
}

func (t *terminal) outliers(result *throng.Result, top int) {
	if len(result.Events) == 0 {
		return
	}
	var rows [][]string
	for i, e := range leading(result.Events, top) {
		usual := "-"
		if e.Expected > 0 {
			usual = words.About(e.Expected)
		}
		rows = append(rows, []string{
			words.Count(i + 1), words.Span(e.Start, e.End), where(e, len(result.Regions) > 1), words.Count(int(math.Round(e.RadiusM))) + " m",
			string(e.Kind), words.Count(e.Observed), usual, words.About(e.Score),
		})
	}
	t.Linef("")
	t.Linef("The strongest runs of outliers, by their posts beyond the fences:")
	t.Linef("")
	t.Table([]tableColumn{
		{Title: "#", Right: true},
		{Title: "WHEN"},
		{Title: "WHERE", Max: 44},
		{Title: "RADIUS", Right: true},
		{Title: "KIND"},
		{Title: "POSTS", Right: true},
		{Title: "USUAL", Right: true},
		{Title: "BEYOND", Right: true},
	}, rows)
	t.andMore(len(result.Events) - len(rows))
}

func clusterDays(result *throng.ClustersResult) tidyTable {
	return tidyTable{Name: "days", Columns: rankedDayColumns(), Rows: func(row func(...any)) {
		for _, a := range result.Clusters {
			for _, day := range a.Days {
				row(rankedDayCells(a.Region, day)...)
			}
		}
	}}
}

func clusterSlots(result *throng.ClustersResult) tidyTable {
	return tidyTable{Name: "slots", Columns: []string{"region", "start", "posts", "noise", "clusters", "doa"}, Rows: func(row func(...any)) {
		for _, a := range result.Clusters {
			for _, s := range a.Slots {
				row(a.Region, s.Start, s.Posts, s.Noise, s.Clusters, s.DoA)
			}
		}
	}}
}

func clusterDifferences(result *throng.ClustersResult) tidyTable {
	return tidyTable{Name: "differences", Columns: differenceColumns(), Rows: func(row func(...any)) {
		for _, a := range result.Clusters {
			for _, d := range a.Differences {
				row(differenceCells(a.Region, d)...)
			}
		}
	}}
}

func differenceColumns() []string {
	return []string{"region", "start", "class", "lat", "lon", "radius_m", "posts", "reference", "merged", "distance_m", "doa"}
}

func differenceCells(region string, d throng.DifferenceCluster) []any {
	var distance any
	if d.Merged > 0 {
		distance = d.DistanceM
	}
	lat, lon, radius := discCells(d.Disc)
	return []any{region, d.Start, d.Class, lat, lon, radius, d.Posts, unlessZero(d.Reference), d.Merged, distance, d.DoA}
}

func discCells(disc *clusters.Disc) (lat, lon, radius any) {
	if disc == nil {
		return nil, nil, nil
	}
	return disc.Lat, disc.Lon, disc.RadiusM
}

func clusterReferences(result *throng.ClustersResult) tidyTable {
	columns := []string{"region", "reference", "weekday", "time", "lat", "lon", "radius_m", "q1", "median", "q3", "leo", "lmo", "umo", "ueo"}
	return tidyTable{Name: "references", Columns: columns, Rows: func(row func(...any)) {
		for _, a := range result.Clusters {
			for _, r := range a.References {
				lat, lon, radius := discCells(r.Disc)
				row(a.Region, r.ID, r.Weekday, r.Time, lat, lon, radius, r.Q1, r.Median, r.Q3, r.LEO, r.LMO, r.UMO, r.UEO)
			}
		}
	}}
}

func clusterCounts(result *throng.ClustersResult) tidyTable {
	return tidyTable{Name: "counts", Columns: []string{"region", "reference", "week", "posts"}, Rows: func(row func(...any)) {
		for _, a := range result.Clusters {
			for _, r := range a.References {
				for week, posts := range r.Counts {
					row(a.Region, r.ID, week+1, posts)
				}
			}
		}
	}}
}

// clusterFeatures returns a point for each difference cluster whose place may be shown.
func clusterFeatures(result *throng.ClustersResult) (features []feature) {
	columns := differenceColumns()
	for _, a := range result.Clusters {
		for _, d := range a.Differences {
			if d.Disc == nil {
				continue
			}
			feature := feature{Geometry: pointAt(d.Point), Properties: map[string]any{}}
			for c, cell := range differenceCells(a.Region, d) {
				feature.Properties[columns[c]] = cell
			}
			features = append(features, feature)
		}
	}
	return features
}
