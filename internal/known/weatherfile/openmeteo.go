package weatherfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known/sheet"
)

// Open-Meteo writes all the times of an answer with one offset, also across a change of the clocks.
// Its CSV and JSON have up to four tables: of the present, of quarter hours, of hours and of days.

var errSeveralPlaces = errors.New("the file has the weather of several places; ask Open-Meteo for one")

func openMeteoCSV(lines []sheet.Line) (*table, error) {
	isHeader := func(l sheet.Line) bool { return slices.Contains(l.Cells, "time") }
	switch first := slices.IndexFunc(lines, isHeader); {
	case first > 2:
		return nil, errSeveralPlaces
	case first < 2:
		return nil, errors.New("the file has no table of weather below its place")
	}
	about := table{header: lines[0].Cells}
	offset, err := strconv.Atoi(lines[1].Cell(about.column("utc_offset_seconds")))
	if err != nil {
		return nil, errors.New("utc_offset_seconds is not a number")
	}
	var tables []*table
	for _, line := range lines[2:] {
		switch {
		case slices.Equal(line.Cells, about.header):
			return nil, fmt.Errorf("line %d starts another download; put each in a file of its own, and name their folder", line.Number)
		case isHeader(line):
			tables = append(tables, &table{header: line.Cells})
		default:
			tables[len(tables)-1].rows = append(tables[len(tables)-1].rows, line)
		}
	}
	return bestOfOpenMeteo(tables, offset, pointOf(lines[1].Cell(about.column("latitude")), lines[1].Cell(about.column("longitude")))), nil
}

func openMeteoJSON(text []byte) (*table, error) {
	var answer struct {
		Latitude, Longitude float64
		Offset              int `json:"utc_offset_seconds"`
		Reason              string
		Hourly, Daily       map[string][]json.RawMessage
		HourlyUnits         map[string]string `json:"hourly_units"`
		DailyUnits          map[string]string `json:"daily_units"`
	}
	switch err := json.Unmarshal(text, &answer); {
	case !json.Valid(text):
		return nil, fmt.Errorf("the JSON is truncated or damaged: %w", err)
	case answer.Reason != "":
		return nil, fmt.Errorf("this is Open-Meteo's error: %.200q", answer.Reason)
	case err != nil || answer.Hourly["time"] == nil && answer.Daily["time"] == nil:
		return nil, errors.New("JSON of weather must be Open-Meteo's answer for one place, with hourly or daily values")
	}
	var tables []*table
	for i, lists := range []map[string][]json.RawMessage{answer.Hourly, answer.Daily} {
		if lists["time"] != nil {
			t, err := tableOfLists(lists, []map[string]string{answer.HourlyUnits, answer.DailyUnits}[i])
			if err != nil {
				return nil, err
			}
			tables = append(tables, t)
		}
	}
	return bestOfOpenMeteo(tables, answer.Offset, &geo.Point{Lat: answer.Latitude, Lon: answer.Longitude}), nil
}

func tableOfLists(lists map[string][]json.RawMessage, units map[string]string) (*table, error) {
	t := &table{rows: make([]sheet.Line, len(lists["time"]))}
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		if len(lists[name]) != len(t.rows) {
			return nil, fmt.Errorf("%.60q has %d values for %d times", name, len(lists[name]), len(t.rows))
		}
		for i, value := range lists[name] {
			t.rows[i] = sheet.Line{Number: i + 1, Cells: append(t.rows[i].Cells, strings.Trim(string(value), `"`))}
		}
		if name != "time" && units[name] != "" {
			name += " (" + units[name] + ")"
		}
		t.header = append(t.header, name)
	}
	return t, nil
}

// bestOfOpenMeteo takes the hours if they have the rain, and else the days.
func bestOfOpenMeteo(tables []*table, offset int, point *geo.Point) *table {
	best := tables[len(tables)-1]
	for _, t := range tables { // finer tables come first
		if column := t.find(rain).column; column >= 0 && (best.find(rain).column < 0 || !strings.Contains(t.header[column], "_sum")) {
			best = t
		}
	}
	best.zone, best.point, best.hourBefore = time.FixedZone("", offset), point, true
	return best
}
