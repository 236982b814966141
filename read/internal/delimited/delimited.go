// Package delimited reads CSV and its relatives.
package delimited

import (
	"bytes"
	"errors"
	"slices"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

var formatNames = map[byte]string{',': "CSV", '\t': "TSV", ';': "CSV with semicolons", '|': "CSV with bars"}

// Open finds the separator and the header, and plans the table.
func Open(source *table.Source, request *table.Request) (*table.Table, error) {
	return OpenWith(source.Stream, request, ",\t;|")
}

// OpenWith is Open for text whose separator is one of those given.
func OpenWith(s *table.Stream, request *table.Request, separators string) (*table.Table, error) {
	head := s.Peek(table.PieceBytes)
	for size := 2 * table.PieceBytes; !bytes.ContainsAny(head, "\r\n") && !s.Stopped(); size *= 2 {
		if size > table.MaxRowBytes {
			return nil, table.OnLine(0, table.ErrLongRow)
		}
		head = s.Peek(size)
	}
	o := bestOpening(head, &request.Choices, separators)
	invalid := table.InvalidLine(head[:o.next], o.lineEnd)
	var missing *columns.MissingError
	switch lacks := errors.As(o.err, &missing); {
	case o.width == 0:
		return nil, table.ErrEmpty
	case lacks && invalid > 0:
		missing.Questions = advice.Questions{table.NotUTF8(invalid)}
		return nil, missing
	case invalid > 0:
		return nil, advice.Questions{table.NotUTF8(invalid)}
	case o.plan == nil && isSpaced(head):
		return nil, errSpaced
	case o.err != nil:
		return nil, o.err
	}
	s.Skip(o.next)
	d := &decoder{dialect: o.dialect, width: o.width, needed: o.plan.LastNeeded() + 1}
	if o.separator == ';' {
		o.plan.DecimalMark = ','
	}
	return &table.Table{
		Format: formatNames[o.separator], Plan: o.plan, LinesBefore: o.line, OnePiece: s.Ended(),
		Header: o.names, Split: d.cells,
		Next: func(w *table.Worker) (func() error, error) {
			piece, err := s.Take(w.Buffer, d.cut)
			if err != nil || len(piece) == 0 {
				return nil, err
			}
			return func() error { return d.decode(w, piece) }, nil
		},
	}, nil
}

var errSpaced = errors.New("the columns are parted by spaces, which a time or a name may also hold; save it with commas or tabs")

// isSpaced reports whether the lines after the first have numbers with decimals between spaces.
func isSpaced(head []byte) bool {
	const tried = 5
	lines := bytes.SplitN(bytes.TrimSpace(head), []byte("\n"), tried+2)
	lines = lines[min(1, len(lines)-1):min(len(lines), tried+1)]
	return !slices.ContainsFunc(lines, func(line []byte) bool {
		return len(slices.DeleteFunc(bytes.Fields(line), func(word []byte) bool {
			_, ok := scalar.Number(word)
			return !ok || !bytes.ContainsRune(word, '.')
		})) < 2
	})
}

// decoder splits the pieces of a table.
type decoder struct {
	dialect
	width int
	// needed is how many cells a row must have. Some programs leave out empty cells at the end.
	needed int
}

func (d *decoder) decode(w *table.Worker, piece []byte) error {
	w.InvalidLine = table.InvalidLine(piece, d.lineEnd)
	b, line := &w.Batch, 0
	b.Reset(piece, d.width)
	for at := 0; at < len(piece); {
		cells := b.AddRow(table.Row{})
		var r record
		d.splitInto(&r, b, at, len(piece), cells)
		added := &b.Rows[len(b.Rows)-1]
		added.Line, added.Raw = int32(line), table.SpanOf(at, r.end)
		if r.cells < d.width {
			clear(cells[r.cells:])
		}
		// A short last row with no line end may have been cut off anywhere.
		cutOff := r.cells < d.width && r.next == r.end && r.cells == d.needed
		if r.surplus || r.cells < d.needed || cutOff {
			added.Fault = post.Malformed
		}
		if first := piece[at]; (first <= '"' || first == d.separator) && d.isBlank(b.Text(added.Raw)) {
			b.DropRow()
		}
		at, line = r.next, line+r.breaks+1
		if b.Full() || at == len(piece) {
			if err := w.Flush(); err != nil {
				return err
			}
		}
	}
	w.Lines, w.Buffer = line, b.Data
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

// cells splits the text of one row.
func (d *decoder) cells(raw []byte) (texts []string) {
	b, cells := table.Batch{Data: slices.Clip(raw)}, make([]table.Span, d.width)
	d.split(&b, 0, len(raw), cells)
	for _, cell := range cells {
		texts = append(texts, string(b.Text(cell)))
	}
	return texts
}
