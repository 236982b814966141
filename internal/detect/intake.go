package detect

import (
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

const (
	// minEarlyPosts is how many posts it takes to say where a region is.
	minEarlyPosts = 20
	// rareTagDays is how long a tag that was hardly used is kept. It outlasts the
	// recent posts and the scan's watches, so none of those holds a number that is given out again.
	rareTagDays = 7
)

// Intake takes a stream's posts in, holds them until their slots close, and counts them.
type Intake struct {
	// Waiting are batches, each in time order, that no watermark has passed.
	Waiting []*post.Posts
	// History is nil until a midnight with enough posts to say where the region is. Until then they gather in Early.
	History *counts.History
	Early   []*post.Posts
	Origin  geo.Point
	Counter counts.Counter
	Recent  Recent
	Visits  VisitLog

	calendar *clock.Calendar
	params   *counts.Params
	// reformed says that the last slot showed a change in the form of the feed.
	reformed bool
	arrivals counts.Arrivals
	words    counts.WordCounter
}

// close counts the waiting posts of a slot. The result is valid until the next call.
func (in *Intake) close(slot clock.Slot) *counts.Arrivals {
	var parts []*post.Posts
	end := (slot + 1).Unix()
	for i, batch := range in.Waiting {
		if batch.Time[0] < end {
			n := batch.Search(end)
			parts, in.Waiting[i] = append(parts, batch.Slice(0, n)), batch.Slice(n, batch.Len())
		}
	}
	in.Recent.forget(slot - scan.MaxSpan)
	in.reformed = false
	in.arrivals = counts.Arrivals{Slot: slot, Cells: in.arrivals.Cells[:0], Tags: in.arrivals.Tags[:0]}
	switch {
	case len(parts) > 0:
		in.Waiting = slices.DeleteFunc(in.Waiting, func(batch *post.Posts) bool { return batch.Len() == 0 })
		posts := post.Concat(parts...)
		posts.Sort()
		in.arrivals.Rows = posts.Len()
		in.admit(posts, slot)
	case in.History != nil:
		in.History.Add(&in.arrivals)
	}
	return &in.arrivals
}

// admit is record for a slot that comes in its turn, and so can tell of the form of the feed.
func (in *Intake) admit(posts *post.Posts, now clock.Slot) {
	if in.History != nil {
		slot, gauge := clock.SlotOf(posts.Time[0]), &in.History.Form
		in.reformed = gauge.Add(posts, in.calendar, &in.params.Form)
		posts = gauge.WithoutUntimed(posts, in.calendar, &in.params.Form)
		if posts.Len() == 0 {
			in.History.Add(&counts.Arrivals{Slot: slot})
			return
		}
	}
	in.record(posts, now)
}

// record enters the posts of one slot, which are its own to change, in the history.
func (in *Intake) record(posts *post.Posts, now clock.Slot) {
	posts.ID = nil
	if in.History == nil {
		in.Early = append(in.Early, posts)
		return
	}
	numberTags(posts, func(name string) int32 { return in.History.Tags.Enter(name, now) })
	in.Counter.Tally(posts, geo.NewPlane(in.Origin), in.History, &in.arrivals)
	in.arrivals.Tags = in.words.Tally(in.arrivals.Tags, posts, in.Counter.Repeated(), &in.History.Tags)
	in.Visits.add(posts, in.Counter.Repeated())
	if in.arrivals.Slot >= in.History.Span.To {
		in.Recent.add(in.arrivals.Slot, posts)
	}
	in.History.Add(&in.arrivals)
}

// begin starts the history at a midnight, and reports whether the posts so far are enough to.
func (in *Intake) begin(now, oldest clock.Slot) bool {
	in.Early = slices.DeleteFunc(in.Early, func(p *post.Posts) bool { return p.Time[0] < oldest.Unix() })
	early := post.Concat(in.Early...)
	if early.Len() < minEarlyPosts {
		return false
	}
	early.Sort()
	// The origin is shown, and so few posts may all be one person's: round it to about a kilometre.
	middle := geo.Median(early.Lat, early.Lon)
	in.Early, in.Origin = nil, geo.Point{Lat: round.To(middle.Lat, 2), Lon: round.To(middle.Lon, 2)}
	in.History = counts.NewHistory(clock.SlotOf(early.Time[0]))
	in.History.Repeats = counts.HasRepeats([]*post.Posts{early})
	for slot := range slotsOf(early) {
		in.admit(post.Concat(slot), now)
	}
	in.History.Span.To = now
	return true
}

// settle takes in what came late, and forgets what is too old.
func (in *Intake) settle(now, oldest clock.Slot) {
	in.History.Settle()
	young, due := in.History.Span.Len() < clock.SlotsPerWeek, now/clock.SlotsPerDay%(scan.MaxSpan/clock.SlotsPerDay) == 0
	if !in.History.Repeats && !in.History.Authored && (young || due) {
		in.History.Repeats = counts.HasRepeats([]*post.Posts{in.latest(now)})
	}
	in.History.Forget(oldest)
	in.Visits.settle(in.History.Span.From)
	in.History.Tags.ForgetRare(now - rareTagDays*clock.SlotsPerDay)
}

// latest returns enough of the recent posts, in one table, to tell the habits of the feed.
func (in *Intake) latest(now clock.Slot) *post.Posts {
	const enough = 5000
	var parts []*post.Posts
	rows := 0
	for from := now - packedSlots; from >= now-scan.MaxSpan && rows < enough; from -= packedSlots {
		for _, posts := range slices.Backward(in.recent(clock.Span{From: from, To: from + packedSlots})) {
			parts, rows = append(parts, withoutTags(posts)), rows+posts.Len()
		}
	}
	slices.Reverse(parts)
	return post.Concat(parts...)
}

func withoutTags(posts *post.Posts) *post.Posts {
	bare := *posts
	bare.Tags, bare.TagNames = post.Lists[int32]{}, nil
	return &bare
}

func (in *Intake) recent(span clock.Span) []*post.Posts { return in.Recent.in(span, &in.History.Tags) }
