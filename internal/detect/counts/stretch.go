package counts

import (
	"slices"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Stretches returns the spans in which the record has posts to speak of. Exports often hold a few rows from long before
// the rest, or a trickle of old incidents that were reported late, and those say nothing of what is usual.
func (h *History) Stretches(calendar *clock.Calendar, p *Params) (stretches []clock.Span) {
	const week, lonely, longestThin = 7, 3 * clock.SlotsPerDay, 4 * clock.SlotsPerWeek
	type day struct {
		span  clock.Span
		posts float64
	}
	var days []day
	var sizes []float64
	for _, e := range h.Feeds[0].Posts.Read(nil, h.Span) {
		if len(days) == 0 || calendar.Date(e.Slot) != calendar.Date(days[len(days)-1].span.From) {
			days = append(days, day{span: e.Slot.Span()})
		}
		last := &days[len(days)-1]
		last.span.To, last.posts = e.Slot+1, last.posts+float64(e.Count)
	}
	for _, d := range days {
		sizes = append(sizes, d.posts)
	}
	slices.Sort(sizes)
	for i, d := range days {
		full := sizes[max(len(sizes)-week, (len(sizes)-1)/2)] // the fullest days may be a festival's
		alone := (i == 0 || d.span.From-days[i-1].span.To > lonely) && i+1 < len(days) && days[i+1].span.From-d.span.To > lonely
		goesOn := len(stretches) > 0 && d.span.From-stretches[len(stretches)-1].To < longestThin
		switch {
		case d.posts < post.MinCrowd && (alone || d.posts < p.Thin*p.Thin*full):
		case goesOn:
			stretches[len(stretches)-1].To = d.span.To
		case d.posts >= p.Thin*full || i+1 < len(days) && days[i+1].posts >= p.Thin*full && days[i+1].span.From-d.span.From < clock.SlotsPerDay/2: // a file may open in the evening
			stretches = append(stretches, d.span)
		}
	}
	return stretches
}
