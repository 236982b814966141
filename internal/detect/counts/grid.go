package counts

import (
	"math/bits"
	"slices"
)

// NoCell stands for a cell that does not exist, and for no place at all.
const NoCell = -1

// Link ties a cell to those around it.
type Link struct {
	// Parent is the cell of the next level that holds this one.
	Parent int32
	// Blocks are the two blocks that hold this cell.
	Blocks [2]int32
}

// Block is 2 by 2 cells of one level, row by row from the south-west. Some may be NoCell.
// Blocks tile a level twice, the second time shifted by a cell each way, so every point is well inside one or near the middle of an edge.
type Block [4]int32

// Grid holds the cells of every level that have had posts, and the blocks that
// they make. It has no bounds, so strays cost only their own cells. Cells and
// blocks are numbered as they come, and no result may depend on those numbers.
type Grid struct {
	// Keys, Links and Counts have an item for each cell.
	Keys   []int64
	Links  []Link
	Counts []Series
	Blocks []Block
	// Spots is how many of the cells are of the finest level.
	Spots int
	// Table is a hash table of the cells' numbers plus one. It takes a third of a map's room.
	Table []int32
}

const keyBits = 28

func (s Square) key() int64 {
	const mask = 1<<keyBits - 1
	return int64(s.Level)<<(2*keyBits) | int64(s.X&mask)<<keyBits | int64(s.Y&mask)
}

// Cell returns where a cell is.
func (g *Grid) Cell(id int32) Square {
	const spare = 64 - keyBits
	key := g.Keys[id]
	return Square{Level: int32(key >> (2 * keyBits)), X: int32(key >> keyBits << spare >> spare), Y: int32(key << spare >> spare), Side: 1}
}

// Find returns the number of a cell, or NoCell.
func (g *Grid) Find(cell Square) int32 {
	if len(g.Table) == 0 {
		return NoCell
	}
	return *g.bucket(cell.key()) - 1
}

func (g *Grid) bucket(key int64) *int32 {
	at := spread(uint64(key), len(g.Table))
	for g.Table[at] != 0 && g.Keys[g.Table[at]-1] != key {
		at = (at + 1) & (len(g.Table) - 1)
	}
	return &g.Table[at]
}

// spread returns where a key belongs in a hash table.
func spread(key uint64, size int) int {
	const golden = 0x9e3779b97f4a7c15
	at, _ := bits.Mul64((key^key>>29)*golden, uint64(size))
	return int(at)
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
	if cell.Level == 0 {
		g.Spots++
	}
	id = int32(len(g.Keys))
	for shift := range int32(2) {
		east, north := (cell.X+shift)&1, (cell.Y+shift)&1
		link.Blocks[shift] = g.block(Square{Level: cell.Level, X: cell.X - east, Y: cell.Y - north, Side: 2})
		g.Blocks[link.Blocks[shift]][2*north+east] = id
	}
	g.Keys, g.Links, g.Counts = appendTight(g.Keys, cell.key()), appendTight(g.Links, link), appendTight(g.Counts, Series{})
	indexed := id
	if 2*len(g.Keys) > len(g.Table) {
		g.Table, indexed = make([]int32, max(64, 2*len(g.Table))), 0
	}
	for ; indexed <= id; indexed++ {
		*g.bucket(g.Keys[indexed]) = indexed + 1
	}
	return id
}

// block returns the number of a block, from any cell of it that exists, or adds it.
func (g *Grid) block(s Square) int32 {
	for corner := range int32(4) {
		if id := g.Find(Square{Level: s.Level, X: s.X + corner&1, Y: s.Y + corner>>1}); id != NoCell {
			return g.Links[id].Blocks[s.X&1]
		}
	}
	g.Blocks = appendTight(g.Blocks, Block{NoCell, NoCell, NoCell, NoCell})
	return int32(len(g.Blocks) - 1)
}

// BlockSquare returns where a block is.
func (g *Grid) BlockSquare(block int32) Square {
	corner := int32(slices.IndexFunc(g.Blocks[block][:], func(id int32) bool { return id != NoCell }))
	cell := g.Cell(g.Blocks[block][corner])
	return Square{Level: cell.Level, X: cell.X - corner&1, Y: cell.Y - corner>>1, Side: 2}
}

// Within appends the numbers of the square's cells that exist.
func (g *Grid) Within(into []int32, s Square) []int32 {
	for i := range s.Side * s.Side {
		if id := g.Find(Square{Level: s.Level, X: s.X + i%s.Side, Y: s.Y + i/s.Side}); id != NoCell {
			into = append(into, id)
		}
	}
	return into
}

// appendTight keeps less spare room than append does, since a server holds hundreds of regions.
func appendTight[T any](list []T, item T) []T {
	if n := len(list); n == cap(list) {
		list = append(make([]T, 0, n+max(8, n/16)), list...)
	}
	return append(list, item)
}

// Level returns the cells of one level, in order.
func (g *Grid) Level(level int32) (cells []Square) {
	for id, key := range g.Keys {
		if int32(key>>(2*keyBits)) == level {
			cells = append(cells, g.Cell(int32(id)))
		}
	}
	slices.SortFunc(cells, Square.Compare)
	return cells
}
