package dbscan

import (
	"errors"
	"math"
	"slices"

	"github.com/throng/throng/stat/sphere"
)

// A cell is Eps/1.5 wide and Eps/4 high, so its diagonal is just under Eps, and
// a point's neighbours are at most reach rows and columns away.
const (
	cellsPerEps  = 1.5
	layersPerEps = 4
	reach        = 2
	maxSpanInEps = 1e9
)

// grid holds points sorted into cells by row, column and layer. Only cells with points exist.
type grid struct {
	points []Point
	order  []int32 // where each point was in the input

	// One entry for each cell, and one more to end them.
	keys   []int64 // row<<32 + column
	starts []int32 // the cell's first point
	before []int   // the weight of all earlier cells

	addresses, spare []address
	buckets          []int32
}

// address is the cell of an input point.
type address struct {
	along [3]uint32 // layer, column and row
	point int32
}

// block is the cells around one cell, as a run of cells for each row.
type block [2*reach + 1]run

type run struct{ from, to int32 }

var nearestRowsFirst = [...]int{reach, reach - 1, reach + 1, reach - 2, reach + 2}

func (g *grid) cellCount() int { return len(g.keys) - 1 }

func (g *grid) pointsIn(cells run) []Point { return g.points[g.starts[cells.from]:g.starts[cells.to]] }

func (g *grid) fill(points []Point, eps float64) error {
	box := sphere.EmptyBox()
	for _, p := range points {
		box.Extend(p.Vector)
	}
	if span := math.Sqrt(sphere.SquaredChord(box.Min, box.Max)); len(points) > 0 && !(span/eps < maxSpanInEps) {
		return errors.New("dbscan: coordinates must be finite and span less than a billion times Eps")
	}
	across, up := cellsPerEps/eps, layersPerEps/eps
	cellOf := func(v sphere.Vector) [3]uint32 {
		return [3]uint32{uint32((v.Z - box.Min.Z) * up), uint32((v.X - box.Min.X) * across), uint32((v.Y - box.Min.Y) * across)}
	}
	g.addresses, g.spare = resize(g.addresses, len(points)), resize(g.spare, len(points))
	for i, p := range points {
		a := &g.addresses[i]
		a.along, a.point = cellOf(p.Vector), int32(i)
	}
	if len(points) > 0 {
		for axis, largest := range cellOf(box.Max) {
			g.sortAlong(axis, largest)
		}
	}
	g.cut(points)
	return nil
}

// sortAlong is a stable radix sort of the addresses by one axis.
func (g *grid) sortAlong(axis int, largest uint32) {
	const digitBits, digitMask = 10, 1<<10 - 1
	for shift := uint(0); largest>>shift > 0; shift += digitBits {
		g.buckets = resize(g.buckets, int(min(largest>>shift, digitMask))+1)
		buckets, from, to := g.buckets, g.addresses, g.spare
		clear(buckets)
		for i := range from {
			buckets[from[i].along[axis]>>shift&digitMask]++
		}
		next := int32(0)
		for digit, count := range buckets {
			buckets[digit], next = next, next+count
		}
		for i := range from {
			bucket := &buckets[from[i].along[axis]>>shift&digitMask]
			to[*bucket] = from[i]
			*bucket++
		}
		g.addresses, g.spare = to, from
	}
}

// cut copies the points in the order of their addresses, and notes where each cell starts.
func (g *grid) cut(points []Point) {
	n := len(points)
	g.points, g.order = resize(g.points, n), resize(g.order, n)
	keys, starts, before := resize(g.keys, n+1), resize(g.starts, n+1), resize(g.before, n+1)
	cells, weight := 0, 0
	lastKey, lastLayer := int64(-1), uint32(0)
	for i := range g.addresses {
		a := &g.addresses[i]
		key, layer := int64(a.along[2])<<32+int64(a.along[1]), a.along[0]
		keys[cells], starts[cells], before[cells] = key, int32(i), weight
		cells += oneIf(key != lastKey) | oneIf(layer != lastLayer)
		lastKey, lastLayer = key, layer
		g.points[i], g.order[i] = points[a.point], a.point
		weight += points[a.point].Weight
	}
	keys[cells], starts[cells], before[cells] = math.MaxInt64, int32(n), weight
	g.keys, g.starts, g.before = keys[:cells+1], starts[:cells+1], before[:cells+1]
}

// advance moves a block forward to lie around a later cell, and returns its weight.
func (g *grid) advance(around *block, cell int) (weight int) {
	keys, before := g.keys, g.before
	middle := keys[cell] - reach<<32
	for i := range around {
		row := &around[i]
		from, to := seek(keys, int(row.from), middle-reach), seek(keys, int(row.to), middle+reach+1)
		row.from, row.to = int32(from), int32(to)
		weight += before[to] - before[from]
		middle += 1 << 32
	}
	return weight
}

// blockAround returns the block around any cell.
func (g *grid) blockAround(cell int32) (around block) {
	for i := range around {
		from, _ := slices.BinarySearch(g.keys, g.keys[cell]+int64(i-reach)<<32-reach)
		around[i].from, around[i].to = int32(from), int32(from)
	}
	g.advance(&around, int(cell))
	return around
}

// seek returns the first index from i on whose key is at least the given one.
// Most seeks are short, and steps without a branch cannot be mispredicted.
func seek(keys []int64, i int, key int64) int {
	i += oneIf(keys[i] < key)
	i += oneIf(keys[i] < key)
	for keys[i] < key {
		i++
	}
	return i
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (g *grid) swap(a, b int32) {
	g.points[a], g.points[b] = g.points[b], g.points[a]
	g.order[a], g.order[b] = g.order[b], g.order[a]
}

// resize returns a slice of length n with any contents, in the same memory if it fits.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
