// Package pack is the compact form in which posts are stored and pushed.
//
// A pack is one byte, the version, and then one Zstandard frame. In version 1
// the frame holds, with every number a varint as in encoding/binary:
//
//	rows      unsigned
//	columns   unsigned: a bit for each optional column, from flags (1) to venue (128)
//	time      for each row, signed: Unix seconds less those of the row before
//	lat, lon  each column likewise, in ten-millionths of a degree
//	flags     for each row, unsigned: 1 coarse place, 4 date only, 8 the author is an incident
//	weight    for each row, unsigned
//	id        for each row, 8 bytes, little-endian
//	author    likewise
//	source    names; then for each row, unsigned: an index into them
//	tags      names; then for each row a count and so many indexes
//	text      for each row a length and so many bytes of UTF-8
//	venue     as source
//
// Names are a count, and then for each a length and so many bytes of UTF-8.
// The first row's time and place are differences from zero.
package pack

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/throng/throng/internal/base/intern"
	"github.com/throng/throng/post"
)

const (
	// Version is the version that Encode writes, and the newest that Decode reads.
	Version = 1
	// MaxBytes bounds a pack's content. It leaves room for headers in a NATS message of 1 MiB.
	MaxBytes = 1_000_000
)

// The optional columns.
const (
	hasFlags = 1 << iota
	hasWeight
	hasID
	hasAuthor
	hasSource
	hasTags
	hasText
	hasVenue
	allColumns = 1<<iota - 1
)

var compressor = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20)) // the options are valid
	return encoder
})

// Split cuts the posts into runs that each fit a pack. The runs share memory with p.
func Split(p *post.Posts) ([]*post.Posts, error) {
	const room = MaxBytes - 64 // less the counts at the heads of the columns
	var runs []*post.Posts
	from, used := 0, 0
	for i := range p.Len() {
		size := sizeBound(p, i)
		if size > room {
			return nil, fmt.Errorf("a post is larger than the limit of %d bytes", MaxBytes)
		}
		if used+size > room {
			runs = append(runs, p.Slice(from, i))
			from, used = i, 0
		}
		used += size
	}
	if from < p.Len() {
		runs = append(runs, p.Slice(from, p.Len()))
	}
	return runs, nil
}

// sizeBound returns the most bytes that row i can add to a pack.
func sizeBound(p *post.Posts, i int) int {
	const numbers, perName = 48, 6
	size := numbers + len(p.Text.At(i))
	if len(p.Venue) > 0 {
		size += perName + len(p.VenueOf(i))
	}
	if len(p.Source) > 0 {
		size += perName + len(p.SourceNames[p.Source[i]])
	}
	for _, tag := range p.Tags.At(i) {
		size += perName + len(p.TagNames[tag])
	}
	return size
}

// Encode packs one run from Split.
func Encode(p *post.Posts) []byte {
	columns := columnsOf(p)
	out := make([]byte, 0, 32*p.Len()+len(p.Text.All()))
	out = appendUnsigned(out, p.Len(), columns)
	out = appendDifferences(out, p.Time)
	out = appendDifferences(out, p.Lat)
	out = appendDifferences(out, p.Lon)
	out = appendUnsigned(out, p.Flags...)
	out = appendUnsigned(out, p.Weight...)
	out = appendHashes(out, p.ID)
	out = appendHashes(out, p.Author)
	if columns&hasSource != 0 {
		var sources []uint16
		out, sources = appendNames(out, p.Source, p.SourceNames)
		out = appendUnsigned(out, sources...)
	}
	if columns&hasTags != 0 {
		var tags []int32
		out, tags = appendNames(out, p.Tags.All(), p.TagNames)
		for i := range p.Len() {
			count := len(p.Tags.At(i))
			out, tags = appendUnsigned(appendUnsigned(out, count), tags[:count]...), tags[count:]
		}
	}
	if columns&hasText != 0 {
		for i := range p.Len() {
			out = append(appendUnsigned(out, len(p.Text.At(i))), p.Text.At(i)...)
		}
	}
	if columns&hasVenue != 0 {
		var venues []int32
		out, venues = appendNames(out, p.Venue, p.VenueNames)
		out = appendUnsigned(out, venues...)
	}
	return compressor().EncodeAll(out, append(make([]byte, 0, len(out)), Version))
}

func columnsOf(p *post.Posts) int {
	columns := 0
	for bit, size := range []int{
		len(p.Flags), len(p.Weight), len(p.ID), len(p.Author), len(p.Source), len(p.Tags.All()), len(p.Text.All()), len(p.Venue),
	} {
		if size > 0 {
			columns |= 1 << bit
		}
	}
	return columns
}

type integer interface {
	~uint8 | ~uint16 | ~uint32 | ~int32 | ~int64 | ~int
}

func appendUnsigned[T integer](out []byte, values ...T) []byte {
	for _, value := range values {
		out = binary.AppendUvarint(out, uint64(value))
	}
	return out
}

func appendDifferences[T integer](out []byte, values []T) []byte {
	var before int64
	for _, value := range values {
		out = binary.AppendVarint(out, int64(value)-before)
		before = int64(value)
	}
	return out
}

func appendHashes(out []byte, hashes []uint64) []byte {
	for _, hash := range hashes {
		out = binary.LittleEndian.AppendUint64(out, hash)
	}
	return out
}

// appendNames writes the names that ids use, and returns the ids as indexes into those.
func appendNames[T int32 | uint16](out []byte, ids []T, names []string) ([]byte, []T) {
	var used intern.Names
	ids = slices.Clone(ids)
	intern.Renumber(ids, names, &used)
	out = appendUnsigned(out, len(used.List))
	for _, name := range used.List {
		out = append(appendUnsigned(out, len(name)), name...)
	}
	return out, ids
}

// Deflate compresses any bytes, into no more room than they need.
func Deflate(data []byte) []byte { return slices.Clone(compressor().EncodeAll(data, nil)) }

var inflater = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil) // it has no options
	return decoder
})

// Inflate returns what Deflate was given. It sets no bound on the size, so it is not for what others send.
func Inflate(data []byte) ([]byte, error) { return inflater().DecodeAll(data, nil) }
