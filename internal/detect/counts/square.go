package counts

import (
	"cmp"
	"math"

	"github.com/throng/throng/geo"
)

const (
	// CellMetres is the side of the finest cell. Each level doubles it.
	CellMetres = 100
	// Levels is the number of cell sizes: from one venue to a district.
	Levels = 5
)

// Square is a block of Side by Side cells of one level. X and Y are those of its south-west cell.
type Square struct{ Level, X, Y, Side int32 }

// CellAt returns the cell of a level that holds a place.
func CellAt(at geo.XY, level int32) Square {
	x, y := int32(math.Floor(at.X/CellMetres)), int32(math.Floor(at.Y/CellMetres))
	return Square{Level: level, X: x >> level, Y: y >> level, Side: 1}
}

// Around returns the smallest square that covers most of a disc.
func Around(centre geo.XY, radius float64) Square {
	level := int32(0)
	for level < Levels-1 && 3*CellMetres<<level < int32(min(1.6*radius, math.MaxInt32)) {
		level++
	}
	cell := CellAt(centre, level)
	return Square{Level: level, X: cell.X - 1, Y: cell.Y - 1, Side: 3}
}

// Metres returns the length of the square's side.
func (s Square) Metres() float64 { return float64(s.Side * CellMetres << s.Level) }

// Rect returns the square on the plane.
func (s Square) Rect() geo.Rect {
	cell := float64(int32(CellMetres) << s.Level)
	corner := geo.XY{X: float64(s.X) * cell, Y: float64(s.Y) * cell}
	return geo.Rect{Min: corner, Max: geo.XY{X: corner.X + s.Metres(), Y: corner.Y + s.Metres()}}
}

// Centre returns the middle of the square.
func (s Square) Centre() geo.XY {
	r := s.Rect()
	return geo.XY{X: (r.Min.X + r.Max.X) / 2, Y: (r.Min.Y + r.Max.Y) / 2}
}

// Apart returns the metres between two squares: 0 if they touch, less if they overlap.
func (s Square) Apart(t Square) float64 {
	a, b := s.Rect(), t.Rect()
	return max(a.Min.X-b.Max.X, b.Min.X-a.Max.X, a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y)
}

// Cells returns the cells of a level, no coarser than the square's, that make it up.
func (s Square) Cells(level int32) []Square {
	finer := s.Level - level
	cells := make([]Square, 0, s.Side*s.Side<<(2*finer))
	for y := s.Y << finer; y < (s.Y+s.Side)<<finer; y++ {
		for x := s.X << finer; x < (s.X+s.Side)<<finer; x++ {
			cells = append(cells, Square{Level: level, X: x, Y: y, Side: 1})
		}
	}
	return cells
}

// Holds reports whether a cell of the finest level lies in the square.
func (s Square) Holds(finest Square) bool {
	east, north := finest.X>>s.Level-s.X, finest.Y>>s.Level-s.Y
	return min(east, north) >= 0 && max(east, north) < s.Side
}

// Compare orders squares by size and place, to break ties.
func (s Square) Compare(t Square) int {
	return cmp.Or(cmp.Compare(s.Level, t.Level), cmp.Compare(s.Side, t.Side), cmp.Compare(s.X, t.X), cmp.Compare(s.Y, t.Y))
}
