package collect

import (
	"context"
	"fmt"
	"time"
)

// Counter is a feed whose rows may be published long after their time, and that can count them.
type Counter interface {
	// Count returns how many rows a span holds now. Its end is exclusive.
	Count(ctx context.Context, from, to time.Time) (int, error)
}

// auditSpan is how far back rows that came too late are looked for.
const auditSpan = 28 * 24 * time.Hour

// Tally is how many rows a span held when polls stopped looking at it.
type Tally struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	Rows  int       `json:"rows"`
}

// audit counts the span behind the overlap again. If that has changed, it goes through the span for new rows.
func (c *collector) audit(ctx context.Context) error {
	counter, ok := c.feed.(Counter)
	if !ok {
		return nil
	}
	old := c.cursor.Settled
	again, err := tally(ctx, counter, old.Start, old.End)
	if err != nil {
		return err
	}
	next := again
	if floor := c.cursor.Floor; !floor.Equal(old.End) {
		next, err = tally(ctx, counter, later(c.cursor.From, floor.Add(-auditSpan)), floor)
		if err != nil {
			return err
		}
	}
	if again.Rows != old.Rows {
		if err := c.fetchLate(ctx, old, again.Rows-old.Rows); err != nil {
			return err
		}
	}
	c.cursor.Settled = next
	c.cursor.forgetEarlier(next.Start)
	return c.cursor.save()
}

// fetchLate takes the rows of a span that no poll has seen. Those that it cannot tell from the others are a gap.
func (c *collector) fetchLate(ctx context.Context, span Tally, gained int) error {
	var late Page
	seenEarlier, known := c.cursor.earlier(), 0
	seen := func(key string) bool { return c.cursor.has(key) || seenEarlier(key) }
	err := c.feed.Fetch(ctx, later(span.Start, c.cursor.EarlierFrom), span.End, func(page Page) error {
		for _, item := range page.Items {
			if seen(item.ID) || seen(c.faultOf(item)+": "+item.ID) {
				known++
			} else {
				late.Items = append(late.Items, item)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if surplus := len(late.Items) - max(gained, 0); surplus > known { // the data set was replaced, and its rows have new ids
		late.Items, c.cursor.EarlierFrom = nil, c.cursor.Floor
	}
	if missed := gained - len(late.Items); missed > 0 {
		gap := Gap{Start: span.Start, End: span.End, Reason: fmt.Sprintf("rows that were published late, and cannot be told from those collected: %d", missed)}
		c.cursor.Gaps, c.poll.Gaps = append(c.cursor.Gaps, gap), append(c.poll.Gaps, gap)
	}
	return c.take(ctx, late)
}

func tally(ctx context.Context, counter Counter, from, to time.Time) (t Tally, err error) {
	t.Start, t.End = from, to
	if from.Before(to) {
		t.Rows, err = counter.Count(ctx, from, to)
	}
	return t, err
}

// passSilence lets time go on for the sink once the feed has stood still for
// too long, so that a server sees the silence and raises a gap alert.
func (c *collector) passSilence(ctx context.Context) error {
	silence := c.now().Sub(c.cursor.Moved)
	if c.Patience == 0 || !c.cursor.CaughtUp || silence <= c.Patience {
		return nil
	}
	c.poll.Silence = silence
	_, err := c.sink.Store(ctx, Batch{Through: c.cursor.Through.Add(silence - c.Patience)})
	return err
}
