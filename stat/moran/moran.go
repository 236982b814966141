// Package moran measures spatial autocorrelation on a grid: global Moran's I
// (Moran 1950; Cliff and Ord 1981) and local Moran's I (Anselin 1995).
//
// Every cell of the grid takes part, but time and memory follow only the cells
// whose value is not zero.
package moran

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// ErrConstant says that every cell has the same value, so that I is undefined.
var ErrConstant = errors.New("moran: every cell has the same value")

// Cell is a place on a lattice and its value.
type Cell struct {
	Row, Col int32
	Value    float64
}

func (c Cell) key() int64 { return int64(c.Row)<<32 + int64(c.Col) }

// Compare orders cells by row, then column.
func Compare(a, b Cell) int { return cmp.Compare(a.key(), b.key()) }

// Global is Moran's I of a whole grid. With z the deviations from the mean,
//
//	I = n/S0 · Σij wij zi zj / Σi zi²
//
// It can lie a little outside [-1, 1].
type Global struct {
	I        float64
	S0       float64 // the sum of all weights
	Expected float64 // -1/(n-1)
	// Variance and Z are under randomisation. Both are 0 where they are undefined:
	// with fewer than four cells, or if every arrangement gives the same I.
	Variance, Z float64
}

// Local is Moran's I of one cell: n zi Σj wij zj / Σi zi². Over all cells it
// sums to S0 times the global I. PySAL's is smaller by a factor of (n-1)/n.
type Local struct {
	I         float64
	Deviation float64 // zi
	Lag       float64 // Σj wij zj
}

// HighHigh reports whether both the cell and its neighbours are above the mean.
func (l Local) HighHigh() bool { return l.Deviation > 0 && l.Lag > 0 }

// Pattern is a value for each cell of a lattice.
type Pattern struct {
	lattice       *Lattice
	cells         []Cell
	lags          []float64
	mean, squares float64
}

// NewPattern lays values on the lattice. Cells that are not listed hold zero.
// The list must be ordered by Compare, without repeats, and is not copied.
func NewPattern(lattice *Lattice, cells []Cell) (*Pattern, error) {
	p := &Pattern{lattice: lattice, cells: cells}
	constant := true
	for i, cell := range cells {
		switch {
		case cell.Row < 0 || cell.Row >= lattice.rows || cell.Col < 0 || cell.Col >= lattice.cols:
			return nil, errors.New("moran: a cell lies outside the lattice")
		case i > 0 && cells[i-1].key() >= cell.key():
			return nil, errors.New("moran: cells are out of order or repeated")
		}
		p.mean += cell.Value
		constant = constant && cell.Value == cells[0].Value
	}
	p.mean /= lattice.cells()
	p.squares = p.unlisted() * p.mean * p.mean
	for _, cell := range cells {
		p.squares += (cell.Value - p.mean) * (cell.Value - p.mean)
	}
	switch {
	case math.IsNaN(p.squares) || math.IsInf(p.squares, 0):
		return nil, errors.New("moran: a value is not finite, or too large to square")
	case p.squares == 0 || constant && p.unlisted() == 0:
		return nil, ErrConstant
	}
	p.findLags()
	return p, nil
}

func (p *Pattern) unlisted() float64 { return p.lattice.cells() - float64(len(p.cells)) }

// findLags meets each pair of listed neighbours once, from the earlier of the two.
func (p *Pattern) findLags() {
	cells, sums := p.cells, make([]float64, len(p.cells))
	reach := int64(0)
	if p.lattice.queen {
		reach = 1
	}
	next := 0 // the first cell that may be a neighbour in the next row
	for i, cell := range cells {
		if i+1 < len(cells) && cells[i+1].key() == cell.key()+1 {
			sums[i] += cells[i+1].Value
			sums[i+1] += cell.Value
		}
		across := cell.key() + 1<<32
		for next < len(cells) && cells[next].key() < across-reach {
			next++
		}
		for j := next; j < len(cells) && cells[j].key() <= across+reach; j++ {
			sums[i] += cells[j].Value
			sums[j] += cell.Value
		}
		sums[i] = p.lag(cell.Row, cell.Col, sums[i])
	}
	p.lags = sums
}

// lag turns the sum of the values around a cell into its spatial lag.
func (p *Pattern) lag(row, col int32, around float64) float64 {
	degree := p.lattice.degree(row, col)
	return p.lattice.weight(degree) * (around - float64(degree)*p.mean)
}

// Global returns Moran's I of the whole grid.
func (p *Pattern) Global() Global {
	l, n := p.lattice, p.lattice.cells()
	var cross, unlistedLags float64
	fourths := p.unlisted() * math.Pow(p.mean, 4)
	for i, cell := range p.cells {
		z := cell.Value - p.mean
		cross += z * p.lags[i]
		fourths += z * z * z * z
		unlistedLags += l.received(cell.Row, cell.Col)*cell.Value - p.lags[i]
	}
	if p.unlisted() > 0 {
		// The unlisted cells share one deviation, and their lags are what the
		// listed ones leave of the sum over the grid.
		cross -= p.mean * (unlistedLags - p.mean*l.s0)
	}
	g := Global{I: n / l.s0 * cross / p.squares, S0: l.s0, Expected: -1 / (n - 1)}
	if n < 4 {
		return g
	}
	kurtosis := n * fourths / (p.squares * p.squares)
	second := (n*((n*n-3*n+3)*l.s1-n*l.s2+3*l.s0*l.s0) - kurtosis*((n*n-n)*l.s1-2*n*l.s2+6*l.s0*l.s0)) /
		((n - 1) * (n - 2) * (n - 3) * l.s0 * l.s0)
	const rounding = 1e-12
	if variance := second - g.Expected*g.Expected; variance > rounding/n {
		g.Variance, g.Z = variance, (g.I-g.Expected)/math.Sqrt(variance)
	}
	return g
}

// Local returns local Moran's I of the i-th listed cell.
func (p *Pattern) Local(i int) Local { return p.local(p.cells[i].Value, p.lags[i]) }

// LocalAt returns local Moran's I of any cell of the lattice.
func (p *Pattern) LocalAt(row, col int32) Local {
	if i, listed := p.Find(row, col); listed {
		return p.Local(i)
	}
	around := 0.0
	for r, c := range p.lattice.Neighbours(row, col) {
		if i, listed := p.Find(r, c); listed {
			around += p.cells[i].Value
		}
	}
	return p.local(0, p.lag(row, col, around))
}

// Find returns the position of a cell in the list, and whether it is listed.
func (p *Pattern) Find(row, col int32) (int, bool) {
	return slices.BinarySearchFunc(p.cells, Cell{Row: row, Col: col}, Compare)
}

func (p *Pattern) local(value, lag float64) Local {
	z := value - p.mean
	return Local{I: p.lattice.cells() * z * lag / p.squares, Deviation: z, Lag: lag}
}
