// Package push sends a region's posts to a server in time order, with watermarks.
package push

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/client"
	"github.com/throng/throng/internal/retry"
)

// Options say how posts are sent.
type Options struct {
	// History keeps the events from raising alerts.
	History bool
	// Speed replays the posts so many times faster than life. Zero is as fast as can be.
	Speed float64
	// Late also sends the posts of the time that a region on the manual clock has judged.
	Late bool
	// Places, if any, replace the region's.
	Places []throng.Place
	// Sent, if set, is told of each number of posts that is done with.
	Sent func(posts int)
}

// Summary accounts for every post.
type Summary struct {
	api.Receipt
	// Passed counts the posts that were not sent, because their time had been judged.
	Passed int
	// Repeats and Late are how many more of each the region has since the push began.
	Repeats, Late int
	// Region is the server's, once it has taken everything in.
	Region api.Region
}

// Region sends the posts to the server's region of the same name, which it makes,
// on the manual clock, if need be. Run again, it goes on where it stopped.
func Region(ctx context.Context, c *client.Client, region throng.Region, options Options) (Summary, error) {
	summary := Summary{Receipt: api.Receipt{Skipped: map[string]int{}}}
	remote, err := prepare(ctx, c, region)
	if err == nil && len(options.Places) > 0 {
		_, err = c.PutRegion(ctx, region.Name, map[string]any{"places": options.Places})
	}
	if err != nil {
		return summary, err
	}
	posts := region.Posts
	if remote.Clock == api.ManualClock && remote.JudgedUntil != nil && !options.Late {
		summary.Passed = posts.Search(remote.JudgedUntil.Unix())
		posts = posts.Slice(summary.Passed, posts.Len())
	}
	if options.Sent == nil {
		options.Sent = func(int) {}
	}
	options.Sent(summary.Passed)
	s := sender{client: c, name: region.Name, options: options, receipt: &summary.Receipt}
	if posts.Len() > 0 {
		if err := s.send(ctx, posts); err != nil {
			return summary, err
		}
	}
	summary.Region, err = settled(ctx, c, region.Name)
	summary.Repeats, summary.Late = summary.Region.Repeats-remote.Repeats, summary.Region.Late-remote.Late
	return summary, err
}

func prepare(ctx context.Context, c *client.Client, region throng.Region) (api.Region, error) {
	remote, err := settled(ctx, c, region.Name)
	if errors.Is(err, client.ErrNotFound) {
		return c.PutRegion(ctx, region.Name, map[string]any{"tz": region.Zone.String(), "clock": api.ManualClock})
	}
	if err == nil && remote.TZ != region.Zone.String() {
		err = fmt.Errorf("the server has it in %s, but the posts were read in %s; if it is the same city, give --tz %[1]s", remote.TZ, region.Zone)
	}
	return remote, err
}

// settled returns the region once the server has taken in what it was sent.
// The server holds each answer for a while, which paces the loop.
func settled(ctx context.Context, c *client.Client, name string) (api.Region, error) {
	for {
		remote, err := c.Region(ctx, name)
		if err == nil && remote.State == api.Stopped {
			err = fmt.Errorf("the server cannot judge it: %s", remote.Problem)
		}
		if err != nil || remote.Backlog == 0 {
			return remote, err
		}
	}
}

type sender struct {
	client  *client.Client
	name    string
	options Options
	receipt *api.Receipt
}

// send goes a day at a time, or a slot at a time in a replay. The steps depend only
// on the posts, so that sending them again repeats the same requests.
func (s sender) send(ctx context.Context, posts *throng.Posts) error {
	step := 24 * time.Hour
	if s.options.Speed > 0 {
		step = throng.Slot
	}
	began, first, end := time.Now(), time.Unix(posts.Time[0], 0), completeUntil(posts, time.Now())
	for from := first.Truncate(step); from.Unix() <= posts.Time[posts.Len()-1]; from = from.Add(step) {
		to := from.Add(step)
		if s.options.Speed > 0 {
			if err := retry.Sleep(ctx, time.Until(began.Add(time.Duration(float64(to.Sub(first))/s.options.Speed)))); err != nil {
				return err
			}
		}
		mark := api.Watermark{Time: to, History: s.options.History, Replay: s.options.Speed > 0}
		if !to.Before(end) {
			mark.Time, mark.Replay = end, false
		}
		if err := s.step(ctx, posts.Between(from.Unix(), to.Unix()), mark); err != nil {
			return err
		}
	}
	return nil
}

// completeUntil returns the time up to which the posts are all that there will be. Those dated in the
// future say nothing of that, and a file that reaches the present has only a part of its last slot.
func completeUntil(posts *throng.Posts, now time.Time) time.Time {
	const present = time.Hour
	past := posts.Search(now.Unix() + 1)
	if past == 0 {
		return time.Time{}
	}
	last := time.Unix(posts.Time[past-1], 0)
	if now.Sub(last) < present {
		return last.Truncate(throng.Slot)
	}
	return last.Truncate(throng.Slot).Add(throng.Slot)
}

func (s sender) step(ctx context.Context, posts *throng.Posts, mark api.Watermark) error {
	if posts.Len() == 0 && s.options.Speed == 0 {
		return nil
	}
	receipt, err := s.client.SendPosts(ctx, s.name, "push", withIDs(posts))
	s.receipt.Add(receipt)
	if err != nil {
		return err
	}
	s.options.Sent(posts.Len())
	if mark.Time.IsZero() {
		return nil
	}
	return s.client.Watermark(ctx, s.name, mark)
}

// withIDs gives each post that has no id one made of its content, so that the server
// knows it again in a later push of a file that has grown. Equal rows stay separate posts.
func withIDs(posts *throng.Posts) *throng.Posts {
	named := *posts
	named.ID = make([]uint64, posts.Len())
	copy(named.ID, posts.ID)
	seen := map[uint64]uint64{}
	var content []byte
	for i, id := range named.ID {
		if id != 0 {
			continue
		}
		content = content[:0]
		for _, value := range []int64{posts.Time[i], int64(posts.Lat[i]), int64(posts.Lon[i]), int64(posts.AuthorOf(i)), int64(posts.WeightOf(i))} {
			content = binary.AppendVarint(content, value)
		}
		if len(posts.Source) > 0 {
			content = append(content, posts.SourceNames[posts.Source[i]]...)
		}
		content = append(content, posts.Text.At(i)...)
		content = append(content, posts.VenueOf(i)...)
		hash := xxh3.Hash(content)
		for _, tag := range posts.Tags.At(i) { // in any order
			hash += xxh3.HashString(posts.TagNames[tag])
		}
		if len(posts.Tags.At(i)) > 0 {
			content = binary.AppendUvarint(content, hash)
		}
		named.ID[i] = xxh3.HashSeed(content, seen[hash])
		seen[hash]++
	}
	return &named
}
