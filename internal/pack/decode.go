package pack

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/intern"
	"github.com/throng/throng/post"
)

var (
	// ErrNewer says that the data is in a version that this program does not know.
	ErrNewer = errors.New("written by a newer Throng")
	// ErrDamaged says that the bytes are not a pack of valid posts.
	ErrDamaged = errors.New("the packed posts are damaged")
)

// The Unix times of the years 1 to 9999, less a day at each end for the zone.
const earliest, latest = -62135596800 + 86400, 253402300799 - 86400

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<20)) // the option is valid
	return decoder
})

// Decode unpacks posts. It trusts nothing in data: what it returns is a valid table.
func Decode(data []byte) (*post.Posts, error) {
	if len(data) == 0 || data[0] == 0 {
		return nil, ErrDamaged
	}
	if data[0] > Version {
		return nil, fmt.Errorf("posts in format %d were %w; this one reads up to format %d", data[0], ErrNewer, Version)
	}
	content, err := decompressor().DecodeAll(data[1:], nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	in := &reader{rest: content}
	posts := in.posts()
	if in.damaged || len(in.rest) > 0 {
		return nil, ErrDamaged
	}
	return posts, nil
}

// reader takes values off the front of rest. Once damaged, it returns zeros.
type reader struct {
	rest    []byte
	damaged bool
}

func (r *reader) require(ok bool) bool {
	if !ok {
		r.rest, r.damaged = nil, true
	}
	return ok
}

func (r *reader) posts() *post.Posts {
	rows, columns := r.count(), r.unsigned(allColumns)
	p := &post.Posts{}
	p.Time = differences[int64](r, rows, earliest, latest)
	p.Lat = differences[geo.E7](r, rows, -90e7, 90e7)
	p.Lon = differences[geo.E7](r, rows, -180e7, 180e7)
	if columns&hasFlags != 0 {
		p.Flags = unsigneds[post.Flag](r, rows, int64(post.Coarse|post.DateOnly|post.Incident|post.Undercounted))
		r.require(!slices.ContainsFunc(p.Flags, func(flags post.Flag) bool { return flags&post.WallClock != 0 }))
	}
	if columns&hasWeight != 0 {
		p.Weight = unsigneds[uint32](r, rows, math.MaxUint32)
	}
	if columns&hasID != 0 {
		p.ID = r.hashes(rows)
	}
	if columns&hasAuthor != 0 {
		p.Author = r.hashes(rows)
	}
	if columns&hasSource != 0 {
		p.SourceNames = r.names()
		p.Source = unsigneds[uint16](r, rows, int64(min(len(p.SourceNames)-1, math.MaxUint16)))
	}
	if columns&hasTags != 0 {
		p.TagNames = r.names()
		p.Tags = r.tags(rows, len(p.TagNames))
	}
	if columns&hasText != 0 {
		p.Text = post.Lists[byte]{Starts: make([]uint32, 0, rows+1), Items: make([]byte, 0, len(r.rest))}
		for range rows {
			p.Text.Add(r.text()...)
		}
	}
	if columns&hasVenue != 0 {
		p.VenueNames = r.names()
		p.Venue = unsigneds[int32](r, rows, int64(len(p.VenueNames)-1))
	}
	return p
}

func (r *reader) unsigned(most int64) int64 {
	value, size := binary.Uvarint(r.rest)
	if !r.require(size > 0 && int64(value) >= 0 && int64(value) <= most) {
		return 0
	}
	r.rest = r.rest[size:]
	return int64(value)
}

// count reads how many items follow. Each takes a byte at least, which bounds what is allocated.
func (r *reader) count() int {
	count := int(r.unsigned(MaxBytes))
	if !r.require(count <= len(r.rest)) {
		return 0
	}
	return count
}

func (r *reader) bytes(size int) []byte {
	if !r.require(size <= len(r.rest)) {
		return nil
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *reader) text() []byte {
	text := r.bytes(r.count())
	r.require(utf8.Valid(text))
	return text
}

func (r *reader) hashes(rows int) []uint64 {
	raw := r.bytes(8 * rows)
	hashes := make([]uint64, len(raw)/8)
	for i := range hashes {
		hashes[i] = binary.LittleEndian.Uint64(raw[8*i:])
	}
	return hashes
}

func (r *reader) names() []string {
	var names intern.Names
	for i := range r.count() {
		if isNew := int(names.ID(string(r.text()))) == i; !r.require(isNew) {
			break
		}
	}
	return names.List
}

func (r *reader) tags(rows, names int) post.Lists[int32] {
	tags := post.Lists[int32]{Starts: make([]uint32, 1, rows+1)}
	lastRow := make([]int, names)
	for row := 1; row <= rows; row++ {
		for range r.count() {
			tag := r.unsigned(int64(names - 1))
			if !r.require(!r.damaged && lastRow[tag] != row) {
				return tags
			}
			lastRow[tag] = row
			tags.Items = append(tags.Items, int32(tag))
		}
		tags.Starts = append(tags.Starts, uint32(len(tags.Items)))
	}
	return tags
}

func unsigneds[T integer](r *reader, rows int, most int64) []T {
	values := make([]T, rows)
	for i := range values {
		values[i] = T(r.unsigned(most))
	}
	return values
}

func differences[T integer](r *reader, rows int, low, high int64) []T {
	values := make([]T, rows)
	var value int64
	for i := range values {
		step, size := binary.Varint(r.rest)
		value += step
		if !r.require(size > 0 && value >= low && value <= high) {
			break
		}
		values[i], r.rest = T(value), r.rest[size:]
	}
	return values
}
