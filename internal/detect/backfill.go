package detect

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

// Backfill keeps the posts of a stream that cannot judge yet. If their history comes after them, the stream starts
// again with all of them in order, and is then the very detector that it would have been.
type Backfill struct {
	// Posts are batches, each in time order. They are dropped once it is Done.
	Posts []*post.Posts
	Done  bool
	// Began is the first slot that had posts in its turn. Arriving says that older ones have come since the last watermark.
	Began    clock.Slot
	Arriving bool
	// Until is how far the stream had come when it started again.
	Until clock.Slot
}

func (b *Backfill) add(posts *post.Posts) {
	if !b.Done {
		b.Posts, b.Arriving = append(b.Posts, posts), b.Arriving || posts.Time[0] < b.Began.Unix()
	}
}

// due reports, at a watermark, whether a day or more of history has come and is whole: it reaches the stream's own posts, or has stopped coming.
func (b *Backfill) due() bool {
	dayBefore, hasHistory, reaches := (b.Began - clock.SlotsPerDay).Unix(), false, false
	for _, batch := range b.Posts {
		hasHistory = hasHistory || batch.Time[0] < dayBefore
		reaches = reaches || batch.Search(dayBefore) < batch.Search(b.Began.Unix())
	}
	paused := !b.Arriving
	b.Arriving = false
	return hasHistory && (reaches || paused)
}

// backfill starts again if that is due, and returns the close of the gaps that were open.
func (l *Live) backfill() (changes []event.Change) {
	if !l.Started || !l.Backfill.due() {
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

// outgrowBackfill drops the posts once the stream judges, or has long failed to.
func (l *Live) outgrowBackfill() {
	if l.Scale != nil || l.Now-l.Backfill.Began > clock.SlotsPerWeek {
		l.Backfill.Posts, l.Backfill.Done = nil, true
	}
}
