package geo

import (
	"math/bits"
	"slices"
)

const halfTurn = 1_800_000_000 // in E7

// angles is a column of latitudes or longitudes, with its range. That is narrow for a city, which spares most passes over it.
type angles struct {
	values      []E7
	least, most E7
}

func anglesOf(values []E7) angles {
	least, most := values[0], values[0]
	for _, value := range values {
		least, most = min(least, value), max(most, value)
	}
	return angles{values, least, most}
}

// spread returns, in degrees, the median and the outermost values that are not strays.
func (a angles) spread() (low, middle, high float64) {
	n := len(a.values)
	cut := int(trimmed * float64(n))
	at := a.atRanks(cut, n/2, n-1-cut)
	reach := int64(margin * (float64(at[2]) - float64(at[0])))
	floor, ceiling := int64(at[0])-reach, int64(at[2])+reach
	if int64(a.least) >= floor && int64(a.most) <= ceiling {
		return a.least.Degrees(), at[1].Degrees(), a.most.Degrees()
	}
	least, most := at[0], at[2]
	for _, value := range a.values {
		if value < least && int64(value) >= floor {
			least = value
		}
		if value > most && int64(value) <= ceiling {
			most = value
		}
	}
	return least.Degrees(), at[1].Degrees(), most.Degrees()
}

// unwrapped returns longitudes that are in order from west to east, and the
// degrees to add to them. Points around the antimeridian are given half a turn.
func (a angles) unwrapped() (angles, float64) {
	if a.least >= -halfTurn/2 || a.most <= halfTurn/2 {
		return a, 0
	}
	far := 0
	for _, value := range a.values {
		if value < -halfTurn/2 || value > halfTurn/2 {
			far++
		}
	}
	if 2*far <= len(a.values) {
		return a, 0
	}
	turned := make([]E7, len(a.values))
	for i, value := range a.values {
		turned[i] = value - halfTurn
		if value < 0 {
			turned[i] = value + halfTurn
		}
	}
	return anglesOf(turned), 180
}

// atRanks returns the values that sorting would put at the given ranks. It counts
// the high bits of their distances from the least, then the low bits where the ranks fall.
func (a angles) atRanks(ranks ...int) []E7 {
	const size = 1 << 16
	found := make([]E7, len(ranks))
	if len(a.values) < size/8 {
		sorted := slices.Sorted(slices.Values(a.values))
		for i, rank := range ranks {
			found[i] = sorted[rank]
		}
		return found
	}
	// Twelve high bits keep their counters in the nearest cache.
	lowBits := min(max(0, bits.Len32(uint32(a.most-a.least))-12), 16) & 31
	high := new([size]int32)
	for _, value := range a.values {
		high[uint16(uint32(value-a.least)>>lowBits)]++
	}
	// Each bucket that holds a rank gets counters of its own.
	var counters [size]uint8
	buckets, within := make([]int, len(ranks)), make([]int, len(ranks))
	for i, rank := range ranks {
		buckets[i], within[i] = locate(high[:], rank)
		counters[buckets[i]] = uint8(i + 1)
	}
	low := make([]int32, len(ranks)<<lowBits)
	for _, value := range a.values {
		above := uint32(value - a.least)
		if own := counters[uint16(above>>lowBits)]; own > 0 {
			low[uint32(own-1)<<lowBits|above&(1<<lowBits-1)]++
		}
	}
	for i, bucket := range buckets {
		rest, _ := locate(low[int(counters[bucket]-1)<<lowBits:], within[i])
		found[i] = a.least + E7(bucket<<lowBits|rest)
	}
	return found
}

// locate returns the bucket that holds a rank, and the rank within that bucket.
func locate(counts []int32, rank int) (bucket, within int) {
	for rank >= int(counts[bucket]) {
		rank -= int(counts[bucket])
		bucket++
	}
	return bucket, rank
}
