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

// auditSpan is how far back rows that came too late are noticed.
const auditSpan = 28 * 24 * time.Hour

// Tally is how many rows a span held when polls stopped looking at it.
type Tally struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	Rows  int       `json:"rows"`
}

// audit counts the span behind the overlap again. Rows that it has gained will never be fetched, so they are a gap.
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
		if next, err = tally(ctx, counter, later(c.cursor.From, floor.Add(-auditSpan)), floor); err != nil {
			return err
		}
	}
	if missed := again.Rows - old.Rows; missed > 0 {
		gap := Gap{Start: old.Start, End: old.End, Reason: fmt.Sprintf("rows published too late for --overlap, and not collected: %d", missed)}
		c.cursor.Gaps, c.poll.Gaps = append(c.cursor.Gaps, gap), append(c.poll.Gaps, gap)
	}
	c.cursor.Settled = next
	return c.cursor.save()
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
