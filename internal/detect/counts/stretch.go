package counts

import (
	"slices"

	"github.com/throng/throng/internal/clock"
)

// Stretches returns the spans in which the record has posts to speak of. Exports often
// hold a few rows from long before the rest, and those say nothing of what is usual.
func (h *History) Stretches(calendar *clock.Calendar) (stretches []clock.Span) {
	// A day is thin if it has under few people, and either under a hundredth of a full day's or no
	// posts in the days around it.
	// The fullest days may be events, so the third stands for a full one.
	const few, hundredth, fullRank, lonely, longestThin = 5, 0.01, 3, 3 * clock.SlotsPerDay, 28 * clock.SlotsPerDay
	type day struct {
		span   clock.Span
		people float64
	}
	var days []day
	var sizes []float64
	for _, e := range h.Feeds[0].Posts.Read(nil, h.Span) {
		if len(days) == 0 || calendar.Date(e.Slot) != calendar.Date(days[len(days)-1].span.From) {
			days = append(days, day{span: e.Slot.Span()})
		}
		last := &days[len(days)-1]
		last.span.To, last.people = e.Slot+1, last.people+float64(e.Count)
	}
	for _, d := range days {
		sizes = append(sizes, d.people)
	}
	slices.Sort(sizes)
	for i, d := range days {
		alone := (i == 0 || d.span.From-days[i-1].span.To > lonely) && i+1 < len(days) && days[i+1].span.From-d.span.To > lonely
		switch last := len(stretches) - 1; {
		case d.people < few && alone:
		case d.people < min(few, hundredth*sizes[max(0, len(sizes)-fullRank)]):
		case last >= 0 && d.span.From-stretches[last].To < longestThin:
			stretches[last].To = d.span.To
		default:
			stretches = append(stretches, d.span)
		}
	}
	return stretches
}
