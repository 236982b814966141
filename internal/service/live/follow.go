package live

import (
	"context"
	"log/slog"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/base/retry"
)

// News hands on the changes that the regions' owners have recorded, to followers and to queues.
type News struct {
	store      *store
	regions    *Regions
	log        *slog.Logger
	redelivery retry.Policy
}

// Changes returns a channel that is signalled when there is news, a review, a change of settings or of a webhook's health.
func (n *News) Changes(ctx context.Context) <-chan struct{} {
	return n.store.bell(ctx, newsPrefix+">", deskPrefix+"*", regionPrefix+"*", webhookPrefix+"*")
}

// Selection says which news to follow.
type Selection struct {
	Region string // empty for all
	Muted  bool   // also the changes that raise no alert
	// After is the number of the last item that the reader has. If nil, only what is yet to come is given.
	After *uint64
}

// Follower reads news as it comes.
type Follower struct {
	// Position is the number of the last item read, from which a later Follower can go on.
	Position uint64
	store    *store
	subject  string
	bell     <-chan struct{}
}

// Follow returns a Follower that lasts as long as ctx.
func (n *News) Follow(ctx context.Context, selection Selection) (*Follower, error) {
	region, kind := "*", ".alert"
	if selection.Region != "" {
		if _, err := n.regions.definition(ctx, selection.Region); err != nil {
			return nil, err
		}
		region = selection.Region
	}
	if selection.Muted {
		kind = ".*"
	}
	state, err := n.store.state(ctx, newsStream, "")
	if err != nil {
		return nil, err
	}
	f := &Follower{Position: state.LastSeq, store: n.store, subject: newsPrefix + region + kind}
	if selection.After != nil {
		f.Position = min(f.Position, *selection.After) // a number from before a restore must not hide what comes
	}
	f.bell = n.store.bell(ctx, f.subject)
	return f, nil
}

// Next waits for the next item.
func (f *Follower) Next(ctx context.Context) (api.Alert, error) {
	for {
		item, sequence, err := f.store.nextNews(ctx, f.subject, f.Position)
		if err != nil {
			return api.Alert{}, err
		}
		if sequence != 0 {
			f.Position = sequence
			return item.Alert, nil
		}
		if !sleep(ctx, pollEvery, f.bell) {
			return api.Alert{}, ctx.Err()
		}
	}
}

func (s *store) nextNews(ctx context.Context, subject string, after uint64) (item newsItem, sequence uint64, err error) {
	found, err := s.next(ctx, newsStream, subject, after)
	if found == nil || err != nil {
		return item, 0, err
	}
	item, err = decodeNews(found.Data)
	item.stored = found.Time
	return item, found.Sequence, err
}
