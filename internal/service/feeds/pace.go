package feeds

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
)

// longestWait is how long a feed that fails may keep the others of its region from being judged.
const longestWait = 30 * time.Minute

// pace moves a region's watermark with the slowest of its feeds.
type pace struct {
	mu     sync.Mutex
	places []*place
	write  func(context.Context, api.Watermark) error
}

// place is how far one feed has come.
type place struct {
	// mark is the time before which its posts are in. It is zero until the feed has said.
	mark, historyUntil time.Time
	// excused says that the others are not to wait for it.
	excused bool
}

// join comes before the first move.
func (p *pace) join() *place {
	p.places = append(p.places, new(place))
	return p.places[len(p.places)-1]
}

// move changes a feed's place, and writes the watermarks that are then due.
func (p *pace) move(ctx context.Context, change func()) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	var awaited, all, histories []time.Time
	for _, place := range p.places {
		all, histories = append(all, place.mark), append(histories, place.historyUntil)
		if !place.excused {
			awaited = append(awaited, place.mark)
		}
	}
	mark := slices.MaxFunc(all, time.Time.Compare) // with every feed dead, time must still pass for the gap to be told
	if len(awaited) > 0 {
		mark = slices.MinFunc(awaited, time.Time.Compare)
	}
	history := slices.MinFunc([]time.Time{mark, slices.MaxFunc(histories, time.Time.Compare)}, time.Time.Compare)
	if err := p.write(ctx, api.Watermark{Time: history.Truncate(throng.Slot), History: true}); err != nil {
		return err
	}
	return p.write(ctx, api.Watermark{Time: mark.Truncate(throng.Slot)})
}
