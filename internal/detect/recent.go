package detect

import (
	"slices"
	"sort"

	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
)

// packedSlots is how many slots are packed together. Fewer would each repeat the same words and names.
const packedSlots = 3 * clock.SlotsPerHour

// Recent is the raw posts of a stream's last few days. Explanations seldom look
// back more than a few hours, so a detector that is at rest keeps the rest packed.
type Recent struct {
	Parts []RecentPart // in time order
	// From is the first slot that is still wanted. A part may begin before it.
	From clock.Slot
}

// RecentPart is the posts of a span, with tags numbered as in the history; or else their packs; or both.
type RecentPart struct {
	Span  clock.Span
	Posts *post.Posts
	Packs []*memory.Cold
	// Whole says that no more slots will join it.
	Whole bool
}

func (r *Recent) add(slot clock.Slot, posts *post.Posts) {
	r.Parts = append(r.Parts, RecentPart{Span: slot.Span(), Posts: posts})
}

// search returns the first part that does not end by a slot.
func (r *Recent) search(slot clock.Slot) int {
	return sort.Search(len(r.Parts), func(i int) bool { return r.Parts[i].Span.To > slot })
}

// in returns the posts of a span, in time order.
func (r *Recent) in(span clock.Span, tags *counts.Tags) (found []*post.Posts) {
	span.From = max(span.From, r.From)
	for i := r.search(span.From); i < len(r.Parts) && r.Parts[i].Span.From < span.To; i++ {
		part := &r.Parts[i]
		if part.Posts == nil {
			part.unpack(tags)
		}
		posts := part.Posts
		if part.Span.Within(span) != part.Span {
			posts = posts.Between(span.From.Unix(), span.To.Unix())
		}
		if posts.Len() > 0 {
			found = append(found, posts)
		}
	}
	return found
}

func (r *Recent) forget(before clock.Slot) {
	r.Parts, r.From = slices.Delete(r.Parts, 0, r.search(before)), before
}

// rest packs what lies well before a slot.
func (r *Recent) rest(before clock.Slot, tags *counts.Tags) {
	for i := 0; i < len(r.Parts); i++ {
		if !r.Parts[i].Whole {
			end := r.Parts[i].Span.From + packedSlots
			if end > before {
				return
			}
			together := r.Parts[i:max(i+1, r.search(end))]
			r.Parts = slices.Replace(r.Parts, i, i+len(together), packed(together, tags))
		}
		if len(r.Parts[i].Packs) > 0 {
			r.Parts[i].Posts = nil
		}
	}
}

func packed(parts []RecentPart, tags *counts.Tags) RecentPart {
	named := make([]*post.Posts, len(parts))
	for i, part := range parts {
		named[i] = new(*part.Posts)
		named[i].TagNames = tags.Names
	}
	posts := post.Concat(named...)
	whole := RecentPart{Span: parts[0].Span.Union(parts[len(parts)-1].Span), Whole: true}
	runs, err := pack.Split(posts)
	if err != nil { // a post is too large for a pack
		whole.Posts = numbered(posts, tags)
	}
	for _, run := range runs {
		whole.Packs = append(whole.Packs, memory.NewCold(slices.Clone(pack.Encode(run))))
	}
	return whole
}

func (p *RecentPart) unpack(tags *counts.Tags) {
	var runs []*post.Posts
	for _, packed := range p.Packs {
		if run, err := pack.Decode(packed.Bytes()); err == nil { // only a damaged snapshot holds another
			runs = append(runs, run)
		}
	}
	if len(runs) != 1 {
		runs = []*post.Posts{post.Concat(runs...)}
	}
	p.Posts = numbered(runs[0], tags)
}

func numbered(posts *post.Posts, tags *counts.Tags) *post.Posts {
	numberTags(posts, func(name string) int32 {
		id, _ := tags.Find(name)
		return id
	})
	return posts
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
