// Package repeats finds the rows that are one post: by their ids, or where two files overlap.
package repeats

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// Sets yields each set of rows that share a key other than 0, in ascending order of row.
func Sets(keys []uint64) iter.Seq[[]int32] {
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
			rows = append(rows, suspect.row)
			if i+1 == len(suspects) || suspects[i+1].key != suspect.key {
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
