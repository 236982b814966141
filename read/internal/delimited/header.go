package delimited

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

const (
	sampleRows, sampleCells = 200, 16384
	// maxTitleRows is how many rows may stand above the header.
	maxTitleRows = 50
)

// opening is one reading of the start of a file: a dialect, and a row taken as the header.
type opening struct {
	dialect
	width      int
	next, line int // where the rows start
	names      []string
	plan       *columns.Plan
	err        error
}

// bestOpening tries each separator that the text has.
func bestOpening(head []byte, choices *columns.Choices, separators string) (best opening) {
	lineEnd := byte('\n')
	if bytes.Count(head, []byte("\r")) > 4*bytes.Count(head, []byte("\n")) {
		lineEnd = '\r'
	}
	for _, separator := range []byte(separators) {
		if best.width > 0 && bytes.IndexByte(head, separator) < 0 {
			continue
		}
		if found := (dialect{separator: separator, lineEnd: lineEnd}).findHeader(head, choices); found.merit() > best.merit() {
			best = found
		}
		if best.settled() && best.line <= 1 {
			break
		}
	}
	return best
}

func (o opening) settled() bool { return o.plan != nil && len(o.plan.Questions) == 0 }

// merit prefers a reading that finds the columns, then one that finds too many, then one whose
// values look like posts, then the widest.
func (o opening) merit() int {
	const tier = 2 * table.MaxColumns
	var missing *columns.MissingError
	switch lacks := errors.As(o.err, &missing); {
	case o.settled():
		return 5*tier - o.line
	case o.plan != nil && !o.plan.ByValues:
		return 4*tier - o.line
	case o.err != nil && !lacks:
		return 3 * tier
	case o.plan != nil, lacks && !missing.NoPosts:
		return tier + o.width
	}
	return o.width
}

// findHeader tries each of the first rows as the header.
func (d dialect) findHeader(head []byte, choices *columns.Choices) (best opening) {
	b := table.Batch{Data: slices.Clip(head)}
	for at, line := 0, 0; at < len(head) && line <= maxTitleRows && !best.settled(); {
		r := d.split(&b, at, len(head), nil)
		if r.cells > table.MaxColumns {
			return opening{width: r.cells, err: table.OnLine(line, table.Errorf(table.ErrLimit, "a row has more than %d columns, the limit", table.MaxColumns))}
		}
		if r.surplus {
			o := opening{dialect: d.withEscapes(head[at:], r.cells), width: r.cells, next: r.next, line: line + r.breaks + 1}
			headerless := o.tryHeader(&b, at, len(head), choices)
			if headerless {
				o.next, o.line = at, line
			}
			if o.merit() > best.merit() {
				best = o
			}
			if headerless && o.plan != nil {
				break
			}
		}
		at, line = r.next, line+r.breaks+1
	}
	return best
}

// tryHeader plans the table with the row at start as its header or, if that row holds
// a post, as the first row of a table with none.
func (o *opening) tryHeader(b *table.Batch, start, size int, choices *columns.Choices) (headerless bool) {
	b.Reset(b.Data, o.width)
	// Wide rows get a shorter sample.
	take := func(rows, cells int) {
		for start < size && len(b.Rows) <= rows && len(b.Cells) < cells && (o.width > 1 || len(b.Rows) == 0) {
			added := b.AddRow(table.Row{})
			clear(added)
			start = o.split(b, start, size, added).next
		}
	}
	take(sampleRows, sampleCells)
	s, first := columns.Sample{Lengthen: func() { take(25*sampleRows, 8*sampleCells) }}, 1
	for column := range o.width {
		s.Names = append(s.Names, string(scalar.Bare(b.Cell(0, column))))
	}
	if columns.HoldsPost(s.Names) && !columns.HeadsCounts(s.Names) {
		first, s.Headerless = 0, true
		for column := range s.Names {
			s.Names[column] = strconv.Itoa(column + 1)
		}
	}
	s.Values = func(column int) [][]byte {
		values := make([][]byte, 0, len(b.Rows))
		for i := first; i < len(b.Rows); i++ {
			values = append(values, b.Cell(i, column))
		}
		return values
	}
	o.names = s.Names
	o.plan, o.err = columns.Find(s, choices)
	return s.Headerless
}
