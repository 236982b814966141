package moran

import (
	"errors"
	"math"

	"github.com/throng/throng/internal/geo"
	"github.com/throng/throng/internal/method"
	spatial "github.com/throng/throng/stat/moran"
)

var errTooManyCells = errors.New("the fishnet would have over 4 billion cells: use a larger --cell or a smaller --area")

// Fishnet is the grid over a region's extent. Row 0 is in the south, column 0 in the west.
type Fishnet struct {
	Rows      int       `json:"rows"`
	Cols      int       `json:"cols"`
	CellM     float64   `json:"cell_m"`
	SouthWest geo.Point `json:"south_west"`

	extent  geo.Extent
	lattice *spatial.Lattice
}

func newFishnet(extent geo.Extent, options Options) (*Fishnet, error) {
	rect := extent.Rect
	rows, cols := math.Floor((rect.Max.Y-rect.Min.Y)/options.CellM)+1, math.Floor((rect.Max.X-rect.Min.X)/options.CellM)+1
	if rows*cols > math.MaxUint32 {
		return nil, errTooManyCells
	}
	lattice, err := spatial.NewLattice(int(rows), int(cols), options.Contiguity, options.Weights)
	net := &Fishnet{Rows: int(rows), Cols: int(cols), CellM: options.CellM, extent: extent, lattice: lattice}
	net.SouthWest = net.at(0, 0)
	return net, err
}

// cellOf returns the number of the cell that holds a point, row by row, and whether there is one.
func (f *Fishnet) cellOf(p geo.Point) (uint32, bool) {
	at, rect := f.extent.Plane.Project(p), f.extent.Rect
	return uint32((at.Y-rect.Min.Y)/f.CellM)*uint32(f.Cols) + uint32((at.X-rect.Min.X)/f.CellM), rect.Contains(at)
}

// at returns the point so many cells north and east of the fishnet's corner.
func (f *Fishnet) at(row, col float64) geo.Point {
	corner := f.extent.Rect.Min
	p := f.extent.Plane.Unproject(geo.XY{X: corner.X + col*f.CellM, Y: corner.Y + row*f.CellM})
	return geo.Point{Lat: method.Round(p.Lat, 6), Lon: method.Round(p.Lon, 6)}
}

// Outline returns the corners, anticlockwise, of the cells from one row and column to another.
func (f *Fishnet) Outline(firstRow, firstCol, lastRow, lastCol int) []geo.Point {
	south, west, north, east := float64(firstRow), float64(firstCol), float64(lastRow+1), float64(lastCol+1)
	return []geo.Point{f.at(south, west), f.at(south, east), f.at(north, east), f.at(north, west)}
}
