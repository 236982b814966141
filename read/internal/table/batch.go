package table

import (
	"bytes"
	"encoding/csv"
	"encoding/hex"
	"fmt"
	"unicode/utf8"

	"github.com/throng/throng/post"
)

// BatchRows keeps a batch in the processor's cache.
const BatchRows = 512

// Span is a part of a batch's data.
type Span struct{ From, To uint32 }

// SpanOf returns the span between two offsets.
func SpanOf(from, to int) Span { return Span{uint32(from), uint32(to)} }

// Batch is some rows of any format, as cells of text. Every format hands its rows
// over in this form, so that all share the parsing and the accounting.
type Batch struct {
	Data  []byte
	Width int
	Cells []Span // row after row
	Rows  []Row

	// A format that stores numbers may give these columns as they are, and no cells for them.
	Times     []int64
	TimeFlags post.Flag
	Lat, Lon  []float64
	IDs       []int64
	Authors   []uint64 // hashed
}

// Row is what is known of a row apart from its cells.
type Row struct {
	Line  int32 // counted from the start of the piece
	Raw   Span
	Fault post.Reason
}

// Reset empties the batch, and gives it the data that its cells will be parts of.
func (b *Batch) Reset(data []byte, width int) {
	*b = Batch{Data: data, Width: width, Cells: b.Cells[:0], Rows: b.Rows[:0]}
}

// Text returns the bytes of a span.
func (b *Batch) Text(s Span) []byte { return b.Data[s.From:s.To] }

// Cell returns the bytes of a cell.
func (b *Batch) Cell(row, column int) []byte { return b.Text(b.Cells[row*b.Width+column]) }

// Column is the cells of one column of a batch.
type Column struct {
	data  []byte
	cells []Span // from its first
	width int
}

// Column returns a column, for a loop over the rows.
func (b *Batch) Column(column int) Column {
	return Column{b.Data, b.Cells[min(column, len(b.Cells)):], b.Width}
}

// At returns the bytes of a row's cell.
func (c *Column) At(row int) []byte {
	cell := c.cells[row*c.width]
	return c.data[cell.From:cell.To]
}

// Full reports whether the batch should be converted before it takes another row.
func (b *Batch) Full() bool { return len(b.Rows) >= BatchRows || len(b.Cells) >= 32*BatchRows }

// Since returns the span of what has been appended to the data from an offset on.
func (b *Batch) Since(from int) Span { return SpanOf(from, len(b.Data)) }

// AddRow appends a row, and returns its cells to be filled in.
func (b *Batch) AddRow(r Row) []Span {
	b.Rows = append(b.Rows, r)
	b.Cells = Extended(b.Cells, b.Width)
	return b.Cells[len(b.Cells)-b.Width:]
}

// DropRow takes back the last row.
func (b *Batch) DropRow() { b.Rows, b.Cells = b.Rows[:len(b.Rows)-1], b.Cells[:len(b.Cells)-b.Width] }

// JoinCells gives a row a text, as a line of CSV.
func (b *Batch) JoinCells(row int) {
	from := len(b.Data)
	for column := range b.Width {
		cell := b.Cell(row, column)
		switch {
		case len(cell) > 0 && cell[0] <= 1, !utf8.Valid(cell): // such as WKB
			b.Data = hex.AppendEncode(b.Data, cell)
		case bytes.ContainsAny(cell, "\",\r\n"):
			b.Data = fmt.Appendf(b.Data, `"%s"`, bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`)))
		default:
			b.Data = append(b.Data, cell...)
		}
		b.Data = append(b.Data, ',')
	}
	b.Rows[row].Raw = SpanOf(from, len(b.Data)-1)
}

// SplitCells parts a text that [Batch.JoinCells] wrote.
func SplitCells(raw []byte) []string {
	cells, _ := csv.NewReader(bytes.NewReader(raw)).Read()
	return cells
}

// Extended returns the slice with n more elements, which hold anything.
func Extended[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s[:len(s)+n]
	}
	return append(make([]T, 0, 2*len(s)+n), s...)[:len(s)+n]
}
