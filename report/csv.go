package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/internal/base/words"
)

// tidyTable is one tidy table: a row for each observation, a column for each variable.
type tidyTable struct {
	Name    string
	Columns []string
	// Rows calls row once for each row. A cell is a number, a bool, a string, a
	// []string, a time.Time, a fmt.Stringer or a pointer to one of them. Nil, NaN
	// and the zero time give an empty cell.
	Rows func(row func(cells ...any))
	// Shapes, if set, gives for each row a shape that says more than its lat and lon, or nil.
	Shapes func() []*geometry
}

// joined is a list that is one text wherever a cell must be flat.
type joined struct {
	items     []string
	separator string
}

func (j joined) String() string               { return strings.Join(j.items, j.separator) }
func (j joined) MarshalText() ([]byte, error) { return []byte(j.String()), nil }

func writeCSV(w io.Writer, offered []tidyTable, name string) error {
	at := slices.IndexFunc(offered, func(s tidyTable) bool { return name == "" || s.Name == name })
	if at < 0 {
		return fmt.Errorf("this result has no series %q", name)
	}
	out := csv.NewWriter(w) // keeps its first failure for Error
	var record []string
	row := func(cells ...any) {
		record = record[:0]
		for _, cell := range cells {
			record = append(record, csvCell(cell))
		}
		_ = out.Write(record)
	}
	for _, column := range offered[at].Columns {
		record = append(record, noFormula(column))
	}
	_ = out.Write(record)
	offered[at].Rows(row)
	out.Flush()
	return out.Error()
}

func csvCell(cell any) string {
	switch cell := cell.(type) {
	case time.Time:
		if cell.IsZero() {
			return ""
		}
		return cell.Format(time.RFC3339)
	case []string:
		return noFormula(strings.Join(cell, " "))
	}
	switch value := reflect.ValueOf(cell); {
	case cell == nil, value.Kind() == reflect.Pointer && value.IsNil():
		return ""
	case value.Kind() == reflect.Pointer:
		return csvCell(value.Elem().Interface())
	case value.CanFloat():
		if math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0) {
			return ""
		}
		return strconv.FormatFloat(value.Float(), 'f', -1, value.Type().Bits())
	case value.CanInt():
		return fmt.Sprint(cell)
	}
	return noFormula(fmt.Sprint(cell))
}

func noFormula(text string) string { return words.Inert(words.Harmless(text)) }

// WriteRows writes rows of someone else's text as CSV that a spreadsheet will not run. Numbers stay numbers.
func WriteRows(w io.Writer, header []string, rows iter.Seq[[]string]) error {
	out := csv.NewWriter(w) // keeps its first failure for Error
	write := func(cells []string) {
		for i, cell := range cells {
			if inert := words.Inert(cell); inert != cell && !signedNumber.MatchString(cell) {
				cells[i] = inert
			}
		}
		_ = out.Write(cells)
	}
	write(header)
	for row := range rows {
		write(row)
	}
	out.Flush()
	return out.Error()
}

var signedNumber = regexp.MustCompile(`^ *[-+]\d*[.,]?\d+([eE][-+]?\d+)? *$`)
