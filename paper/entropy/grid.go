package entropy

import (
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
)

// symbol is the cells of a slot's centroids in ascending order, with -1 for each that it lacks.
type symbol [maxCentroids]int32

// lattice is a grid of side x side cells on a plane.
type lattice struct {
	geo.Extent
	side int
}

func newLattice(track Track, extent geo.Extent, options Options) lattice {
	l := lattice{Extent: extent, side: options.Side}
	if options.Span != SpanCentroids {
		return l
	}
	// The corners are published, so a centroid that is held back must not set one.
	var xs, ys []float64
	for _, stop := range track.Stops {
		for _, place := range stop.Places {
			if at := extent.Plane.Project(place.Point); place.Shown {
				xs, ys = append(xs, at.X), append(ys, at.Y)
			}
		}
	}
	if len(xs) > 0 {
		l.Rect = geo.Rect{Min: geo.XY{X: slices.Min(xs), Y: slices.Min(ys)}, Max: geo.XY{X: slices.Max(xs), Y: slices.Max(ys)}}
	}
	return l
}

// cell returns the cell that holds a point or, for one outside the grid, the nearest.
func (l *lattice) cell(point geo.Point) int {
	at := l.Plane.Project(point)
	return l.bin(at.Y, l.Rect.Min.Y, l.Rect.Max.Y)*l.side + l.bin(at.X, l.Rect.Min.X, l.Rect.Max.X)
}

func (l *lattice) bin(at, from, to float64) int {
	const leastSpanM = 1 // rounding must not spread one point over several cells
	return min(max(int((at-from)/max(to-from, leastSpanM)*float64(l.side)), 0), l.side-1)
}

func (l *lattice) symbol(stop Stop) symbol {
	s := symbol{-1, -1, -1}
	for i, place := range stop.Places {
		s[i] = int32(l.cell(place.Point))
	}
	slices.Sort(s[:len(stop.Places)])
	return s
}

func (l *lattice) describe(symbols []symbol) Grid {
	low, high := l.Rect.Min, l.Rect.Max
	grid := Grid{Side: l.side, WidthM: round.To(high.X-low.X, 0), HeightM: round.To(high.Y-low.Y, 0)}
	for i, corner := range []geo.XY{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}} {
		grid.Corners[i] = round.Point(l.Plane.Unproject(corner))
	}
	visited := make([]bool, l.side*l.side)
	for _, s := range symbols {
		for _, cell := range s {
			if cell >= 0 && !visited[cell] {
				visited[cell] = true
				grid.Visited++
			}
		}
	}
	return grid
}
