package baseline

import (
	"math"

	"github.com/throng/throng/internal/clock"
)

// Arrivals is who was counted in one slot. Each of its lists names an id once.
type Arrivals struct {
	Slot  clock.Slot
	Cells []Tally // the finest cells; NoCell for people known only to be in the city
	Tags  []Tally
	Feeds []Tally // the named sources
	// Posts counts everything that came in, repeats of one person too.
	Posts int
}

// Tally is a count of one cell, tag or feed.
type Tally struct{ ID, Count int32 }

// Tallier adds to one list of tallies at a time. It remembers where each id is, and needs no clearing between lists.
type Tallier struct{ at []int32 }

// Add counts n more of an id, which is at least NoCell.
func (t *Tallier) Add(list []Tally, id int32, n int) []Tally {
	if short := int(id-NoCell) + 1 - len(t.at); short > 0 {
		t.at = append(t.at, make([]int32, short)...)
	}
	at := &t.at[id-NoCell]
	if int(*at) >= len(list) || list[*at].ID != id {
		*at, list = int32(len(list)), append(list, Tally{ID: id})
	}
	list[*at].Count = int32(min(int(list[*at].Count)+n, math.MaxInt32))
	return list
}
