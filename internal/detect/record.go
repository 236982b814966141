package detect

import (
	"context"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// record is the history of posts that are all at hand.
type record struct {
	*counts.History
	arrivals []counts.Packed // of the slots that have posts
}

// wholeRegion returns the region of some posts.
func wholeRegion(name string, in paper.Input, options Options) *region {
	return &region{name: name, zone: in.Zone, plane: in.Extent.Plane, options: options, repeats: counts.HasRepeats(sampleDays(in)), posts: func(span clock.Span) []*post.Posts {
		if posts := in.Posts.Between(span.From.Unix(), span.To.Unix()); posts.Len() > 0 {
			return []*post.Posts{posts}
		}
		return nil
	}}
}

// count enters parts of one table of posts, which are in time order, in a new history.
func (r *region) count(ctx context.Context, whole bool, parts ...*post.Posts) record {
	rec := record{History: counts.NewHistory(clock.SlotOf(parts[0].Time[0]), whole)}
	rec.Tags, rec.Repeats = counts.FixedTags(parts[0].TagNames), r.repeats
	rec.Tags.Foresee(parts)
	var counter counts.Counter
	var arrivals counts.Arrivals
	for _, posts := range parts {
		for slot := range slotsOf(posts) {
			if ctx.Err() != nil {
				break
			}
			counter.Tally(slot, r.plane, rec.History, &arrivals)
			rec.arrivals = append(rec.arrivals, arrivals.Pack())
		}
	}
	rec.AddAll(rec.arrivals)
	return rec
}

// slots yields the arrivals of every slot of a span, the empty ones too.
func (rec record) slots(span clock.Span) func(yield func(*counts.Arrivals) bool) {
	return func(yield func(*counts.Arrivals) bool) {
		next, _ := slices.BinarySearchFunc(rec.arrivals, span.From, func(a counts.Packed, slot clock.Slot) int { return int(a.Slot - slot) })
		arrivals := new(counts.Arrivals)
		for slot := span.From; slot < span.To; slot++ {
			packed := &counts.Packed{Slot: slot}
			if next < len(rec.arrivals) && rec.arrivals[next].Slot == slot {
				packed, next = &rec.arrivals[next], next+1
			}
			packed.Unpack(arrivals)
			if !yield(arrivals) {
				return
			}
		}
	}
}

// findGaps finds the outages, and returns those that are beyond doubt. The silence around a few stray rows is none.
func (r *region) findGaps(rec record, stretches []clock.Span) (gaps []event.Gap) {
	if len(stretches) == 0 {
		return nil
	}
	watcher := counts.Watcher{History: rec.History, Calendar: clock.NewCalendar(r.zone), Params: counts.DefaultGapParams()}
	whole := rec.Span
	rec.Span = stretches[0].Union(stretches[len(stretches)-1])
	for arrivals := range rec.slots(rec.Span) {
		watcher.Watch(arrivals)
	}
	rec.Span = whole
	for _, feed := range rec.Feeds {
		for _, outage := range feed.Outages {
			if outage.Gap {
				gaps = append(gaps, r.gap(feed.Name, outage, rec.WholeDays))
			}
		}
	}
	return gaps
}

// sampleDays returns the posts of some days, spread over all.
func sampleDays(in paper.Input) (sample []*post.Posts) {
	const enoughPosts, minDays = 60_000, 5
	calendar, posts := clock.NewCalendar(in.Zone), in.Posts
	var days []*post.Posts
	for from := 0; from < posts.Len(); {
		to := max(from+1, posts.Search(calendar.Day(calendar.Date(clock.SlotOf(posts.Time[from]))).To.Unix()))
		days, from = append(days, posts.Slice(from, to)), to
	}
	step := max(1, min(posts.Len()/enoughPosts, len(days)/minDays))
	for i := step / 2; i < len(days); i += step {
		sample = append(sample, days[i])
	}
	return sample
}

// findPileUps looks in a throwaway history of a few days, since every method needs the pile-ups before it can start.
func (r *region) findPileUps(ctx context.Context, in paper.Input) []geo.Point {
	sample := sampleDays(in)
	for _, day := range sample {
		day.Text = post.Lists[byte]{}
	}
	return r.pileUps(r.count(ctx, false, sample...).FindPileUps(clock.NewCalendar(r.zone), r.plane, sample))
}

// Survey returns the gaps and pile-ups that Archive would find, without looking for events.
func Survey(ctx context.Context, name string, in paper.Input) ([]event.Gap, []geo.Point, error) {
	r := wholeRegion(name, in, Options{})
	pileUps := r.findPileUps(ctx, in)
	// Gaps go by time and source alone, so spare the counting of places, people and tags.
	bare := *in.Posts
	bare.Author, bare.Tags, bare.TagNames, bare.Text = nil, post.Lists[int32]{}, nil, post.Lists[byte]{}
	bare.Flags = slices.Repeat([]post.Flag{post.Coarse}, bare.Len())
	rec := r.count(ctx, wholeDays(in.Posts), &bare)
	return r.findGaps(rec, rec.Stretches(clock.NewCalendar(r.zone))), pileUps, ctx.Err()
}
