package post

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// Sort puts the posts in time order. Posts of the same second stay in the order
// in which they came, so no result may depend on that order: count in integers,
// or order them further first.
func (p *Posts) Sort() {
	if !slices.IsSorted(p.Time) {
		first := slices.Min(p.Time)
		p.Keep(orderBy(p.Len(), func(i int) uint64 { return uint64(p.Time[i] - first) }))
	}
}

// orderBy returns the numbers below n in the order of their keys, keeping ties in
// order. It is a radix sort, and skips the digits in which all keys agree.
func orderBy(n int, key func(i int) uint64) []int32 {
	const digitBits, fewRows = 11, 256
	rows := allRows(n)
	if n < fewRows {
		slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(key(int(a)), key(int(b))) })
		return rows
	}
	keys, spareKeys, spareRows := make([]uint32, n), make([]uint32, n), make([]int32, n)
	for half, varying := 0, uint64(1); half < 64 && varying>>half != 0; half += 32 {
		varying = 0
		first := key(0)
		for i, row := range rows {
			whole := key(int(row))
			keys[i] = uint32(whole >> half)
			varying |= whole ^ first
		}
		for shift := 0; shift < bits.Len32(uint32(varying>>half)); shift += digitBits {
			var next [1 << digitBits]int32
			for _, k := range keys {
				next[k>>shift%(1<<digitBits)]++
			}
			start := int32(0)
			for digit, count := range next {
				next[digit], start = start, start+count
			}
			for i, k := range keys {
				at := &next[k>>shift%(1<<digitBits)]
				spareKeys[*at], spareRows[*at] = k, rows[i]
				*at++
			}
			keys, spareKeys, rows, spareRows = spareKeys, keys, spareRows, rows
		}
	}
	return rows
}

// Compare orders two rows by what they hold, for choices that must not depend on
// the order in which rows came. An exact place comes before a coarse one.
func (p *Posts) Compare(i, j int) int {
	if order := cmp.Or(compareAt(p.Flags, i, j), compareAt(p.Time, i, j), compareAt(p.Lat, i, j),
		compareAt(p.Lon, i, j), compareAt(p.Weight, i, j)); order != 0 {
		return order
	}
	if len(p.Source) > 0 && p.Source[i] != p.Source[j] {
		return strings.Compare(p.SourceNames[p.Source[i]], p.SourceNames[p.Source[j]])
	}
	byName := func(a, b int32) int { return strings.Compare(p.TagNames[a], p.TagNames[b]) }
	// Of two copies, the one that says more comes first.
	return cmp.Or(compareAt(p.Author, j, i), slices.CompareFunc(p.Tags.At(j), p.Tags.At(i), byName),
		bytes.Compare(p.Text.At(j), p.Text.At(i)), compareAt(p.ID, i, j))
}

func compareAt[T cmp.Ordered](column []T, i, j int) int {
	if len(column) == 0 {
		return 0
	}
	return cmp.Compare(column[i], column[j])
}

// SortNames keeps only the tags, sources and venues in use, and numbers them in the order
// of their names. It writes to their columns.
func (p *Posts) SortNames() {
	p.TagNames = sortNames(p.Tags.All(), p.TagNames)
	p.SourceNames = sortNames(p.Source, p.SourceNames)
	p.VenueNames = sortNames(p.Venue, p.VenueNames)
}

func sortNames[T int32 | uint16](ids []T, names []string) []string {
	renumbered := make([]T, len(names))
	for _, id := range ids {
		renumbered[id] = 1
	}
	var used []int32
	var prefixes []uint64
	for id, name := range names {
		if renumbered[id] != 0 {
			var prefix [8]byte
			copy(prefix[:], name)
			used, prefixes = append(used, int32(id)), append(prefixes, binary.BigEndian.Uint64(prefix[:]))
		}
	}
	order := orderBy(len(used), func(i int) uint64 { return prefixes[i] })
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && prefixes[order[to]] == prefixes[order[from]] {
			to++
		}
		slices.SortFunc(order[from:to], func(a, b int32) int { return strings.Compare(names[used[a]], names[used[b]]) })
	}
	used = gather(used, order)
	for rank, id := range used {
		renumbered[id] = T(rank)
	}
	for i, id := range ids {
		ids[i] = renumbered[id]
	}
	if len(used) == 0 {
		return nil
	}
	return gather(names, used)
}
