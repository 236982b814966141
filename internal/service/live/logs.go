package live

import (
	"context"
	"log/slog"
)

// Logs takes posts and watermarks into the regions' logs, gives them back, and checks the logs for damage.
type Logs struct {
	store      *store
	regions    *Regions
	hasher     hasher
	maxWaiting int
	scrubbing  turns
	log        *slog.Logger
}

func openLogs(ctx context.Context, store *store, regions *Regions, options Options) (l *Logs, err error) {
	ctx, cancel := context.WithTimeout(ctx, openingTime)
	defer cancel()
	l = &Logs{store: store, regions: regions, maxWaiting: options.MaxWaiting, scrubbing: make(turns, 1), log: options.Log}
	l.hasher, err = loadHasher(ctx, store, options.AuthorKey)
	if err == nil && store.embedded != nil {
		err = l.mendAll(context.WithoutCancel(ctx))
	}
	return l, err
}
