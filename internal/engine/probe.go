package engine

import (
	"math/rand/v2"

	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

// probe measures n ordinary windows of one class within a span, for learning how much counts vary.
func (r *region) probe(scale baseline.Scale, length int, within clock.Span, n int) []baseline.Probe {
	random := rand.New(rand.NewPCG(uint64(within.From), uint64(scale)<<8|uint64(length))) //nolint:gosec // sampling, not secrets
	chunks := r.posts(within)
	if len(chunks) == 0 {
		return nil
	}
	var probes []baseline.Probe
	for range n {
		posts := pick(chunks, random)
		// The window lies over a post, so that busy places weigh as they do in the
		// search, and quiet ones still show how often one post comes with others.
		slots := baseline.ProbeLengths[length]
		from := clock.SlotOf(posts.Time[0]) - clock.Slot(random.Int32N(int32(slots)))
		span := clock.Span{From: from, To: from + slots}
		if subject, ok := r.subjectAt(scale, posts, random); ok {
			if probe, ok := r.Probe(subject, span); ok {
				probes = append(probes, probe)
			}
		}
	}
	return probes
}

// pick returns a random post, with any others of its second and place. Within a
// second it goes by place and not by order, which depends on the input.
func pick(chunks []*post.Posts, random *rand.Rand) *post.Posts {
	rows := 0
	for _, posts := range chunks {
		rows += posts.Len()
	}
	row := random.IntN(rows)
	for row >= chunks[0].Len() {
		row, chunks = row-chunks[0].Len(), chunks[1:]
	}
	posts := chunks[0].Between(chunks[0].Time[row], chunks[0].Time[row]+1)
	salt, best := random.Uint64()|1, 0
	for i := range posts.Len() {
		if placeHash(posts, i, salt) < placeHash(posts, best, salt) {
			best = i
		}
	}
	var rowsThere []int32
	for i := range posts.Len() {
		if posts.Lat[i] == posts.Lat[best] && posts.Lon[i] == posts.Lon[best] {
			rowsThere = append(rowsThere, int32(i))
		}
	}
	return posts.Select(rowsThere)
}

func placeHash(posts *post.Posts, i int, salt uint64) uint64 {
	mixed := (uint64(uint32(posts.Lat[i]))<<32 | uint64(uint32(posts.Lon[i]))) * salt
	return (mixed ^ mixed>>32) * salt
}

func (r *region) subjectAt(scale baseline.Scale, posts *post.Posts, random *rand.Rand) (baseline.Subject, bool) {
	switch scale {
	case baseline.CityScale:
		return baseline.City(), true
	case baseline.TagScale:
		salt, best := uint8(random.Uint32()), int32(-1)
		for _, tag := range posts.Tags.All() {
			if best < 0 || r.Tags.Hashes[tag]^salt < r.Tags.Hashes[best]^salt ||
				r.Tags.Hashes[tag] == r.Tags.Hashes[best] && r.Tags.Names[tag] < r.Tags.Names[best] {
				best = tag
			}
		}
		if best < 0 {
			return baseline.Subject{}, false
		}
		return r.Tagged(best), true
	}
	cell := baseline.CellAt(r.plane.Project(posts.Point(0)), int32(scale))
	block := baseline.Square{Level: cell.Level, X: cell.X - random.Int32N(2), Y: cell.Y - random.Int32N(2), Side: 2}
	return r.Place(scale, block), true
}
