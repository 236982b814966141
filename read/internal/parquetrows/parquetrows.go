// Package parquetrows reads Parquet and GeoParquet.
package parquetrows

import (
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/table"
)

// decoder reads only the columns in use, a row group to a worker.
type decoder struct {
	*columns.Plan
	leaves []parquet.LeafColumn // of the plan's columns
	// typed says whether numbers may be taken as they are. Rows that may have to be shown are text.
	typed bool
}

// Open plans the table from its schema and its first rows.
func Open(source *table.Source, request *table.Request) (t *table.Table, err error) {
	if err := source.Hold(); err != nil {
		return nil, err
	}
	err = guarded(func() error {
		t, err = open(source.Whole, request)
		return err
	})
	return t, err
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
	if errors.Is(cause, table.ErrLimit) || errors.Is(cause, table.ErrFormat) {
		return cause
	}
	return table.Errorf(table.ErrDamaged, "the Parquet file is truncated or damaged (%v)", cause)
}

func openFile(data io.ReaderAt, size int64) (*parquet.File, error) {
	return parquet.OpenFile(data, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
}

func open(data *io.SectionReader, request *table.Request) (*table.Table, error) {
	file, err := openFile(data, data.Size())
	if err != nil {
		return nil, damaged(err)
	}
	if table.IsBomb(statedSize(file), float64(data.Size())) {
		return nil, table.ErrBomb
	}
	var groups []rowGroup
	for i, group := range file.RowGroups() {
		if group.NumRows() > 0 {
			groups = append(groups, rowGroup{group, file, i})
		}
	}
	sample, leaves := sampleOf(file, groups)
	plan, err := columns.Find(sample, &request.Choices)
	if err != nil {
		return nil, err
	}
	if table.IsBomb(float64(file.NumRows())*float64(len(plan.Wide)), float64(data.Size())) {
		return nil, table.ErrBomb
	}
	d := &decoder{Plan: plan, leaves: leaves, typed: !request.KeepRaw}
	if d.typed {
		d.leaves = nil
		for _, column := range plan.Narrow() {
			d.leaves = append(d.leaves, leaves[column])
		}
	}
	taken := int64(0)
	return &table.Table{
		Format: "Parquet", Plan: plan, OnePiece: len(groups) < 2, LargePieces: true, Binary: true, Header: sample.Names, Split: table.SplitCells,
		Share: func() float64 { return float64(taken) / float64(max(taken, file.NumRows(), 1)) },
		Next: func(w *table.Worker) (func() error, error) {
			if len(groups) == 0 {
				return nil, nil
			}
			group := groups[0]
			groups, taken = groups[1:], taken+group.NumRows()
			return func() error { return guarded(func() error { return d.decode(w, group) }) }, nil
		},
	}, nil
}

// statedSize returns the bytes that the file says it expands to. A few bytes can stand for any number of rows.
func statedSize(file *parquet.File) (size float64) {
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

// stored reports whether a field's column is plain values of a kind, and serves no other purpose.
func (d *decoder) stored(f columns.Field, kind parquet.Kind) bool {
	if !d.typed || !d.HasAlone(f) {
		return false
	}
	leaf := d.leaves[d.Column[f]]
	return leaf.MaxRepetitionLevel == 0 && leaf.Node.Type().Kind() == kind
}

func (d *decoder) decode(w *table.Worker, group rowGroup) error {
	cursors := make([]*cursor, len(d.leaves))
	for i, leaf := range d.leaves {
		cursors[i] = newCursor(group, leaf)
		defer cursors[i].close()
	}
	readers := d.readers(w, cursors)
	b, rows := &w.Batch, int(group.NumRows())
	for done := 0; done < rows; done += table.BatchRows {
		n := min(table.BatchRows, rows-done)
		b.Data, b.Cells, b.Rows = b.Data[:0], table.Extended(b.Cells, n*b.Width), table.Extended(b.Rows, n)
		for i := range b.Rows {
			b.Rows[i] = table.Row{Line: int32(done + i)}
		}
		for _, read := range readers {
			if err := read(n); err != nil {
				return damaged(err)
			}
		}
		for i := 0; i < n && !d.typed; i++ {
			b.JoinCells(i)
		}
		if err := w.Flush(); err != nil {
			return err
		}
	}
	w.Lines = rows
	return nil
}

// readers empties the batch, and returns for each column the way to put its next n values there.
func (d *decoder) readers(w *table.Worker, cursors []*cursor) []func(n int) error {
	b := &w.Batch
	b.Reset(nil, len(cursors))
	readers := make([]func(n int) error, len(cursors))
	for column, c := range cursors {
		readers[column] = func(int) error { return c.texts(b, b.Cells[column:], b.Width) }
	}
	if d.stored(columns.Time, parquet.Int64) && cursors[d.Column[columns.Time]].perSecond != 0 {
		c := cursors[d.Column[columns.Time]]
		b.Times, b.TimeFlags = make([]int64, table.BatchRows), c.timeFlags
		readers[d.Column[columns.Time]] = func(n int) error { return c.seconds(b.Times[:n]) }
	}
	if d.stored(columns.Lat, parquet.Double) && d.stored(columns.Lon, parquet.Double) {
		b.Lat, b.Lon = make([]float64, table.BatchRows), make([]float64, table.BatchRows)
		readers[d.Column[columns.Lat]] = func(n int) error { return cursors[d.Column[columns.Lat]].floats(b.Lat[:n]) }
		readers[d.Column[columns.Lon]] = func(n int) error { return cursors[d.Column[columns.Lon]].floats(b.Lon[:n]) }
	}
	if d.stored(columns.ID, parquet.Int64) && cursors[d.Column[columns.ID]].isSignedInteger() {
		b.IDs = make([]int64, table.BatchRows)
		readers[d.Column[columns.ID]] = func(n int) error { return cursors[d.Column[columns.ID]].integers(b.IDs[:n]) }
	}
	if d.stored(columns.User, parquet.ByteArray) {
		b.Authors = make([]uint64, table.BatchRows)
		readers[d.Column[columns.User]] = func(n int) error {
			return cursors[d.Column[columns.User]].authors(b.Authors[:n], table.Scratch[[]uint64](w))
		}
	}
	return readers
}
