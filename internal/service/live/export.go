package live

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/post"
)

// Export hands over the posts that a region holds now, in the order in which they came, and
// without repeats. If some could not be read, it ends with ErrLost.
func (l *Logs) Export(ctx context.Context, name string, take func(*post.Posts, *time.Location) error) error {
	region, err := l.regions.definition(ctx, name)
	if err != nil {
		return err
	}
	zone, err := region.Settings.Zone()
	if err != nil {
		return err
	}
	var seen repeats
	holes, err := l.readLog(ctx, region, func(entry *record) error {
		return export(entry, &seen, func(posts *post.Posts) error { return take(posts, zone) })
	})
	return cmp.Or(err, lossOf(holes))
}

func export(entry *record, seen *repeats, take func(*post.Posts) error) error {
	switch entry.Header.Get(kindKey) {
	case kindPosts:
		posts, _, err := seen.fresh(entry)
		if err != nil {
			return err
		}
		return take(posts)
	case kindWatermark:
		var mark api.Watermark
		err := json.Unmarshal(entry.Data, &mark)
		seen.pass(mark.Time)
		return err
	}
	return nil
}
