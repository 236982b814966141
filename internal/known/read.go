// Package known reads and writes the lists that users keep: of known events, and of places.
package known

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/known/calendar"
	"github.com/throng/throng/internal/known/sheet"
)

// maxBytes holds some 150,000 events. A larger file is most likely the posts, given by mistake.
const maxBytes = 16 << 20

// ReadFile calls Read or ReadPlaces on a file.
func ReadFile[T any](path string, read func(io.ReadSeeker) ([]T, error)) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	list, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return list, nil
}

// Read reads known events from delimited text. With a header, only a start is
// required. Without one, each line has a start and perhaps an end and a name.
// Times with no offset are in the zone, and an end that is a date includes that day.
func Read(r io.Reader, zone *time.Location) ([]event.Known, error) {
	text, err := sheet.Text(r, maxBytes)
	if err != nil {
		return nil, err
	} else if calendar.Matches(text) {
		return nil, errors.New("this is an iCalendar file, which is read only as a list of what is planned")
	}
	rows, events, err := readTable(text, zone)
	if i := slices.IndexFunc(events, func(k event.Known) bool { return k.OpenEnded }); i >= 0 {
		start, _ := rows[i].texts()
		return nil, fmt.Errorf("line %d: %q has a time of day but no end; give an end, or only the date", rows[i].line, start)
	}
	return events, err
}

// readTable returns the rows of delimited text, and the event of each.
func readTable(text []byte, zone *time.Location) ([]row, []event.Known, error) {
	lines, err := sheet.Split(text)
	if err != nil {
		return nil, nil, err
	}
	rows, err := label(lines)
	if err != nil {
		return nil, nil, err
	}
	times, err := readMoments(rows, zone)
	if err != nil {
		return nil, nil, err
	}
	events := make([]event.Known, len(rows))
	for i, row := range rows {
		events[i], err = row.event(times)
		if err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", row.line, err)
		}
	}
	return rows, events, nil
}

func names(l sheet.Line, wanted field) bool {
	return slices.ContainsFunc(l.Cells, func(title string) bool {
		f, ok := fieldOf(title)
		return ok && f == wanted
	})
}

// fieldOf returns the field that a column's title stands for.
func fieldOf(title string) (field, bool) {
	title = strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, title)
	for f, titles := range [fieldCount]string{
		fieldName: "name event eventname title label", fieldTags: "tags tag hashtags", fieldKind: "kind",
		fieldStartDate: "date dates day startdate", fieldStart: "start starttime startdatetime starts begin from time",
		fieldEndDate: "enddate", fieldEnd: "end endtime enddatetime ends to until",
		fieldLat: "lat latitude", fieldLon: "lon lng long longitude", fieldRadius: "radiusm radius", fieldLongest: "longesth",
		fieldPlace: "place", fieldVenue: "venue", fieldLocation: "location", fieldAttendance: "attendance", fieldCapacity: "capacity",
	} {
		if slices.Contains(strings.Fields(titles), title) {
			return field(f), true
		}
	}
	return 0, false
}

// label says which cell is which. A header may follow a title, but no line with a date.
func label(lines []sheet.Line) ([]row, error) {
	for i, l := range lines {
		if slices.ContainsFunc(l.Cells, looksLikeTime) {
			break
		}
		if names(l, fieldStart) || names(l, fieldStartDate) {
			return labelByHeader(l, lines[i+1:])
		}
	}
	if len(lines) == 0 {
		return nil, errors.New("the list of known events is empty")
	}
	return labelByContent(lines)
}

func labelByHeader(header sheet.Line, lines []sheet.Line) ([]row, error) {
	columns := map[field]int{}
	for column, title := range header.Cells {
		if f, ok := fieldOf(title); ok {
			if other, twice := columns[f]; twice && f >= fieldPlace { // such as Location 1 and Location 2
				continue
			} else if twice {
				return nil, fmt.Errorf("line %d: the columns %q and %q mean the same; rename one", header.Number, header.Cells[other], title)
			}
			columns[f] = column
		}
	}
	rows := make([]row, len(lines))
	for i, l := range lines {
		if strings.Join(l.Cells[min(len(header.Cells), len(l.Cells)):], "") != "" {
			return nil, fmt.Errorf("line %d has more cells than the header; put quotes around text that holds a comma", l.Number)
		}
		rows[i].line = l.Number
		for f, column := range columns {
			rows[i].cells[f] = l.Cell(column)
		}
	}
	return rows, nil
}

func labelByContent(lines []sheet.Line) ([]row, error) {
	rows := make([]row, len(lines))
	for i, l := range lines {
		r := &rows[i]
		r.line = l.Number
		for _, cell := range l.Cells {
			f := fieldName
			if looksLikeTime(cell) {
				f = fieldStart
				if r.cells[f] != "" {
					f = fieldEnd
				}
			}
			if cell != "" && r.cells[f] != "" {
				return nil, fmt.Errorf("line %d has more than a start, an end and a name; add a header such as name,start,end,lat,lon,radius_m,tags", l.Number)
			}
			r.cells[f] += cell
		}
		if r.cells[fieldStart] == "" {
			return nil, fmt.Errorf("line %d: %.60q is neither a date such as 2016-01-23 nor a header with a column named start", l.Number, r.cells[fieldName])
		}
	}
	return rows, nil
}
