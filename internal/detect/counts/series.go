package counts

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/throng/throng/internal/clock"
)

// Series counts something by slot, in about a byte for each slot that has a count.
//
// Data is cut into chunks, so that a search can skip to the right one. A chunk
// begins with the slot before its first entry, and is padded with zeros. An entry
// is a varint of four times the slots since the last one, plus the count less one;
// from a count of four, the rest follows in a second varint.
type Series struct {
	Data []byte
	Last clock.Slot
}

const (
	chunkBytes, headBytes = 64, 4
	inlineBits            = 2
	inlineCounts          = 1 << inlineBits
)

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
	// Most entries are of one byte, and there is room for it.
	if n, step := len(s.Data), uint32(e.Slot-s.Last); step < 0x80>>inlineBits && e.Count < inlineCounts && n%chunkBytes != 0 && n < cap(s.Data) {
		s.Data, s.Last = append(s.Data, byte(step<<inlineBits|(e.Count-1))), e.Slot
		return
	}
	var buffer [2 * binary.MaxVarintLen64]byte
	entry := appendEntry(buffer[:0], e.Slot-s.Last, e.Count)
	if room := -len(s.Data) & (chunkBytes - 1); len(entry) > room {
		entry = binary.LittleEndian.AppendUint32(make([]byte, room, 2*chunkBytes), uint32(e.Slot-1))
		entry = appendEntry(entry, 1, e.Count)
	}
	if length := len(s.Data) + len(entry); length > cap(s.Data) {
		s.Data = append(slices.Grow([]byte(nil), length+length/parts), s.Data...)
	}
	s.Data, s.Last = append(s.Data, entry...), e.Slot
}

func appendEntry(data []byte, step clock.Slot, count uint32) []byte {
	data = binary.AppendUvarint(data, uint64(uint32(step))<<inlineBits|uint64(min(count, inlineCounts)-1))
	if count >= inlineCounts {
		data = binary.AppendUvarint(data, uint64(count-inlineCounts))
	}
	return data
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

// chunkOf returns the chunk in which a search for the slot begins.
func (s *Series) chunkOf(slot clock.Slot) int {
	chunks := (len(s.Data) + chunkBytes - 1) / chunkBytes
	return sort.Search(chunks-1, func(i int) bool { return s.head(i+1) >= slot })
}

// Read appends the entries of a span, in time order.
func (s *Series) Read(into []Entry, span clock.Span) []Entry {
	if len(s.Data) == 0 || s.Last < span.From {
		return into
	}
	for chunk, more := s.chunkOf(span.From), true; more; chunk++ {
		into, more = s.readChunk(into, chunk, span)
	}
	return into
}

// Each is Read for a long span. It hands the entries over a few at a time, in a buffer that it uses again.
func (s *Series) Each(buffer []Entry, span clock.Span, use func([]Entry)) {
	if len(s.Data) == 0 || s.Last < span.From {
		return
	}
	for chunk, more := s.chunkOf(span.From), true; more; chunk++ {
		buffer, more = s.readChunk(buffer, chunk, span)
		if !more || len(buffer)+chunkBytes > cap(buffer) {
			use(buffer)
			buffer = buffer[:0]
		}
	}
}

// readChunk appends a chunk's entries in a span, and reports whether a later chunk may have some.
func (s *Series) readChunk(into []Entry, chunk int, span clock.Span) ([]Entry, bool) {
	slot, data := s.head(chunk), s.Data[chunk*chunkBytes+headBytes:min((chunk+1)*chunkBytes, len(s.Data))]
	for at := 0; at < len(data) && data[at] != 0; {
		entry, more := uint64(data[at]), uint64(0)
		if entry < 0x80 {
			at++
		} else {
			entry, at = varint(data, at)
		}
		if entry%inlineCounts == inlineCounts-1 {
			more, at = varint(data, at)
		}
		slot += clock.Slot(entry >> inlineBits)
		if slot >= span.To {
			return into, false
		}
		if slot >= span.From {
			into = append(into, Entry{slot, uint32(entry%inlineCounts + 1 + more)})
		}
	}
	return into, (chunk+1)*chunkBytes < len(s.Data)
}

// varint is binary.Uvarint in a form that is short enough to be inlined.
func varint(data []byte, at int) (value uint64, next int) {
	for shift := uint(0); ; shift += 7 {
		b := data[at]
		value, at = value|uint64(b&0x7f)<<(shift&63), at+1
		if b < 0x80 {
			return value, at
		}
	}
}

// Sum returns the count in a span.
func (s *Series) Sum(span clock.Span) float64 {
	var buffer [32]Entry
	sum := 0.0
	for _, e := range s.Read(buffer[:0], span) {
		sum += float64(e.Count)
	}
	return sum
}

// forget frees the whole chunks before a slot.
func (s *Series) forget(before clock.Slot) {
	if len(s.Data) == 0 || s.Last < before {
		*s = Series{}
		return
	}
	s.Data = s.Data[:copy(s.Data, s.Data[s.chunkOf(before)*chunkBytes:])]
}

// Size grows with the number of slots that have a count. It ranks series without reading them.
func (s *Series) Size() int { return len(s.Data) }
