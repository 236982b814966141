package moran

import (
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/paper"
	spatial "github.com/throng/throng/stat/moran"
)

var errTooManyCells = errors.New("the fishnet would have too many cells: use a larger cell or a smaller area")

// Fishnet is the grid over a region's extent. Row 0 is in the south, column 0 in the west.
type Fishnet struct {
	Rows      int       `json:"rows"`
	Cols      int       `json:"cols"`
	CellM     float64   `json:"cell_m"`
	SouthWest geo.Point `json:"south_west"`

	extent  geo.Extent
	lattice *spatial.Lattice
	rowBits int // of a placed
}

func newFishnet(in paper.Input, options Options) (*Fishnet, error) {
	rect, rowBits := in.Extent.Rect, bits.Len(uint(in.Posts.Len()))
	rows, cols := math.Floor((rect.Max.Y-rect.Min.Y)/options.CellM)+1, math.Floor((rect.Max.X-rect.Min.X)/options.CellM)+1
	if rows*cols >= math.Ldexp(1, 64-rowBits) {
		return nil, errTooManyCells
	}
	lattice, err := spatial.NewLattice(int(rows), int(cols), options.Contiguity, options.Weights)
	net := &Fishnet{Rows: int(rows), Cols: int(cols), CellM: options.CellM, extent: in.Extent, lattice: lattice, rowBits: rowBits}
	net.SouthWest = net.at(0, 0)
	return net, err
}

// placed is a post in a cell: the cell's number above the post's row, so that
// sorting groups by cell. The whole Earth in 100 m cells leaves room for 134 million rows.
type placed uint64

// place puts the post in a row, made at p, in its cell, and says whether it has one.
func (f *Fishnet) place(row int, p geo.Point) (placed, bool) {
	at, rect := f.extent.Plane.Project(p), f.extent.Rect
	cell := int64((at.Y-rect.Min.Y)/f.CellM)*int64(f.Cols) + int64((at.X-rect.Min.X)/f.CellM)
	return placed(cell)<<f.rowBits | placed(row), rect.Contains(at)
}

func (f *Fishnet) cellOf(p placed) uint64 { return uint64(p >> f.rowBits) }
func (f *Fishnet) rowOf(p placed) int     { return int(p & (1<<f.rowBits - 1)) }

// sortByCell sorts posts that are in the order of their rows, a byte of the cell
// at a time. It returns its scratch space for the next call.
func (f *Fishnet) sortByCell(list, spare []placed) []placed {
	const few = 64
	if len(list) <= few {
		slices.Sort(list)
		return spare
	}
	for shift := f.rowBits; shift < f.rowBits+bits.Len64(uint64(f.Rows)*uint64(f.Cols)); shift += 8 {
		var next [256]int
		for _, p := range list {
			next[uint8(p>>shift)]++
		}
		for digit, start := 0, 0; digit < len(next); digit++ {
			next[digit], start = start, start+next[digit]
		}
		spare = append(spare[:0], list...)
		for _, p := range spare {
			list[next[uint8(p>>shift)]] = p
			next[uint8(p>>shift)]++
		}
	}
	return spare
}

// at returns the point so many cells north and east of the fishnet's corner.
func (f *Fishnet) at(row, col float64) geo.Point {
	corner := f.extent.Rect.Min
	p := f.extent.Plane.Unproject(geo.XY{X: corner.X + col*f.CellM, Y: corner.Y + row*f.CellM})
	return geo.Point{Lat: round.To(p.Lat, 6), Lon: round.To(p.Lon, 6)}
}

// Outline returns the corners, anticlockwise, of the cells from one row and column to another.
func (f *Fishnet) Outline(firstRow, firstCol, lastRow, lastCol int) []geo.Point {
	south, west, north, east := float64(firstRow), float64(firstCol), float64(lastRow+1), float64(lastCol+1)
	return []geo.Point{f.at(south, west), f.at(south, east), f.at(north, east), f.at(north, west)}
}
