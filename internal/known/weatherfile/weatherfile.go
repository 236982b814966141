// Package weatherfile reads the files of weather that people download, and writes Throng's own.
package weatherfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known/sheet"
	"github.com/throng/throng/weather"
)

// maxBytes holds five years of an airport's reports, or all the days of the oldest station.
const maxBytes = 32 << 20

// City is where the weather is wanted.
type City struct {
	Zone *time.Location
	// Area is what a station must be near. With no radius, any will do.
	Area geo.Circle
}

// table is a file's rows, with what its source means by them.
type table struct {
	header []string
	rows   []sheet.Line
	// zone is that of times with no offset.
	zone *time.Location
	// units are those of columns that name none.
	units [quantities]unit
	// hourBefore says that a row is of the hour that ends at its time.
	hourBefore bool
	// point is the place of all the rows, if the file tells it apart from them.
	point *geo.Point
	notes []string
}

func (t *table) notef(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

// column returns the first column with one of the titles, in any letter case, or -1.
func (t *table) column(titles ...string) int {
	for _, title := range titles {
		if at := slices.IndexFunc(t.header, func(own string) bool { return strings.EqualFold(own, title) }); at >= 0 {
			return at
		}
	}
	return -1
}

func (t *table) has(titles ...string) bool { return t.column(titles...) >= 0 }

// Read returns a file's weather in the city's zone, and notes for the user.
func Read(r io.Reader, city City) (weather.Series, []string, error) {
	text, err := sheet.Text(r, maxBytes)
	if err != nil {
		return nil, nil, err
	}
	t, err := open(text, city.Zone)
	if err != nil {
		return nil, nil, err
	}
	if err := t.chooseStation(city.Area); err != nil {
		return nil, nil, err
	}
	t.adoptNOAA()
	t.adoptMeteostat()
	series, err := t.series(city.Zone)
	if err != nil {
		return nil, nil, err
	}
	return series, append(t.notes, doubts(series)...), nil
}

// open finds the header and the rows.
func open(text []byte, zone *time.Location) (*table, error) {
	if start := strings.TrimSpace(string(text[:min(len(text), 64)])); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		return openMeteoJSON(text)
	}
	lines, err := sheet.Split(text)
	switch {
	case err != nil:
		return nil, err
	case len(lines) == 0:
		return nil, errors.New("the file is empty")
	case slices.Contains(lines[0].Cells, "utc_offset_seconds") && slices.Contains(lines[0].Cells, "timezone"):
		return openMeteoCSV(lines)
	case isGHCNElements(lines):
		return ghcnElements(lines, zone), nil
	}
	if t := bareMeteostat(lines, zone); t != nil {
		return t, nil
	}
	const mostTitleLines = 50
	for i, line := range lines[:min(len(lines), mostTitleLines)] {
		if t := (&table{header: line.Cells, zone: zone}); t.timeColumns() != nil {
			t.rows = slices.DeleteFunc(lines[i+1:], func(l sheet.Line) bool { return slices.Equal(l.Cells, line.Cells) }) // files that were joined
			return t, nil
		}
	}
	return nil, errors.New("a file of weather needs a header such as date,rain_mm,temp_c or time,rain_mm,temp_c,snow_cm")
}

// numbered is an observation with the line that it is on.
type numbered struct {
	weather.Observation
	line int
}

func (t *table) series(zone *time.Location) (weather.Series, error) {
	if len(t.rows) == 0 {
		return nil, errors.New("the file has no row of weather")
	}
	measures, err := t.measures()
	if err != nil {
		return nil, err
	}
	list, err := t.spans(zone)
	if err != nil {
		return nil, err
	}
	for i, row := range t.rows {
		if len(row.Cells) > len(t.header) && strings.Join(row.Cells[len(t.header):], "") != "" {
			return nil, fmt.Errorf("line %d has more cells than the header", row.Number)
		}
		if err := measures.fill(&list[i].Observation, row); err != nil {
			return nil, fmt.Errorf("line %d: %w", row.Number, err)
		}
	}
	return inOrder(slices.DeleteFunc(list, numbered.IsUnknown))
}

// inOrder takes a row that is given twice once.
func inOrder(list []numbered) (series weather.Series, err error) {
	slices.SortStableFunc(list, func(a, b numbered) int { return a.Start.Compare(b.Start) })
	same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
	for i, o := range list {
		if i == 0 || !o.Start.Before(list[i-1].End()) {
			series = append(series, o.Observation)
		} else if before := list[i-1]; !o.Start.Equal(before.Start) || !same(o.RainMM, before.RainMM) || !same(o.TempC, before.TempC) || !same(o.SnowCM, before.SnowCM) {
			return nil, fmt.Errorf("lines %d and %d both give the weather of %s, and differ; keep one station, and give times that are not local an offset",
				before.line, o.line, o.Start.Format("2006-01-02 15:04"))
		}
	}
	if !slices.ContainsFunc(series, func(o weather.Observation) bool { return !math.IsNaN(o.RainMM) }) {
		return nil, errors.New("no row gives the rain")
	}
	return series, series.Check()
}
