package read

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/throng/throng/post"
)

const (
	sampleRows = 200
	// maxTitleRows is how many rows may stand above the header.
	maxTitleRows = 50
)

var errEmpty = errors.New("the file is empty")

// delimited is a table of delimited text.
type delimited struct {
	dialect
	*plan
	width int
	// needed is how many cells a row must have. Some programs leave out empty cells at the end.
	needed int
}

// opening is one reading of the start of a file: a separator, and a row taken as the header.
type opening struct {
	dialect
	width      int
	next, line int // where the rows start
	plan       *plan
	err        error
}

// openDelimited finds the separator and the header, and plans the table.
func openDelimited(s *stream, options *Options, separators string) (*table, error) {
	head := s.peek(pieceBytes)
	for size := 2 * pieceBytes; !bytes.ContainsAny(head, "\r\n") && s.err == nil; size *= 2 {
		if size > MaxRowBytes {
			return nil, &lineError{0, errLongRow}
		}
		head = s.peek(size)
	}
	lineEnd := byte('\n')
	if bytes.Count(head, []byte("\r")) > 4*bytes.Count(head, []byte("\n")) {
		lineEnd = '\r'
	}
	var best opening
	for _, separator := range []byte(separators) {
		if best.width == 0 || bytes.IndexByte(head, separator) >= 0 {
			if found := (dialect{separator, lineEnd}).findHeader(head, options); found.betterThan(best) {
				best = found
			}
		}
		if best.plan != nil && best.line <= 1 {
			break
		}
	}
	if err := checkUTF8(head[:best.next], lineEnd); err != nil {
		return nil, err
	}
	switch {
	case best.width == 0:
		return nil, errEmpty
	case best.err != nil:
		return nil, best.err
	}
	s.ahead = head[best.next:]
	t := best.table(s)
	t.columns = t.plan.chosen()
	t.plan.only(options.Load)
	return t, nil
}

// betterThan prefers a reading that finds the columns, then one that finds too many, then the widest.
func (o opening) betterThan(other opening) bool {
	merit := func(o opening) int {
		switch {
		case o.plan != nil:
			return 4*MaxColumns - o.line
		case o.err != nil && !errors.As(o.err, new(missingColumnError)):
			return 2 * MaxColumns
		}
		return o.width
	}
	return merit(o) > merit(other)
}

// findHeader tries each of the first rows as the header.
func (d dialect) findHeader(head []byte, options *Options) (best opening) {
	b := batch{data: head[:len(head):len(head)]}
	for at, line := 0, 0; at < len(head) && line <= maxTitleRows && best.plan == nil; {
		r := d.split(&b, at, len(head), nil)
		o := opening{dialect: d, width: r.cells, next: r.next, line: line + r.breaks + 1}
		if r.cells > MaxColumns {
			return opening{width: r.cells, err: &lineError{line, fmt.Errorf("a row has more than %d columns, the limit", MaxColumns)}}
		}
		if r.surplus {
			if o.tryHeader(&b, at, len(head), options); o.next == at {
				o.line = line
			}
			if o.betterThan(best) {
				best = o
			}
		}
		at, line = r.next, line+r.breaks+1
	}
	return best
}

// tryHeader plans the table with the row at start as its header or, if that row holds
// a post, as the first row of a table with none.
func (o *opening) tryHeader(b *batch, start, size int, options *Options) {
	b.reset(b.data, o.width)
	// Wide rows get a shorter sample.
	for at := start; at < size && len(b.rows) <= sampleRows && !b.full(); {
		cells := b.addRow(row{})
		clear(cells)
		if at = o.split(b, at, size, cells).next; o.width < 2 {
			break
		}
	}
	s, first := sample{}, 1
	for column := range o.width {
		s.names = append(s.names, string(bare(b.cell(0, column))))
	}
	if holdsPost(s.names) {
		first, o.next = 0, start
		for column := range s.names {
			s.names[column] = strconv.Itoa(column + 1)
		}
	}
	s.values = func(column int) [][]byte {
		values := make([][]byte, 0, len(b.rows))
		for i := first; i < len(b.rows); i++ {
			values = append(values, b.cell(i, column))
		}
		return values
	}
	o.plan, o.err = findPlan(s, options)
	if first == 0 && o.err != nil {
		o.err = missingColumnError{fmt.Errorf("there is no header, so name the columns by position, from 1 to %d, as in --time 1 --lat 2 --lon 3", o.width)}
	}
}

// holdsPost tells a row of data from a header: it has two numbers or a point, and they
// are not just the numbers of the columns.
func holdsPost(cells []string) bool {
	numbers := 0
	for column, cell := range cells {
		if _, fault := parseDegrees([]byte(cell)); fault == 0 || fault == post.PlaceOutOfRange {
			if n, err := strconv.Atoi(cell); err != nil || n != column && n != column+1 {
				numbers++
			}
		} else if _, fault := parsePoint([]byte(cell), byBrackets); fault == 0 {
			numbers += 2
		}
	}
	named := slices.ContainsFunc(cells, func(cell string) bool { return splitName(cell).score(fieldLat) > scoreWord })
	parser := newTimeParser()
	timed := slices.ContainsFunc(cells, func(cell string) bool { _, fault := parser.parse([]byte(cell)); return fault == 0 })
	return (numbers >= 2 || timed && len(cells) > 2) && !named
}

func (o opening) table(s *stream) *table {
	d := &delimited{dialect: o.dialect, plan: o.plan, width: o.width, needed: slices.Max(o.plan.column[:fieldBox]) + 1}
	if o.separator == ';' {
		d.decimalMark = ','
	}
	return &table{
		format: map[byte]string{',': "CSV", '\t': "TSV", ';': "CSV with semicolons", '|': "CSV with bars"}[o.separator],
		plan:   o.plan, linesBefore: o.line, small: s.ended(),
		next: func(w *worker) (func() error, error) {
			piece, err := s.take(w.buffer, d.cut)
			if err != nil || len(piece) == 0 {
				return nil, err
			}
			return func() error { return d.decode(w, piece) }, nil
		},
	}
}

func (d *delimited) decode(w *worker, piece []byte) error {
	if err := checkUTF8(piece, d.lineEnd); err != nil {
		return err
	}
	b, line := &w.batch, 0
	b.reset(piece, d.width)
	for at := 0; at < len(piece); {
		cells := b.addRow(row{})
		r := d.split(b, at, len(piece), cells)
		added := &b.rows[len(b.rows)-1]
		added.line, added.raw = int32(line), span{uint32(at), uint32(r.end)}
		if r.cells < d.width {
			clear(cells[r.cells:])
		}
		// A short last row with no line end may have been cut off anywhere.
		if r.surplus || r.cells < d.needed || r.cells < d.width && r.next == r.end && r.cells == d.needed {
			added.fault = post.Malformed
		}
		if first := piece[at]; (first <= '"' || first == d.separator) && d.isBlank(b.text(added.raw)) {
			b.rows, b.cells = b.rows[:len(b.rows)-1], b.cells[:len(b.cells)-d.width]
		}
		if at, line = r.next, line+r.breaks+1; b.full() || at == len(piece) {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	w.part.lines, w.buffer = line, b.data
	return nil
}

func (d dialect) isBlank(row []byte) bool {
	for _, c := range row {
		if c > ' ' && c != '"' && c != d.separator {
			return false
		}
	}
	return true
}
