package counts

import (
	"math"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
)

// Arrivals is who was counted in one slot. Each of its lists names an id once.
type Arrivals struct {
	Slot  clock.Slot
	Cells []Tally // the finest cells; NoCell for people known only to be in the city
	Tags  []Tally
	Feeds []Tally // the named sources
	// Posts counts everything that came in, repeats of one person too, and Rows the rows that stood for it.
	Posts, Rows int
}

// Clone returns a copy that shares no memory.
func (a Arrivals) Clone() Arrivals {
	a.Cells, a.Tags, a.Feeds = slices.Clone(a.Cells), slices.Clone(a.Tags), slices.Clone(a.Feeds)
	return a
}

// Packed is arrivals in half their room. An archive holds those of every slot.
type Packed struct {
	Slot        clock.Slot
	Posts, Rows int
	// Each tally is its id less NoCell, doubled, plus one if a count other than 1 follows.
	cells, tags, feeds []uint32
}

// Pack returns the arrivals packed.
func (a *Arrivals) Pack() Packed {
	return Packed{a.Slot, a.Posts, a.Rows, packTallies(a.Cells), packTallies(a.Tags), packTallies(a.Feeds)}
}

func packTallies(tallies []Tally) []uint32 {
	size := len(tallies)
	for _, t := range tallies {
		if t.Count != 1 {
			size++
		}
	}
	packed := make([]uint32, 0, size)
	for _, t := range tallies {
		if id := uint32(t.ID-NoCell) << 1; t.Count == 1 {
			packed = append(packed, id)
		} else {
			packed = append(packed, id|1, uint32(t.Count))
		}
	}
	return packed
}

// Unpack replaces some arrivals, and uses their room again.
func (p *Packed) Unpack(into *Arrivals) {
	*into = Arrivals{p.Slot, unpackTallies(into.Cells, p.cells), unpackTallies(into.Tags, p.tags), unpackTallies(into.Feeds, p.feeds), p.Posts, p.Rows}
}

func unpackTallies(room []Tally, packed []uint32) []Tally {
	tallies := room[:0]
	for i := 0; i < len(packed); i++ {
		t := Tally{ID: int32(packed[i]>>1) + NoCell, Count: 1}
		if packed[i]&1 == 1 {
			i++
			t.Count = int32(packed[i])
		}
		tallies = append(tallies, t)
	}
	return tallies
}

// People returns everyone who was counted.
func (a *Arrivals) People() (people int) {
	for _, cell := range a.Cells {
		people += int(cell.Count)
	}
	return people
}

// Tally is a count of one cell, block, tag or feed.
type Tally struct{ ID, Count int32 }

// Tallier adds up counts by id, for one list of tallies at a time.
type Tallier struct {
	counts []int32
	ids    []int32
}

// Add counts n more of an id, which is at least NoCell. There must be some.
func (t *Tallier) Add(id int32, n int) {
	if short := int(id-NoCell) + 1 - len(t.counts); short > 0 {
		t.counts = append(t.counts, make([]int32, short)...)
	}
	count := &t.counts[id-NoCell]
	// An id that is not new is taken off again. That needs no branch, which would be mispredicted.
	t.ids = append(t.ids, id)[:len(t.ids)+int(uint32(*count-1)>>31)]
	*count = int32(min(int(*count)+n, math.MaxInt32))
}

// Take appends the tallies to a list, and begins the next.
func (t *Tallier) Take(into []Tally) []Tally {
	for _, id := range t.ids {
		into, t.counts[id-NoCell] = append(into, Tally{id, t.counts[id-NoCell]}), 0
	}
	t.ids = t.ids[:0]
	return into
}

// Pyramid adds up the counts of the finest cells at every level.
type Pyramid struct {
	cells   []Tally
	starts  [Levels + 1]int // of each level among the cells
	tallier Tallier
}

// Sum returns the tallies of all levels, finest first, without the cells to leave
// out. They are valid until the next call.
func (p *Pyramid) Sum(g *Grid, finest []Tally, leftOut []int32) []Tally {
	p.cells = p.cells[:0]
	for _, cell := range finest {
		if cell.ID != NoCell && !slices.Contains(leftOut, cell.ID) {
			p.cells = append(p.cells, cell)
		}
	}
	p.starts[1] = len(p.cells)
	for level := 1; level < Levels; level++ {
		for _, cell := range p.Level(level - 1) {
			p.tallier.Add(g.Links[cell.ID].Parent, int(cell.Count))
		}
		p.cells = p.tallier.Take(p.cells)
		p.starts[level+1] = len(p.cells)
	}
	return p.cells
}

// Level returns the tallies of one level of the last sum.
func (p *Pyramid) Level(level int) []Tally { return p.cells[p.starts[level]:p.starts[level+1]] }
