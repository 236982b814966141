package counts

import (
	"slices"
	"strings"

	"github.com/throng/throng/internal/locale/clock"
)

// MaxFeeds is how many sources are watched. Later ones count only towards the whole.
const MaxFeeds = 256

// Outage is a silence in a feed where posts were due.
type Outage struct {
	Span clock.Span
	// Share is the part of the region's posts that the feed usually brings.
	Share float64
	// Gap says that the silence is beyond doubt.
	Gap  bool
	Open bool
}

// Feed is one source of posts, or all of them together.
type Feed struct {
	Name    string
	Posts   Series
	Outages []Outage // in time order
	// Silence is the run of empty slots up to now.
	Silence clock.Span
	// Covered is the end of the step that its last row was of.
	Covered clock.Slot
}

// FeedID returns the number of a named source, adding it if there is room.
func (h *History) FeedID(name string) (id int32, ok bool) {
	at := slices.IndexFunc(h.Feeds, func(f Feed) bool { return f.Name == name })
	if at < 0 && len(h.Feeds) <= MaxFeeds {
		at, h.Feeds = len(h.Feeds), append(h.Feeds, Feed{Name: name})
	}
	return int32(at), at > 0
}

func (f *Feed) forget(before clock.Slot) {
	f.Posts.forget(before)
	f.Outages = slices.DeleteFunc(f.Outages, func(o Outage) bool { return !o.Open && o.Span.To < before })
}

// FeedNews says that a gap in a feed has opened or closed.
type FeedNews struct {
	Source string
	Outage Outage
}

// Watcher finds the outages of a history's feeds.
type Watcher struct {
	*History
	Calendar *clock.Calendar
	Params   *GapParams
}

// Watch looks at every feed in a slot that has been counted. Call it for each slot in turn.
func (w Watcher) Watch(a *Arrivals) []FeedNews {
	var news []FeedNews
	for i := range w.Feeds {
		feed := &w.Feeds[i]
		heard := a.Posts > 0 && i == 0 || slices.ContainsFunc(a.Feeds, func(t Tally) bool { return int(t.ID) == i && t.Count > 0 })
		var changed *Outage
		switch {
		case heard:
			changed, feed.Covered = feed.hear(), w.Calendar.Ceil(a.Slot+1, w.Form.StepOf(feed.Name, a.Slot))
		case a.Slot < feed.Covered || i > 0 && a.Slot < w.Form.Since(feed.Name):
		case feed.stayQuiet(a.Slot) && (i == 0 || a.Posts > 0): // while the whole is silent, nothing can be said of one source
			changed = w.weigh(feed)
		}
		if changed != nil && changed.Gap {
			news = append(news, FeedNews{Source: feed.Name, Outage: *changed})
		}
	}
	slices.SortFunc(news, func(a, b FeedNews) int { return strings.Compare(a.Source, b.Source) })
	return news
}

// Ongoing returns the outage that is open, or nil.
func (f *Feed) Ongoing() *Outage {
	if last := len(f.Outages) - 1; last >= 0 && f.Outages[last].Open {
		return &f.Outages[last]
	}
	return nil
}

// OutSince returns when the latest of the open outages began, or 0.
func (h *History) OutSince() (since clock.Slot) {
	for i := range h.Feeds {
		if outage := h.Feeds[i].Ongoing(); outage != nil {
			since = max(since, outage.Span.From)
		}
	}
	return since
}

// hear ends any silence, and returns its outage.
func (f *Feed) hear() *Outage {
	f.Silence = clock.Span{}
	outage := f.Ongoing()
	if outage != nil {
		outage.Open = false
	}
	return outage
}

// stayQuiet adds a slot to the silence, and reports whether it is time to weigh it again.
func (f *Feed) stayQuiet(slot clock.Slot) bool {
	const weighings = 32 // for each doubling of a long silence
	if f.Silence.Len() == 0 {
		f.Silence.From = slot
	}
	f.Silence.To = slot + 1
	outage := f.Ongoing()
	if outage != nil {
		outage.Span = f.Silence
	}
	return (outage == nil || !outage.Gap) && f.Silence.Len()%(f.Silence.Len()/weighings+1) == 0
}

// weigh opens an outage if the feed's silence has grown long enough, and returns it.
func (w Watcher) weigh(feed *Feed) *Outage {
	if w.Calendar.Repeated(feed.Silence.To - 1) {
		return nil
	}
	due := w.due(feed, feed.Silence, w.Params.DoubtDue)
	if due < w.Params.DoubtDue {
		return nil
	}
	if feed.Ongoing() == nil {
		share := w.share(feed)
		if share < w.Params.MinShare {
			return nil
		}
		feed.Outages = append(feed.Outages, Outage{Span: feed.Silence, Share: share, Open: true})
	}
	outage := feed.Ongoing()
	outage.Gap = due >= w.Params.GapDue && due*w.pace(feed) >= w.Params.GapDue
	return outage
}

// due returns the feed's count at the same time on a quiet day: the second quietest of two weeks', which is the quietest weekday's.
// It returns 0 as soon as that is sure to be below least.
func (w Watcher) due(feed *Feed, span clock.Span, least float64) float64 {
	const week, farthest = 7, 56
	var counts []float64
	below, nearest := 0, (span.Len()+clock.SlotsPerDay-clock.SlotsPerHour-1)/clock.SlotsPerDay
	for _, side := range [2]int{-1, +1} {
		if side > 0 && len(counts) >= week { // later days may hold outages that are yet to be found
			break
		}
		for days := max(1, nearest); days <= nearest+farthest && len(counts) < 2*week; days++ {
			other := w.Calendar.Shift(span, side*days)
			if other.Overlap(w.Span) < other.Len() {
				break
			}
			if feed.wasOut(other, days%week == 0) || w.Feeds[0].wasOut(other, days%week == 0) {
				continue
			}
			count := feed.Posts.Sum(other)
			if count == 0 && w.busyInOtherWeeks(feed, other) { // an outage that is yet to be found, or never was
				continue
			}
			counts = append(counts, count)
			if count < least {
				below++
			}
			if below > 1 {
				return 0
			}
		}
	}
	slices.Sort(counts)
	switch {
	case len(counts) == 0:
		return 0
	case len(counts) < week: // the quietest day of the week may be yet to come
		return counts[0] / 2
	}
	return counts[1]
}

// busyInOtherWeeks reports whether a span has a gap's worth of posts a week earlier or later.
func (w Watcher) busyInOtherWeeks(feed *Feed, span clock.Span) bool {
	return feed.Posts.Sum(w.Calendar.Shift(span, -7)) >= w.Params.GapDue || feed.Posts.Sum(w.Calendar.Shift(span, 7)) >= w.Params.GapDue
}

// wasOut reports whether a span lay in a gap. A gap that began at the same time of the week may be the feed's habit.
func (f *Feed) wasOut(span clock.Span, sameWeekday bool) bool {
	const sameTime = 2 * clock.SlotsPerHour
	return slices.ContainsFunc(overlapping(f.Outages, span), func(o Outage) bool {
		habit := sameWeekday && max(o.Span.From-span.From, span.From-o.Span.From) <= sameTime && o.Span.Len() < clock.SlotsPerWeek/2
		return o.Gap && !habit
	})
}

// pace returns what part of its due a feed brought in the hours before it fell silent.
func (w Watcher) pace(feed *Feed) float64 {
	before := clock.Span{From: feed.Silence.From - w.Params.PaceSlots, To: feed.Silence.From}.Within(w.Span)
	for _, outage := range overlapping(feed.Outages, before) {
		if outage.Gap {
			before.From = min(outage.Span.To, before.To)
		}
	}
	return max(w.Params.MinPace, (feed.Posts.Sum(before)+1)/(w.due(feed, before, 0)+1))
}

// share returns the feed's part of all posts in the week before its silence, while it was up.
func (w Watcher) share(feed *Feed) float64 {
	week := clock.Span{From: feed.Silence.From - clock.SlotsPerWeek, To: feed.Silence.From}
	if later := (clock.Span{From: week.To, To: w.Span.To}); feed.Posts.Sum(week) == 0 { // it has yet to begin
		if entries := feed.Posts.Read(nil, later); len(entries) > 0 {
			week = clock.Span{From: entries[0].Slot, To: entries[0].Slot + clock.SlotsPerWeek}
		}
	}
	all := w.Feeds[0].Posts.Sum(week)
	for _, outage := range overlapping(feed.Outages, week) {
		all -= w.Feeds[0].Posts.Sum(outage.Span.Within(week))
	}
	// Whole parts of a power of two add up exactly, so the order of the feeds cannot matter.
	const parts = 1024
	return float64(int(parts*feed.Posts.Sum(week)/max(all, 1))) / parts
}
