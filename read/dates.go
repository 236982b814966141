package read

import (
	"slices"
	"time"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/timeparse"
)

// settleDates decides between day-first and month-first for each file.
func (r *reader) settleDates() {
	var all timeparse.Evidence
	for _, file := range r.Files {
		all.Add(file.seen)
	}
	if all.UnknownZone() {
		r.note(advice.Notef("some times end in a name such as CST, which several zones share, and were taken as having no offset"))
	}
	for _, file := range r.Files {
		order, questions := file.seen.Order(&all)
		r.ask(file.Name, questions...)
		if order.Contrary > 0 {
			r.note(advice.Notef("%s is %s, but %d of its dates can only be the other way round, and were read so", file.Name, order, order.Contrary))
		}
		if order.DayFirst && len(r.swaps) > 0 {
			for i := file.start; i < file.end; i++ {
				r.Posts.Time[i] += int64(r.swaps[i])
			}
		}
		file.TimeLayout = file.seen.Describe(order, file.format)
	}
	r.swaps = nil
}

// checkDates refuses rows that are dated by months, and tells of those dated by weeks.
// Taken as days, each would be a crowd between silences.
func (r *reader) checkDates() error {
	const fewest, most, day = 3, 2400, clock.SecondsPerDay
	distinct := map[int64]int64{} // the time of each date that has one
	for _, unix := range r.Posts.Time {
		date := clock.FloorDiv(unix+day/2-1, day) // a midnight of any zone is nearest to its own date
		if known, seen := distinct[date]; seen && known != unix || len(distinct) > most {
			return nil
		}
		distinct[date] = unix
	}
	daysOfMonth, weekdays := map[int]bool{}, map[int64]bool{}
	for date := range distinct {
		t := time.Unix(date*day, 0).UTC()
		dayOfMonth := t.Day()
		if t.AddDate(0, 0, 1).Day() == 1 {
			dayOfMonth = -1
		}
		daysOfMonth[dayOfMonth], weekdays[date%7] = true, true
	}
	switch {
	case len(distinct) < fewest:
	case len(daysOfMonth) == 1:
		return advice.Questions{advice.Notef("all the dates are on one day of the month, so the rows are dated by months, and events need at least the day")}
	case len(weekdays) == 1 && len(distinct) > fewest:
		r.note(advice.Notef("all the dates are on one day of the week, so each may stand for a whole week"))
	}
	return nil
}

// settleMidnights tells dates from times at midnight, which programs write as each other.
func (r *reader) settleMidnights() {
	const rarelyMidnight = 20 // times to the hour are at midnight once in 24
	p := r.Posts
	if p.Len() == 0 {
		return
	}
	notMidnight := func(unix int64) bool { return unix%clock.SecondsPerDay != 0 }
	if !slices.ContainsFunc(p.Time, notMidnight) && slices.Min(p.Time) < slices.Max(p.Time) {
		p.Mark(post.WallClock | post.DateOnly)
	}
	dates := 0
	for _, flags := range p.Flags {
		if flags&post.DateOnly != 0 {
			dates++
		}
	}
	switch {
	case dates == 0:
	case dates == p.Len():
		r.note(advice.Notef("the dates have no time of day, so events are found by whole days"))
	case dates*rarelyMidnight <= p.Len() && !hasTimedMidnight(p):
		for i := range p.Flags {
			p.Flags[i] &^= post.DateOnly
		}
	default:
		r.note(advice.Notef("%d of %d dates have no time of day, and stand at the start of their day", dates, p.Len()))
	}
}

func hasTimedMidnight(p *post.Posts) bool {
	for i, flags := range p.Flags {
		if flags&post.DateOnly == 0 && (flags&post.WallClock == 0 || p.Time[i]%clock.SecondsPerDay == 0) {
			return true
		}
	}
	return false
}
