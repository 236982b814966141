package live

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/throng/throng/internal/api"
)

// deskItem is a review as it is stored.
type deskItem struct {
	Born  int64  `json:"born"`
	Event string `json:"event"`
	api.Review
}

// regionID tells a region from an earlier one of the same name.
type regionID struct {
	name string
	born int64
}

func (d definition) id() regionID { return regionID{d.Name, d.Born} }

// reviews is the outcome of all regions' reviews, as far as they have been read.
type reviews struct {
	store *store

	mu       sync.Mutex
	position uint64
	byRegion map[regionID]map[string]api.Handling
}

func newReviews(store *store) *reviews {
	return &reviews{store: store, byRegion: map[regionID]map[string]api.Handling{}}
}

// of returns a copy of what has been done about each of a region's events.
func (r *reviews) of(ctx context.Context, region definition) (map[string]api.Handling, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.catchUp(ctx)
	byEvent := map[string]api.Handling{}
	maps.Copy(byEvent, r.byRegion[region.id()])
	return byEvent, err
}

func (r *reviews) catchUp(ctx context.Context) error {
	for {
		found, err := r.store.next(ctx, deskStream, deskPrefix+"*", r.position)
		if found == nil || err != nil {
			return err
		}
		var item deskItem
		if err := json.Unmarshal(found.Data, &item); err != nil {
			return err
		}
		region := regionID{strings.TrimPrefix(found.Subject, deskPrefix), item.Born}
		if r.byRegion[region] == nil {
			r.byRegion[region] = map[string]api.Handling{}
		}
		r.byRegion[region][item.Event] = r.byRegion[region][item.Event].With(item.Review, found.Time.UTC().Truncate(time.Second))
		r.position = found.Sequence
	}
}
