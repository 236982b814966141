package pbf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"google.golang.org/protobuf/encoding/protowire"
)

// The fields of a blob. It has its content in one of them.
const (
	rawField     = 1
	rawSizeField = 2
	zlibField    = 3
	lzmaField    = 4
	bzip2Field   = 5
	lz4Field     = 6
	zstdField    = 7
)

// inflater has the buffers with which one goroutine decompresses blobs.
type inflater struct{ stored, plain []byte }

// content returns what a blob holds. It is valid until the next call.
func (in *inflater) content(f *File, b blob) (_ []byte, err error) {
	in.stored, err = f.read(in.stored, b.offset, b.size)
	if err != nil {
		return nil, err
	}
	var form protowire.Number
	var data []byte
	var size uint64
	m := message{rest: in.stored}
	for m.next() {
		if m.field == rawSizeField {
			size = m.number()
		} else if m.field <= zstdField {
			form, data = m.field, m.bytes()
		}
	}
	switch {
	case m.err != nil:
		return nil, m.err
	case form == rawField:
		return data, nil
	case form == lzmaField || form == bzip2Field:
		return nil, fmt.Errorf("%w: LZMA or bzip2 compression", ErrUnsupported)
	case size == 0: // the LZ4 decoder crashes if it has no room at all
		return nil, damaged("a compressed block has no size")
	case size > maxBlobBytes:
		return nil, damaged("a block has %d bytes, and the limit is %d", size, maxBlobBytes)
	}
	in.plain = slices.Grow(in.plain[:0], int(size))[:size]
	if err := inflate(form, data, in.plain); err != nil {
		return nil, damaged("a block cannot be decompressed: %v", err)
	}
	return in.plain, nil
}

var errWrongSize = errors.New("it is not of the size that it says")

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // the option is valid
	return decoder
})

// inflate fills plain exactly, or fails.
func inflate(form protowire.Number, data, plain []byte) (err error) {
	var size int
	switch form {
	case zlibField:
		return inflateZlib(data, plain)
	case lz4Field:
		size, err = lz4.UncompressBlock(data, plain)
	case zstdField:
		var filled []byte
		filled, err = zstdDecoder().DecodeAll(data, plain[:0:len(plain)])
		size = copy(plain, filled)
	default:
		return errors.New("it has no content in a known form")
	}
	if err == nil && size != len(plain) {
		return errWrongSize
	}
	return err
}

func inflateZlib(data, plain []byte) error {
	stream, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(stream, plain); err != nil {
		return err
	}
	// Only at its end does the stream check its sum.
	more, err := io.Copy(io.Discard, io.LimitReader(stream, 1))
	if more > 0 {
		return errWrongSize
	}
	return err
}
