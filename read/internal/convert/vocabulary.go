package convert

import (
	"sync"

	"github.com/zeebo/xxh3"
)

// noName is the number of a spelling that normalises to nothing.
const noName = -1

// idTable maps 64-bit hashes, never 0, to numbers. It stands in for a map of strings
// because a look-up touches one cache line, and there is one for each tag of each post.
type idTable struct {
	slots []idSlot
	used  int
}

type idSlot struct {
	hash uint64
	id   int32
}

func nameHash(name []byte) uint64 { return xxh3.Hash(name) | 1<<63 }

// find returns the slot that holds hash, or the empty one where it belongs.
func (t *idTable) find(hash uint64) *idSlot {
	mask := uint64(len(t.slots) - 1)
	for at := hash; ; at++ {
		if slot := &t.slots[at&mask]; slot.hash == hash || slot.hash == 0 {
			return slot
		}
	}
}

// reserve makes room for n more hashes.
func (t *idTable) reserve(n int) {
	size := max(len(t.slots), 16)
	for 3*size < 4*(t.used+n) {
		size *= 2
	}
	if old := t.slots; size > len(old) {
		t.slots = make([]idSlot, size)
		for _, slot := range old {
			if slot.hash != 0 {
				*t.find(slot.hash) = slot
			}
		}
	}
}

// Vocabulary numbers names for all workers. The zero value takes them as they are spelled.
type Vocabulary struct {
	Normal func(string) string
	Names  []string

	mu    sync.Mutex
	table idTable
}

// ID returns the number of a spelling.
func (v *Vocabulary) ID(spelling []byte) int32 {
	name := string(spelling)
	if v.Normal != nil {
		name = v.Normal(name)
		if name == "" {
			return noName
		}
	}
	hash := nameHash([]byte(name))
	v.mu.Lock()
	defer v.mu.Unlock()
	v.table.reserve(1)
	slot := v.table.find(hash)
	if slot.hash == 0 {
		*slot = idSlot{hash: hash, id: int32(len(v.Names))}
		v.table.used++
		v.Names = append(v.Names, name)
	}
	return slot.id
}

// speller is one worker's memory of the spellings that it has looked up.
type speller struct {
	shared *Vocabulary
	table  idTable
	hashes []uint64
	ids    []int32
}

// use forgets the spellings of any other vocabulary.
func (s *speller) use(shared *Vocabulary) {
	if s.shared != shared {
		s.shared, s.table = shared, idTable{}
	}
}

// lookUp returns the number of each spelling, in a slice that the next call reuses.
func (s *speller) lookUp(spellings [][]byte) []int32 {
	s.hashes, s.ids = s.hashes[:0], s.ids[:0]
	for _, spelling := range spellings {
		s.hashes = append(s.hashes, nameHash(spelling))
	}
	// With the hashes known, the processor can wait for several slots at once.
	s.table.reserve(len(spellings))
	for i, hash := range s.hashes {
		slot := s.table.find(hash)
		if slot.hash == 0 {
			*slot = idSlot{hash: hash, id: s.shared.ID(spellings[i])}
			s.table.used++
		}
		s.ids = append(s.ids, slot.id)
	}
	return s.ids
}
