// Package pbf reads the nodes, ways and relations of an OpenStreetMap file in the PBF format.
//
// A file is a run of blobs, each after a header that gives its type and size. The first says
// which features a reader needs; each of the others is a block of elements, compressed on its own.
package pbf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/throng/throng/internal/base/parallel"
)

// The format's limits. The second is for a blob both as stored and once decompressed.
const maxHeaderBytes, maxBlobBytes = 64 << 10, 32 << 20

// The reasons for which a file cannot be read. Their words follow its name.
var (
	ErrTruncated   = errors.New("is truncated")
	ErrDamaged     = errors.New("is damaged")
	ErrUnsupported = errors.New("needs a feature that Throng lacks")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// File is where the blocks of a file lie.
type File struct {
	reading sync.Mutex
	source  io.ReadSeeker
	blocks  []blob
}

type blob struct {
	offset int64
	size   int
	// kinds are those of the elements that it may hold: all, until it has been read.
	kinds Kind
}

// Open finds a file's blocks, and checks that it needs no unknown feature.
func Open(source io.ReadSeeker) (*File, error) {
	end, err := source.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	f := &File{source: source}
	for offset := int64(0); offset < end || offset == 0; {
		blobType, found, err := f.blobAt(offset)
		switch {
		case err != nil:
		case found.offset+int64(found.size) > end:
			err = ErrTruncated
		case blobType == "OSMHeader":
			err = f.checkFeatures(found)
		case blobType == "OSMData" && offset > 0:
			f.blocks = append(f.blocks, found)
		default:
			err = damaged("it has a blob of the type %.40q", blobType)
		}
		if err != nil {
			return nil, at(offset, err)
		}
		offset = found.offset + int64(found.size)
	}
	return f, nil
}

func at(offset int64, err error) error { return fmt.Errorf("%w (in the blob at byte %d)", err, offset) }

// blobAt reads the header at an offset, and returns the blob after it.
func (f *File) blobAt(offset int64) (blobType string, found blob, err error) {
	const lengthBytes, typeField, sizeField = 4, 1, 3
	prefix, err := f.read(nil, offset, lengthBytes)
	if err != nil {
		return "", found, err
	}
	length := binary.BigEndian.Uint32(prefix)
	if length > maxHeaderBytes {
		return "", found, damaged("a header has %d bytes, and the limit is %d", length, maxHeaderBytes)
	}
	header, err := f.read(nil, offset+lengthBytes, int(length))
	if err != nil {
		return "", found, err
	}
	var size uint64
	m := message{rest: header}
	for m.next() {
		switch m.field {
		case typeField:
			blobType = string(m.bytes())
		case sizeField:
			size = m.number()
		}
	}
	if m.err == nil && size > maxBlobBytes {
		m.err = damaged("a blob has %d bytes, and the limit is %d", size, maxBlobBytes)
	}
	return blobType, blob{offset: offset + lengthBytes + int64(length), size: int(size), kinds: Node | Way | Relation}, m.err
}

// read returns some bytes of the file, in the buffer if that has room.
func (f *File) read(buffer []byte, offset int64, size int) ([]byte, error) {
	f.reading.Lock()
	defer f.reading.Unlock()
	if _, err := f.source.Seek(offset, io.SeekStart); err != nil {
		return nil, err
	}
	buffer = slices.Grow(buffer[:0], size)[:size]
	_, err := io.ReadFull(f.source, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, ErrTruncated
	}
	return buffer, err
}

func (f *File) checkFeatures(header blob) error {
	const requiredFeatures = 4
	known := []string{"OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"}
	content, err := new(inflater).content(f, header)
	if err != nil {
		return err
	}
	m := message{rest: content}
	for m.next() {
		if m.field != requiredFeatures {
			continue
		}
		if feature := string(m.bytes()); m.err == nil && !slices.Contains(known, feature) {
			return fmt.Errorf("%w: %.60q", ErrUnsupported, feature)
		}
	}
	return m.err
}

// Gather goes through the elements of one kind, and returns what keep makes of those that it wants, in
// the file's order. It calls keep on all cores at once, with an element that is valid only during the call.
func Gather[T any](f *File, kind Kind, keep func(*Element) (T, bool)) ([]T, error) {
	type scratch struct {
		inflater
		decoder
	}
	kept, workers := make([][]T, len(f.blocks)), make([]scratch, parallel.Workers())
	err := parallel.For(context.Background(), len(f.blocks), func(worker, i int) error {
		block := &f.blocks[i]
		if block.kinds&kind == 0 {
			return nil
		}
		content, err := workers[worker].content(f, *block)
		if err != nil {
			return at(block.offset, err)
		}
		kinds, err := workers[worker].decode(content, kind, func(element *Element) {
			if value, wanted := keep(element); wanted {
				kept[i] = append(kept[i], value)
			}
		})
		if err != nil {
			return at(block.offset, err)
		}
		block.kinds = kinds
		return nil
	})
	return slices.Concat(kept...), err
}
