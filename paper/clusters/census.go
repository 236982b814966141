package clusters

import (
	"math/bits"
	"slices"
)

// census picks one post of each person in each crowd, by lot, reusing its memory.
type census struct {
	picks []pick
	table []int32 // a hash table of indexes into picks, plus one
}

type pick struct {
	author      uint64
	crowd, site int32
}

const golden = 0x9e3779b97f4a7c15

func (c *census) begin(rows int) {
	size := 2 << bits.Len(uint(rows))
	c.picks, c.table = c.picks[:0], slices.Grow(c.table[:0], size)[:size]
	clear(c.table)
}

// count enters a row at a site into one of the numbered crowds.
func (c *census) count(s *sites, row int, site int32, number int, into *crowd) {
	if !into.people.Met() {
		into.people.Add(s.posts, row)
	}
	author := s.posts.AuthorOf(row)
	if author == 0 {
		into.shown.Add(s.points[site].Vector, s.posts.WeightOf(row))
		return
	}
	for probe := (author + uint64(number)) * golden >> 32; ; probe++ {
		entry := &c.table[probe&uint64(len(c.table)-1)]
		if *entry == 0 {
			c.picks = append(c.picks, pick{author, int32(number), site})
			*entry = int32(len(c.picks))
			return
		}
		if p := &c.picks[*entry-1]; p.author == author && int(p.crowd) == number {
			if s.places[site].lot() < s.places[p.site].lot() {
				p.site = site
			}
			return
		}
	}
}

// end adds the picks to their crowds.
func (c *census) end(s *sites, numbered func(int32) *crowd) {
	for _, p := range c.picks {
		numbered(p.crowd).shown.Add(s.points[p.site].Vector, 1)
	}
}

func (p place) lot() uint64 { return (uint64(uint32(p.lat))<<32 | uint64(uint32(p.lon))) * golden }
