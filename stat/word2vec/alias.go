package word2vec

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// aliasTable draws from a discrete distribution in constant time (Walker, 1977).
// Each slot is equally likely, and is shared between its own number and one other.
type aliasTable []aliasSlot

type aliasSlot struct {
	own   uint32 // the slot's own share, out of 2³²
	other int32
}

func newAliasTable(weights []float64) aliasTable {
	table, share := make(aliasTable, len(weights)), make([]float64, len(weights))
	floats.ScaleTo(share, float64(len(weights))/floats.Sum(weights), weights)
	var small, large []int32
	for i := range table {
		table[i].other = int32(i)
		if share[i] < 1 {
			small = append(small, int32(i))
		} else {
			large = append(large, int32(i))
		}
	}
	for len(small) > 0 && len(large) > 0 {
		taker, giver := small[0], large[0]
		small = small[1:]
		table[taker] = aliasSlot{own: uint32(share[taker] * math.MaxUint32), other: giver}
		share[giver] -= 1 - share[taker]
		if share[giver] < 1 {
			small, large = append(small, giver), large[1:]
		}
	}
	return table
}

// draw turns 64 random bits into a number.
func (t aliasTable) draw(bits uint64) int32 {
	i := int32(bits >> 32 * uint64(len(t)) >> 32)
	slot := t[i]
	if uint32(bits) >= slot.own {
		i = slot.other
	}
	return i
}
