package push

import (
	"context"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/base/retry"
)

type sender struct {
	*plan
	client  *client.Client
	name    string
	options Options
	receipt *api.Receipt
}

// send begins with the posts of the time that is judged, which need no pace.
func (s sender) send(ctx context.Context, judgedUntil *time.Time) error {
	judged := 0
	if judgedUntil != nil {
		judged = s.posts.Search(judgedUntil.Unix())
	}
	if err := s.sendRows(ctx, 0, judged); err != nil {
		return err
	}
	if s.receipt.Accepted > 0 { // a region that is still learning takes a history in at a watermark
		if err := s.client.Watermark(ctx, s.name, api.Watermark{Time: *judgedUntil}); err != nil {
			return err
		}
	}
	if judged == s.posts.Len() {
		return nil
	}
	return s.sendInSteps(ctx, judged)
}

// sendInSteps sends the posts from a row on, a day at a time, or a slot at a time in a replay.
func (s sender) sendInSteps(ctx context.Context, row int) error {
	step, replay := 24*time.Hour, s.options.Speed > 0
	if replay {
		step = throng.Slot
	}
	began, first := time.Now(), time.Unix(s.posts.Time[row], 0)
	end := completeUntil(s.posts, s.options.Complete, began)
	for to := first.Truncate(step).Add(step); row < s.posts.Len(); to = to.Add(step) {
		next := s.posts.Search(to.Unix())
		if replay {
			if err := retry.Sleep(ctx, time.Until(began.Add(time.Duration(float64(to.Sub(first))/s.options.Speed)))); err != nil {
				return err
			}
		} else if next == row {
			continue
		}
		if err := s.sendRows(ctx, row, next); err != nil {
			return err
		}
		row = next
		mark := api.Watermark{Time: to, History: s.options.History, Replay: replay}
		if !to.Before(end) {
			mark.Time, mark.Replay = end, false
		}
		if mark.Time.IsZero() {
			continue
		}
		if err := s.client.Watermark(ctx, s.name, mark); err != nil {
			return err
		}
	}
	return nil
}

func (s sender) sendRows(ctx context.Context, from, to int) error {
	receipt, err := s.client.SendPosts(ctx, s.name, "push", s.wanted(from, to))
	s.receipt.Add(receipt)
	if err == nil {
		s.options.Sent(to - from)
	}
	return err
}

// completeUntil returns the time up to which the posts are all that there will be. Those dated in the future
// say nothing of that. The next file may have more of the last slot, unless that is over and said to be complete.
func completeUntil(posts *throng.Posts, complete bool, now time.Time) time.Time {
	past := posts.Search(now.Unix() + 1)
	if past == 0 {
		return time.Time{}
	}
	lastSlot := time.Unix(posts.Time[past-1], 0).Truncate(throng.Slot)
	if end := lastSlot.Add(throng.Slot); complete && !end.After(now) {
		return end
	}
	return lastSlot
}
