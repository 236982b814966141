package read

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/post"
)

// maxJSONValues bounds the memory that parsing one record takes.
const maxJSONValues = 250_000

// jsonColumn appends the cell of a record to dst.
type jsonColumn func(dst []byte, record *fastjson.Value, page *page) []byte

// page is what the records of one page share.
type page struct {
	boxes map[string][]byte // Twitter's places, by id
}

// at returns the column that has the first of the paths to be present.
func at(paths ...[]string) jsonColumn {
	return func(dst []byte, record *fastjson.Value, _ *page) []byte {
		for _, path := range paths {
			switch value := record.Get(path...); {
			case value == nil || value.Type() == fastjson.TypeNull:
			case value.Type() == fastjson.TypeString:
				return append(dst, value.GetStringBytes()...)
			default:
				return value.MarshalTo(dst)
			}
		}
		return dst
	}
}

// dotted is at for paths written with dots.
func dotted(names ...string) jsonColumn {
	paths := make([][]string, len(names))
	for i, name := range names {
		paths[i] = strings.Split(name, ".")
	}
	return at(paths...)
}

// jsonTable is a table of JSON records.
type jsonTable struct {
	lines   bool // each line is a record, and a broken one is only skipped
	paged   bool // each record is a page with a list of rows
	framer  framer
	columns []jsonColumn
	keys    []string // of the columns, if all are at the top level
}

// openJSON plans the table from its first records, and from more if those lack a column.
func openJSON(s *stream, options *Options, rows int) (*table, error) {
	for size := pieceBytes; ; size, rows = min(8*size, MaxRowBytes), 8*rows {
		head := s.peek(size)
		j := &jsonTable{lines: looksLikeLines(head)}
		_, records, err := j.frame(head, s.ended(), new(framer))
		if err != nil {
			return nil, err
		}
		t, err := j.plan(head, records, rows, options)
		if err == nil {
			t.small = s.ended()
			t.next = func(w *worker) (func() error, error) { return j.next(s, w) }
			return t, nil
		}
		if s.err != nil && rows >= len(records) || size == MaxRowBytes {
			if len(records) == 0 && s.err == nil {
				err = &lineError{0, errLongRow}
			}
			return nil, err
		}
	}
}

// frame cuts whole records from the data.
func (j *jsonTable) frame(data []byte, last bool, f *framer) (n int, records []span, err error) {
	if j.lines {
		n, _ = cutLines(data, last)
		return n, appendLines(nil, data[:n]), nil
	}
	n, err = f.cut(data, last)
	return n, f.records, err
}

func (j *jsonTable) next(s *stream, w *worker) (func() error, error) {
	cut := j.framer.cut
	if j.lines {
		cut = cutLines
	}
	piece, err := s.take(w.buffer, cut)
	if err != nil || len(piece) == 0 {
		return nil, err
	}
	records := j.framer.records
	return func() error {
		if j.lines {
			w.spans = appendLines(w.spans[:0], piece)
			records = w.spans
		}
		return j.decode(w, piece, records)
	}, nil
}

func (j *jsonTable) decode(w *worker, piece []byte, records []span) error {
	if err := checkUTF8(piece, '\n'); err != nil {
		return err
	}
	w.reset(piece, len(j.columns))
	line, counted := 0, uint32(0)
	var items []span
	var shared page
	w.flat = flatScanner{keys: j.keys}
	for _, record := range records {
		if items = append(items[:0], record); j.paged {
			items, shared = rowsOf(items[:0], piece, record), pageOf(&w.json, piece[record.from:record.to])
		}
		for _, item := range items {
			line, counted = line+bytes.Count(piece[counted:item.from], []byte("\n")), item.from
			if err := j.addRow(w, row{line: int32(line), raw: item}, &shared); err != nil {
				return &lineError{line, err}
			}
			if w.full() {
				if err := w.flush(); err != nil {
					return err
				}
				w.data = w.data[:len(piece)]
			}
		}
	}
	w.part.lines, w.buffer = line+bytes.Count(piece[counted:], []byte("\n")), w.data
	return w.flush()
}

// rowsOf adds the rows of a page, or the record itself if it has no whole list.
func rowsOf(rows []span, data []byte, record span) []span {
	data = data[:record.to]
	if start, _ := listIn(data, int(record.from)); start >= 0 {
		if items, whole := appendItems(rows, data, start); whole {
			return items
		}
	}
	return append(rows, record)
}

func (j *jsonTable) addRow(w *worker, r row, shared *page) error {
	cells := w.addRow(r)
	if j.keys != nil && r.raw.to-r.raw.from < maxJSONValues && w.flat.scan(w.data[:r.raw.to], int(r.raw.from), cells) {
		return nil
	}
	record, err := parseRecord(&w.json, w.text(r.raw))
	switch {
	case err != nil:
		return err
	case record == nil && !j.lines:
		return fmt.Errorf("the record that starts here is not valid JSON: %s", quote(string(w.text(r.raw))))
	case record == nil || record.Type() != fastjson.TypeObject:
		w.rows[len(w.rows)-1].fault = post.Malformed
		clear(cells)
		return nil
	}
	data := w.data
	for i, column := range j.columns {
		from := len(data)
		data = column(data, record, shared)
		cells[i] = span{uint32(from), uint32(len(data))}
	}
	w.data = data
	return nil
}

// parseRecord returns nil for a record that is broken, and an error for one that is past a limit.
func parseRecord(parser *fastjson.Parser, text []byte) (*fastjson.Value, error) {
	if len(text) > 2*maxJSONValues && bytes.Count(text, []byte(",")) > maxJSONValues {
		return nil, fmt.Errorf("a record has more than %d values, the limit", maxJSONValues)
	}
	record, _ := parser.ParseBytes(text)
	if record == nil && valueEnd(text, 0, 0) == tooDeep {
		return nil, errTooDeep
	}
	return record, nil
}

// plan takes the records as pages if their lists hold posts, and otherwise as posts.
func (j *jsonTable) plan(head []byte, records []span, limit int, options *Options) (*table, error) {
	records = records[:min(len(records), limit)]
	var rows []span
	for _, record := range records {
		if len(rows) < limit {
			rows = rowsOf(rows, head, record)
		}
	}
	if j.paged = !slices.Equal(rows, records[:min(len(rows), len(records))]) || len(rows) == 0; !j.paged {
		return j.planRows(head, records, options)
	}
	t, err := j.planRows(head, rows[:min(len(rows), limit)], options)
	if err != nil {
		if plain, plainErr := j.planRows(head, records, options); plainErr == nil {
			j.paged = false
			return plain, nil
		}
	}
	return t, err
}

func (j *jsonTable) planRows(head []byte, rows []span, options *Options) (*table, error) {
	s, err := sampleJSON(head, rows)
	if err != nil {
		return nil, err
	}
	t := &table{format: "JSON"}
	if j.lines {
		t.format = "JSON Lines"
	}
	if platform := s.platform(); platform != nil {
		t.format, t.sparse = platform.name, platform.complete
		s.adopt(platform)
	}
	s.addChosen(options)
	if t.plan, err = findPlan(s.sample, options); err != nil {
		return nil, err
	}
	t.columns = t.plan.chosen()
	s.addLatecomers(t.plan, options.Columns)
	t.plan.only(options.Load)
	j.columns, j.keys = nil, nil
	for _, column := range t.plan.narrow() {
		j.columns, j.keys = append(j.columns, s.columns[column]), append(j.keys, s.keys[column])
	}
	if slices.Contains(j.keys, "") {
		j.keys = nil
	}
	return t, nil
}
