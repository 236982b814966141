package read

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

// cursor reads one column of one row group, either as text or as numbers.
type cursor struct {
	leaf      parquet.LeafColumn
	logical   format.LogicalTypeValue
	perSecond int64 // of a timestamp; otherwise 0
	timeFlags post.Flag

	pages parquet.Pages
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

func newCursor(group parquet.RowGroup, leaf parquet.LeafColumn) *cursor {
	c := &cursor{leaf: leaf, pages: group.ColumnChunks()[leaf.ColumnIndex].Pages()}
	if logical := leaf.Node.Type().LogicalType(); logical != nil {
		c.logical = logical.Value
	}
	if timestamp, ok := c.logical.(*format.TimestampType); ok {
		if c.perSecond = int64(time.Second / timestamp.Unit.Value.Duration()); !timestamp.IsAdjustedToUTC {
			c.timeFlags = post.WallClock
		}
	}
	return c
}

func (c *cursor) close() {
	parquet.Release(c.page)
	_ = c.pages.Close() // it has only been read
}

func (c *cursor) nextPage() (err error) {
	parquet.Release(c.page)
	c.page, err = c.pages.ReadPage()
	return err
}

func (c *cursor) isSignedInteger() bool {
	integer, ok := c.logical.(*format.IntType)
	return c.logical == nil || ok && integer.IsSigned
}

func (c *cursor) integers(dst []int64) error { return fill(c, dst, noValue, (*encoding.Values).Int64) }

func (c *cursor) floats(dst []float64) error {
	return fill(c, dst, math.NaN(), (*encoding.Values).Double)
}

// authors hashes a column of strings. Those of a dictionary are hashed once.
func (c *cursor) authors(dst []uint64, scratch *[]uint64) error {
	return fill(c, dst, 0, func(values *encoding.Values) []uint64 {
		data, offsets := values.ByteArray()
		hashes := slices.Grow((*scratch)[:0], len(offsets))
		for i := 1; i < len(offsets); i++ {
			hashes = append(hashes, hashAuthor(data[offsets[i-1]:offsets[i]]))
		}
		*scratch = hashes
		return hashes
	})
}

func (c *cursor) seconds(dst []int64) error {
	err := c.integers(dst)
	for i, ticks := range dst {
		switch { // dividing by a constant is several times quicker
		case ticks == noValue:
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
	if c.indexes = data.Int32(); dictionary != c.dictionary {
		entries := dictionary.Page().Data()
		c.typed, c.dictionary = typed(&entries), dictionary
	}
}

// peek returns the next value without taking it. It is valid until the next call.
func (c *cursor) peek() (*parquet.Value, error) {
	for len(c.pending) == 0 {
		if c.values == nil {
			if err := c.nextPage(); err != nil {
				return nil, err
			}
			c.values = c.page.Values()
		}
		n, err := c.values.ReadValues(c.buffer[:])
		if c.pending = c.buffer[:n]; errors.Is(err, io.EOF) {
			c.values = nil
		} else if err != nil {
			return nil, err
		}
	}
	return &c.pending[0], nil
}

// texts fills every stride-th cell with the next row's value as text. A list is written as JSON.
func (c *cursor) texts(b *batch, cells []span, stride int) error {
	for i := 0; i < len(cells); i += stride {
		value, err := c.peek()
		if err != nil {
			return err
		}
		from := len(b.data)
		switch c.pending = c.pending[1:]; {
		case c.leaf.MaxRepetitionLevel > 0:
			if b.data, err = c.appendList(b.data, value); err != nil {
				return err
			}
		case !value.IsNull():
			b.data = c.appendText(b.data, value)
		}
		if cells[i] = b.since(from); len(b.data)-from > MaxRowBytes || len(b.data) > math.MaxInt32 {
			return errLongRow
		}
	}
	return nil
}

func (c *cursor) appendList(dst []byte, value *parquet.Value) ([]byte, error) {
	start := len(dst)
	for len(dst)-start <= MaxRowBytes {
		if !value.IsNull() {
			if dst = append(dst, ','); value.Kind() == parquet.ByteArray {
				quoted, _ := json.Marshal(string(value.ByteArray())) // no string fails
				dst = append(dst, quoted...)
			} else {
				dst = c.appendText(dst, value)
			}
		}
		var err error
		if value, err = c.peek(); errors.Is(err, io.EOF) || err == nil && value.RepetitionLevel() == 0 {
			break
		} else if err != nil {
			return dst, err
		}
		c.pending = c.pending[1:]
	}
	if len(dst) == start {
		return dst, nil
	}
	dst[start] = '['
	return append(dst, ']'), nil
}

func (c *cursor) appendText(dst []byte, value *parquet.Value) []byte {
	const wallClock = "2006-01-02T15:04:05"
	switch logical := c.logical.(type) {
	case *format.StringType:
		return append(dst, value.ByteArray()...)
	case *format.TimestampType:
		dst = time.Unix(clock.FloorDiv(value.Int64(), c.perSecond), 0).UTC().AppendFormat(dst, wallClock)
		if logical.IsAdjustedToUTC {
			dst = append(dst, 'Z')
		}
		return dst
	case *format.DateType:
		return append(dst, clock.Date(value.Int32()).String()...)
	case *format.TimeType:
		return time.Unix(0, integerOf(value)*int64(logical.Unit.Value.Duration())).UTC().AppendFormat(dst, time.TimeOnly)
	case *format.DecimalType:
		return appendDecimal(dst, value, int(logical.Scale))
	case *format.UUIDType:
		return hex.AppendEncode(dst, value.ByteArray())
	}
	switch value.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(dst, value.Boolean())
	case parquet.Int32, parquet.Int64:
		if !c.isSignedInteger() && value.Kind() == parquet.Int64 {
			return strconv.AppendUint(dst, value.Uint64(), 10)
		}
		return strconv.AppendInt(dst, integerOf(value), 10)
	case parquet.Int96: // Spark's timestamp: nanoseconds of a Julian day, in UTC
		const julian1970 = 2440588
		parts := value.Int96()
		nanoseconds := int64(parts[1])<<32 | int64(parts[0])
		return time.Unix((int64(parts[2])-julian1970)*clock.SecondsPerDay, nanoseconds).UTC().AppendFormat(dst, time.RFC3339)
	case parquet.Float:
		return strconv.AppendFloat(dst, float64(value.Float()), 'f', -1, 32)
	case parquet.Double:
		if math.Abs(value.Double()) > 1<<53 { // an id that a float has rounded must look rounded
			return strconv.AppendFloat(dst, value.Double(), 'e', -1, 64)
		}
		return strconv.AppendFloat(dst, value.Double(), 'f', -1, 64)
	default:
		return append(dst, value.ByteArray()...)
	}
}

func integerOf(value *parquet.Value) int64 {
	if value.Kind() == parquet.Int32 {
		return int64(value.Int32())
	}
	return value.Int64()
}

func appendDecimal(dst []byte, value *parquet.Value, scale int) []byte {
	const mostDigits = 80
	unscaled := new(big.Int)
	if kind := value.Kind(); kind == parquet.Int32 || kind == parquet.Int64 {
		unscaled.SetInt64(integerOf(value))
	} else if data := value.ByteArray(); unscaled.SetBytes(data).Sign() != 0 && data[0] >= 0x80 { // two's complement
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
	}
	scale = min(max(scale, 0), mostDigits)
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return append(dst, new(big.Rat).SetFrac(unscaled, unit).FloatString(scale)...)
}
