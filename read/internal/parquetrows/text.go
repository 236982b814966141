package parquetrows

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/read/internal/table"
)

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
		c.pending = c.buffer[:n]
		if errors.Is(err, io.EOF) {
			c.values = nil
		} else if err != nil {
			return nil, err
		}
	}
	return &c.pending[0], nil
}

// texts fills every stride-th cell with the next row's value as text. A list is written as JSON.
func (c *cursor) texts(b *table.Batch, cells []table.Span, stride int) error {
	for i := 0; i < len(cells); i += stride {
		value, err := c.peek()
		if err != nil {
			return err
		}
		from := len(b.Data)
		c.pending = c.pending[1:]
		switch {
		case c.leaf.MaxRepetitionLevel > 0:
			b.Data, err = c.appendList(b.Data, value)
			if err != nil {
				return err
			}
		case !value.IsNull():
			b.Data = c.appendText(b.Data, value)
		}
		cells[i] = b.Since(from)
		if len(b.Data)-from > table.MaxRowBytes || len(b.Data) > math.MaxInt32 {
			return table.ErrLongRow
		}
	}
	return nil
}

func (c *cursor) appendList(dst []byte, value *parquet.Value) ([]byte, error) {
	start := len(dst)
	for len(dst)-start <= table.MaxRowBytes {
		if !value.IsNull() {
			dst = append(dst, ',')
			if value.Kind() == parquet.ByteArray {
				quoted, _ := json.Marshal(string(value.ByteArray())) // no string fails
				dst = append(dst, quoted...)
			} else {
				dst = c.appendText(dst, value)
			}
		}
		var err error
		value, err = c.peek()
		if errors.Is(err, io.EOF) || err == nil && value.RepetitionLevel() == 0 {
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
	case parquet.Int96: // Spark's timestamp: nanoseconds of a Julian day, in no stated zone
		const julian1970 = 2440588
		parts := value.Int96()
		nanoseconds := int64(parts[1])<<32 | int64(parts[0])
		return time.Unix((int64(parts[2])-julian1970)*clock.SecondsPerDay, nanoseconds).UTC().AppendFormat(dst, wallClock)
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
