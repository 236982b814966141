package collect

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
)

// Server is a sink that sends posts to a region of a Throng server. If the
// region's clock is manual, it moves the watermark as the feed moves: a feed
// that publishes hours late would otherwise never be judged.
type Server struct {
	client   *client.Client
	region   string
	manual   bool
	lateness time.Duration
}

// ServerOptions says where on a server the posts go.
type ServerOptions struct {
	Region   string
	Zone     *time.Location
	Lateness time.Duration // how far the watermark stays behind the feed
	Patience time.Duration // how long the feed may stand still
}

// Settings returns those of a region that is made for the feed.
func (o ServerOptions) Settings() map[string]any {
	behind := min(o.Lateness+o.Patience, api.MaxLateness) // any further, and the region is stale
	return map[string]any{"tz": o.Zone.String(), "clock": api.ManualClock, "lateness": behind.String()}
}

// NewServer returns the sink for a region, which it makes with a manual clock if there is none.
func NewServer(ctx context.Context, c *client.Client, o ServerOptions) (*Server, error) {
	region, err := c.Region(ctx, o.Region)
	if errors.Is(err, client.ErrNotFound) {
		region, err = c.PutRegion(ctx, o.Region, o.Settings())
	}
	if err != nil {
		return nil, err
	}
	if region.TZ != o.Zone.String() {
		return nil, fmt.Errorf("the region %s keeps %s time, but the feed's times are in %s", o.Region, region.TZ, o.Zone)
	}
	return &Server{client: c, region: o.Region, manual: region.Clock == api.ManualClock, lateness: o.Lateness}, nil
}

// Store sends the posts, and then the watermark.
func (s *Server) Store(ctx context.Context, batch Batch) (refused map[string]int, err error) {
	if len(batch.Posts) > 0 {
		key, lines, err := batch.Lines()
		if err != nil {
			return nil, err
		}
		receipt, err := s.client.Send(ctx, s.region, client.Batch{Key: key, ContentType: api.JSONLines, Body: lines})
		if err != nil {
			return nil, err
		}
		refused = receipt.Skipped
	}
	if s.manual {
		err = s.client.Watermark(ctx, s.region, api.Watermark{Time: batch.Through.Add(-s.lateness), History: batch.History})
	}
	return refused, err
}

// Lines returns the posts as JSON Lines, with a key under which a server counts them once.
func (b Batch) Lines() (key string, lines []byte, err error) {
	lines, err = jsonLines(b.Posts)
	return fmt.Sprintf("%x", sha256.Sum256(lines)), lines, err
}
