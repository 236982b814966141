package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/words"
)

// stationSeries is the series "stations": when each reported.
func stationSeries(regions []throng.RegionInfo) tidyTable {
	return tidyTable{Name: "stations", Columns: []string{"region", "name", "lat", "lon", "first", "last", "count", "reported", "breaks"}, Rows: func(row func(...any)) {
		for _, region := range regions {
			for _, s := range region.Stations {
				var breaks []string
				for _, b := range s.Breaks {
					breaks = append(breaks, b.Start.Format(time.RFC3339)+"/"+b.End.Format(time.RFC3339))
				}
				row(region.Name, s.Name, s.Lat, s.Lon, s.First, s.Last, s.Count, s.Reported, breaks)
			}
		}
	}}
}

// stations lists them, or those that reported least if they are many.
func (t *terminal) stations(stations []throng.Station) {
	const most, minute = 40, "2006-01-02 15:04"
	t.Linef("")
	if len(stations) > most {
		t.Linef("The %d of its %s that reported least; the JSON has them all:", most, words.Plural(len(stations), "station"))
		heard := func(s throng.Station) float64 { return s.Reported * s.Last.Sub(s.First).Hours() }
		stations = slices.SortedStableFunc(slices.Values(stations), func(a, b throng.Station) int { return cmp.Compare(heard(a), heard(b)) })[:most]
	}
	var rows [][]string
	for _, s := range stations {
		breaks := ""
		if len(s.Breaks) > 0 {
			longest := slices.MaxFunc(s.Breaks, func(a, b event.Break) int { return cmp.Compare(a.End.Sub(a.Start), b.End.Sub(b.Start)) })
			breaks = fmt.Sprintf("%d, the longest %s from %s", len(s.Breaks), words.Duration(longest.End.Sub(longest.Start)), longest.Start.Format(time.DateOnly))
		}
		name := cmp.Or(s.Name, fmt.Sprintf("%.5f, %.5f", s.Lat, s.Lon))
		rows = append(rows, []string{name, s.First.Format(minute), s.Last.Format(minute), words.Count(s.Count), fmt.Sprintf("%.1f%%", 100*s.Reported), breaks})
	}
	t.Table([]tableColumn{{Title: "STATION", Max: 40}, {Title: "FROM"}, {Title: "TO"}, {Title: "COUNT", Right: true}, {Title: "REPORTED", Right: true}, {Title: "BREAKS OF A DAY OR MORE"}}, rows)
}
