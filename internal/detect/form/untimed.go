package form

import (
	"slices"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Pile is the rows of a day that have its date and no time.
type Pile struct {
	Day  clock.Span
	Rows int
}

// WithoutUntimed returns some posts, which the gauge has seen, without those that are stamped
// midnight for want of a time. They say nothing of any hour, and the rest of their day is the thinner for it.
func (g *Gauge) WithoutUntimed(posts *post.Posts, calendar *clock.Calendar, p *Params) *post.Posts {
	if len(g.Sources) == 0 || !g.Sources[0].Timed || len(posts.Weight) > 0 {
		return posts
	}
	var untimed []int32
	for from := 0; from < posts.Len(); {
		day := calendar.Day(calendar.Date(clock.SlotOf(posts.Time[from])))
		stamped, inSlot := posts.Search(day.From.Unix()+1)-from, posts.Search((day.From+1).Unix())-from
		// The other seconds of the slot show how many chance puts on the first, unless all times are quarter hours.
		isPile := stamped >= p.Rows/2 && stamped > 3*(inSlot-stamped) && !g.onQuarters(day.From)
		if isPile && g.Periods.At(day.From).Step() == 1 {
			g.Untimed, g.UntimedRows, g.UntimedDays = append(g.Untimed, Pile{day, stamped}), g.UntimedRows+stamped, g.UntimedDays+1
			for row := range int32(stamped) {
				untimed = append(untimed, int32(from)+row)
			}
		}
		from = max(from+1, posts.Search(day.To.Unix()))
	}
	if untimed == nil {
		return posts
	}
	timed := make([]int32, 0, posts.Len()-len(untimed))
	for row := range int32(posts.Len()) {
		if len(untimed) > 0 && untimed[0] == row {
			untimed = untimed[1:]
		} else {
			timed = append(timed, row)
		}
	}
	return posts.Select(timed)
}

func (g *Gauge) onQuarters(slot clock.Slot) bool {
	quarters := &g.Sources[0].Times[0]
	return quarters.Holds && g.Periods.Span(slot).To == clock.Always.To
}

// Forget drops the piles before a slot.
func (g *Gauge) Forget(before clock.Slot) {
	g.Untimed = slices.DeleteFunc(g.Untimed, func(p Pile) bool { return p.Day.To < before })
}
