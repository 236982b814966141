package counts

import (
	"github.com/throng/throng/internal/locale/clock"
)

// People is a hash table of the authors seen lately. Unlike a map, it sheds those
// who would be counted afresh in any case whenever it fills, at no cost of its own.
type People struct {
	Table []Person // an empty place has no author
	Used  int
	spare []Person
}

// find returns an author's record, which is valid until the next call, or nil for no author.
func (p *People) find(author uint64, now clock.Slot) *Person {
	if author == 0 {
		return nil
	}
	if 4*p.Used >= 3*len(p.Table) {
		p.shed(now)
	}
	person := p.place(author)
	if person.Author == 0 {
		person.Author = author
		p.Used++
	}
	return person
}

func (p *People) place(author uint64) *Person {
	at := spread(author, len(p.Table))
	for p.Table[at].Author != 0 && p.Table[at].Author != author {
		at++
		if at == len(p.Table) {
			at = 0
		}
	}
	return &p.Table[at]
}

func (p *People) shed(now clock.Slot) {
	const least = 1024
	kept := p.spare[:0]
	for i := range p.Table {
		if p.Table[i].Author != 0 && p.Table[i].remembered(now) {
			kept = append(kept, p.Table[i])
		}
	}
	if size := max(least, 2*len(kept)); size > len(p.Table) || 3*size < 2*len(p.Table) {
		p.Table = make([]Person, size+size/16)
	}
	clear(p.Table)
	p.Used, p.spare = len(kept), kept
	for _, person := range kept {
		*p.place(person.Author) = person
	}
}

func (p *Person) remembered(now clock.Slot) bool {
	until := p.Until
	for _, visit := range p.Visits {
		until = max(until, visit.Until)
	}
	return until > now
}
