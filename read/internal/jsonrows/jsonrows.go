// Package jsonrows reads JSON as a table: lines, arrays and pages of records, and platforms' exports.
package jsonrows

import (
	"bytes"
	"path/filepath"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

// MaxDepth is how deep values may be nested.
const MaxDepth = fastjson.MaxDepth

// maxValues bounds the memory that parsing one record takes.
const maxValues = 250_000

// decoder turns the records of a document into rows.
type decoder struct {
	lines   bool // each line is a record, and a broken one is only skipped
	paged   bool // each record is a page with a list of rows
	framer  framer
	getters []getter
	keys    []string // of the columns, if all are at the top level
	folder  string   // that the file is in
}

// scratch is the memory of one worker.
type scratch struct {
	records []table.Span
	flat    flatScanner
	parser  fastjson.Parser
}

// Open plans the table from its first records, and from more if those lack a column.
func Open(source *table.Source, request *table.Request) (*table.Table, error) {
	s, rows := source.Stream, 1000
	if request.Small {
		rows = 32
	}
	s.Skip(len(scriptStart.Find(s.Peek(1))))
	for size := table.PieceBytes; ; size, rows = min(8*size, table.MaxRowBytes), 8*rows {
		head := s.Peek(size)
		j := &decoder{lines: looksLikeLines(head), folder: filepath.Dir(source.Name)}
		_, records, err := j.frame(head, s.Ended(), new(framer))
		if err != nil {
			return nil, err
		}
		t, err := j.plan(head, records, rows, &request.Choices)
		seenAll := s.Stopped() && rows >= len(records) || size == table.MaxRowBytes
		switch {
		case err == nil && (seenAll || !t.Plan.ByValues):
			t.OnePiece = s.Ended()
			t.Next = func(w *table.Worker) (func() error, error) { return j.next(s, t, w) }
			return t, nil
		case seenAll && len(records) == 0 && !s.Stopped():
			return nil, table.OnLine(0, table.ErrLongRow)
		case seenAll:
			return nil, err
		}
	}
}

// frame cuts whole records from the data.
func (j *decoder) frame(data []byte, last bool, f *framer) (n int, records []table.Span, err error) {
	if j.lines {
		n, _ = cutLines(data, last)
		return n, appendLines(nil, data[:n]), nil
	}
	n, err = f.cut(data, last)
	return n, f.records, err
}

func (j *decoder) next(s *table.Stream, t *table.Table, w *table.Worker) (func() error, error) {
	cut := j.framer.cut
	if j.lines {
		cut = cutLines
	}
	piece, err := s.Take(w.Buffer, cut)
	if err != nil || len(piece) == 0 {
		return nil, err
	}
	if j.paged || !j.lines {
		t.Notes = append(t.Notes, cutShort(piece)...)
	}
	if j.paged {
		t.Notes = append(t.Notes, failedPage(piece)...)
	}
	records, memory := j.framer.records, table.Scratch[scratch](w)
	return func() error {
		if j.lines {
			memory.records = appendLines(memory.records[:0], piece)
			records = memory.records
		}
		return j.decode(w, memory, piece, records)
	}, nil
}

func (j *decoder) decode(w *table.Worker, memory *scratch, piece []byte, records []table.Span) error {
	w.InvalidLine = table.InvalidLine(piece, '\n')
	w.Reset(piece, len(j.getters))
	line, counted := 0, uint32(0)
	var items []table.Span
	shared := page{folder: j.folder}
	memory.flat = flatScanner{keys: j.keys}
	for _, record := range records {
		items = append(items[:0], record)
		if j.paged {
			items, shared.boxes = rowsOf(items[:0], piece, record), placesOf(&memory.parser, piece[record.From:record.To])
		}
		for _, item := range items {
			line, counted = line+bytes.Count(piece[counted:item.From], []byte("\n")), item.From
			if err := j.addRow(w, memory, table.Row{Line: int32(line), Raw: item}, &shared); err != nil {
				return table.OnLine(line, err)
			}
			if w.Full() {
				if err := w.Flush(); err != nil {
					return err
				}
				w.Data = w.Data[:len(piece)]
			}
		}
	}
	w.Lines, w.Buffer = line+bytes.Count(piece[counted:], []byte("\n")), w.Data
	return w.Flush()
}

// rowsOf adds the rows of a page, or the record itself if it has no whole list.
func rowsOf(rows []table.Span, data []byte, record table.Span) []table.Span {
	data = data[:record.To]
	if start, _ := listIn(data, int(record.From)); start >= 0 {
		if items, whole := appendItems(rows, data, start); whole {
			return items
		}
	}
	return append(rows, record)
}

func (j *decoder) addRow(w *table.Worker, memory *scratch, r table.Row, shared *page) error {
	cells := w.AddRow(r)
	if j.keys != nil && r.Raw.To-r.Raw.From < maxValues && memory.flat.scan(w.Data[:r.Raw.To], int(r.Raw.From), cells) {
		return nil
	}
	record, err := parseRecord(&memory.parser, w.Text(r.Raw))
	switch {
	case err != nil:
		return err
	case record == nil && !j.lines:
		return table.Errorf(table.ErrDamaged, "the record that starts here is not valid JSON: %s", scalar.Quote(string(w.Text(r.Raw))))
	case record == nil || record.Type() != fastjson.TypeObject:
		w.Rows[len(w.Rows)-1].Fault = post.Malformed
		clear(cells)
		return nil
	}
	data := w.Data
	for i, get := range j.getters {
		from := len(data)
		data = get(data, record, shared)
		cells[i] = table.SpanOf(from, len(data))
	}
	w.Data = data
	return nil
}

// parseRecord returns nil for a record that is broken, and an error for one that is past a limit.
func parseRecord(parser *fastjson.Parser, text []byte) (*fastjson.Value, error) {
	if len(text) > 2*maxValues && bytes.Count(text, []byte(",")) > maxValues {
		return nil, table.Errorf(table.ErrLimit, "a record has more than %d values, the limit", maxValues)
	}
	record, _ := parser.ParseBytes(text)
	if record == nil && valueEnd(text, 0, 0) == tooDeep {
		return nil, errTooDeep
	}
	return record, nil
}
