package live

import (
	"iter"
	"maps"
	"math"
	"math/bits"

	"github.com/throng/throng/geo"
)

// A key is remembered until the watermark has moved on by horizonSpan and
// horizonCount more have come, or else until horizonCap more have.
const (
	horizonSpan  = 3 * 86400
	horizonCount = 90_000
	horizonCap   = 3_000_000
)

// memory holds keys in sets, and forgets a set whole. Its fields are exported for snapshots.
type memory struct {
	// Sets are by the hour of their posts or, for batches, in the order in which they filled.
	Sets  map[int64]*keySet
	Added int64
	Now   int64 // the watermark
}

const (
	hourSeconds = 3600
	// sweepEvery is after how many keys the old sets are looked for.
	sweepEvery = 4096
)

func (m *memory) pass(watermark int64) { m.Now = max(m.Now, watermark) }

func (m *memory) add(number int64, key uint64, at mark) {
	set := m.Sets[number]
	if set == nil {
		if m.Sets == nil {
			m.Sets = map[int64]*keySet{}
		}
		set = new(keySet)
		m.Sets[number] = set
		if settled := m.Sets[number-2]; settled != nil { // few more will come to it
			settled.resize(settled.Count*8/7 + 2)
		}
	}
	set.add(key, at)
	m.Added++
	set.Added, set.Now = m.Added, m.Now
	if m.Added%sweepEvery == 0 {
		maps.DeleteFunc(m.Sets, func(_ int64, set *keySet) bool {
			since := m.Added - set.Added
			return since >= horizonCap || since >= horizonCount && m.Now-set.Now >= horizonSpan
		})
	}
}

// meet reports whether a batch's key is known, and remembers it.
func (m *memory) meet(key uint64) bool {
	key = max(key, 1)
	for _, set := range m.Sets {
		for range set.marksOf(key) {
			return true
		}
	}
	m.add(m.Added/horizonCount, key, 0)
	return false
}

// likeness is how like the nearest earlier post a post is.
type likeness uint8

const (
	unseen likeness = iota
	sameID          // in the same hour
	copied          // as programs that round would save it, which is what the reader of files asks too
)

// compare says how like an earlier post one is, and remembers it.
func (m *memory) compare(id uint64, unix int64, at geo.Point) (found likeness) {
	// An id that many posts share is of something else, such as a station, and must not make a long chain.
	const mostOfOneID = 8
	own, sharing := markOf(unix, at), 0
	for hour := (unix - sameSeconds) / hourSeconds; hour <= (unix+sameSeconds)/hourSeconds; hour++ {
		for other := range m.Sets[hour].marksOf(id) {
			if own.near(other, unix-hour*hourSeconds, at.Lat) {
				return copied
			}
			found, sharing = sameID, sharing+1
		}
	}
	if sharing < mostOfOneID {
		m.add(unix/hourSeconds, id, own)
	}
	return found
}

// mark is a post's second of the hour, and ten bits of each coordinate, which wrap every 45 km.
type mark uint32

const (
	sameSeconds, sameMetres = 59, 150
	markBits, markDegrees   = 10, 0.0004
)

func markOf(unix int64, at geo.Point) mark {
	steps := func(degrees float64) mark { return mark(int64(math.Round(degrees/markDegrees)) & (1<<markBits - 1)) }
	return mark(unix%hourSeconds)<<(2*markBits) | steps(at.Lat)<<markBits | steps(at.Lon)
}

// near reports whether another mark is of about this one's place, and of about the given second of its hour.
func (m mark) near(other mark, second int64, lat float64) bool {
	stepsApart := func(a, b mark) float64 { return float64(int32(a-b) << (32 - markBits) >> (32 - markBits)) }
	north, east := stepsApart(m>>markBits, other>>markBits), stepsApart(m, other)*math.Cos(lat*math.Pi/180)
	seconds := second - int64(other>>(2*markBits))
	return max(seconds, -seconds) <= sameSeconds && math.Hypot(north, east)*markDegrees*geo.MetresPerDegree <= sameMetres
}

// keySet is an open-addressed table of evenly spread, non-zero keys. A key may have several marks.
type keySet struct {
	Keys  []uint64
	Marks []mark
	Count int
	// Added and Now are the memory's when the set last grew.
	Added, Now int64
}

func (s *keySet) home(key uint64) int {
	at, _ := bits.Mul64(key, uint64(len(s.Keys)))
	return int(at)
}

func (s *keySet) after(at int) int {
	if at+1 == len(s.Keys) {
		return 0
	}
	return at + 1
}

// marksOf yields the marks of a key. A nil set has none.
func (s *keySet) marksOf(key uint64) iter.Seq[mark] {
	return func(yield func(mark) bool) {
		if s == nil {
			return
		}
		for at := s.home(key); s.Keys[at] != 0; at = s.after(at) {
			if s.Keys[at] == key && !yield(s.Marks[at]) {
				return
			}
		}
	}
}

func (s *keySet) add(key uint64, with mark) {
	if 8*(s.Count+1) > 7*len(s.Keys) {
		s.resize(max(4, len(s.Keys)*3/2))
	}
	at := s.home(key)
	for s.Keys[at] != 0 {
		at = s.after(at)
	}
	s.Keys[at], s.Marks[at], s.Count = key, with, s.Count+1
}

func (s *keySet) resize(size int) {
	old := *s
	s.Keys, s.Marks, s.Count = make([]uint64, size), make([]mark, size), 0
	for at, key := range old.Keys {
		if key != 0 {
			s.add(key, old.Marks[at])
		}
	}
}
