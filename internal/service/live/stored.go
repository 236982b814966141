package live

import (
	"context"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/post"
)

// Stored is Export for the posts of a span, which it hands over a record at a time, even if that
// has none of them. It returns the holes that may hide others, and those include what has expired.
func (l *Logs) Stored(ctx context.Context, name string, from, to time.Time, take func(*post.Posts) error) ([]api.Hole, error) {
	region, err := l.regions.definition(ctx, name)
	if err != nil {
		return nil, err
	}
	// No post is stored more than maxAhead before its time. The rest allows for the clocks of a cluster.
	after, err := l.store.lastStoredBefore(ctx, name, from.Add(-2*maxAhead))
	if err != nil {
		return nil, err
	}
	takeSpan := func(posts *post.Posts) error {
		return take(keep(posts, func(i int) bool { return posts.Time[i] >= from.Unix() && posts.Time[i] < to.Unix() }))
	}
	var seen repeats
	return l.readLogAfter(ctx, region, after, func(entry *record) error { return export(entry, &seen, takeSpan) })
}

// lastStoredBefore returns the last record that a log took before a time, or 0.
func (s *store) lastStoredBefore(ctx context.Context, region string, before time.Time) (uint64, error) {
	log, err := s.state(ctx, logStream(region), "")
	if err != nil {
		return 0, err
	}
	low, high := uint64(0), log.LastSeq
	for low < high {
		middle := (low + high) / 2
		entry, err := s.next(ctx, logStream(region), logSubject(region), middle)
		switch {
		case err != nil:
			return 0, err
		case entry != nil && entry.Time.Before(before):
			low = entry.Sequence
		default:
			high = middle
		}
	}
	return low, nil
}

// Keyed returns hashes of ids or authors as they would be stored.
func (l *Logs) Keyed(hashes []uint64) []uint64 { return l.hasher.keyed(hashes) }
