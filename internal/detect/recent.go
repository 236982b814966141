package detect

import (
	"slices"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
)

// Recent is the raw posts of a stream's last few days. Explanations seldom look
// back more than a few hours, so a detector that is at rest keeps the rest packed.
type Recent struct {
	Slots []RecentSlot // in time order
}

// RecentSlot is one slot's posts, with tags numbered as in the history; or else their packs; or both.
type RecentSlot struct {
	Slot  clock.Slot
	Posts *post.Posts
	Packs [][]byte
}

func (r *Recent) search(slot clock.Slot) int {
	i, _ := slices.BinarySearchFunc(r.Slots, slot, func(s RecentSlot, slot clock.Slot) int { return int(s.Slot - slot) })
	return i
}

// in returns the posts of a span, a slot to each.
func (r *Recent) in(span clock.Span, tags *counts.Tags) (parts []*post.Posts) {
	for i := r.search(span.From); i < len(r.Slots) && r.Slots[i].Slot < span.To; i++ {
		if r.Slots[i].Posts == nil {
			r.Slots[i].unpack(tags)
		}
		parts = append(parts, r.Slots[i].Posts)
	}
	return parts
}

func (r *Recent) forget(before clock.Slot) { r.Slots = slices.Delete(r.Slots, 0, r.search(before)) }

// rest packs the slots before one.
func (r *Recent) rest(before clock.Slot, tags *counts.Tags) {
	for i := range r.search(before) {
		s := &r.Slots[i]
		if s.Packs == nil {
			named := *s.Posts
			named.TagNames = tags.Names
			runs, _ := pack.Split(&named) // a post that is too large for a pack leaves its slot as it is
			for _, run := range runs {
				s.Packs = append(s.Packs, slices.Clone(pack.Encode(run)))
			}
		}
		if s.Packs != nil {
			s.Posts = nil
		}
	}
}

func (s *RecentSlot) unpack(tags *counts.Tags) {
	var runs []*post.Posts
	for _, packed := range s.Packs {
		if run, err := pack.Decode(packed); err == nil { // only a damaged snapshot holds another
			runs = append(runs, run)
		}
	}
	s.Posts = post.Concat(runs...)
	numberTags(s.Posts, func(name string) int32 {
		id, _ := tags.Find(name)
		return id
	})
}

// numberTags gives the posts' tags the numbers that they have in a history.
func numberTags(posts *post.Posts, number func(name string) int32) {
	ids := make([]int32, len(posts.TagNames))
	for i, name := range posts.TagNames {
		ids[i] = number(name)
	}
	for i, tag := range posts.Tags.Items {
		posts.Tags.Items[i] = ids[tag]
	}
	posts.TagNames = nil
}
