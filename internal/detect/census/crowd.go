package census

import (
	"math/bits"
	"slices"

	"github.com/throng/throng/post"
)

// crowd counts the visits of each person among some. It is a hash table that is cleared in proportion to their number.
type crowd struct{ people []person }

type person struct {
	author  uint64
	visits  int32
	exposed bool
}

func (c *crowd) count(visits []visit) {
	size := 2 << bits.Len(uint(len(visits)))
	c.people = slices.Grow(c.people[:0], size)[:size]
	clear(c.people)
	for _, one := range visits {
		c.of(one.author).visits++
	}
}

func (c *crowd) of(author uint64) *person {
	const golden = 0x9e3779b97f4a7c15
	at := int(author*golden>>32) & (len(c.people) - 1)
	for c.people[at].author != 0 && c.people[at].author != author {
		at = (at + 1) & (len(c.people) - 1)
	}
	c.people[at].author = author
	return &c.people[at]
}

// expose moves to the front the visits of those whom the others do not hide, and returns how many they are. A person
// is hidden who makes no more than a fifth of the visits, and has no routine at an hour of the day when few others come.
func (c *crowd) expose(visits []visit) (exposed int) {
	for len(visits)-exposed >= post.MinCrowd {
		rest := visits[exposed:]
		if !c.mark(rest) {
			return exposed
		}
		for i, one := range rest {
			if c.of(one.author).exposed {
				visits[exposed], rest[i] = one, visits[exposed]
				exposed++
			}
		}
	}
	return len(visits)
}

// mark marks those who stand out among some visits, and reports whether any do.
func (c *crowd) mark(visits []visit) (found bool) {
	type personHour struct {
		author uint64
		hour   uint32
	}
	c.count(visits)
	var byHour [1 << hourBits]int
	for _, one := range visits {
		byHour[one.hour()]++
	}
	var habits map[personHour]int
	for _, one := range visits {
		who := c.of(one.author)
		switch own := int(who.visits); {
		case post.MinCrowd*own > len(visits):
			who.exposed, found = true, true
		case own >= routine && post.MinCrowd*own > byHour[one.hour()]:
			if habits == nil {
				habits = map[personHour]int{}
			}
			key := personHour{one.author, one.hour()}
			habits[key]++
			if habits[key] >= routine && post.MinCrowd*habits[key] > byHour[one.hour()] {
				who.exposed, found = true, true
			}
		}
	}
	return found
}
