package moran_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/throng/throng/stat/moran"
)

// oracleCase was computed by PySAL's esda and R's spdep; the file names the versions.
type oracleCase struct {
	Name       string
	Rows, Cols int
	Cells      [][3]int32
	LocalCells []int `json:"local_cells"`
	Results    []oracleResult
}

type oracleResult struct {
	Contiguity      moran.Contiguity
	Weights         moran.Weights
	I               *float64
	S0, Variance, Z float64
	Expected        float64 `json:"expected_i"`
	Local           []float64
	LocalEsda       []float64 `json:"local_esda"`
}

func near(a, b float64) bool { return scalar.EqualWithinAbsOrRel(a, b, 1e-9, 1e-9) }

func newPattern(rows, cols int, contiguity moran.Contiguity, weights moran.Weights, cells []moran.Cell) (*moran.Pattern, error) {
	lattice, err := moran.NewLattice(rows, cols, contiguity, weights)
	if err != nil {
		return nil, err
	}
	return moran.NewPattern(lattice, cells)
}

func TestAgreesWithPySALAndSpdep(t *testing.T) {
	var oracle struct{ Cases []oracleCase }
	text, err := os.ReadFile("testdata/moran.json")
	err = errors.Join(err, json.Unmarshal(text, &oracle))
	if err != nil || len(oracle.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range oracle.Cases {
		for _, want := range c.Results {
			t.Run(fmt.Sprint(c.Name, "/", want.Contiguity, "/", want.Weights), func(t *testing.T) { c.check(t, want) })
		}
	}
}

func (c oracleCase) check(t *testing.T, want oracleResult) {
	var cells []moran.Cell
	for _, cell := range c.Cells {
		cells = append(cells, moran.Cell{Row: cell[0], Col: cell[1], Value: float64(cell[2])})
	}
	pattern, err := newPattern(c.Rows, c.Cols, want.Contiguity, want.Weights, cells)
	if want.I == nil && errors.Is(err, moran.ErrConstant) {
		return
	}
	if want.I == nil || err != nil {
		t.Fatalf("error %v, where I is %v", err, want.I)
	}
	if g := pattern.Global(); !near(g.I, *want.I) || !near(g.S0, want.S0) || !near(g.Expected, want.Expected) ||
		!near(g.Variance, want.Variance) || !near(g.Z, want.Z) {
		t.Errorf("got %+v, want I %v, S0 %v, variance %v, z %v", g, *want.I, want.S0, want.Variance, want.Z)
	}
	n := float64(c.Rows * c.Cols)
	for k, at := range c.LocalCells {
		if got := pattern.LocalAt(int32(at/c.Cols), int32(at%c.Cols)).I; !near(got, want.Local[k]) || !near(got*(n-1)/n, want.LocalEsda[k]) {
			t.Errorf("local I of cell %d is %v, want %v", at, got, want.Local[k])
		}
	}
}

// Listing the zeros takes another way through the sums, which must end in the same place.
func TestListingZerosChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 300 {
		rows, cols := 1+random.IntN(8), 4+random.IntN(5)
		dense := make([]moran.Cell, rows*cols)
		for i := range dense {
			dense[i] = moran.Cell{Row: int32(i / cols), Col: int32(i % cols), Value: float64(max(random.IntN(12)-7, 0))}
		}
		dense[0].Value = 9
		sparse := slices.DeleteFunc(slices.Clone(dense), func(c moran.Cell) bool { return c.Value == 0 })
		contiguity, weights := []moran.Contiguity{moran.Queen, moran.Rook}[trial%2], []moran.Weights{moran.Binary, moran.RowStandardised}[trial/2%2]
		full, _ := newPattern(rows, cols, contiguity, weights, dense)
		thin, _ := newPattern(rows, cols, contiguity, weights, sparse)
		sum := 0.0
		for _, cell := range dense {
			sum += thin.LocalAt(cell.Row, cell.Col).I
		}
		if a, b := full.Global(), thin.Global(); !near(a.I, b.I) || !near(a.Z, b.Z) || !near(sum, b.S0*b.I) {
			t.Fatalf("%v: dense %+v, sparse %+v, sum of local I %v", sparse, a, b, sum)
		}
	}
}

func TestHugeLatticeCostsNothing(t *testing.T) {
	pattern, err := newPattern(2e9, 2e9, moran.Queen, moran.RowStandardised, []moran.Cell{{Row: 9, Col: 9, Value: 1}, {Row: 9, Col: 10, Value: 1}})
	if err != nil {
		t.Fatal(err)
	}
	if g := pattern.Global(); !near(g.I, 0.125) || !(g.Z > 0) || math.IsInf(g.Z, 0) {
		t.Errorf("two adjacent posts gave %+v, want an I of 1/8", g)
	}
}

func TestRefusesBadCells(t *testing.T) {
	for name, cells := range map[string][]moran.Cell{
		"outside":  {{Row: 3, Value: 1}},
		"negative": {{Col: -1, Value: 1}},
		"repeated": {{Value: 1}, {Value: 2}},
		"unsorted": {{Row: 1, Value: 1}, {Value: 2}},
		"NaN":      {{Value: math.NaN()}},
	} {
		if _, err := newPattern(3, 3, moran.Queen, moran.Binary, cells); err == nil || errors.Is(err, moran.ErrConstant) {
			t.Errorf("%s: error %v", name, err)
		}
	}
	if _, err := newPattern(3, 3, moran.Queen, moran.Binary, nil); !errors.Is(err, moran.ErrConstant) {
		t.Errorf("an empty grid: error %v", err)
	}
}

func Example() {
	lattice, _ := moran.NewLattice(1000, 1000, moran.Queen, moran.RowStandardised)
	crowd := []moran.Cell{{Row: 40, Col: 70, Value: 9}, {Row: 40, Col: 71, Value: 9}, {Row: 41, Col: 70, Value: 9}}
	pattern, _ := moran.NewPattern(lattice, crowd)
	fmt.Printf("I %.3f, high-high %t\n", pattern.Global().I, pattern.Local(0).HighHigh())
	// Output: I 0.250, high-high true
}

func BenchmarkGlobal(b *testing.B) {
	var cells []moran.Cell
	for _, at := range rand.New(rand.NewPCG(1, 1)).Perm(200 * 200)[:10_000] {
		cells = append(cells, moran.Cell{Row: int32(at / 200), Col: int32(at % 200), Value: float64(1 + at%7)})
	}
	slices.SortFunc(cells, moran.Compare)
	lattice, _ := moran.NewLattice(200, 200, moran.Queen, moran.RowStandardised)
	for b.Loop() {
		pattern, _ := moran.NewPattern(lattice, cells)
		pattern.Global()
	}
}
