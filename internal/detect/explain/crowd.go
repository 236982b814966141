package explain

import (
	"iter"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
)

// crowd counts different witnesses: people or incidents. A post with neither is one of its own.
type crowd struct {
	history *counts.History
	counted map[uint64]clock.Slot
	size    int
}

func (s *Scene) newCrowd() *crowd {
	return &crowd{history: s.Model.View.History, counted: map[uint64]clock.Slot{}}
}

// add takes posts in time order, and returns how many witnesses one adds.
func (c *crowd) add(r row) (added int) {
	witness, slot := c.history.WitnessOf(r.Posts, r.i), clock.SlotOf(r.Time[r.i])
	switch earlier, seen := c.counted[witness.ID]; {
	case witness.ID == 0:
		added = r.WeightOf(r.i)
	case !seen || !witness.Repeats(earlier, slot):
		c.counted[witness.ID], added = slot, 1
	}
	c.size += added
	return added
}

// distinct returns how many different witnesses some posts have.
func (s *Scene) distinct(rows iter.Seq[row]) float64 {
	people := s.newCrowd()
	for r := range rows {
		people.add(r)
	}
	return float64(people.size)
}
