package client

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/throng/throng/internal/api"
)

// Packs returns a span's posts as the server stores them, in the order in which they
// came, and the holes that may hide others: records that have expired or been lost.
func (c *Client) Packs(ctx context.Context, region string, from, to time.Time) (packs [][]byte, holes []api.Hole, err error) {
	span := url.Values{"from": {from.UTC().Format(time.RFC3339)}, "to": {to.UTC().Format(time.RFC3339)}}
	err = c.retry(ctx, func() error {
		body, err := c.send(ctx, request{method: http.MethodGet, path: regionPath(region) + "/packs?" + span.Encode()})
		if err != nil {
			return err
		}
		defer body.Close()
		packs = nil
		for lines := json.NewDecoder(body); ; {
			var line api.PackLine
			if err := lines.Decode(&line); err != nil {
				return fmt.Errorf("the stored posts were cut short: %w", err)
			}
			if len(line.Pack) > 0 {
				packs = append(packs, line.Pack)
			}
			if line.Last {
				holes = line.Holes
				return nil
			}
		}
	})
	return packs, holes, err
}

// Keyed returns hashes of ids or authors as the server would store them.
func (c *Client) Keyed(ctx context.Context, hashes []uint64) ([]uint64, error) {
	const inOneRequest = 1 << 16
	keyed := slices.Clone(hashes)
	for part := range slices.Chunk(keyed, inOneRequest) {
		plain, _ := binary.Append(nil, binary.LittleEndian, part) // its type has a fixed size
		answer, err := callWithJSON[api.Hashes](ctx, c, http.MethodPost, "/v1/hashes", api.Hashes{Hashes: plain})
		if err == nil {
			_, err = binary.Decode(answer.Hashes, binary.LittleEndian, part)
		}
		if err != nil {
			return nil, err
		}
	}
	return keyed, nil
}
