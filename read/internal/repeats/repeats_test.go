package repeats

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/throng/throng/read/internal/scalar"
)

func TestRepeatsAgreeWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys, want := make([]uint64, 20000), map[uint64][]int32{}
	for row := range keys {
		keys[row] = scalar.HashSerial(random.Uint64N(50000)) * uint64(min(row%10, 1))
		want[keys[row]] = append(want[keys[row]], int32(row))
	}
	maps.DeleteFunc(want, func(key uint64, rows []int32) bool { return key == 0 || len(rows) < 2 })
	got := map[uint64][]int32{}
	for rows := range Sets(keys) {
		got[keys[rows[0]]] = slices.Clone(rows)
	}
	if !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %d sets of repeats, want %d", len(got), len(want))
	}
}
