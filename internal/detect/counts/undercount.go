package counts

import (
	"slices"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// noteUndercount takes the posts of a slot. Those that come late change nothing, so that a view stays as it was.
func (h *History) noteUndercount(posts *post.Posts, slot clock.Slot) {
	if slot < h.Span.To {
		return
	}
	// A poll that is late enough leaves slots with no post to carry the mark.
	span := clock.Span{From: slot, To: slot + 1}
	if h.Heard > 0 {
		span.From = min(h.Heard, slot)
	}
	h.Heard = slot + 1
	if !slices.ContainsFunc(posts.Flags, func(flags post.Flag) bool { return flags&post.Undercounted != 0 }) {
		return
	}
	if last := len(h.Undercounted) - 1; last >= 0 && h.Undercounted[last].Span.To >= span.From {
		h.Undercounted[last].Span.To = span.To
	} else {
		h.Undercounted = append(h.Undercounted, Outage{Span: span, Share: 1})
	}
}
