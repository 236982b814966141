package read

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/valyala/fastjson"
)

// parquetTable reads only the columns in use, a row group to a worker.
type parquetTable struct {
	*plan
	leaves []parquet.LeafColumn // of the plan's columns
	// typed says whether numbers may be taken as they are. Rows that may have to be shown are text.
	typed bool
}

func (r *reader) readParquet(ctx context.Context, s source) error {
	var t *table
	err := guarded(func() (err error) {
		t, err = r.openParquet(ctx, s)
		return err
	})
	if err != nil {
		return inFile(s.name, err)
	}
	return r.readTable(ctx, s.name, t)
}

// guarded turns the panics with which the library meets some damaged files into errors.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(fmt.Errorf("%v", cause))
		}
	}()
	return work()
}

func damaged(cause error) error {
	return fmt.Errorf("the Parquet file is truncated or damaged (%s)", cause.Error())
}

func (r *reader) openParquet(ctx context.Context, s source) (*table, error) {
	file, err := parquet.OpenFile(s.whole, s.whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
	if err != nil {
		return nil, damaged(err)
	}
	if isBomb(parquetSize(file), float64(s.whole.Size())) {
		return nil, errBomb
	}
	groups := slices.DeleteFunc(slices.Clone(file.RowGroups()), func(g parquet.RowGroup) bool { return g.NumRows() == 0 })
	first, leaves := sampleParquet(file, groups)
	p, err := findPlan(first, r.options)
	if err != nil {
		return nil, err
	}
	t := &table{format: "Parquet", plan: p, columns: p.chosen(), small: len(groups) < 2}
	pt := &parquetTable{plan: p, typed: r.options.OnSkip == nil}
	if pt.typed {
		p.only(r.options.Load)
	}
	for _, column := range p.narrow() {
		pt.leaves = append(pt.leaves, leaves[column])
	}
	p.only(r.options.Load)

	// Progress goes by rows, since the bytes of columns not in use are never read.
	if s.wrappings == 0 {
		r.meter.rows = file.NumRows()
	}
	t.next = func(w *worker) (func() error, error) {
		if len(groups) == 0 {
			return nil, nil
		}
		group := groups[0]
		groups, r.meter.rowsRead = groups[1:], r.meter.rowsRead+group.NumRows()
		return func() error { return guarded(func() error { return pt.decode(ctx, w, group) }) }, nil
	}
	return t, nil
}

// parquetSize returns the bytes that the file says it expands to. A few bytes can stand for any number of rows.
func parquetSize(file *parquet.File) (size float64) {
	const bytesPerPost = 16
	for _, group := range file.Metadata().RowGroups {
		stored := 0.0
		for _, column := range group.Columns {
			stored += float64(column.MetaData.TotalUncompressedSize)
		}
		size += max(stored, bytesPerPost*float64(group.NumRows))
	}
	return size
}

func sampleParquet(file *parquet.File, groups []parquet.RowGroup) (s sample, leaves []parquet.LeafColumn) {
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		if leaf.MaxRepetitionLevel > 0 && len(path) > 1 { // a list is stored as tags.list.element
			path = slices.DeleteFunc(slices.Clone(path), func(part string) bool { return rankIn("list element item array bag array_element", part) >= 0 })
		}
		s.names, leaves = append(s.names, strings.Join(path, ".")), append(leaves, leaf)
	}
	samples := map[int][][]byte{}
	s.values = func(column int) [][]byte {
		if _, done := samples[column]; !done && len(groups) > 0 {
			var b batch
			cursor := newCursor(groups[0], leaves[column])
			defer cursor.close()
			cells := make([]span, min(groups[0].NumRows(), sampleRows))
			_ = cursor.texts(&b, cells, 1) // the reading proper reports any damage
			for _, cell := range cells {
				samples[column] = append(samples[column], b.text(cell))
			}
		}
		return samples[column]
	}
	metadata, _ := file.Lookup("geo")
	geometry := fastjson.GetString([]byte(metadata), "primary_column")
	s.preset = map[field]int{}
	for to, suffix := range map[field]string{fieldPoint: "", fieldLat: ".y", fieldLon: ".x"} {
		if column := slices.Index(s.names, geometry+suffix); column >= 0 && geometry != "" {
			s.preset[to] = column
		}
	}
	return s, leaves
}

// stored reports whether a field's column is plain values of a kind, and serves no other purpose.
func (t *parquetTable) stored(f field, kind parquet.Kind) bool {
	column := t.column[f]
	if !t.typed || column == absent || slices.ContainsFunc(t.where, func(w filter) bool { return w.column == column }) {
		return false
	}
	leaf := t.leaves[column]
	return leaf.MaxRepetitionLevel == 0 && leaf.Node.Type().Kind() == kind &&
		slices.Index(t.column[:], column) == int(f) && !slices.Contains(t.column[f+1:], column)
}

func (t *parquetTable) decode(ctx context.Context, w *worker, group parquet.RowGroup) error {
	cursors := make([]*cursor, len(t.leaves))
	for i, leaf := range t.leaves {
		cursors[i] = newCursor(group, leaf)
		defer cursors[i].close()
	}
	readers := t.readers(w, cursors)
	b, rows := &w.batch, int(group.NumRows())
	for done := 0; done < rows; done += batchRows {
		n := min(batchRows, rows-done)
		b.data, b.cells, b.rows = b.data[:0], extended(b.cells, n*b.width), extended(b.rows, n)
		for i := range b.rows {
			b.rows[i] = row{line: int32(done + i)}
		}
		for _, read := range readers {
			if err := read(n); err != nil {
				return damaged(err)
			}
		}
		if !t.typed {
			joinCells(b)
		}
		if err := errors.Join(w.flush(), ctx.Err()); err != nil {
			return err
		}
	}
	w.part.lines = rows
	return nil
}

// readers empties the batch, and returns for each column the way to put its next n values there.
func (t *parquetTable) readers(w *worker, cursors []*cursor) []func(n int) error {
	b := &w.batch
	b.reset(nil, len(cursors))
	readers := make([]func(n int) error, len(cursors))
	for column, c := range cursors {
		readers[column] = func(int) error { return c.texts(b, b.cells[column:], b.width) }
	}
	if c := cursors[t.column[fieldTime]]; t.stored(fieldTime, parquet.Int64) && c.perSecond != 0 {
		b.times, b.timeFlags = make([]int64, batchRows), c.timeFlags
		readers[t.column[fieldTime]] = func(n int) error { return c.seconds(b.times[:n]) }
	}
	if t.stored(fieldLat, parquet.Double) && t.stored(fieldLon, parquet.Double) {
		b.lat, b.lon = make([]float64, batchRows), make([]float64, batchRows)
		readers[t.column[fieldLat]] = func(n int) error { return cursors[t.column[fieldLat]].floats(b.lat[:n]) }
		readers[t.column[fieldLon]] = func(n int) error { return cursors[t.column[fieldLon]].floats(b.lon[:n]) }
	}
	if t.stored(fieldID, parquet.Int64) && cursors[t.column[fieldID]].isSignedInteger() {
		b.ids = make([]int64, batchRows)
		readers[t.column[fieldID]] = func(n int) error { return cursors[t.column[fieldID]].integers(b.ids[:n]) }
	}
	if t.stored(fieldUser, parquet.ByteArray) {
		b.authors = make([]uint64, batchRows)
		readers[t.column[fieldUser]] = func(n int) error { return cursors[t.column[fieldUser]].authors(b.authors[:n], &w.hashes) }
	}
	return readers
}

// joinCells gives each row a text, for a format in which rows have none.
func joinCells(b *batch) {
	for i := range b.rows {
		from := len(b.data)
		for column := range b.width {
			if column > 0 {
				b.data = append(b.data, ',')
			}
			b.data = append(b.data, b.cell(i, column)...)
		}
		b.rows[i].raw = b.since(from)
	}
}
