package moran

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/base/intern"
	"github.com/throng/throng/post"
)

// tagSample is the tags of some of a day's posts, compressed. It holds no author, place or time.
type tagSample []byte

const (
	sampleBytes = 64 << 10
	// UTF-8 never has these bytes.
	endOfTag, endOfPost = 0xfe, 0xff
)

// sampleTags takes posts in the order of a hash, which neither their order nor
// the numbering of their tags affects, until the sample is full.
func sampleTags(posts *post.Posts) tagSample {
	type line struct {
		hash     uint64
		from, to int
	}
	var lines []line
	var text []byte
	for row := range posts.Len() {
		from := len(text)
		for _, tag := range posts.Tags.At(row) {
			text = append(append(text, posts.TagNames[tag]...), endOfTag)
		}
		if len(text) > from {
			text[len(text)-1] = endOfPost
			lines = append(lines, line{xxh3.HashSeed(text[from:], uint64(posts.Time[row])), from, len(text)})
		}
	}
	slices.SortFunc(lines, func(a, b line) int { return cmp.Compare(a.hash, b.hash) })
	sample := make([]byte, 0, min(len(text), sampleBytes))
	for _, l := range lines {
		if len(sample)+l.to-l.from <= sampleBytes {
			sample = append(sample, text[l.from:l.to]...)
		}
	}
	return bytes.Clone(zstd.EncodeTo(nil, sample))
}

// samplePosts returns the sampled posts, which have tags and nothing else.
func samplePosts(samples []tagSample) *post.Posts {
	posts := new(post.Posts)
	var names intern.Names
	var tags []int32
	for _, compressed := range samples {
		sample, _ := zstd.DecodeTo(nil, compressed) // a damaged one is empty
		for line := range bytes.SplitSeq(sample, []byte{endOfPost}) {
			if len(line) == 0 {
				continue
			}
			tags = tags[:0]
			for name := range bytes.SplitSeq(line, []byte{endOfTag}) {
				tags = append(tags, names.ID(string(name)))
			}
			posts.Tags.Add(tags...)
			posts.Time = append(posts.Time, 0)
		}
	}
	posts.TagNames = names.List
	return posts
}
