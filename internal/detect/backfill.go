package detect

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Backfill keeps the posts of a stream that cannot judge yet. If their history comes after them, the stream starts
// again with all of them in order, and is then the very detector that it would have been.
type Backfill struct {
	// Posts are batches, each in time order. They are dropped once it is Done.
	Posts []*post.Posts
	Done  bool
	// Began is the slot by which enough Rows had come in their turn to be more than strays.
	Began clock.Slot
	Rows  int
	// History counts the posts that have come since, and are over a day older than that. Reaches says that some were
	// less old, and Arriving that older posts have come since the last watermark.
	History           int
	Arriving, Reaches bool
	// Until is how far the stream had come when it started again.
	Until clock.Slot
}

func (b *Backfill) add(posts *post.Posts) {
	if b.Done {
		return
	}
	b.Posts = append(b.Posts, posts)
	if older := posts.Search(b.Began.Unix()); older > 0 {
		history := posts.Search((b.Began - clock.SlotsPerDay).Unix())
		b.History, b.Arriving, b.Reaches = b.History+history, true, b.Reaches || older > history
	}
}

// pass notes a slot that has closed. The posts are dropped once the stream judges, or has long failed to.
func (b *Backfill) pass(arrivals *counts.Arrivals, judging bool) {
	if b.Rows < minEarlyPosts {
		b.Began, b.Rows = arrivals.Slot, b.Rows+arrivals.Rows
	}
	if judging || arrivals.Slot-b.Began > clock.SlotsPerWeek {
		b.Posts, b.Done = nil, true
	}
}

// due reports, at a watermark, whether a history has come and is whole: it reaches the stream's own posts, or has stopped coming.
func (b *Backfill) due() bool {
	whole := b.Reaches || !b.Arriving
	b.Arriving = false
	return !b.Done && b.History >= minEarlyPosts && whole
}

// backfill starts again if that is due, and returns the close of the gaps that were open.
func (l *Live) backfill() (changes []event.Change) {
	if !l.Started || l.Scale != nil || !l.Backfill.due() {
		return nil
	}
	for _, gap := range l.openGaps() {
		changes = append(changes, event.Change{Stage: event.Closed, At: l.calendar.Time(l.Now), Gap: &gap})
	}
	posts := l.Backfill.Posts
	l.state = state{Name: l.Name, Options: l.Options, Intake: Intake{Waiting: slices.Clone(posts)}, Backfill: Backfill{Posts: posts, Until: l.Now}}
	l.connect(l.zone)
	return changes
}
