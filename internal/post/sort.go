package post

import (
	"cmp"
	"slices"
)

// Sort puts the posts in time order. Posts of the same second stay in the order
// in which they came, so no result may depend on that order: count in integers,
// or order them further first.
func (p *Posts) Sort() {
	if slices.IsSorted(p.Time) {
		return
	}
	rows := make([]int32, p.Len())
	for i := range rows {
		rows[i] = int32(i)
	}
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(p.Time[a], p.Time[b]) })
	p.Keep(rows)
}
