package parquetrows

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/format"

	"github.com/throng/throng/read/internal/table"
)

// writerOf is a codec that writes as another program does.
type writerOf struct {
	compress.Codec
	code  format.CompressionCodec
	frame func(plain, packed []byte) []byte
}

func (w writerOf) CompressionCodec() format.CompressionCodec { return w.code }

func (w writerOf) Encode(_, plain []byte) ([]byte, error) {
	packed, err := w.Codec.Encode(nil, plain)
	return w.frame(plain, packed), err
}

func TestPagesThatTheLibraryCannotDecompress(t *testing.T) {
	type row struct {
		Time string   `parquet:"time,dict"`
		Lat  *float64 `parquet:"lat,plain"`
		Lon  float64  `parquet:"lon"`
	}
	rows := make([]row, 3000)
	for i := range rows {
		rows[i] = row{Time: "2016-01-23 14:05", Lon: 2.5}
		if i < 1000 || i >= 2000 { // whole pages between are empty
			rows[i].Lat = new(float64(i))
		}
	}
	hadoop := func(plain, packed []byte) []byte {
		return append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(plain))), uint32(len(packed))), packed...)
	}
	for name, codec := range map[string]writerOf{
		"Hadoop's LZ4": {&parquet.Lz4Raw, format.Lz4, hadoop},
		"bare LZ4":     {&parquet.Lz4Raw, format.Lz4, func(_, packed []byte) []byte { return packed }},
		"empty pages":  {&parquet.Snappy, format.Snappy, func(plain, packed []byte) []byte { return packed[:min(len(packed), 9*len(plain))] }},
	} {
		for version := 1; version <= 2; version++ {
			var file bytes.Buffer
			writer := parquet.NewGenericWriter[row](&file, parquet.Compression(codec), parquet.DataPageVersion(version), parquet.PageBufferSize(100))
			for some := range slices.Chunk(rows, 100) {
				if _, err := writer.Write(some); err != nil {
					t.Fatal(err)
				}
			}
			if err := writer.Close(); err != nil {
				t.Fatal(err)
			}
			if sum, err := sumOfLatitudes(file.Bytes()); err != nil || sum != 2999*1000 {
				t.Errorf("%s, version %d: got %v, %v", name, version, sum, err)
			}
		}
	}
}

func sumOfLatitudes(file []byte) (sum float64, err error) {
	t, err := Open(&table.Source{Whole: io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))}, new(table.Request))
	if err != nil {
		return 0, err
	}
	var w table.Worker
	w.Flush = func() error {
		for _, lat := range w.Lat[:len(w.Rows)] {
			if !math.IsNaN(lat) {
				sum += lat
			}
		}
		w.Rows, w.Cells = w.Rows[:0], w.Cells[:0]
		return nil
	}
	work, _ := t.Next(&w)
	err = work()
	return sum, err
}
