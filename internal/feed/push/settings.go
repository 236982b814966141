package push

import (
	"context"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
)

// configure changes the settings that the options give.
func configure(ctx context.Context, c *client.Client, remote api.Region, posts *throng.Posts, options Options) error {
	settings := map[string]any{}
	if len(options.Places) > 0 {
		settings["places"] = options.Places
	}
	if options.Holidays != "" {
		settings["holidays"] = options.Holidays
	}
	if options.Planned != nil && posts.Len() > 0 {
		settings["planned"] = schedule(remote.Planned, options.Planned, time.Unix(posts.Time[0], 0))
	}
	if len(settings) == 0 {
		return nil
	}
	_, err := c.PutRegion(ctx, remote.Name, settings)
	return err
}

// schedule replaces the entries from the first post or the first given entry on.
// Those of the weeks before stay, since they teach what such an entry brings.
func schedule(held, given []throng.Known, firstPost time.Time) []throng.Known {
	from := firstPost
	for _, entry := range given {
		if entry.Start.Before(from) {
			from = entry.Start
		}
	}
	kept := slices.DeleteFunc(slices.Clone(held), func(entry throng.Known) bool {
		return !entry.Start.Before(from) || firstPost.Sub(entry.End) > api.MinRetention
	})
	return append(kept, given...)
}
