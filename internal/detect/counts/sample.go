package counts

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

const (
	// CommonTags is how many tags are followed place by place. A cluster of a rarer one stands out citywide.
	CommonTags = 128
	// A sample holds up to fullSample uses. Each night, a stream thins the common tags' to equal parts of commonSamples, and another's to rareSample.
	fullSample, commonSamples, rareSample = 16384, CommonTags * 1024, 32
)

// Use is when and in which of the finest cells a tag was used.
type Use struct {
	Slot clock.Slot
	X, Y int16 // these wrap every 6,500 km
}

// NewUse returns a use in one of the finest cells.
func NewUse(slot clock.Slot, cell Square) Use { return Use{slot, int16(cell.X), int16(cell.Y)} }

// Cell returns where the use was.
func (u Use) Cell() Square { return Square{X: int32(u.X), Y: int32(u.Y), Side: 1} }

// Lot returns a number that looks random, and does not depend on the order of the input.
func (u Use) Lot() uint64 {
	return mix(uint64(uint32(u.Slot))<<32 | uint64(uint16(u.X))<<16 | uint64(uint16(u.Y)))
}

// Sample says where a tag is used: it holds one use in 2^Halvings, chosen by lot.
type Sample struct {
	Uses []Use
	// Lives has, for each use, how many halvings it survives.
	Lives    []uint8
	Halvings uint8
	// Hash is that of the tag's name. It is here since counting a use reads both.
	Hash uint8
}

// Unsampled is the Halvings of a sample that takes nothing.
const Unsampled = math.MaxUint8

// Foresee leaves out of the sampling those tags of an archive that cannot be common.
func (t *Tags) Foresee(parts []*post.Posts) {
	const margin = 2 // some of a tag's uses are one person's again and again
	uses := make([]int32, len(t.Samples))
	for _, posts := range parts {
		for _, tag := range posts.Tags.All() {
			uses[tag]++
		}
	}
	ranked := slices.Sorted(slices.Values(uses))
	for id, n := range uses {
		if n < ranked[max(0, len(ranked)-margin*CommonTags)] {
			t.Samples[id].Halvings = Unsampled
		}
	}
}

// Draw returns up to n of the uses, by lot.
func (s *Sample) Draw(n int) []Use {
	few := Sample{Uses: slices.Clone(s.Uses), Lives: slices.Clone(s.Lives), Halvings: s.Halvings}
	few.thin(2 * n)
	uses := slices.SortedFunc(slices.Values(few.Uses), func(a, b Use) int { return cmp.Compare(a.Lot(), b.Lot()) })
	return slices.Clone(uses[:min(len(uses), n)])
}

func (s *Sample) add(u Use, lot uint64) {
	if lives := uint8(bits.LeadingZeros64(lot)); lives >= s.Halvings {
		s.Uses, s.Lives = appendTight(s.Uses, u), appendTight(s.Lives, lives)
		s.thin(fullSample)
	}
}

func (s *Sample) thin(most int) {
	for len(s.Uses) > most {
		s.Halvings++
		s.keep(clock.Always.From)
	}
}

// keep drops the uses before a slot, and those that have run out of lives.
func (s *Sample) keep(from clock.Slot) {
	kept := 0
	for i, use := range s.Uses {
		if use.Slot >= from && s.Lives[i] >= s.Halvings {
			s.Uses[kept], s.Lives[kept] = use, s.Lives[i]
			kept++
		}
	}
	s.Uses, s.Lives = s.Uses[:kept], s.Lives[:kept]
}

// in returns the series of the sampled uses in a square.
func (s *Sample) in(square Square) *Series {
	var entries []Entry
	for _, use := range s.Uses {
		if square.Holds(use.Cell()) {
			entries = append(entries, Entry{use.Slot, 1})
		}
	}
	var series Series
	series.Merge(entries)
	return &series
}

// Common returns the most used tags, in order of name. Samples are of rows, so where those stand for many posts there are none.
func (h *History) Common() []int32 {
	if h.Posts > h.Rows {
		return nil
	}
	return h.Tags.common()
}

func (t *Tags) common() (ids []int32) {
	const fewest = 20 // uses, to say where a tag is usual
	size := func(id int32) int { return len(t.Samples[id].Uses) << t.Samples[id].Halvings }
	for id := range int32(len(t.Samples)) {
		if len(t.Samples[id].Uses) > 0 && size(id) >= fewest {
			ids = append(ids, id)
		}
	}
	byName := func(a, b int32) int { return cmp.Compare(t.Names[a], t.Names[b]) }
	slices.SortFunc(ids, func(a, b int32) int {
		if size(a) != size(b) {
			return cmp.Compare(size(b), size(a))
		}
		return byName(a, b)
	})
	ids = ids[:min(len(ids), CommonTags)]
	slices.SortFunc(ids, byName)
	return ids
}

// forgetUses drops the uses before a slot, and thins the samples of the tags that are not common.
func (t *Tags) forgetUses(before clock.Slot) {
	most, common := slices.Repeat([]int{rareSample}, len(t.Samples)), t.common()
	for _, id := range common {
		most[id] = commonSamples / len(common)
	}
	for id := range t.Samples {
		s := &t.Samples[id]
		s.keep(before)
		s.thin(most[id])
		if len(s.Uses) == 0 {
			s.Halvings = 0
		}
		if cap(s.Uses) > len(s.Uses)*9/8 {
			s.Uses, s.Lives = slices.Clone(s.Uses), slices.Clone(s.Lives)
		}
	}
}
