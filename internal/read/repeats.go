package read

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// repeats yields each set of rows that share a key other than 0, in ascending order of row.
func repeats(keys []uint64) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		type keyed struct {
			key uint64
			row int32
		}
		var suspects []keyed
		shared := sharedBits(keys)
		for row, key := range keys {
			if key != 0 && shared.has(key) {
				suspects = append(suspects, keyed{key, int32(row)})
			}
		}
		slices.SortFunc(suspects, func(a, b keyed) int {
			if a.key != b.key {
				return cmp.Compare(a.key, b.key)
			}
			return int(a.row - b.row)
		})
		var rows []int32
		for i, suspect := range suspects {
			if rows = append(rows, suspect.row); i+1 == len(suspects) || suspects[i+1].key != suspect.key {
				if len(rows) > 1 && !yield(rows) {
					return
				}
				rows = rows[:0]
			}
		}
	}
}

// bloom is a Bloom filter that keeps the three bits of a key in one word.
type bloom []uint64

func (b bloom) locate(key uint64) (word *uint64, mask uint64) {
	high, low := bits.Mul64(key, 0xd6e8feb86659fd93)
	key = high ^ low
	at, _ := bits.Mul64(key, uint64(len(b)))
	return &b[at], 1<<(key&63) | 1<<(key>>6&63) | 1<<(key>>12&63)
}

func (b bloom) has(key uint64) bool {
	word, mask := b.locate(key)
	return *word&mask == mask
}

// sharedBits returns a filter that holds every repeated key, and about one in 200 of the others.
func sharedBits(keys []uint64) bloom {
	seen, shared := make(bloom, len(keys)/4+1), make(bloom, len(keys)/16+1)
	for _, key := range keys {
		word, mask := seen.locate(key)
		if *word&mask == mask {
			again, mask := shared.locate(key)
			*again |= mask
		}
		*word |= mask
	}
	return shared
}

// inSerialOrder reports whether ids are numbers that only rise, and so cannot repeat.
func inSerialOrder(ids []uint64) bool {
	for i := 1; i < len(ids); i++ {
		if ids[i]*serialInverse <= ids[i-1]*serialInverse {
			return false
		}
	}
	return true
}

// dropRepeatedIDs keeps one row of each id, chosen by what it holds and not by where it
// stands. If the column was only guessed to hold ids, and many rows that share one
// differ in time, then it numbers something else: only true copies are dropped.
func (r *Result) dropRepeatedIDs(guessed bool) {
	const fewClashes, clashShare = 10, 20
	p := r.Posts
	if inSerialOrder(p.ID) {
		return
	}
	var copies, clashes []int32
	for rows := range repeats(p.ID) {
		slices.SortFunc(rows, func(a, b int32) int { return p.Compare(int(a), int(b)) })
		for i := 1; i < len(rows); i++ {
			if alike(p, int(rows[i-1]), int(rows[i])) {
				copies = append(copies, rows[i])
			} else {
				clashes = append(clashes, rows[i])
			}
		}
	}
	switch {
	case guessed && len(clashes) > fewClashes && len(clashes)*clashShare > p.Len():
		r.note("%d rows share an id with a row of another time or place, so the ids do not identify posts, and those rows were kept; "+
			"name the column with --id to keep one row for each id", len(clashes))
		p.ID = nil
	case len(clashes) > 0:
		r.note("%d of the rows with a repeated id differ in time or place from the one that was kept; --id none keeps them all", len(clashes))
		copies = append(copies, clashes...)
	}
	slices.Sort(copies)
	r.Sieve.Drop(post.RepeatedID, copies)
}

// alike reports whether two rows could be one post, as programs that round, or that
// drop a time's offset, would save it.
func alike(p *post.Posts, i, j int) bool {
	const minute, quarterHour, day, roundedM = 60, 900, 86400, 150
	apart := max(p.Time[i]-p.Time[j], p.Time[j]-p.Time[i])
	if p.Is(i, post.WallClock) != p.Is(j, post.WallClock) && apart < day {
		apart = min(apart%quarterHour, quarterHour-apart%quarterHour)
	}
	return apart < minute && (p.Is(i, post.Coarse) || p.Is(j, post.Coarse) || geo.Distance(p.Point(i), p.Point(j)) <= roundedM)
}
