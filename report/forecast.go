package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/weather"
)

// ForecastSeries names the CSV series of Forecast.
func ForecastSeries() []string { return []string{"hours", "days", "planned"} }

// Forecast is the document of a forecast. Its table has a row for each day, or for each hour if there is only one day's.
func Forecast(result *throng.ForecastResult) Document {
	series := func(name string, steps func(throng.PlaceForecast) []event.Step) tidyTable {
		return tidyTable{Name: name, Columns: []string{"place", "start", "expected", "low", "high", "planned"}, Rows: func(row func(...any)) {
			for _, f := range result.Forecasts {
				for _, step := range steps(f) {
					row(f.Place, step.Start, step.Expected, step.Low, step.High, step.Planned)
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
				text.entries(entriesAhead(f))
				text.check(f)
			}
			text.section("The range holds 95%%. The other formats have every hour.")
		},
		json: result,
		series: []tidyTable{
			series("hours", func(f throng.PlaceForecast) []event.Step { return f.Steps }),
			series("days", func(f throng.PlaceForecast) []event.Step { return f.Days }),
			{Name: "planned", Columns: []string{"place", "name", "start", "end", "brings", "low", "high", "precedents"}, Rows: func(row func(...any)) {
				for _, f := range result.Forecasts {
					for _, e := range entriesAhead(f) {
						row(f.Place, e.Name, e.Start, e.End, e.Brings, e.Low, e.High, e.Precedents)
					}
				}
			}},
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
		row := []string{words.Span(step.Start, step.End), words.About(step.Expected), words.Count(step.Low) + " to " + words.Count(step.High), "", "", "", describeWeather(step.Weather), step.Holiday}
		if math.Abs(step.Planned) >= 0.05 { // else it is the faint edge of another day's entry
			row[5] = signed(step.Planned)
		}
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
	t.Table(slices.Concat([]tableColumn{{Title: "WHEN"}}, numberColumns(strings.ToUpper(unit), "RANGE", "BUSIEST HOUR", "IN IT", "PLANNED"), []tableColumn{{Title: "WEATHER"}, {Title: "HOLIDAY"}}), rows)
}

func signed(count float64) string {
	if count < 0 {
		return "-" + words.About(-count)
	}
	return "+" + words.About(count)
}

func describeWeather(day *weather.Observation) string {
	if day == nil {
		return ""
	}
	var parts []string
	if day.RainMM == 0 {
		parts = append(parts, "dry")
	} else if day.RainMM > 0 {
		parts = append(parts, fmt.Sprintf("%g mm", day.RainMM))
	}
	if day.SnowCM > 0 {
		parts = append(parts, fmt.Sprintf("%g cm of snow", day.SnowCM))
	}
	if !math.IsNaN(day.TempC) {
		parts = append(parts, fmt.Sprintf("%d °C", int(math.Round(day.TempC))))
	}
	return strings.Join(parts, ", ")
}

// entriesAhead returns those of a forecast that are not over when it begins.
func entriesAhead(f throng.PlaceForecast) []event.Entry {
	return slices.DeleteFunc(slices.Clone(f.Planned), func(e event.Entry) bool { return !e.End.After(f.Steps[0].Start) })
}

func (t *terminal) entries(entries []event.Entry) {
	const most = 20
	if len(entries) == 0 {
		return
	}
	var rows [][]string
	for _, e := range entries[:min(len(entries), most)] {
		row := []string{words.Span(e.Start, e.End), e.Name, "none seen", "", words.Count(e.Precedents) + " before it"}
		if e.Brings != 0 {
			row[2], row[3] = signed(e.Brings), words.Count(e.Low)+" to "+words.Count(e.High)
		} else if e.Precedents == 0 {
			row[2] = "unknown"
		}
		if e.Borrowed {
			row[4] += ", and other venues"
		}
		rows = append(rows, row)
	}
	t.Linef("")
	t.Table(slices.Concat([]tableColumn{{Title: "WHEN"}, {Title: "PLANNED"}}, numberColumns("BRINGS", "RANGE"), []tableColumn{{Title: "GOING BY"}}), rows)
	if len(entries) > most {
		t.Linef("... and %s more%s.", words.Count(len(entries)-most), t.hint("; %s lists them all", "series", "planned"))
	}
}

func (t *terminal) check(f throng.PlaceForecast) {
	c := f.Check
	if c == nil {
		return
	}
	t.section("In the last %s, a day had %s, and %.0f%% of the counts were outside their range.", words.Plural(c.Weeks, "week"), words.About(c.Daily), 100*c.Outside)
	step := "AN HOUR"
	if hours := f.Steps[0].End.Sub(f.Steps[0].Start).Hours(); hours > 1 {
		step = fmt.Sprintf("%.0f HOURS", hours)
	}
	var rows [][]string
	for i, errors := range []event.Errors{c.Forecast, c.Seasonal} {
		rows = append(rows, []string{[]string{"This forecast", "The mean of the weeks before"}[i], words.About(errors.Day), ""})
		if len(f.Steps) > len(f.Days) {
			rows[i][2] = words.About(errors.Step)
		}
	}
	t.Table(slices.Concat([]tableColumn{{Title: "MEAN ERROR OF"}}, numberColumns("A DAY", step)), rows)
}
