package collect

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/region"
)

// Source is a feed as the user names it. Making one takes no request.
type Source interface {
	// Query says what is being collected. A cursor holds for one query only.
	Query() string
}

// surveyed is a source that must be asked about itself before its first poll.
type surveyed interface {
	// survey fills in what the memory lacks.
	survey(ctx context.Context, memory *Memory) error
	feed(cursor *Cursor, zone *time.Location) Feed
}

// Memory is what a source has told of itself, and what it showed last. It is saved with the cursor.
type Memory struct {
	Zone string `json:"zone,omitempty"`
	// Active says that the feed drops its rows within days.
	Active bool  `json:"active,omitempty"`
	Polls  Polls `json:"polls,omitzero"`
	// Newest has the ids of the latest rows that have been seen, and their Unix times.
	Newest map[string]int64 `json:"newest,omitempty"`
	Docks  map[string]*Dock `json:"docks,omitempty"`
}

// Start returns a source's feed, and the city's zone. That is the one given, or else
// the one that the source tells. Only a new collection makes a request.
func Start(ctx context.Context, source Source, cursor *Cursor, zone *time.Location) (Feed, *time.Location, error) {
	s, asks := source.(surveyed)
	if !asks {
		return source.(Feed), zone, nil
	}
	memory := &cursor.Memory
	if zone != nil && cursor.IsNew() {
		memory.Zone = zone.String()
	} else if zone != nil && zone.String() != memory.Zone {
		return nil, nil, fmt.Errorf("this collection keeps %s time, not %s", memory.Zone, zone)
	}
	if cursor.IsNew() {
		if err := s.survey(ctx, memory); err != nil {
			return nil, nil, err
		}
	}
	zone, err := time.LoadLocation(memory.Zone)
	if err != nil || memory.Zone == "" {
		return nil, nil, errors.New("the feed does not tell its time zone; give the city's zone, or an area")
	}
	return s.feed(cursor, zone), zone, nil
}

// learnZone takes the zone, if none is known, from the middle of some rows.
func (m *Memory) learnZone(items []Item) error {
	var lats, lons []geo.E7
	for _, item := range items {
		if item.Fault == "" && item.isPlaced() {
			lats, lons = append(lats, geo.ToE7(item.Lat)), append(lons, geo.ToE7(item.Lon))
		}
	}
	if m.Zone != "" || len(lats) == 0 {
		return nil
	}
	zone, err := region.ZoneAt(geo.Median(lats, lons))
	if err == nil {
		m.Zone = zone.String()
	}
	return err
}

// nameOf returns what a feed's posts give as their source.
func nameOf(address *url.URL) string { return strings.TrimPrefix(address.Hostname(), "www.") }

// Timing is how a kind of feed is best polled: see [Options] and [ServerOptions].
type Timing struct{ Overlap, Lateness, Patience time.Duration }

// TimingOf returns what suits a feed.
func TimingOf(feed Source) Timing {
	timing := Timing{Overlap: 24 * time.Hour, Lateness: 15 * time.Minute, Patience: 36 * time.Hour}
	switch feed := feed.(type) {
	case *Flickr:
		timing.Overlap, timing.Lateness = 6*time.Hour, 24*time.Hour
	case *dockFeed: // a quarter hour is written once, and whole
		timing = Timing{Patience: longestSpread}
	case *snapshotFeed:
		if feed.current {
			timing.Patience = 3 * time.Hour
		}
	}
	return timing
}
