package push

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng"
)

// appendSpot appends when and where a post was made, by whom if an author is given, its weight and its source.
func appendSpot(out []byte, posts *throng.Posts, i int, author uint64) []byte {
	for _, value := range []int64{posts.Time[i], int64(posts.Lat[i]), int64(posts.Lon[i]), int64(author), int64(posts.WeightOf(i))} {
		out = binary.AppendVarint(out, value)
	}
	if len(posts.Source) > 0 {
		out = append(out, posts.SourceNames[posts.Source[i]]...)
	}
	return out
}

// contentOf returns all that a post holds but its id. It writes over the buffer.
func contentOf(buffer []byte, posts *throng.Posts, i int) []byte {
	content := appendSpot(buffer[:0], posts, i, posts.AuthorOf(i))
	content = append(content, posts.Text.At(i)...)
	content = append(content, posts.VenueOf(i)...)
	if len(posts.Tags.At(i)) == 0 {
		return content
	}
	hash := xxh3.Hash(content)
	for _, tag := range posts.Tags.At(i) { // in any order
		hash += xxh3.HashString(posts.TagNames[tag])
	}
	return binary.AppendUvarint(content, hash)
}

func hasID(posts *throng.Posts, i int) bool { return len(posts.ID) > 0 && posts.ID[i] != 0 }

// ids are a file's ids. A row that has none gets one made of its content, so that
// the server counts it once even if two pushes send it. Equal rows get different ids.
type ids struct {
	file *throng.Posts
	// common are the same in whatever file has the row. With salt, they are this file's alone.
	common []uint64
	salt   uint64
}

func idsOf(file *throng.Posts) ids {
	d := ids{file: file, common: make([]uint64, file.Len())}
	copy(d.common, file.ID)
	seen := map[uint64]uint64{}
	var content []byte
	for i := range d.common {
		if i > 0 && file.Time[i] != file.Time[i-1] {
			clear(seen)
		}
		if !hasID(file, i) {
			content = contentOf(content, file, i)
			hash := xxh3.Hash(content)
			d.common[i] = xxh3.HashSeed(content, seen[hash])
			seen[hash]++
		}
		d.salt += d.common[i]
	}
	return d
}

// private returns an id that a row has in no other file, unless it came with one.
func (d ids) private(i int) uint64 {
	if hasID(d.file, i) {
		return d.common[i]
	}
	return d.common[i] + d.salt
}

// atEdge reports whether a row is of the file's first or last second, where the next file may have its twin.
func (d ids) atEdge(i int) bool {
	return d.file.Time[i] == d.file.Time[0] || d.file.Time[i] == d.file.Time[d.file.Len()-1]
}
