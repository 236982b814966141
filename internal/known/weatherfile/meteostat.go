package weatherfile

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/internal/known/sheet"
)

// adoptMeteostat knows Meteostat's files by their codes. They are metric, and their hours are in UTC.
func (t *table) adoptMeteostat() {
	if !slices.Contains(t.header, "prcp") || !t.has("prcp_source", "wspd", "wpgt", "rhum", "tsun") {
		return
	}
	t.units, t.hourBefore = [quantities]unit{millimetres, centimetres, celsius, celsius, celsius}, true
	if column := t.column("snow"); column >= 0 && !t.has("snwd", "prcp_source") { // in the older files it is the depth
		t.header[column] = "snow depth"
	}
	if t.has("tmin", "tmax", "tavg") || t.timeTitled("local") {
		return
	}
	t.zone = time.UTC
	if !t.has("hour") && !t.timeTitled("utc") {
		t.notef("times with no offset are taken as UTC, as in Meteostat's own files; if they are local, rename the column to time_local")
	}
}

// bareHeaders are those that Meteostat's older bulk files leave out.
var bareHeaders = []string{"date tavg tmin tmax prcp snow wdir wspd wpgt pres tsun", "date hour temp dwpt rhum prcp snow wdir wspd wpgt pres tsun coco"}

var bareLine = regexp.MustCompile(`^\d{4}-\d\d-\d\d(,[-\d.]*)+$`)

// bareMeteostat returns nil for any other file.
func bareMeteostat(lines []sheet.Line, zone *time.Location) *table {
	for _, header := range bareHeaders {
		t := &table{header: strings.Fields(header), rows: lines, zone: zone}
		if len(lines[0].Cells) == len(t.header) && bareLine.MatchString(strings.Join(lines[0].Cells, ",")) {
			t.notef("it has no header, and is taken for Meteostat's: %s", strings.Join(t.header, ","))
			return t
		}
	}
	return nil
}
