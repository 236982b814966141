package witness

import (
	"iter"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

// Crowd counts different witnesses: people or incidents. A post with neither is one of its own.
type Crowd struct {
	Size    int
	history *counts.History
	counted map[uint64]clock.Slot
}

// NewCrowd returns a crowd of nobody.
func (p *Posts) NewCrowd() *Crowd {
	return &Crowd{history: p.View.History, counted: map[uint64]clock.Slot{}}
}

// Add takes posts in time order, and returns how many witnesses one adds.
func (c *Crowd) Add(r Row) (added int) {
	witness := c.history.WitnessOf(r.Posts, r.I)
	switch earlier, seen := c.counted[witness.ID]; {
	case witness.ID == 0:
		added = r.WeightOf(r.I)
	case !seen || !witness.Repeats(earlier, r.Slot()):
		c.counted[witness.ID], added = r.Slot(), 1
	}
	c.Size += added
	return added
}

// Distinct returns how many different witnesses some posts have.
func (p *Posts) Distinct(rows iter.Seq[Row]) float64 {
	people := p.NewCrowd()
	for r := range rows {
		people.Add(r)
	}
	return float64(people.Size)
}

// Arrivals returns when the different witnesses of some posts, which are in time order, were first seen.
func (p *Posts) Arrivals(rows iter.Seq[Row]) *counts.Series {
	var series counts.Series
	var next counts.Entry
	people := p.NewCrowd()
	for r := range rows {
		if r.Slot() != next.Slot {
			series.Add(next)
			next = counts.Entry{Slot: r.Slot()}
		}
		next.Count += uint32(people.Add(r))
	}
	series.Add(next)
	return &series
}
