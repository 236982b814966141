package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/base/words"
)

// PlacesSeries names the CSV series of Places.
func PlacesSeries() []string { return []string{"places", "weeks", "categories", "districts"} }

// Places is the document of events gathered by place. Its table shows the top places, or all if top is 0.
func Places(result *throng.PlacesResult, data *throng.Data, top int) Document {
	return Document{
		table: func(text *terminal) {
			text.headline(&result.Result)
			text.sites("PLACE", slices.DeleteFunc(slices.Clone(result.Places), func(s event.Site) bool { return s.District }), top)
			text.sites("DISTRICT", slices.DeleteFunc(slices.Clone(result.Places), func(s event.Site) bool { return !s.District }), top)
			text.trends(result, top)
		},
		json:     result,
		series:   []tidyTable{siteSeries(result.Places), weekSeries(result.Places), categorySeries(result.Categories), districtSeries(result.Districts)},
		features: func() []feature { return siteFeatures(result.Places) },
		page:     &webPage{Data: data, Detection: &result.Result, Places: result, opens: "places"},
	}
}

func (t *terminal) sites(title string, sites []event.Site, top int) {
	if len(sites) == 0 {
		return
	}
	shown := sites[:min(len(sites), cmp.Or(top, len(sites)))]
	severalRegions := slices.ContainsFunc(sites, func(s event.Site) bool { return s.Region != sites[0].Region })
	var rows [][]string
	for _, s := range shown {
		row := []string{s.Name, words.Count(s.Events), "", "", "", "", "", "", "", ""}
		if severalRegions {
			row[0] = s.Region + ": " + s.Name
		}
		if typical := s.Typical; typical != nil {
			copy(row[2:], []string{words.Count(s.Excess), words.Count(typical.Observed), words.About(typical.Expected), mostlyOn(typical.Weekdays), typical.Start, words.About(typical.Hours) + " h"})
		}
		if s.Week != nil {
			row[8], row[9] = words.About(floats.Sum(s.Week)), hourOfWeek(floats.MaxIdx(s.Week))
		}
		rows = append(rows, row)
	}
	t.Linef("")
	t.Table(slices.Concat([]tableColumn{{Title: title, Max: 44}}, numberColumns("EVENTS", "EXTRA IN ALL", "SIZE", "USUAL"),
		[]tableColumn{{Title: "DAYS"}, {Title: "FROM"}}, numberColumns("FOR", "ORDINARY WEEK"), []tableColumn{{Title: "BUSIEST AT"}}), rows)
	t.more(len(sites) - len(shown))
}

// trends lists what is slowly changing: the categories, the districts and the places, and of each the largest changes first.
func (t *terminal) trends(result *throng.PlacesResult, top int) {
	type changing struct {
		region, name string
		*event.Trend
	}
	byKind := map[string][]changing{}
	for _, c := range result.Categories {
		byKind["category"] = append(byKind["category"], changing{c.Region, c.Name, c.Trend})
	}
	for _, s := range result.Places {
		kind := map[bool]string{true: "district", false: "place"}[s.District]
		byKind[kind] = append(byKind[kind], changing{s.Region, s.Name, s.Trend})
	}
	var rows [][]string
	rest := 0
	for _, kind := range []string{"category", "district", "place"} {
		all := slices.DeleteFunc(byKind[kind], func(c changing) bool { return c.Trend == nil })
		slices.SortStableFunc(all, func(a, b changing) int { return cmp.Compare(b.Size(), a.Size()) })
		shown := all[:min(len(all), cmp.Or(top, len(all)))]
		rest += len(all) - len(shown)
		for _, c := range shown {
			if len(result.Regions) > 1 {
				c.name = c.region + ": " + c.name
			}
			rows = append(rows, []string{
				c.name, kind, string(c.Direction), fmt.Sprintf("%+.0f%%", c.Percent), fmt.Sprintf("%+.0f%% to %+.0f%%", c.Low, c.High),
				words.Count(c.Weeks()), c.End.AddDate(0, 0, -1).Format("2 Jan 2006"),
			})
		}
	}
	if len(rows) == 0 {
		return
	}
	t.Linef("")
	t.Linef("Slow change, against the rest of the city:")
	t.Table(slices.Concat([]tableColumn{{Title: "NAME", Max: 44}, {Title: "KIND"}, {Title: "TREND"}}, numberColumns("BY", "95% RANGE", "WEEKS"), []tableColumn{{Title: "UP TO"}}), rows)
	t.more(rest)
}

func (t *terminal) more(rest int) {
	if rest > 0 {
		t.Linef("... and %s more%s.", words.Count(rest), t.hint("; %s shows them all", "top", "0"))
	}
}

func weekdayName(sinceMonday int) string { return time.Weekday((sinceMonday + 1) % 7).String()[:3] }

func hourOfWeek(hour int) string { return fmt.Sprintf("%s %02d:00", weekdayName(hour/24), hour%24) }

// mostlyOn names the weekdays that have at least half as many events as the one with most.
func mostlyOn(weekdays [7]int) string {
	var names []string
	for day, events := range weekdays {
		if 2*events >= slices.Max(weekdays[:]) {
			names = append(names, weekdayName(day))
		}
	}
	if len(names) > 4 {
		return "most days"
	}
	return strings.Join(names, " ")
}

var trendColumns = []string{"trend", "trend_percent", "trend_low", "trend_high", "trend_start", "trend_end"}

func trendCells(t *event.Trend) []any {
	if t == nil {
		return make([]any, len(trendColumns))
	}
	return []any{t.Direction, t.Percent, t.Low, t.High, t.Start, t.End}
}

var siteColumns = append([]string{
	"name", "region", "district", "lat", "lon", "radius_m", "events", "excess", "unit", "ordinary_week",
	"typical_observed", "typical_expected", "typical_start", "typical_hours", "typical_days", "id",
}, trendColumns...)

func siteCells(s event.Site) []any {
	cells := []any{s.Name, s.Region, s.District, s.Lat, s.Lon, s.RadiusM, s.Events, s.Excess, s.Unit, nil}
	if s.Week != nil {
		cells[len(cells)-1] = round.To(floats.Sum(s.Week), 1)
	}
	typical := make([]any, 5)
	if t := s.Typical; t != nil {
		typical = []any{t.Observed, t.Expected, t.Start, t.Hours, mostlyOn(t.Weekdays)}
	}
	return slices.Concat(cells, typical, []any{s.ID}, trendCells(s.Trend))
}

func siteSeries(sites []event.Site) tidyTable {
	shapes := func() []*geometry { return outlines(siteFeatures(sites)) }
	return tidyTable{Name: "places", Columns: siteColumns, Shapes: shapes, Rows: func(row func(...any)) {
		for _, s := range sites {
			row(siteCells(s)...)
		}
	}}
}

func weekSeries(sites []event.Site) tidyTable {
	return tidyTable{Name: "weeks", Columns: []string{"name", "region", "weekday", "hour", "expected", "id"}, Rows: func(row func(...any)) {
		for _, s := range sites {
			for hour, expected := range s.Week {
				row(s.Name, s.Region, weekdayName(hour/24), hour%24, expected, s.ID)
			}
		}
	}}
}

func siteFeatures(sites []event.Site) (features []feature) {
	for _, s := range sites {
		circle := geo.Circle{Centre: geo.Point{Lat: s.Lat, Lon: s.Lon}, RadiusM: s.RadiusM}
		feature := feature{Geometry: pointAt(circle.Centre), Circle: circle, Properties: map[string]any{}}
		if len(s.Outline) > 0 {
			feature.Outline = s.Outline
		}
		for c, cell := range siteCells(s) {
			feature.Properties[siteColumns[c]] = cell
		}
		features = append(features, feature)
	}
	return features
}
