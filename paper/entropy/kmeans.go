package entropy

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/stat/sphere"
)

// member is a post in a group.
type member struct {
	sphere.Vector
	weight, row, group int
}

const maxRounds = 50

// kMeans gives each member one of k groups by Lloyd's algorithm. It starts from
// equal slices across the members' main axis, so like slots get like groups
// and nothing is random.
func kMeans(members []member, k int) {
	if len(members) == 0 {
		return
	}
	sliceEvenly(members, k)
	for round, moved := 0, true; moved && round < maxRounds; round++ {
		var sums [maxCentroids]sphere.Sum
		for i := range members {
			sums[members[i].group].Add(members[i].Vector, members[i].weight)
		}
		var means [maxCentroids]sphere.Vector
		for g := range k {
			means[g] = sums[g].Mean()
			if sums[g].Weight == 0 {
				means[g].Z = math.Inf(1)
			}
		}
		moved = false
		for i := range members {
			m := &members[i]
			nearest, least := 0, math.Inf(1)
			for g, mean := range means[:k] {
				if d := sphere.SquaredChord(m.Vector, mean); d < least {
					nearest, least = g, d
				}
			}
			moved, m.group = moved || nearest != m.group, nearest
		}
	}
}

// sliceEvenly makes k groups of equal weight from west to east or from south to
// north, whichever way the members spread further.
func sliceEvenly(members []member, k int) {
	var all sphere.Sum
	for _, m := range members {
		all.Add(m.Vector, m.weight)
	}
	var spread sphere.Sum // exact, so that the choice does not depend on the order
	mean := all.Mean()
	for _, m := range members {
		spread.Add(sphere.Vector{X: math.Abs(m.X - mean.X), Y: math.Abs(m.Y - mean.Y), Z: 1}, m.weight)
	}
	wide := spread.Mean().X > spread.Mean().Y
	slices.SortFunc(members, func(a, b member) int {
		switch {
		case a.X != b.X && (wide || a.Y == b.Y):
			return cmp.Compare(a.X, b.X)
		case a.Y != b.Y:
			return cmp.Compare(a.Y, b.Y)
		}
		return cmp.Compare(a.weight, b.weight)
	})
	before := 0
	for i := range members {
		members[i].group = (2*before + members[i].weight) * k / (2*all.Weight + 1)
		before += members[i].weight
	}
}
