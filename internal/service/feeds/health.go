package feeds

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/service/live"
)

const (
	shownGaps = 5
	// longestPoll outlasts all the tries of a request that is never answered.
	longestPoll = 20 * time.Minute
)

// health is what one collector says of itself.
type health struct {
	api.Collector
	store *live.Collectors
	log   *slog.Logger
}

// Health returns how each feed stands, in the order of the file.
func (r *Runner) Health(ctx context.Context) ([]api.Collector, error) {
	all := []api.Collector{}
	for _, feed := range r.feeds {
		h := health{store: r.live.Collectors}
		if err := h.load(ctx, feed); err != nil {
			return nil, err
		}
		switch unheard := min(time.Since(h.LastHeard), time.Since(r.started)); {
		case h.State == api.Starting && r.lacks(ctx, feed.Region):
			h.Reason = "its region does not exist yet"
		case unheard > 2*feed.Options.Every+longestPoll:
			h.State, h.Reason = api.Stalled, "the process that owns its region does not poll it; give every server the same feeds file"
		}
		all = append(all, h.Collector)
	}
	return all, nil
}

// load goes on from what was last noted, by this process or another.
func (h *health) load(ctx context.Context, feed Feed) (err error) {
	h.Collector, err = h.store.Health(ctx, feed.Region, feed.Name)
	h.Region, h.Name, h.Kind, h.Every, h.State = feed.Region, feed.Name, feed.Kind, feed.Options.Every.String(), cmp.Or(h.State, api.Starting)
	if h.LastPoll.Skipped == nil {
		h.LastPoll.Skipped = map[string]int{}
	}
	if feed.Weather != nil {
		h.Credit = collect.WeatherCredit
	}
	return err
}

// take notes a poll. Its notes may quote rows, which viewers must not see, and so go to the log.
func (h *health) take(poll collect.Poll, gaps []collect.Gap) {
	for _, note := range poll.Notes {
		h.log.Info("of the feed", "note", note)
	}
	for _, gap := range poll.Gaps {
		h.log.Warn("a span was not collected in full", "start", gap.Start, "end", gap.End, "reason", gap.Reason)
	}
	h.Through, h.LastPoll, h.Gaps = poll.Through, api.Receipt{Accepted: poll.Stored, Skipped: poll.Skipped}, nil
	for _, gap := range gaps[max(0, len(gaps)-shownGaps):] {
		h.Gaps = append(h.Gaps, api.Missed(gap))
	}
}

// pass notes that a poll got through.
func (h *health) pass(ctx context.Context, silence time.Duration) {
	h.State, h.Reason, h.FailingSince = api.Collecting, "", time.Time{}
	if silence > 0 {
		h.State, h.Reason = api.Silent, "it has brought nothing newer for "+words.Duration(silence)
	}
	h.save(ctx)
}

func (h *health) fail(ctx context.Context, err error) {
	if ctx.Err() != nil {
		return
	}
	h.log.Warn("a poll failed", "error", err)
	h.State, h.Reason = api.Failing, words.Harmless(fmt.Sprintf("%.500s", err))
	h.FailingSince = cmp.Or(h.FailingSince, time.Now().UTC().Truncate(time.Second))
	h.save(ctx)
}

func (h *health) save(ctx context.Context) {
	h.LastHeard = time.Now().UTC().Truncate(time.Second)
	if err := h.store.Note(ctx, h.Collector); err != nil && ctx.Err() == nil {
		h.log.Warn("the collector's health was not stored", "error", err)
	}
}
