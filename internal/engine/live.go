package engine

import (
	"context"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clean"
	"github.com/throng/throng/internal/clock"
	scan "github.com/throng/throng/internal/oldscan"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// state is all that a Live knows. Its fields are exported for snapshots.
type state struct {
	Name, Zone string
	Options    Options
	// Now is the first slot that has not been judged. It is set once Started.
	Now     clock.Slot
	Started bool
	// Waiting are batches, each in time order, that no watermark has passed.
	Waiting []*post.Posts

	// History is nil until a midnight with enough posts to say where the region is.
	// Until then they gather in Early.
	History *baseline.History
	Early   []*post.Posts
	// Stalled are the gaps that were open when a long silence emptied the history.
	Stalled []event.Gap
	Origin  geo.Point
	PileUps []geo.Point
	Counter clean.Counter
	// Recent are the raw posts of the last few days, a slot to each.
	Recent []*post.Posts

	Scan        scan.Scan
	Today       baseline.Outlook
	Notable     float64
	Findings    []Finding // today's
	Calibration Calibration
	Scale       scale
	Tracker     Tracker
	Measures    []DayMeasure
	Days        []event.Day
}

// Live judges a region's slots as they close, against earlier days only.
type Live struct {
	state
	region
	proposers map[string]paper.Proposer
	arrivals  baseline.Arrivals
}

// NewLive returns a detector that has seen nothing.
func NewLive(name string, zone *time.Location, options Options) *Live {
	l := &Live{state: state{Name: name, Zone: zone.String(), Options: options}, proposers: map[string]paper.Proposer{}}
	l.connect(zone)
	return l
}

// connect sets up what is derived from the state.
func (l *Live) connect(zone *time.Location) {
	l.region = region{name: l.Name, zone: zone, plane: geo.NewPlane(l.Origin), options: l.Options, posts: l.recent}
	l.attach(l.History)
}

// SetOptions changes the settings from the next slot on.
func (l *Live) SetOptions(options Options) {
	l.Options = options
	l.connect(l.zone)
}

// Add takes posts in any order. It keeps them, so they must not be changed
// afterwards. Those of slots that have been judged reach only the baseline.
func (l *Live) Add(posts *post.Posts) {
	if posts.Len() == 0 {
		return
	}
	sorted := *posts
	sorted.Sort()
	late := 0
	if l.Started {
		late = sorted.Search(l.Now.Unix())
	}
	if late < sorted.Len() {
		l.Waiting = append(l.Waiting, sorted.Slice(late, sorted.Len()))
	}
	slotsOf(sorted.Slice(0, late), func(slot *post.Posts) bool {
		l.record(post.Concat(slot))
		return true
	})
}

// Advance judges every slot that ends by the watermark. If ctx ends, it returns
// the news so far, and can be called again.
func (l *Live) Advance(ctx context.Context, watermark time.Time) ([]event.Change, error) {
	var changes []event.Change
	for end := clock.SlotOf(watermark.Unix()); l.skipTo(end); {
		if err := ctx.Err(); err != nil {
			return changes, err
		}
		changes = append(changes, l.step(context.WithoutCancel(ctx))...)
	}
	return changes, nil
}

// skipTo reports whether there is a slot to judge before end. With no history
// there is nothing to judge in silence, so it moves on to the first waiting post.
func (l *Live) skipTo(end clock.Slot) bool {
	if l.History == nil && len(l.Early) == 0 && (!l.Started || l.Now < end) {
		l.Now, l.Started = end, true
		for _, batch := range l.Waiting {
			l.Now = min(l.Now, clock.SlotOf(batch.Time[0]))
		}
	}
	return l.Now < end
}

// step closes the slot at Now.
func (l *Live) step(ctx context.Context) (changes []event.Change) {
	slot := l.Now
	l.arrivals = baseline.Arrivals{Slot: slot, Cells: l.arrivals.Cells[:0], Tags: l.arrivals.Tags[:0]}
	if posts := l.take(slot); posts != nil {
		l.record(posts)
		for _, gap := range l.Stalled {
			gap.End = l.Calendar.Time(slot)
			changes = append(changes, event.Change{Stage: event.Closed, At: l.Calendar.Time(slot + 1), Gap: &gap})
		}
		l.Stalled = nil
	}
	l.Now++
	midnight := l.Calendar.Date(l.Now) != l.Calendar.Date(slot)
	if l.History == nil {
		if midnight {
			l.begin(ctx)
		}
		return changes
	}
	l.Known.To = l.Now
	for _, news := range l.Watch(slot) {
		change := event.Change{Stage: event.Closed, At: l.Calendar.Time(l.Now), Gap: new(l.gap(news.Source, news.Outage))}
		if news.Outage.Open {
			change.Stage = event.Opened
		}
		changes = append(changes, change)
	}
	findings := l.scanSlot(&l.Scan, &l.arrivals, l.Notable)
	if len(l.Measures) == 0 {
		findings = nil // on the second day, there is a baseline but no telling how far counts stray from it
	}
	l.Findings = append(l.Findings, findings...)
	if midnight {
		findings = append(findings, l.propose(ctx, l.Calendar.Date(slot))...)
	}
	for _, track := range l.Tracker.step(&l.region, l.Now, findings, &l.Scale) {
		if change, ok := l.tell(track); ok {
			changes = append(changes, change)
		}
	}
	if midnight {
		if l.endDay(l.Calendar.Date(slot)); l.Feeds[0].Posts.Empty() {
			l.startOver()
		} else {
			l.beginDay()
		}
	}
	return changes
}

// take removes and returns the waiting posts of a slot, or nil.
func (l *Live) take(slot clock.Slot) *post.Posts {
	var parts []*post.Posts
	end := (slot + 1).Unix()
	for i, batch := range l.Waiting {
		if batch.Time[0] < end {
			n := batch.Search(end)
			parts, l.Waiting[i] = append(parts, batch.Slice(0, n)), batch.Slice(n, batch.Len())
		}
	}
	if len(parts) == 0 {
		return nil
	}
	l.Waiting = slices.DeleteFunc(l.Waiting, func(batch *post.Posts) bool { return batch.Len() == 0 })
	posts := post.Concat(parts...)
	posts.Sort()
	return posts
}

// record enters the posts of one slot, which are its own to change, in the history.
func (l *Live) record(posts *post.Posts) {
	slot := clock.SlotOf(posts.Time[0])
	if posts.ID = nil; l.Options.Samples == 0 {
		posts.Text = untaggedText(posts)
	}
	if l.History == nil {
		l.Early = append(l.Early, posts)
		return
	}
	ids := make([]int32, len(posts.TagNames))
	for i, name := range posts.TagNames {
		ids[i] = l.Tags.Enter(name, l.Now)
	}
	for i, tag := range posts.Tags.Items {
		posts.Tags.Items[i] = ids[tag]
	}
	posts.TagNames = nil
	l.Counter.Tally(posts, l.plane, l.History, &l.arrivals)
	l.History.Add(&l.arrivals)
	if last := len(l.Recent) - 1; last < 0 || clock.SlotOf(l.Recent[last].Time[0]) < slot {
		l.Recent = append(l.Recent, posts)
	}
}

// untaggedText returns the only text that explanations use.
func untaggedText(posts *post.Posts) post.Lists[byte] {
	if len(posts.Text.Items) == 0 || len(posts.Tags.Items) == 0 {
		return posts.Text
	}
	var text post.Lists[byte]
	for i := range posts.Len() {
		if len(posts.Tags.At(i)) == 0 {
			text.Add(posts.Text.At(i)...)
		} else {
			text.Add()
		}
	}
	return post.Lists[byte]{Starts: slices.Clone(text.Starts), Items: slices.Clone(text.Items)}
}

func (l *Live) recent(span clock.Span) []*post.Posts {
	at := func(slot clock.Slot) int {
		i, _ := slices.BinarySearchFunc(l.Recent, slot, func(p *post.Posts, slot clock.Slot) int { return int(clock.SlotOf(p.Time[0]) - slot) })
		return i
	}
	return l.Recent[at(span.From):at(span.To)]
}

// tell returns the news of a track, unless it was merged before anyone heard of it.
func (l *Live) tell(t *Track) (event.Change, bool) {
	change := event.Change{Stage: event.Updated, At: l.Calendar.Time(l.Now)}
	if t.Closed {
		change.Stage = event.Closed
	} else if t.Told == nil {
		change.Stage = event.Opened
	}
	if t.mergedInto == "" {
		t.Told = new(l.describe(t, l.Tracker.Proposals))
		t.Told.DetectedAt = l.Calendar.Time(t.Opened)
	}
	if t.Told == nil {
		return change, false
	}
	change.Event = new(*t.Told)
	change.Event.MergedInto = t.mergedInto
	return change, true
}
