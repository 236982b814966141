package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/words"
)

// ForecastSeries names the CSV series of Forecast.
func ForecastSeries() []string { return []string{"hours", "days"} }

// Forecast is the document of a forecast. Its table has a row for each day, or for each hour if there is only one day's.
func Forecast(result *throng.ForecastResult) Document {
	series := func(name string, steps func(throng.PlaceForecast) []event.Step) tidyTable {
		return tidyTable{Name: name, Columns: []string{"place", "start", "expected", "low", "high"}, Rows: func(row func(...any)) {
			for _, f := range result.Forecasts {
				for _, step := range steps(f) {
					row(f.Place, step.Start, step.Expected, step.Low, step.High)
				}
			}
		}}
	}
	return Document{
		table: func(text *terminal) {
			for i, f := range result.Forecasts {
				if i > 0 {
					text.Linef("")
				}
				text.forecast(f)
			}
			text.section("The range holds 95%%. The other formats have every hour.")
		},
		json: result,
		series: []tidyTable{
			series("hours", func(f throng.PlaceForecast) []event.Step { return f.Steps }),
			series("days", func(f throng.PlaceForecast) []event.Step { return f.Days }),
		},
		page: &webPage{Forecast: result},
	}
}

func (t *terminal) forecast(f throng.PlaceForecast) {
	const hoursOfLongestDay = 25
	hourly, shown := len(f.Steps) > len(f.Days), f.Days
	if len(f.Steps) <= hoursOfLongestDay {
		hourly, shown = false, f.Steps
	}
	var rows [][]string
	for _, step := range shown {
		row := []string{words.Span(step.Start, step.End), words.About(step.Expected), words.Count(step.Low) + " to " + words.Count(step.High), "", "", step.Holiday}
		if hourly {
			hours := slices.DeleteFunc(slices.Clone(f.Steps), func(h event.Step) bool { return h.Start.Before(step.Start) || !h.Start.Before(step.End) })
			busiest := slices.MaxFunc(hours, func(a, b event.Step) int { return cmp.Compare(a.Expected, b.Expected) })
			row[3], row[4] = busiest.Start.Format("15:04"), words.About(busiest.Expected)
		}
		rows = append(rows, row)
	}
	if f.RadiusM > 0 {
		t.Linef("%s, within %s m", f.Place, words.Count(int(f.RadiusM)))
	} else {
		t.Linef("%s, as a whole", f.Place)
	}
	unit := event.StepUnit(f.Unit, int(shown[0].End.Sub(shown[0].Start).Minutes()), len(f.Steps) == len(f.Days))
	t.Table(slices.Concat([]tableColumn{{Title: "WHEN"}}, numberColumns(strings.ToUpper(unit), "RANGE", "BUSIEST HOUR", "IN IT"), []tableColumn{{Title: "HOLIDAY"}}), rows)
}
