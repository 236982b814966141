package detect

import (
	"context"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// record is the history of posts that are all at hand.
type record struct {
	*counts.History
	arrivals []counts.Packed // of the slots that have posts
	// repeated marks the rows that were not counted.
	repeated []bool
}

// wholeRegion returns the region of some posts, and those of them that have a time.
func wholeRegion(name string, in paper.Input, options Options) (*region, paper.Input) {
	r := &region{name: name, zone: in.Zone, plane: in.Extent.Plane, options: options, params: options.params()}
	calendar := clock.NewCalendar(in.Zone)
	for slot := range slotsOf(in.Posts) {
		r.form.Add(slot, calendar, &r.params.Counts.Form)
	}
	in.Posts = r.form.WithoutUntimed(in.Posts, calendar, &r.params.Counts.Form)
	r.repeats = counts.HasRepeats(sampleDays(in))
	r.posts = func(span clock.Span) []*post.Posts {
		if posts := in.Posts.Between(span.From.Unix(), span.To.Unix()); posts.Len() > 0 {
			return []*post.Posts{posts}
		}
		return nil
	}
	return r, in
}

// count enters parts of one table of posts, which are in time order, in a new history.
func (r *region) count(ctx context.Context, parts ...*post.Posts) record {
	rec := r.tally(ctx, parts...)
	rec.AddAll(rec.arrivals)
	return rec
}

// tally is the first half of count: its arrivals have yet to be added to its history.
func (r *region) tally(ctx context.Context, parts ...*post.Posts) record {
	rec := record{History: counts.NewHistory(clock.SlotOf(parts[0].Time[0]))}
	rec.Tags, rec.Repeats, rec.Form = counts.FixedTags(parts[0].TagNames), r.repeats, r.form
	rec.Tags.Foresee(parts)
	if len(parts[0].Text.Starts) > 0 {
		rec.Tags.EnterWords()
	}
	// Words take as long as all the rest, so they are counted on another core, a little behind.
	type tallied struct {
		posts    *post.Posts
		arrivals counts.Arrivals
		repeated []bool
	}
	behind := make(chan tallied, clock.SlotsPerDay)
	go func() {
		defer close(behind)
		var counter counts.Counter
		var arrivals counts.Arrivals
		for _, posts := range parts {
			for slot := range slotsOf(posts) {
				if ctx.Err() != nil {
					return
				}
				counter.Tally(slot, r.plane, rec.History, &arrivals)
				behind <- tallied{slot, arrivals.Clone(), slices.Clone(counter.Repeated())}
			}
		}
	}()
	var words counts.WordCounter
	var talk []counts.Tally
	for slot := range behind {
		talk = words.Tally(append(talk[:0], slot.arrivals.Tags...), slot.posts, slot.repeated, &rec.Tags)
		slot.arrivals.Tags = talk
		rec.arrivals, rec.repeated = append(rec.arrivals, slot.arrivals.Pack()), append(rec.repeated, slot.repeated...)
	}
	return rec
}

// withoutTalk returns the posts with only what it takes to count people.
func withoutTalk(posts *post.Posts) *post.Posts {
	bare := withoutTags(posts)
	bare.Text = post.Lists[byte]{}
	return bare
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

// stretches returns the spans that have posts to speak of, up to the end of the record.
func (r *region) stretches(rec record, end time.Time) []clock.Span {
	history := *rec.History
	history.Span.To = clock.SlotOf(end.Unix()) + 1
	return history.Stretches(clock.NewCalendar(r.zone), &r.params.Counts)
}

// findGaps finds the outages, and returns those that are beyond doubt. The silence around a few stray rows is none.
func (r *region) findGaps(rec record, stretches []clock.Span) (gaps []event.Gap) {
	if len(stretches) == 0 {
		return nil
	}
	watcher := counts.Watcher{History: rec.History, Calendar: clock.NewCalendar(r.zone), Params: &r.params.Counts.Gaps}
	whole := rec.Span
	rec.Span = stretches[0].Union(stretches[len(stretches)-1])
	for arrivals := range rec.slots(rec.Span) {
		watcher.Watch(arrivals)
	}
	rec.Span = whole
	for _, feed := range rec.Feeds {
		for _, outage := range feed.Outages {
			if outage.Gap {
				gaps = append(gaps, r.gap(feed.Name, outage, rec.Form.Periods))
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
	return r.pileUps(r.count(ctx, sample...).FindPileUps(clock.NewCalendar(r.zone), r.plane, sample, &r.params.Counts.PileUps))
}

// endOf returns the time of the last post, but for strays that a long silence parts from the rest: their dates are most likely wrong.
// A feed that is back from an outage soon has more than a handful, and at its usual pace.
func endOf(in paper.Input) time.Time {
	const mostStrays, dueForEach, longestDay = 100, 20, 25 * 3600
	times, end := in.Posts.Time, in.Posts.Len()-1
	for last := end - 1; last >= max(0, len(times)-1-mostStrays); last-- {
		strays, silence := len(times)-1-last, times[last+1]-times[last]
		sparse := func(seconds int64) bool {
			return float64(seconds)*float64(last)/float64(times[last]-times[0]+clock.SecondsPerDay) >= float64(dueForEach*strays)
		}
		if silence > longestDay && sparse(silence) && (strays < post.MinCrowd || sparse(times[len(times)-1]-times[last+1])) {
			end = last
		}
	}
	return time.Unix(times[end], 0).In(in.Zone)
}
