// Package known reads and writes the lists that users keep: of known events, and of places.
package known

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/throng/throng/event"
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
	lines, err := readLines(r)
	if err != nil {
		return nil, err
	}
	rows, err := label(lines)
	if err != nil {
		return nil, err
	}
	times, err := readMoments(rows, zone)
	if err != nil {
		return nil, err
	}
	events := make([]event.Known, len(rows))
	for i, row := range rows {
		events[i], err = row.event(times)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", row.line, err)
		}
	}
	return events, nil
}

// line is a record that is not blank.
type line struct {
	number int
	cells  []string
}

func (l line) names(wanted field) bool {
	return slices.ContainsFunc(l.cells, func(title string) bool {
		f, ok := fieldOf(title)
		return ok && f == wanted
	})
}

func readLines(r io.Reader) ([]line, error) {
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(r, maxBytes+1), encoding.BOMOverride(transform.Nop)))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxBytes:
		return nil, fmt.Errorf("a list of known events or of places may be at most %d MB", maxBytes>>20)
	case !utf8.Valid(text):
		return nil, errors.New("this is not UTF-8 text; save it as CSV in UTF-8")
	}
	return split(text)
}

func split(text []byte) (lines []line, err error) {
	records := csv.NewReader(bytes.NewReader(text))
	records.Comma, records.FieldsPerRecord = separator(text), -1
	records.TrimLeadingSpace = records.Comma != '\t'
	for {
		cells, err := records.Read()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		// A name may start with a hashtag, so a comment needs a space after its mark.
		if joined := strings.Join(cells, ""); joined != "" && joined != "#" && !strings.HasPrefix(cells[0], "# ") {
			number, _ := records.FieldPos(0)
			lines = append(lines, line{number, cells})
		}
	}
}

// separator returns a tab or a semicolon if most lines have one outside quotes, and else a comma.
func separator(text []byte) rune {
	for _, candidate := range "\t;" {
		with, all := 0, 0
		for line := range bytes.Lines(text) {
			if len(bytes.TrimSpace(line)) == 0 || line[0] == '#' {
				continue
			}
			all++
			for i, part := range bytes.Split(line, []byte{'"'}) {
				if i%2 == 0 && bytes.ContainsRune(part, candidate) {
					with++
					break
				}
			}
		}
		if 3*with >= 2*all && with > 0 {
			return candidate
		}
	}
	return ','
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
	} {
		if slices.Contains(strings.Fields(titles), title) {
			return field(f), true
		}
	}
	return 0, false
}

// label says which cell is which. A header may follow a title, but no line with a date.
func label(lines []line) ([]row, error) {
	for i, l := range lines {
		if slices.ContainsFunc(l.cells, looksLikeTime) {
			break
		}
		if l.names(fieldStart) || l.names(fieldStartDate) {
			return labelByHeader(l, lines[i+1:])
		}
	}
	if len(lines) == 0 {
		return nil, errors.New("the list of known events is empty")
	}
	return labelByContent(lines)
}

func labelByHeader(header line, lines []line) ([]row, error) {
	columns := map[field]int{}
	for column, title := range header.cells {
		if f, ok := fieldOf(title); ok {
			if other, twice := columns[f]; twice {
				return nil, fmt.Errorf("line %d: the columns %q and %q mean the same; rename one", header.number, header.cells[other], title)
			}
			columns[f] = column
		}
	}
	rows := make([]row, len(lines))
	for i, l := range lines {
		if strings.Join(l.cells[min(len(header.cells), len(l.cells)):], "") != "" {
			return nil, fmt.Errorf("line %d has more cells than the header; put quotes around text that holds a comma", l.number)
		}
		rows[i].line = l.number
		for f, column := range columns {
			if column < len(l.cells) {
				rows[i].cells[f] = l.cells[column]
			}
		}
	}
	return rows, nil
}

func labelByContent(lines []line) ([]row, error) {
	rows := make([]row, len(lines))
	for i, l := range lines {
		r := &rows[i]
		r.line = l.number
		for _, cell := range l.cells {
			f := fieldName
			if looksLikeTime(cell) {
				f = fieldStart
				if r.cells[f] != "" {
					f = fieldEnd
				}
			}
			if cell != "" && r.cells[f] != "" {
				return nil, fmt.Errorf("line %d has more than a start, an end and a name; add a header such as name,start,end,lat,lon,radius_m,tags", l.number)
			}
			r.cells[f] += cell
		}
		if r.cells[fieldStart] == "" {
			return nil, fmt.Errorf("line %d: %.60q is neither a date such as 2016-01-23 nor a header with a column named start", l.number, r.cells[fieldName])
		}
	}
	return rows, nil
}
