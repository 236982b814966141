package live

import (
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

// deskItem is a review as it is stored.
type deskItem struct {
	Born  int64  `json:"born"`
	Event string `json:"event"`
	api.Review
	// Seen is missing from the reviews of older releases.
	Seen sighting `json:"seen,omitzero"`
}

// outgrowth is how many times its excess an event must have to be another matter than the one that was reviewed.
const outgrowth = 3

// sighting is an event as it was at some time.
type sighting struct {
	Round    int     `json:"round,omitempty"`
	Observed int     `json:"observed"`
	Excess   float64 `json:"excess"`
}

func sightingOf(e *event.Event, round int) sighting {
	return sighting{round, e.Observed, math.Abs(float64(e.Observed) - e.Expected)}
}

func (s sighting) farBeyond(earlier sighting) bool {
	return earlier.Excess > 0 && s.Excess >= outgrowth*earlier.Excess
}

// reviewed is what was last said of an event, and how it was then.
type reviewed struct {
	api.Handling
	seen sighting
}

// now returns what still holds of it. A note always does.
func (r reviewed) now(is sighting) api.Handling {
	if r.Handled() && (is.Round > r.seen.Round || is.farBeyond(r.seen)) {
		return api.Handling{Note: r.Note, Lapsed: api.Lapsed{At: r.ReviewedAt, Verdict: r.Verdict, Observed: r.seen.Observed}}
	}
	return r.Handling
}

// passOn gives the review of an event that has joined another to that one, unless it was reviewed itself.
func passOn(byEvent map[string]reviewed, mergedInto func(id string) string) {
	for _, id := range slices.Sorted(maps.Keys(byEvent)) {
		review := byEvent[id]
		review.seen.Round = 0 // the other's rounds are its own
		for into := mergedInto(id); into != ""; into = mergedInto(into) {
			if _, hasOwn := byEvent[into]; hasOwn {
				break
			}
			byEvent[into] = review
		}
	}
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
	byRegion map[regionID]map[string]reviewed
}

func newReviews(store *store) *reviews {
	return &reviews{store: store, byRegion: map[regionID]map[string]reviewed{}}
}

// of returns a copy of what has been done about each of a region's events.
func (r *reviews) of(ctx context.Context, region definition) (map[string]reviewed, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.catchUp(ctx)
	byEvent := map[string]reviewed{}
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
			r.byRegion[region] = map[string]reviewed{}
		}
		r.byRegion[region][item.Event] = reviewed{r.byRegion[region][item.Event].With(item.Review, found.Time.UTC().Truncate(time.Second)), item.Seen}
		r.position = found.Sequence
	}
}
