package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
	"github.com/throng/throng/weather"
)

// Batch is the body of one request with posts.
type Batch struct {
	// Key makes the server count the batch once, however often it is sent with
	// the same key and body. Without one, only the client's own retries are covered.
	Key         string
	ContentType string // api.JSONLines, the default, or api.CSV
	Body        []byte
}

func regionPath(name string) string { return "/v1/regions/" + url.PathEscape(name) }

// Region returns a region's settings and progress.
func (c *Client) Region(ctx context.Context, name string) (api.Region, error) {
	return call[api.Region](ctx, c, request{method: http.MethodGet, path: regionPath(name)})
}

// PutRegion makes a region, or changes the given settings of one.
func (c *Client) PutRegion(ctx context.Context, name string, settings map[string]any) (api.Region, error) {
	return callWithJSON[api.Region](ctx, c, http.MethodPut, regionPath(name), settings)
}

// Send returns once the batch's posts are durable.
func (c *Client) Send(ctx context.Context, region string, batch Batch) (api.Receipt, error) {
	batch.Key = cmp.Or(batch.Key, rand.Text())
	return call[api.Receipt](ctx, c, request{http.MethodPost, regionPath(region) + "/posts", batch})
}

// SendPosts is Send for any number of posts that are already read. They must have no WallClock flag.
func (c *Client) SendPosts(ctx context.Context, region, key string, posts *post.Posts) (api.Receipt, error) {
	total := api.Receipt{Skipped: map[string]int{}}
	runs, err := pack.Split(posts)
	if err != nil {
		return total, err
	}
	key = cmp.Or(key, rand.Text())
	for i, run := range runs {
		receipt, err := c.Send(ctx, region, Batch{Key: fmt.Sprint(key, "/", i), ContentType: api.Packed, Body: pack.Encode(run)})
		if err != nil {
			return total, err
		}
		total.Add(receipt)
	}
	return total, nil
}

// SendWeather returns once any number of observations are durable.
func (c *Client) SendWeather(ctx context.Context, region string, series weather.Series) (api.Receipt, error) {
	// Half the limit fits the smallest body that a server can be set to take.
	const atOnce = api.MaxObservations / 2
	total := api.Receipt{Skipped: map[string]int{}}
	for part := range slices.Chunk(series, atOnce) {
		receipt, err := callWithJSON[api.Receipt](ctx, c, http.MethodPost, regionPath(region)+"/weather", api.Weather{Observations: part})
		if err != nil {
			return total, err
		}
		total.Add(receipt)
	}
	return total, nil
}

// Watermark tells the server that all posts before a time are in.
func (c *Client) Watermark(ctx context.Context, region string, mark api.Watermark) error {
	_, err := callWithJSON[api.Watermark](ctx, c, http.MethodPost, regionPath(region)+"/watermark", mark)
	return err
}

// Events returns all of a region's events, in rank order.
func (c *Client) Events(ctx context.Context, region string) ([]api.EventState, error) {
	var events []api.EventState
	for cursor := ""; ; {
		path := regionPath(region) + "/events?limit=1000&cursor=" + url.QueryEscape(cursor)
		page, err := call[api.EventPage](ctx, c, request{method: http.MethodGet, path: path})
		events, cursor = append(events, page.Events...), page.Next
		if err != nil || cursor == "" {
			return events, err
		}
	}
}

// Export copies a region's stored posts to w, as JSON Lines. It fails if some have been lost.
func (c *Client) Export(ctx context.Context, region string, w io.Writer) error {
	return c.download(ctx, regionPath(region)+"/posts", w)
}

// Salvage is Export for whatever is left of the posts.
func (c *Client) Salvage(ctx context.Context, region string, w io.Writer) error {
	return c.download(ctx, regionPath(region)+"/posts?partial=true", w)
}

func (c *Client) download(ctx context.Context, path string, w io.Writer) error {
	var body io.ReadCloser
	err := c.retry(ctx, func() (err error) {
		body, err = c.send(ctx, request{method: http.MethodGet, path: path})
		return err
	})
	if err != nil {
		return err
	}
	defer body.Close()
	if _, err := io.Copy(w, body); err != nil {
		return fmt.Errorf("the export was cut short: %w", err)
	}
	return nil
}
