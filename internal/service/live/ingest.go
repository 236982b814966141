package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
)

const (
	// maxAhead allows for a sender whose clock or zone is wrong.
	maxAhead = 24 * time.Hour
	// earliest is the start of 1971. What is dated before it is a zero that was taken for a time.
	earliest      = 365 * 86400
	maxSourceName = 256

	skippedFuture = "in the future"
	skippedStray  = "stray time"
)

// Inlet takes posts for one region.
type Inlet struct {
	// Zone is the region's, for times that have no offset.
	Zone   *time.Location
	logs   *Logs
	region string
}

// Inlet returns a way in for one request, or the reason why the region takes no posts now.
func (l *Logs) Inlet(ctx context.Context, name string) (*Inlet, error) {
	if err := l.store.writable(); err != nil {
		return nil, err
	}
	region, err := l.regions.definition(ctx, name)
	if err != nil {
		return nil, err
	}
	progress, err := l.store.progress(ctx, region)
	if err != nil {
		return nil, err
	}
	if progress.Tally.Waiting >= l.maxWaiting {
		return nil, refuse(ErrBusy, "%d posts are waiting for a watermark, which is the limit; send one", progress.Tally.Waiting)
	}
	zone, err := region.Settings.Zone()
	return &Inlet{Zone: zone, logs: l, region: name}, err
}

// Append returns once the posts are durable. Of the calls with one key, which
// must have the same posts, only one counts. After an error, some may be stored.
func (in *Inlet) Append(ctx context.Context, key string, posts *post.Posts) (api.Receipt, error) {
	receipt := api.Receipt{Skipped: map[string]int{}}
	if slices.ContainsFunc(posts.SourceNames, func(name string) bool { return len(name) > maxSourceName }) {
		return receipt, refuse(ErrInvalid, "the name of a source is longer than the limit of %d bytes", maxSourceName)
	}
	runs, err := pack.Split(posts)
	if err != nil {
		return receipt, refuse(ErrInvalid, "%v", err)
	}
	key = cmp.Or(key, rand.Text())
	for i, run := range runs {
		// After the split, so that a retry is cut at the same rows whatever the time.
		run = timely(run, receipt.Skipped)
		if run.Len() == 0 {
			continue
		}
		run.ID, run.Author = in.logs.hasher.keyed(run.ID), in.logs.hasher.keyed(run.Author)
		message := newMessage(logSubject(in.region), pack.Encode(run))
		message.Header.Set(kindKey, kindPosts)
		message.Header.Set(batchKey, strconv.FormatUint(xxh3.HashString(fmt.Sprint(i, " ", key)), 16))
		if _, err := in.logs.store.put(ctx, message); err != nil {
			return receipt, err
		}
		receipt.Accepted += run.Len()
	}
	return receipt, nil
}

// timely leaves out, and counts, the posts whose time cannot be right.
func timely(posts *post.Posts, skipped map[string]int) *post.Posts {
	latest := time.Now().Add(maxAhead).Unix()
	return keep(posts, func(i int) bool {
		switch {
		case posts.Time[i] > latest:
			skipped[skippedFuture]++
		case posts.Time[i] < earliest:
			skipped[skippedStray]++
		default:
			return true
		}
		return false
	})
}

// keep returns the wanted rows, which are posts itself if all are wanted.
func keep(posts *post.Posts, wanted func(row int) bool) *post.Posts {
	rows := make([]int32, 0, posts.Len())
	for i := range posts.Len() {
		if wanted(i) {
			rows = append(rows, int32(i))
		}
	}
	if len(rows) == posts.Len() {
		return posts
	}
	return posts.Select(rows)
}

// Watermark records that all posts before a time are in, and returns what it
// recorded: on the wall clock, no watermark gets ahead of the region's lateness.
func (l *Logs) Watermark(ctx context.Context, name string, mark api.Watermark) (api.Watermark, error) {
	if err := l.store.writable(); err != nil {
		return mark, err
	}
	region, err := l.regions.definition(ctx, name)
	if err != nil {
		return mark, err
	}
	if mark.Time.Unix() < earliest || time.Until(mark.Time) > maxAhead {
		return mark, refuse(ErrInvalid, "a watermark must lie between 1971 and a day from now, and %s does not", mark.Time.Format(time.RFC3339))
	}
	if limit := time.Now().Add(-region.Settings.Delay()); region.Settings.Clock == api.WallClock && mark.Time.After(limit) {
		mark.Time = limit.Truncate(time.Second)
	}
	return mark, l.store.appendJSON(ctx, name, kindWatermark, mark)
}
