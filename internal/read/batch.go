package read

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/throng/throng/post"
)

// batchRows keeps a batch in the processor's cache.
const batchRows = 512

// noValue is a missing number in a typed column.
const noValue = math.MinInt64

// span is a part of a batch's data.
type span struct{ from, to uint32 }

// batch is some rows of any format, as cells of text. Every format hands its rows
// over in this form, so that all share the parsing and the accounting.
type batch struct {
	data  []byte
	width int
	cells []span // row after row
	rows  []row

	// A format that stores numbers may give these columns as they are, and no cells for them.
	times     []int64
	timeFlags post.Flag
	lat, lon  []float64
	ids       []int64
	authors   []uint64 // hashed
}

type row struct {
	line  int32 // counted from the start of the piece
	raw   span
	fault post.Reason
}

func (b *batch) reset(data []byte, width int) {
	*b = batch{data: data, width: width, cells: b.cells[:0], rows: b.rows[:0]}
}

func (b *batch) text(s span) []byte { return b.data[s.from:s.to] }

func (b *batch) cell(row, column int) []byte { return b.text(b.cells[row*b.width+column]) }

// full reports whether the batch should be converted before it takes another row.
func (b *batch) full() bool { return len(b.rows) >= batchRows || len(b.cells) >= 32*batchRows }

// since returns the span of what has been appended to the data from an offset on.
func (b *batch) since(from int) span { return span{uint32(from), uint32(len(b.data))} }

// addRow appends a row, and returns its cells to be filled in.
func (b *batch) addRow(r row) []span {
	b.rows = append(b.rows, r)
	b.cells = extended(b.cells, b.width)
	return b.cells[len(b.cells)-b.width:]
}

// extended returns the slice with n more elements, which hold anything.
func extended[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s[:len(s)+n]
	}
	return append(make([]T, 0, 2*len(s)+n), s...)[:len(s)+n]
}

// describe returns the cells that a row's fault is about.
func (b *batch) describe(p *plan, i int) string {
	var about []field
	switch b.rows[i].fault {
	case post.NoTime, post.BadTime, post.StrayYear:
		if b.times != nil && b.times[i] != noValue {
			return time.Unix(b.times[i], 0).UTC().Format(time.DateTime)
		}
		about = []field{fieldTime, fieldClock}
	case post.NoPlace, post.ZeroPlace, post.BadPlace, post.PlaceOutOfRange:
		if b.lat != nil {
			return strconv.FormatFloat(b.lat[i], 'f', -1, 64) + " " + strconv.FormatFloat(b.lon[i], 'f', -1, 64)
		}
		about = []field{fieldLat, fieldLon, fieldPoint}
	case post.BadCount:
		about = []field{fieldCount}
	}
	var cells [][]byte
	for _, f := range about {
		if p.has(f) {
			cells = append(cells, b.cell(i, p.column[f]))
		}
	}
	return string(bytes.TrimSpace(bytes.Join(cells, []byte(" "))))
}
