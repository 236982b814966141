package entropy_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/stat/entropy"
)

//go:embed testdata/entropy.json
var fromSciPy []byte

func TestAgreesWithSciPy(t *testing.T) {
	var oracle struct {
		Cases []struct {
			Name                 string
			Symbols              []int
			Window               int
			Cumulative, Windowed []float64
		}
	}
	if err := json.Unmarshal(fromSciPy, &oracle); err != nil || len(oracle.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-10 }
	for _, c := range oracle.Cases {
		if got := entropy.Cumulative(c.Symbols); !slices.EqualFunc(got, c.Cumulative, near) {
			t.Errorf("%s: cumulative is %v, want %v", c.Name, got, c.Cumulative)
		}
		if got := entropy.Windowed(c.Symbols, c.Window); !slices.EqualFunc(got, c.Windowed, near) {
			t.Errorf("%s: windowed is %v, want %v", c.Name, got, c.Windowed)
		}
	}
}

func randomSymbols(n int) []int {
	random, symbols := rand.New(rand.NewPCG(1, 2)), make([]int, n)
	for i := range symbols {
		symbols[i] = random.IntN(1 + random.IntN(25))
	}
	return symbols
}

func TestDoesNotDrift(t *testing.T) {
	const window = 384
	symbols := randomSymbols(200_000)
	slid, fresh := entropy.Windowed(symbols, window), entropy.Cumulative(symbols[len(symbols)-window:])
	if got, want := slid[len(slid)-1], fresh[window-1]; got != want {
		t.Errorf("after a long slide the entropy is %v, and counted afresh %v", got, want)
	}
}

func BenchmarkWindowed(b *testing.B) {
	symbols := randomSymbols(10_000)
	for b.Loop() {
		entropy.Windowed(symbols, 384)
	}
}

func ExampleWindowed() {
	fmt.Printf("%.2f\n", entropy.Windowed([]rune("aabcdddd"), 4))
	// Output: [0.00 0.00 0.92 1.50 2.00 1.50 0.81 0.00]
}
