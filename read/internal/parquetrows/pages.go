package parquetrows

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/throng/throng/read/internal/table"
)

// rowGroup is a row group that knows where it is.
type rowGroup struct {
	parquet.RowGroup
	file  *parquet.File
	index int
}

// pages reads the pages of a column chunk. The library cannot decompress Hadoop's LZ4, nor a v2 page
// with no values, so a chunk that it fails on is handed to it again, already decompressed.
type pages struct {
	group     rowGroup
	column    int
	library   parquet.Pages
	taken     int
	rewritten bool
}

func (g rowGroup) pagesOf(column int) *pages {
	return &pages{group: g, column: column, library: g.ColumnChunks()[column].Pages()}
}

func (p *pages) close() { _ = p.library.Close() } // it has only been read

func (p *pages) next() (parquet.Page, error) {
	page, err := p.library.ReadPage()
	if err == nil || errors.Is(err, io.EOF) || errors.Is(err, parquet.ErrCorrupted) || p.rewritten {
		p.taken++
		return page, err
	}
	file, err := p.group.decompressed(p.column)
	if err != nil {
		return nil, err
	}
	p.close()
	p.library, p.rewritten = file.RowGroups()[0].ColumnChunks()[p.column].Pages(), true
	for range p.taken {
		page, err := p.library.ReadPage()
		if err != nil {
			return nil, err
		}
		parquet.Release(page)
	}
	return p.library.ReadPage()
}

// decompressed returns a file in memory that has the group's schema, and one of its chunks.
func (g rowGroup) decompressed(column int) (*parquet.File, error) {
	const magic = "PAR1"
	metadata := format.FileMetaData{Version: 2, Schema: g.file.Metadata().Schema, NumRows: g.NumRows()}
	group := g.file.Metadata().RowGroups[g.index]
	group.Columns, group.Ordinal = slices.Clone(group.Columns), 0
	chunk := &group.Columns[column].MetaData
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset > 0 {
		start = min(start, chunk.DictionaryPageOffset)
	}
	data, err := appendPlainPages([]byte(magic), bufio.NewReader(io.NewSectionReader(g.file, start, chunk.TotalCompressedSize)), chunk)
	if err != nil {
		return nil, err
	}
	chunk.Codec, chunk.DataPageOffset, chunk.DictionaryPageOffset = format.Uncompressed, int64(len(magic)), 0
	chunk.TotalCompressedSize = int64(len(data) - len(magic))
	metadata.RowGroups = append(metadata.RowGroups, group)
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &metadata)
	if err != nil {
		return nil, err
	}
	data = append(binary.LittleEndian.AppendUint32(append(data, footer...), uint32(len(footer))), magic...)
	return openFile(bytes.NewReader(data), int64(len(data)))
}

func appendPlainPages(data []byte, stored *bufio.Reader, chunk *format.ColumnMetaData) ([]byte, error) {
	protocol := new(thrift.CompactProtocol)
	headers, room := thrift.NewDecoder(protocol.NewReader(stored)), chunk.TotalUncompressedSize
	for {
		var header format.PageHeader
		if _, err := stored.Peek(1); errors.Is(err, io.EOF) {
			return data, nil
		}
		if err := headers.Decode(&header); err != nil {
			return nil, err
		}
		room -= int64(header.UncompressedPageSize)
		if room < 0 || header.UncompressedPageSize < 0 {
			return nil, errors.New("a page is larger than its column")
		}
		body, err := io.ReadAll(io.LimitReader(stored, int64(header.CompressedPageSize)))
		if err == nil {
			body, err = plainPage(&header, body, chunk.Codec)
		}
		if err != nil {
			return nil, err
		}
		header.CompressedPageSize, header.CRC = int32(len(body)), 0
		written, err := thrift.Marshal(protocol, &header)
		if err != nil {
			return nil, err
		}
		data = append(append(data, written...), body...)
	}
}

// plainPage decompresses a page. In one of version 2, the levels at its start are never compressed.
func plainPage(header *format.PageHeader, body []byte, codec format.CompressionCodec) ([]byte, error) {
	levels := 0
	if v2 := header.DataPageHeaderV2; v2.Valid {
		if v2.V.IsCompressed.Valid && !v2.V.IsCompressed.V {
			return body, nil
		}
		levels = int(v2.V.RepetitionLevelsByteLength + v2.V.DefinitionLevelsByteLength)
	}
	size := int(header.UncompressedPageSize) - levels
	if size == 0 {
		return body[:levels], nil
	}
	var values []byte
	var err error
	switch codec {
	case format.LZO:
		return nil, table.Errorf(table.ErrFormat, "Parquet that is compressed with LZO is not read; write it again with zstd or Snappy")
	case format.Lz4:
		values, err = hadoopLZ4(body[levels:], size)
	default:
		values, err = parquet.LookupCompressionCodec(codec).Decode(make([]byte, 0, size), body[levels:])
	}
	return append(body[:levels:levels], values...), err
}

// hadoopLZ4 reads blocks that each follow their two sizes. Some old writers gave this codec's name
// to one bare block.
func hadoopLZ4(data []byte, size int) ([]byte, error) {
	const header = 8
	values, done := make([]byte, size), 0
	for rest := data; len(rest) >= header; {
		plain, packed := int(binary.BigEndian.Uint32(rest)), int(binary.BigEndian.Uint32(rest[4:]))
		if plain > size-done || packed > len(rest)-header {
			break
		}
		if n, err := lz4.UncompressBlock(rest[header:header+packed], values[done:done+plain]); err != nil || n != plain {
			break
		}
		done, rest = done+plain, rest[header+packed:]
		if done == size {
			return values, nil
		}
	}
	n, err := lz4.UncompressBlock(data, values)
	return values[:max(n, 0)], err
}
