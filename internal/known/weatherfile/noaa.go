package weatherfile

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/known/sheet"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/read"
)

// NOAA gives one header to files in inches, in millimetres and in tenths. Each has its own number of decimals.
var noaaUnits = map[int][quantities]unit{
	0: {tenths, millimetres, tenths, tenths, tenths},
	1: {millimetres, millimetres, celsius, celsius, celsius},
	2: {inches, inches, fahrenheit, fahrenheit, fahrenheit},
}

// adoptNOAA knows the daily summaries (GHCN and GSOD), and the airports' Local Climatological Data.
func (t *table) adoptNOAA() {
	rainColumn := t.find(rain).column
	if !slices.Contains(t.header, "STATION") || !slices.Contains(t.header, "DATE") || rainColumn < 0 {
		return
	}
	if t.has("REPORT_TYPE") {
		t.keepHourlyReports()
	}
	t.blankDoubtful()
	if t.units == [quantities]unit{} && t.find(rain).unit == (unit{}) {
		t.units = noaaUnits[t.decimals(rainColumn)]
	}
}

// decimals returns how many a column's numbers all have, or -1. A spreadsheet drops zeros at the end, so a few prove nothing.
func (t *table) decimals(column int) int {
	const enough = 5
	var wet, dry []int
	for _, row := range t.rows {
		x, err := sheet.Number(row.Cell(column))
		_, decimals, _ := strings.Cut(sheet.DecimalPoint(row.Cell(column)), ".")
		if err == nil && x > 0 {
			wet = append(wet, len(decimals))
		} else if err == nil && x == 0 {
			dry = append(dry, len(decimals))
		}
	}
	all := slices.Concat(wet, dry)
	if len(wet) >= enough {
		all = wet
	}
	if len(all) == 0 || slices.Min(all) != slices.Max(all) || all[0] == 0 && len(wet) == 0 {
		return -1
	}
	return all[0]
}

// blankDoubtful makes unknown what NOAA marks as suspect, as having failed a check, or as not reported.
func (t *table) blankDoubtful() {
	blanked := 0
	for q := range quantities {
		m := t.find(q)
		flagColumn := t.column(m.title + "_ATTRIBUTES")
		for _, row := range t.rows {
			value, flags := row.Cell(m.column), strings.Split(row.Cell(flagColumn)+",", ",")
			unreported := q == rain && t.has("FRSHTT") && (value == "99.99" || flags[0] == "H" || flags[0] == "I")
			if value != "" && (strings.HasSuffix(value, "s") || strings.TrimSpace(flags[1]) != "" || unreported) {
				row.Cells[m.column] = ""
				blanked++
			}
		}
	}
	if blanked > 0 {
		t.notef("values that NOAA marks as doubtful are taken as unknown: %d", blanked)
	}
}

// keepHourlyReports keeps the last routine report of each hour, which has that hour's rain, and moves it to the hour's end.
// The times are standard time all year.
func (t *table) keepHourlyReports() {
	kind, date := t.column("REPORT_TYPE"), t.column("DATE")
	var kept []sheet.Line
	for _, row := range t.rows {
		if row.Cell(kind) != "FM-15" || row.Cell(date) == "" {
			continue
		}
		if at, _, err := read.ParseTime(row.Cell(date), time.UTC); err == nil { // others fail later, with the reason
			row.Cells[date] = at.Add(time.Hour - time.Second).Truncate(time.Hour).Format(time.DateTime)
			t.zone = clock.Standard(t.zone, at.Year())
		}
		if len(kept) > 0 && kept[len(kept)-1].Cell(date) == row.Cell(date) {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, row)
	}
	t.rows, t.hourBefore = kept, true
}

var ghcnElementLine = regexp.MustCompile(`^[A-Z]{2}[\w-]{9},\d{8},[A-Z][A-Z\d]{3},-?\d+`)

// isGHCNElements recognises GHCN's files by station, with a line for each day and element, and perhaps a header.
func isGHCNElements(lines []sheet.Line) bool {
	return ghcnElementLine.MatchString(strings.Join(lines[min(1, len(lines)-1)].Cells, ","))
}

// ghcnElements puts each day on one row, as the daily summaries have it.
func ghcnElements(lines []sheet.Line, zone *time.Location) *table {
	const id, date, element, value, qualityFlag = 0, 1, 2, 3, 5
	t := &table{header: []string{"STATION", "DATE"}, zone: zone, units: noaaUnits[0]}
	for _, name := range []string{"PRCP", "SNOW", "TAVG", "TMIN", "TMAX"} {
		t.header = append(t.header, name, name+"_ATTRIBUTES")
	}
	rows := map[[2]string][]string{}
	for _, line := range lines {
		column, key := t.column(line.Cell(element)), [2]string{line.Cell(id), line.Cell(date)}
		if column < 2 || column%2 != 0 {
			continue
		}
		if rows[key] == nil {
			rows[key] = append(key[:], make([]string, len(t.header)-2)...)
			t.rows = append(t.rows, sheet.Line{Number: line.Number, Cells: rows[key]})
		}
		rows[key][column], rows[key][column+1] = line.Cell(value), ","+line.Cell(qualityFlag)
	}
	return t
}
