package counts

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"sort"

	"github.com/throng/throng/internal/locale/clock"
)

// Series counts something by slot, in about a byte for each slot that has a count.
//
// Data is cut into chunks, so that a search can skip to the right one. A chunk begins with
// the slot before its first entry, and is padded with zeros. The entries are in the bytes of [codes].
type Series struct {
	Data []byte
	Last clock.Slot
	// Size is how many slots have a count. It ranks series without reading them.
	Size int32
}

const chunkBytes, headBytes = 64, 4

// Entry is the count of one slot.
type Entry struct {
	Slot  clock.Slot
	Count uint32
}

// Add counts a slot that is later than every other.
func (s *Series) Add(e Entry) { s.add(e, tight) }

// A series that is full grows by one part in so many. A server holds hundreds of regions' series, and an archive fills its own in a hurry.
const tight, roomy = 16, 2

func (s *Series) add(e Entry, parts int) {
	if e.Count == 0 {
		return
	}
	s.Size++
	// Most entries are of one byte, and there is room for it.
	if n, step := len(s.Data), uint32(e.Slot-s.Last); step <= shortSteps && e.Count <= smallCounts && n%chunkBytes != 0 && n < cap(s.Data) {
		s.Data, s.Last = append(s.Data, opener(step, e.Count)), e.Slot
		return
	}
	var buffer [2 * chunkBytes]byte
	entry := appendEntry(buffer[:0], uint32(e.Slot-s.Last), e.Count)
	if room := -len(s.Data) & (chunkBytes - 1); len(entry) > room {
		entry = binary.LittleEndian.AppendUint32(append(buffer[:0], make([]byte, room)...), uint32(e.Slot-1))
		entry = appendEntry(entry, 1, e.Count)
	}
	if length := len(s.Data) + len(entry); length > cap(s.Data) {
		s.Data = append(slices.Grow([]byte(nil), length+length/parts), s.Data...)
	}
	s.Data, s.Last = append(s.Data, entry...), e.Slot
}

// Merge counts entries of any slots.
func (s *Series) Merge(entries []Entry) {
	entries = s.Read(entries, clock.Always)
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Slot, b.Slot) })
	*s = Series{}
	for i, e := range entries {
		if i+1 < len(entries) && entries[i+1].Slot == e.Slot {
			entries[i+1].Count += e.Count
		} else {
			s.Add(e)
		}
	}
}

func (s *Series) head(chunk int) clock.Slot {
	return clock.Slot(binary.LittleEndian.Uint32(s.Data[chunk*chunkBytes:]))
}

func (s *Series) codesOf(chunk int) []byte {
	return s.Data[chunk*chunkBytes+headBytes : min((chunk+1)*chunkBytes, len(s.Data))]
}

// chunkOf returns the chunk in which a search for the slot begins.
func (s *Series) chunkOf(slot clock.Slot) int {
	chunks := (len(s.Data) + chunkBytes - 1) / chunkBytes
	return sort.Search(chunks-1, func(i int) bool { return s.head(i+1) >= slot })
}

// chunks yields the head and the codes of each chunk that may have entries in a span.
func (s *Series) chunks(span clock.Span) iter.Seq2[clock.Slot, []byte] {
	return func(yield func(clock.Slot, []byte) bool) {
		if s.Last < span.From {
			return
		}
		for chunk := s.chunkOf(span.From); chunk*chunkBytes < len(s.Data) && s.head(chunk)+1 < span.To; chunk++ {
			if !yield(s.head(chunk), s.codesOf(chunk)) {
				return
			}
		}
	}
}

// Read appends the entries of a span, in time order.
func (s *Series) Read(into []Entry, span clock.Span) []Entry {
	var buffer [chunkBytes]Entry
	for head, data := range s.chunks(span) {
		entries := decode(&buffer, head, data)
		for len(entries) > 0 && entries[len(entries)-1].Slot >= span.To {
			entries = entries[:len(entries)-1]
		}
		for len(entries) > 0 && entries[0].Slot < span.From {
			entries = entries[1:]
		}
		into = append(into, entries...)
	}
	return into
}

// Sum returns the count in a span.
func (s *Series) Sum(span clock.Span) float64 {
	var sum uint64
	for slot, data := range s.chunks(span) {
		for _, b := range data {
			slot += codes[b].step
			if slot >= span.To {
				break
			}
			if slot >= span.From {
				sum += uint64(codes[b].count)
			}
		}
	}
	return float64(sum)
}

// Scatter adds the count of each slot from the first on, times a factor, to the bin that is given for that slot.
func (s *Series) Scatter(bins []uint32, first clock.Slot, binOf []int32, factor uint32) {
	for slot, data := range s.chunks(clock.Span{From: first, To: first + clock.Slot(len(binOf))}) {
		scatter(bins, binOf, slot-first, data, factor)
	}
}

// forget frees the whole chunks before a slot.
func (s *Series) forget(before clock.Slot) {
	if len(s.Data) == 0 || s.Last < before {
		*s = Series{}
		return
	}
	kept := s.chunkOf(before)
	for chunk := range kept {
		s.Size -= int32(len(decode(new([chunkBytes]Entry), 0, s.codesOf(chunk))))
	}
	s.Data = s.Data[:copy(s.Data, s.Data[kept*chunkBytes:])]
}
