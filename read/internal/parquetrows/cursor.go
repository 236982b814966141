package parquetrows

import (
	"bytes"
	"math"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// cursor reads one column of one row group, either as text or as numbers.
type cursor struct {
	leaf      parquet.LeafColumn
	logical   format.LogicalTypeValue
	perSecond int64 // of a timestamp; otherwise 0
	timeFlags post.Flag

	pages *pages
	page  parquet.Page

	// For reading as numbers.
	rows, row, value int // how many rows the page has, and how far it has been read
	hasNulls         bool
	typed            any // the values of the page, or of its dictionary
	dictionary       parquet.Dictionary
	indexes          []int32

	// For reading as text.
	values  parquet.ValueReader
	buffer  [128]parquet.Value
	pending []parquet.Value
}

func newCursor(group rowGroup, leaf parquet.LeafColumn) *cursor {
	c := &cursor{leaf: leaf, pages: group.pagesOf(leaf.ColumnIndex)}
	if logical := leaf.Node.Type().LogicalType(); logical != nil {
		c.logical = logical.Value
	}
	if timestamp, ok := c.logical.(*format.TimestampType); ok {
		c.perSecond = int64(time.Second / timestamp.Unit.Value.Duration())
		if !timestamp.IsAdjustedToUTC {
			c.timeFlags = post.WallClock
		}
	}
	return c
}

func (c *cursor) close() {
	parquet.Release(c.page)
	c.pages.close()
}

func (c *cursor) nextPage() (err error) {
	parquet.Release(c.page)
	c.page, err = c.pages.next()
	return err
}

func (c *cursor) isSignedInteger() bool {
	integer, ok := c.logical.(*format.IntType)
	return c.logical == nil || ok && integer.IsSigned
}

func (c *cursor) integers(dst []int64) error {
	return fill(c, dst, scalar.NoValue, (*encoding.Values).Int64)
}

func (c *cursor) floats(dst []float64) error {
	return fill(c, dst, math.NaN(), (*encoding.Values).Double)
}

// authors hashes a column of strings. Those of a dictionary are hashed once.
func (c *cursor) authors(dst []uint64, scratch *[]uint64) error {
	return fill(c, dst, 0, func(values *encoding.Values) []uint64 {
		data, offsets := values.ByteArray()
		hashes := slices.Grow((*scratch)[:0], len(offsets))
		for i := 1; i < len(offsets); i++ {
			hashes = append(hashes, scalar.HashName(data[offsets[i-1]:offsets[i]]))
		}
		*scratch = hashes
		return hashes
	})
}

func (c *cursor) seconds(dst []int64) error {
	err := c.integers(dst)
	for i, ticks := range dst {
		switch { // dividing by a constant is several times quicker
		case ticks == scalar.NoValue:
		case c.perSecond == 1e3:
			dst[i] = clock.FloorDiv(ticks, 1e3)
		case c.perSecond == 1e6:
			dst[i] = clock.FloorDiv(ticks, 1e6)
		default:
			dst[i] = clock.FloorDiv(ticks, 1e9)
		}
	}
	return err
}

// fill reads a column that is not a list, straight from its pages. Typed converts
// the values of a page or of a dictionary, once for each.
func fill[T any](c *cursor, dst []T, none T, typed func(*encoding.Values) []T) error {
	for len(dst) > 0 {
		for c.row == c.rows {
			if err := c.nextPage(); err != nil {
				return err
			}
			c.startTyped(func(values *encoding.Values) any { return typed(values) })
		}
		n := min(len(dst), c.rows-c.row)
		present, values := n, c.typed.([]T)
		var levels []byte
		if c.hasNulls {
			levels = c.page.DefinitionLevels()[c.row : c.row+n]
			present = bytes.Count(levels, []byte{byte(c.leaf.MaxDefinitionLevel)})
		}
		if c.dictionary == nil {
			copy(dst, values[c.value:c.value+present])
		} else {
			for i, index := range c.indexes[c.value : c.value+present] {
				dst[i] = values[index]
			}
		}
		c.row, c.value = c.row+n, c.value+present
		for i := len(levels) - 1; i >= 0; i-- { // spread the values over their rows
			if int(levels[i]) < c.leaf.MaxDefinitionLevel {
				dst[i] = none
			} else {
				present--
				dst[i] = dst[present]
			}
		}
		dst = dst[n:]
	}
	return nil
}

func (c *cursor) startTyped(typed func(*encoding.Values) any) {
	data, dictionary := c.page.Data(), c.page.Dictionary()
	c.row, c.value, c.rows, c.hasNulls = 0, 0, int(c.page.NumRows()), c.page.NumNulls() > 0
	if dictionary == nil {
		c.typed, c.dictionary = typed(&data), nil
		return
	}
	c.indexes = data.Int32()
	if dictionary != c.dictionary {
		entries := dictionary.Page().Data()
		c.typed, c.dictionary = typed(&entries), dictionary
	}
}
