package baseline

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/throng/throng/internal/clock"
)

// Series counts something by slot. It stores only the slots that have a count,
// and sums any span in two searches.
type Series struct {
	// entries holds, in time order, a slot in the high half and the running
	// total before that slot in the low half. Totals may wrap: only their
	// differences are used.
	entries []int64
	total   uint32
	last    clock.Slot // that of the last entry, which is seldom in the cache

	// index[i] is the first entry at or after slot first + i<<shift. It spares a
	// long series the cache misses of a binary search, and may cover only its start.
	shift uint8
	first clock.Slot
	index []int32
}

// reindex makes searches quick for the entries that the series has now.
func (s *Series) reindex() {
	const entriesPerBucket = 6
	if s.index = s.index[:0]; len(s.entries) < 4*entriesPerBucket {
		s.index = nil
		return
	}
	s.first = slotOf(s.entries[0])
	slots := int(s.last - s.first)
	s.shift = uint8(bits.Len(uint(slots * entriesPerBucket / len(s.entries))))
	s.index = slices.Grow(s.index, slots>>s.shift+1)
	for i, e := range s.entries {
		for len(s.index) <= int(slotOf(e)-s.first)>>s.shift {
			s.index = append(s.index, int32(i))
		}
	}
}

func entry(slot clock.Slot, before uint32) int64 { return int64(slot)<<32 | int64(before) }

func slotOf(entry int64) clock.Slot { return clock.Slot(entry >> 32) }

// Empty reports whether the series has no count.
func (s *Series) Empty() bool { return len(s.entries) == 0 }

// Add counts n more in a slot. It is quickest for the latest slot.
func (s *Series) Add(slot clock.Slot, n int) {
	switch length := len(s.entries); {
	case length == 0 || slot > s.last:
		if length == cap(s.entries) { // a quarter, not append's doubling: series are most of a region's memory
			s.entries = append(slices.Grow([]int64(nil), length+length/4+2), s.entries...)
		}
		s.entries, s.last = append(s.entries, entry(slot, s.total)), slot
	case slot < s.last:
		at := s.search(slot)
		if slotOf(s.entries[at]) != slot {
			s.entries, s.index = slices.Insert(s.entries, at, entry(slot, s.before(at))), nil
		}
		for i := at + 1; i < len(s.entries); i++ {
			s.entries[i] = entry(slotOf(s.entries[i]), s.before(i)+uint32(n))
		}
	}
	s.total += uint32(n)
}

// Sum returns the count in a span.
func (s *Series) Sum(span clock.Span) float64 {
	from := s.search(span.From)
	return float64(s.before(s.searchNear(span.To, from)) - s.before(from))
}

// sums returns the count in a span, and in the wider span around it.
func (s *Series) sums(span, wider clock.Span) (inner, outer float64) {
	a := s.search(wider.From)
	b := s.searchNear(span.From, a)
	c := s.searchNear(span.To, b)
	d := s.searchNear(wider.To, c)
	return float64(s.before(c) - s.before(b)), float64(s.before(d) - s.before(a))
}

// All yields each slot of the span that has a count, with the count.
func (s *Series) All(span clock.Span) iter.Seq2[clock.Slot, int] {
	return func(yield func(clock.Slot, int) bool) {
		for i := s.search(span.From); i < len(s.entries) && slotOf(s.entries[i]) < span.To; i++ {
			if !yield(slotOf(s.entries[i]), int(s.before(i+1)-s.before(i))) {
				return
			}
		}
	}
}

// subtract takes away the counts of a series that is part of this one.
func (s *Series) subtract(part *Series) {
	var rest Series
	for i, e := range s.entries {
		if n := int(s.before(i+1)-s.before(i)) - int(part.Sum(slotOf(e).Span())); n > 0 {
			rest.Add(slotOf(e), n)
		}
	}
	*s = rest
}

// forget drops the slots before the given one.
func (s *Series) forget(before clock.Slot) {
	if s.entries = s.entries[s.searchNear(before, 0):]; len(s.entries) == 0 {
		s.entries = nil
	}
	s.index = s.index[:0]
}

func (s *Series) before(i int) uint32 {
	if i == len(s.entries) {
		return s.total
	}
	return uint32(s.entries[i])
}

// search returns the position of the first entry at or after the slot.
func (s *Series) search(slot clock.Slot) int {
	from, to := 0, len(s.entries)
	if len(s.index) > 0 {
		bucket := min(int(max(slot, s.first)-s.first)>>s.shift, len(s.index)-1)
		if from = int(s.index[bucket]); bucket+1 < len(s.index) {
			to = int(s.index[bucket+1])
		}
	}
	// slices.BinarySearch, but without the branch that it mispredicts half the time.
	key := entry(slot, 0)
	for n := to - from; n > 0; {
		half := n / 2
		from += (n - half) & int((s.entries[from+half]-key)>>63)
		n = half
	}
	return from
}

// searchNear is search for a slot that is likely to be only a few entries after the given position.
func (s *Series) searchNear(slot clock.Slot, from int) int {
	const stride = 12
	key := entry(slot, 0)
	if from+stride < len(s.entries) && s.entries[from+stride] < key {
		return s.search(slot)
	}
	for from < len(s.entries) && s.entries[from] < key {
		from++
	}
	return from
}

// Running is a dense running total: what Series is for things that happen in most slots.
type Running struct {
	First  clock.Slot
	Before []float64 // Before[i] is the total before slot First+i
}

// Add counts more in a slot, which must not be before the first one added.
func (r *Running) Add(slot clock.Slot, amount float64) {
	if len(r.Before) == 0 {
		r.First, r.Before = slot, []float64{0}
	}
	after := int(slot-r.First) + 1
	for len(r.Before) <= after {
		r.Before = append(r.Before, r.Before[len(r.Before)-1])
	}
	for i := after; i < len(r.Before); i++ {
		r.Before[i] += amount
	}
}

// Until returns the total before a slot.
func (r *Running) Until(slot clock.Slot) float64 {
	if len(r.Before) == 0 {
		return 0
	}
	return r.Before[min(max(int(slot-r.First), 0), len(r.Before)-1)]
}

// Sum returns the total in a span.
func (r *Running) Sum(span clock.Span) float64 { return r.Until(span.To) - r.Until(span.From) }

// subtract takes away the counts of a series that is part of this total.
func (r *Running) subtract(part *Series) {
	for i := range r.Before {
		r.Before[i] -= part.Sum(clock.Span{From: r.First, To: r.First + clock.Slot(i)})
	}
}

func (r *Running) forget(before clock.Slot) {
	if n := min(int(before-r.First), len(r.Before)-1); n > 0 {
		r.First, r.Before = r.First+clock.Slot(n), r.Before[n:]
	}
}
