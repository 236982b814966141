package moran

import (
	"errors"
	"iter"
	"math"
)

// Contiguity says which cells are neighbours.
type Contiguity string

// The kinds of contiguity.
const (
	Queen Contiguity = "queen" // cells that share an edge or a corner
	Rook  Contiguity = "rook"  // cells that share an edge
)

// Weights says how much each neighbour counts.
type Weights string

// The kinds of weights.
const (
	RowStandardised Weights = "row"    // a cell's neighbours share a weight of 1
	Binary          Weights = "binary" // each neighbour weighs 1
)

// Lattice is a rectangular grid with its spatial weights w. It takes the same
// memory whatever its size, and is safe for concurrent use.
type Lattice struct {
	rows, cols    int32
	queen, binary bool
	s0, s1, s2    float64 // the sums of weights of Cliff and Ord
}

// NewLattice returns a grid of rows by cols cells.
func NewLattice(rows, cols int, contiguity Contiguity, weights Weights) (*Lattice, error) {
	switch {
	case rows < 1 || cols < 1 || max(rows, cols) >= math.MaxInt32:
		return nil, errors.New("moran: a lattice has from 1 to 2,147,483,646 rows and columns")
	case contiguity != Queen && contiguity != Rook:
		return nil, errors.New("moran: contiguity is queen or rook")
	case weights != RowStandardised && weights != Binary:
		return nil, errors.New("moran: weights are row or binary")
	}
	l := &Lattice{rows: int32(rows), cols: int32(cols), queen: contiguity == Queen, binary: weights == Binary}
	for row, rowsAlike := range kinds(l.rows) {
		for col, colsAlike := range kinds(l.cols) {
			l.addSums(row, col, rowsAlike*colsAlike)
		}
	}
	return l, nil
}

// kinds yields one row (or column) of each kind, and how many are like it. All
// that lie at least two from either edge have the same weights around them.
func kinds(size int32) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		for at := int32(0); at < size; {
			alike := int32(1)
			if at == 2 {
				alike = max(size-4, 1)
			}
			if !yield(at, float64(alike)) {
				return
			}
			at += alike
		}
	}
}

func (l *Lattice) addSums(row, col int32, times float64) {
	own := l.weight(l.degree(row, col))
	given := 0.0
	for r, c := range l.Neighbours(row, col) {
		both := own + l.weight(l.degree(r, c))
		l.s1 += times * both * both / 2
		given += own
	}
	total := given + l.received(row, col)
	l.s0 += times * given
	l.s2 += times * total * total
}

// Neighbours yields the row and column of each neighbour of a cell.
func (l *Lattice) Neighbours(row, col int32) iter.Seq2[int32, int32] {
	return func(yield func(int32, int32) bool) {
		for r := max(row-1, 0); r <= min(row+1, l.rows-1); r++ {
			for c := max(col-1, 0); c <= min(col+1, l.cols-1); c++ {
				edge, corner := (r == row) != (c == col), r != row && c != col
				if (edge || corner && l.queen) && !yield(r, c) {
					return
				}
			}
		}
	}
}

func (l *Lattice) cells() float64 { return float64(l.rows) * float64(l.cols) }

func (l *Lattice) degree(row, col int32) int32 {
	vertical, horizontal := min(row+1, l.rows-1)-max(row-1, 0), min(col+1, l.cols-1)-max(col-1, 0)
	if l.queen {
		return vertical + horizontal + vertical*horizontal
	}
	return vertical + horizontal
}

// weight returns what a cell with so many neighbours gives to each.
func (l *Lattice) weight(degree int32) float64 {
	if l.binary {
		return 1
	}
	return 1 / float64(degree)
}

// received returns the sum of the weights that a cell's neighbours give it.
func (l *Lattice) received(row, col int32) float64 {
	if row >= 2 && row < l.rows-2 && col >= 2 && col < l.cols-2 {
		degree := l.degree(row, col)
		return float64(degree) * l.weight(degree)
	}
	sum := 0.0
	for r, c := range l.Neighbours(row, col) {
		sum += l.weight(l.degree(r, c))
	}
	return sum
}
