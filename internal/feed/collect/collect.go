// Package collect pulls posts from public feeds into a file or a server.
//
// Every poll starts a little before the cursor, since feeds publish late, and
// drops the repeats by id. The cursor is saved only once the sink has the posts.
//
// To run a collection, open a [Cursor] for a [Source], [Start] it, and [Run] the feed into a [Sink].
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/retry"
	"github.com/throng/throng/progress"
)

// Post is one collected post, in the form in which it is written.
type Post struct {
	ID     string   `json:"id"`
	Time   string   `json:"time"` // local to the city, if it has no offset
	Lat    float64  `json:"lat"`
	Lon    float64  `json:"lon"`
	User   string   `json:"user,omitempty"`
	Text   string   `json:"text"`
	Tags   []string `json:"tags"`
	Source string   `json:"source"`
	Coarse bool     `json:"coarse"`
	Venue  string   `json:"venue,omitempty"`
	Count  *int     `json:"count,omitempty"` // of a reading, which may be 0
	// Undercounted says that others of its time may have been missed.
	Undercounted bool `json:"undercounted,omitempty"`
}

// Item is one row of a feed.
type Item struct {
	Post
	At    time.Time // where the row stands in the feed's order
	Fault string    // why it cannot be used, if it cannot
}

func (p Post) isPlaced() bool {
	return math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180 && (p.Lat != 0 || p.Lon != 0)
}

// Page is the next part of a feed.
type Page struct {
	Items   []Item
	Through time.Time // the feed has been read up to here
	Gap     *Gap
	// Skipped counts, by reason, what the feed has left out and will not meet again.
	Skipped map[string]int
	// Notes are for the user.
	Notes []string
}

// Gap is a span of a feed that could not be collected in full.
type Gap struct {
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
	Reason string    `json:"reason"`
}

// Feed is a service that lists posts in order.
type Feed interface {
	Source
	// Fetch hands on the pages of a span, in order. Its end is exclusive.
	Fetch(ctx context.Context, from, to time.Time, take func(Page) error) error
}

// Batch is the new posts of a page, which may be none.
type Batch struct {
	Posts   []Post
	Through time.Time // the feed has been read up to here
	History bool      // the collection has yet to catch up with the present
}

// Sink is where posts go.
type Sink interface {
	// Store returns once the posts are durable, with how many it refused and why.
	Store(ctx context.Context, batch Batch) (refused map[string]int, err error)
}

// Why a row is left out.
const (
	faultNoID      = "no id"
	faultNoPlace   = "no coordinates"
	faultNoTime    = "no time"
	faultOutside   = "outside the area"
	faultOutOfSpan = "outside the span"
)

// defaultHistory is how far back a new collection starts: enough for a good baseline.
const defaultHistory = 28 * 24 * time.Hour

// Options says what part of a feed to collect, and how often.
type Options struct {
	From time.Time // if zero, where the last run stopped, or else four weeks ago
	To   time.Time // if zero, the present
	// Overlap is how far before the cursor each poll starts.
	Overlap time.Duration
	// Every is the pause between polls. If it is zero there is one poll.
	Every time.Duration
	// Patience is how long the feed may bring nothing newer before it is taken for dead. Zero is for ever.
	Patience time.Duration
	Area     geo.Area // may be nil
	// Report is told of each poll, also of one that failed.
	Report   func(Poll)
	Progress progress.Func
	// Clock times the polls. If nil, the system's does.
	Clock Clock
}

// Clock tells the time, and waits.
type Clock interface {
	Now() time.Time
	Sleep(context.Context, time.Duration) error
}

type systemClock struct{}

func (systemClock) Now() time.Time                                   { return time.Now() }
func (systemClock) Sleep(ctx context.Context, d time.Duration) error { return retry.Sleep(ctx, d) }

// ClockOrSystem returns the clock that times the polls.
func (o Options) ClockOrSystem() Clock { return cmp.Or[Clock](o.Clock, systemClock{}) }

// Poll accounts for the rows of one poll that no earlier poll had seen.
type Poll struct {
	Stored  int
	Skipped map[string]int
	Gaps    []Gap
	Notes   []string
	Through time.Time
	// Silence is how long the feed has brought nothing newer, if that is beyond patience.
	Silence time.Duration
	// Outage is set if the feed could not be reached, and the next poll will try again.
	Outage error
	// Fatal says that the poll failed otherwise, and that Run returns why.
	Fatal bool
}

// Run collects until the span is done or, if it polls repeatedly, until ctx ends.
func Run(ctx context.Context, feed Feed, sink Sink, cursor *Cursor, o Options) error {
	clock := o.ClockOrSystem()
	c := collector{feed: feed, sink: sink, cursor: cursor, Options: o, now: clock.Now, sleep: clock.Sleep}
	return c.run(ctx)
}

type collector struct {
	Options
	feed   Feed
	sink   Sink
	cursor *Cursor
	poll   Poll

	now   func() time.Time
	sleep func(context.Context, time.Duration) error
}

func (c *collector) run(ctx context.Context) error {
	if _, audited := c.feed.(Counter); audited && c.cursor.Earlier == nil {
		c.cursor.Earlier = map[int64][]byte{}
	}
	c.cursor.until = c.To
	skipped, err := c.cursor.begin(c.From, c.now().Add(-defaultHistory))
	if err != nil {
		return err
	}
	if !c.To.IsZero() && !c.To.After(c.cursor.From) {
		return fmt.Errorf("the span ends before the collection starts, at %s", c.cursor.From.Format(time.RFC3339))
	}
	for c.poll.Gaps = skipped; ; c.poll = (Poll{}) {
		to, last := c.now(), c.Every == 0
		if !c.To.IsZero() && !c.To.After(to) {
			to, last = c.To, true
		}
		err := c.pollUpTo(ctx, to)
		if !to.Equal(c.To) && ctx.Err() == nil {
			err = cmp.Or(c.passSilence(ctx), err)
		}
		if c.Every > 0 && errors.Is(err, errUnavailable) {
			c.poll.Outage, err, last = err, nil, false
		}
		c.poll.Through, c.poll.Fatal = c.cursor.Through, err != nil
		c.Report(c.poll)
		if err != nil || last {
			return err
		}
		if err := c.sleep(ctx, c.Every); err != nil {
			return err
		}
	}
}

func (c *collector) pollUpTo(ctx context.Context, to time.Time) error {
	c.poll.Skipped = map[string]int{}
	from := c.cursor.resumeAt(c.Overlap)
	if !from.Before(to) {
		return nil
	}
	err := c.feed.Fetch(ctx, from, to, func(page Page) error {
		c.Progress.Report("collecting", page.Through.Unix()-from.Unix(), to.Unix()-from.Unix())
		return c.take(ctx, page)
	})
	if err != nil {
		return err
	}
	if !c.cursor.CaughtUp && !to.Equal(c.To) {
		c.cursor.CaughtUp, c.cursor.Moved = true, c.now()
		if err := c.cursor.save(); err != nil {
			return err
		}
	}
	return c.audit(ctx)
}

func (c *collector) take(ctx context.Context, page Page) error {
	var posts []Post
	for _, item := range page.Items {
		// A faulty row is remembered with its fault, so it is counted once and is still taken if it is mended.
		fault := c.faultOf(item)
		switch {
		case c.cursor.has(item.ID):
			c.cursor.remember(item.ID, item.At)
		case fault == "":
			c.cursor.remember(item.ID, item.At)
			item.Tags = append([]string{}, item.Tags...) // a list, never null
			posts = append(posts, item.Post)
		case c.cursor.remember(fault+": "+item.ID, item.At):
			c.poll.Skipped[fault]++
		}
	}
	refused, err := c.sink.Store(ctx, Batch{posts, later(c.cursor.Through, page.Through), !c.cursor.CaughtUp})
	if err != nil {
		return err
	}
	c.poll.Stored += len(posts)
	for reason, rows := range refused {
		c.poll.Stored -= rows
		c.poll.Skipped[reason] += rows
	}
	for reason, count := range page.Skipped {
		c.poll.Skipped[reason] += count
	}
	c.poll.Notes = append(c.poll.Notes, page.Notes...)
	if page.Gap != nil && c.cursor.addGap(*page.Gap) {
		c.poll.Gaps = append(c.poll.Gaps, *page.Gap)
	}
	if page.Through.After(c.cursor.Through) {
		c.cursor.Moved = c.now()
	}
	return c.cursor.advance(page.Through, c.Overlap)
}

func (c *collector) faultOf(item Item) string {
	switch {
	case item.Fault != "":
		return item.Fault
	case !item.isPlaced():
		return faultNoPlace
	case c.Area != nil && !c.Area.Contains(geo.Point{Lat: item.Lat, Lon: item.Lon}):
		return faultOutside
	}
	return ""
}
