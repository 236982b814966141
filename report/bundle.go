package report

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/parallel"
)

// WriteBundle writes the whole document into a folder, for a program in another language: a file
// named for each of the table, JSON, HTML and Markdown forms that it has, and NAME.series for each series.
//
// A series is a JSON object of rows, and of the columns' names and types. A time is in Unix seconds,
// and zone is the one that all the regions share, or else UTC. Text is as it was, and not made safe as in CSV.
func (d Document) WriteBundle(ctx context.Context, folder string, options Options) error {
	var parts []bundlePart
	for _, format := range []Format{FormatHTML, FormatJSON, FormatTable, FormatMarkdown} { // the slowest first
		if !d.has(format) {
			continue
		}
		options := options
		options.Format = format
		parts = append(parts, bundlePart{string(format), func(w io.Writer) error { return d.Write(w, options) }})
	}
	zone := d.zone()
	for _, series := range d.series {
		parts = append(parts, bundlePart{series.Name + ".series", func(w io.Writer) error { return writeTyped(w, series, zone) }})
	}
	return parallel.For(ctx, len(parts), func(_, i int) error {
		file, err := os.Create(filepath.Join(folder, parts[i].name))
		if err != nil {
			return err
		}
		return cmp.Or(parts[i].write(file), file.Close())
	})
}

type bundlePart struct {
	name  string
	write func(io.Writer) error
}

func (d Document) has(format Format) bool {
	return d.prose[format] != nil || map[Format]bool{FormatTable: d.table != nil, FormatJSON: d.json != nil, FormatHTML: d.page != nil}[format]
}

func (d Document) zone() string {
	if d.page == nil {
		return "UTC"
	}
	result, _ := d.page.leading()
	if slices.ContainsFunc(result.Regions, func(r throng.RegionInfo) bool { return r.Zone != result.Regions[0].Zone }) {
		return "UTC"
	}
	return result.Regions[0].Zone
}

// cellType is the type of a column, by the name that a bundle gives it.
type cellType string

const (
	typeUnknown cellType = ""
	typeNumber  cellType = "number"
	typeInteger cellType = "integer"
	typeBool    cellType = "bool"
	typeText    cellType = "text"
	typeList    cellType = "list"
	typeTime    cellType = "time"
	typeDate    cellType = "date"
)

func writeTyped(w io.Writer, series tidyTable, zone string) (err error) {
	out := bufio.NewWriter(w) // keeps its first failure for Flush
	encoder, types := json.NewEncoder(out), make([]cellType, len(series.Columns))
	values, separator := make([]any, len(types)), ""
	_, _ = out.WriteString(`{"rows":[`)
	series.Rows(func(cells ...any) {
		for i, cell := range cells {
			value, itsType := typedCell(cell)
			values[i], types[i] = value, cmp.Or(types[i], itsType)
		}
		_, _ = out.WriteString(separator)
		err, separator = cmp.Or(err, encoder.Encode(values)), ","
	})
	for i, column := range series.Columns {
		types[i] = cmp.Or(types[i], typeByName(series.Name, column))
	}
	var shapes []*geometry
	if series.Shapes != nil {
		shapes = series.Shapes()
	}
	rest, restErr := json.Marshal(map[string]any{"columns": series.Columns, "types": types, "zone": zone, "shapes": shapes})
	if restErr == nil {
		_, _ = fmt.Fprintf(out, "],%s\n", rest[1:])
	}
	return cmp.Or(err, restErr, out.Flush())
}

// typedCell returns a cell as JSON holds it, which is nil wherever CSV's is empty, but for a list.
func typedCell(cell any) (any, cellType) {
	switch cell := cell.(type) {
	case nil:
		return nil, typeUnknown
	case time.Time:
		if cell.IsZero() {
			return nil, typeTime
		}
		return cell.Unix(), typeTime
	case event.Date:
		return int(cell), typeDate
	case []string:
		return append([]string{}, cell...), typeList
	case joined:
		return typedCell(cell.items)
	case bool:
		return cell, typeBool
	}
	value := reflect.ValueOf(cell)
	_, named := cell.(fmt.Stringer)
	switch {
	case value.Kind() == reflect.Pointer && value.IsNil():
		_, itsType := typedCell(reflect.Zero(value.Type().Elem()).Interface())
		return nil, itsType
	case value.Kind() == reflect.Pointer:
		return typedCell(value.Elem().Interface())
	case value.CanFloat() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)):
		return nil, typeNumber
	case value.CanFloat():
		return cell, typeNumber
	case !named && (value.CanInt() || value.CanUint()):
		return cell, typeInteger
	}
	if text := fmt.Sprint(cell); text != "" {
		return text, typeText
	}
	return nil, typeText
}

// columnsOfType has the columns that are no plain numbers. A name with its series goes before the name alone.
var columnsOfType = map[cellType]string{
	typeTime: "start end first last detected_at trend_start trend_end",
	typeDate: "date echo_of",
	typeBool: "anomalous outlier esd.high has_place found named",
	typeList: "tags words methods samples breaks planned.events",
	typeText: "region id kind scope place unit events.planned story district status novelty because holiday venue site place_id district_id " +
		"why category gaps.source name effect label tag class quadrant weekday time typical_start typical_days method places.trend categories.trend districts.trend",
	typeInteger: "rank observed times_here count events posts noise clusters reference merged week topic other_topic size uses vectors " +
		"tags.id source target weight step row col cell hour precedents event_rank day_rank",
	typeNumber: "days.place days.tags",
}

// typeByName gives the type of a column that has no value to tell it, so that a program's code also runs on a quiet day.
func typeByName(series, column string) cellType {
	for _, name := range []string{series + "." + column, column} {
		for itsType, names := range columnsOfType {
			if slices.Contains(strings.Fields(names), name) {
				return itsType
			}
		}
	}
	return typeNumber
}
