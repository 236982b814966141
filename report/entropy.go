package report

import (
	"fmt"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/base/words"
)

// EntropySeries names the CSV series of Entropy.
func EntropySeries() []string { return []string{"days", "slots", "centroids", "events"} }

// Entropy is the document of the entropy method. Its table shows the top days, or all if top is 0.
func Entropy(result *throng.EntropyResult, data *throng.Data, top int) Document {
	return Document{
		table: func(text *terminal) {
			for i, analysis := range result.Entropy {
				if i > 0 {
					text.Linef("")
				}
				text.regionLine(result.Regions[i])
				text.entropy(analysis, top)
			}
		},
		json:     result,
		series:   []tidyTable{entropyDays(result), entropySlots(result), entropyCentroids(result), eventSeries(result.Events)},
		features: func() []feature { return entropyFeatures(result) },
		page:     &webPage{Data: data, Entropy: result},
	}
}

func (t *terminal) entropy(a throng.EntropyAnalysis, top int) {
	t.Linef("The centroids of %s visit %d of %d x %d cells, over %s x %s km.", words.Plural(len(a.Slots), "slot"),
		a.Grid.Visited, a.Grid.Side, a.Grid.Side, words.About(a.Grid.WidthM/1000), words.About(a.Grid.HeightM/1000))
	days := make([]throng.RankedDay, len(a.Days))
	for i, day := range a.Days {
		days[i] = day.RankedDay
	}
	columns := []tableColumn{{Title: "CHANGE IN BITS", Right: true}, {Title: "ECHO OF"}}
	t.rankedDays(days, a.Threshold, top, columns, func(i int) []string {
		echo := ""
		if of := a.Days[i].EchoOf; of != nil {
			echo = of.String()
		}
		return []string{fmt.Sprintf("%+.4f", a.Days[i].Change), echo}
	})
}

func entropyDays(result *throng.EntropyResult) tidyTable {
	columns := rankedDayColumns("change", "echo_of", "symbols", "windowed", "cumulative")
	return tidyTable{Name: "days", Columns: columns, Rows: func(row func(...any)) {
		for _, a := range result.Entropy {
			for _, day := range a.Days {
				var change any
				if day.Score != nil {
					change = day.Change
				}
				row(rankedDayCells(a.Region, day.RankedDay, change, day.EchoOf, day.Symbols, day.Windowed, day.Cumulative)...)
			}
		}
	}}
}

func entropySlots(result *throng.EntropyResult) tidyTable {
	columns := []string{"region", "date", "weekday", "start", "end", "posts", "windowed", "cumulative", "change"}
	return tidyTable{Name: "slots", Columns: columns, Rows: func(row func(...any)) {
		for _, a := range result.Entropy {
			for _, s := range a.Slots {
				row(a.Region, s.Date, s.Date.Weekday(), s.Start, s.End, s.Posts, s.Windowed, s.Cumulative, s.Change)
			}
		}
	}}
}

func entropyCentroids(result *throng.EntropyResult) tidyTable {
	return tidyTable{Name: "centroids", Columns: []string{"region", "start", "lat", "lon", "cell"}, Rows: func(row func(...any)) {
		for _, a := range result.Entropy {
			for _, slot := range a.Slots {
				for _, c := range slot.Centroids {
					row(a.Region, slot.Start, c.Lat, c.Lon, c.Cell)
				}
			}
		}
	}}
}

// entropyFeatures returns the outline of each region's grid, and its centroids.
func entropyFeatures(result *throng.EntropyResult) (features []feature) {
	for _, a := range result.Entropy {
		features = append(features, feature{Geometry: polygonOf(a.Grid.Corners[:]), Properties: map[string]any{"region": a.Region, "side": a.Grid.Side}})
		for _, slot := range a.Slots {
			day := a.Days[slot.Date-a.Days[0].Date]
			for _, c := range slot.Centroids {
				features = append(features, feature{Geometry: pointAt(c.Point), Properties: map[string]any{
					"region": a.Region, "start": slot.Start, "cell": c.Cell, "day_score": day.Score, "anomalous": day.Anomalous,
				}})
			}
		}
	}
	return features
}
