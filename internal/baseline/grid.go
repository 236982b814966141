package baseline

import (
	"math"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
)

const (
	// CellMetres is the side of the finest cell. Each level doubles it.
	CellMetres = 100
	// Levels is the number of cell sizes: from one venue to a district.
	Levels = 5
)

// NoCell stands for a cell that does not exist, and for no place at all.
const NoCell = -1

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

// Cell is one square of the grid, with its counts.
type Cell struct {
	Square Square
	Counts Series
}

// Link ties a cell to those around it. Links are apart from cells, being read far more often.
type Link struct {
	// Parent is the cell of the next level that holds this one.
	Parent int32
	// Blocks are the four blocks that hold this cell, by the corner that it is of each.
	Blocks [4]int32
	// PileUp says that the cell's posts count only citywide.
	PileUp bool
}

// Block is 2 by 2 cells of one level, row by row from the south-west. Some may be NoCell.
type Block [4]int32

// Grid holds the cells of every level that have had posts, and the blocks that
// they make. It has no bounds, so strays cost only their own cells. Cells and
// blocks are numbered as they come, and no result may depend on those numbers.
type Grid struct {
	Cells  []Cell
	Links  []Link
	Blocks []Block
	ids    map[int64]int32
}

func (s Square) key() int64 {
	const bits, mask = 28, 1<<28 - 1
	return int64(s.Level)<<(2*bits) | int64(s.X&mask)<<bits | int64(s.Y&mask)
}

// Find returns the number of a cell, or NoCell.
func (g *Grid) Find(cell Square) int32 {
	if id, ok := g.ids[cell.key()]; ok {
		return id
	}
	return NoCell
}

// Enter returns the number of a cell, adding it and the cells above it if they are new.
func (g *Grid) Enter(cell Square) int32 {
	id := g.Find(cell)
	if id != NoCell {
		return id
	}
	link := Link{Parent: NoCell}
	if cell.Level+1 < Levels {
		link.Parent = g.Enter(Square{Level: cell.Level + 1, X: cell.X >> 1, Y: cell.Y >> 1, Side: 1})
	}
	id = int32(len(g.Cells))
	for corner := range int32(4) {
		link.Blocks[corner] = g.block(Square{Level: cell.Level, X: cell.X - corner&1, Y: cell.Y - corner>>1, Side: 2})
		g.Blocks[link.Blocks[corner]][corner] = id
	}
	g.Cells, g.Links = append(g.Cells, Cell{Square: cell}), append(g.Links, link)
	g.reindex()
	return id
}

// block returns the number of a block, from any cell of it that exists, or adds it.
func (g *Grid) block(s Square) int32 {
	for corner := range int32(4) {
		if id := g.Find(Square{Level: s.Level, X: s.X + corner&1, Y: s.Y + corner>>1}); id != NoCell {
			return g.Links[id].Blocks[corner]
		}
	}
	g.Blocks = append(g.Blocks, Block{NoCell, NoCell, NoCell, NoCell})
	return int32(len(g.Blocks) - 1)
}

// BlockSquare returns where a block is.
func (g *Grid) BlockSquare(block int32) Square {
	corner := int32(slices.IndexFunc(g.Blocks[block][:], func(id int32) bool { return id != NoCell }))
	cell := g.Cells[g.Blocks[block][corner]].Square
	return Square{Level: cell.Level, X: cell.X - corner&1, Y: cell.Y - corner>>1, Side: 2}
}

// reindex lets Find know the cells that it does not yet.
func (g *Grid) reindex() {
	if g.ids == nil {
		g.ids = make(map[int64]int32, len(g.Cells))
	}
	for id := len(g.ids); id < len(g.Cells); id++ {
		g.ids[g.Cells[id].Square.key()] = int32(id)
	}
}

// Counts appends the series of each cell in the squares that has any.
func (g *Grid) Counts(into []*Series, squares ...Square) []*Series {
	for _, s := range squares {
		for i := range s.Side * s.Side {
			id := g.Find(Square{Level: s.Level, X: s.X + i%s.Side, Y: s.Y + i/s.Side})
			if id != NoCell && !g.Cells[id].Counts.Empty() {
				into = append(into, &g.Cells[id].Counts)
			}
		}
	}
	return into
}

func (g *Grid) add(id int32, slot clock.Slot, n int) {
	for ; id != NoCell; id = g.Links[id].Parent {
		g.Cells[id].Counts.Add(slot, n)
	}
}
