package detect

import (
	"slices"

	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
)

// VisitLog keeps who a stream has counted, and exactly where, for the census. Its fields are exported for snapshots.
type VisitLog struct {
	// Fresh are the visits since the last midnight.
	Fresh  []*post.Posts
	Packed []PackedVisits
}

// PackedVisits are visits up to a slot.
type PackedVisits struct {
	Last clock.Slot
	Pack *memory.Cold
}

// add keeps those posts of one slot that were counted.
func (l *VisitLog) add(posts *post.Posts, repeated []bool) {
	rows := make([]int32, 0, posts.Len())
	for i := range posts.Len() {
		if !repeated[i] {
			rows = append(rows, int32(i))
		}
	}
	visits := &post.Posts{Time: posts.Time, Lat: posts.Lat, Lon: posts.Lon, Flags: posts.Flags, Weight: posts.Weight, Author: posts.Author}
	visits.Keep(rows)
	for i := range visits.Time {
		visits.Time[i] = clock.SlotOf(visits.Time[i]).Unix() // which packs into far less
	}
	l.Fresh = append(l.Fresh, visits)
}

// settle packs the fresh visits, and drops what lies wholly before a slot.
func (l *VisitLog) settle(before clock.Slot) {
	runs, _ := pack.Split(post.Concat(l.Fresh...)) // only a text can be too large
	for _, run := range runs {
		l.Packed = append(l.Packed, PackedVisits{clock.SlotOf(slices.Max(run.Time)), memory.NewCold(slices.Clone(pack.Encode(run)))})
	}
	l.Fresh, l.Packed = nil, slices.DeleteFunc(l.Packed, func(p PackedVisits) bool { return p.Last < before })
}

// in returns the visits of a span, in time order.
func (l *VisitLog) in(span clock.Span) *post.Posts {
	var parts []*post.Posts
	for _, packed := range l.Packed {
		if run, err := pack.Decode(packed.Pack.Bytes()); err == nil { // only a damaged snapshot holds another
			parts = append(parts, run)
		}
	}
	visits := post.Concat(append(parts, l.Fresh...)...)
	visits.Sort()
	return visits.Between(span.From.Unix(), span.To.Unix())
}
