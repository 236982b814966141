package explain

import (
	"cmp"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/post"
)

const maxCategories = 8

// categories breaks its count down, given its members. A category that too few people are behind is left out.
func (h *Happening) categories(members []witness.Row, unit string) (categories []event.Category) {
	posts := h.judge.Posts
	if !posts.View.HasCategories() {
		return nil
	}
	if h.countsLeadAlone(unit) {
		members = slices.Collect(posts.Using(h.span, nil, h.lead.Subject.Tag))
	}
	crowds := map[int32]*witness.Crowd{}
	for _, r := range members {
		for _, tag := range r.Tags.At(r.I) {
			if crowds[tag] == nil {
				crowds[tag] = posts.NewCrowd()
			}
			crowds[tag].Add(r)
		}
	}
	for tag, crowd := range crowds {
		if crowd.Size >= post.MinAuthors {
			categories = append(categories, event.Category{Name: posts.View.Tags.Names[tag], Observed: crowd.Size})
		}
	}
	slices.SortFunc(categories, func(a, b event.Category) int { return cmp.Or(b.Observed-a.Observed, cmp.Compare(a.Name, b.Name)) })
	return slices.Clip(categories[:min(len(categories), maxCategories)])
}
