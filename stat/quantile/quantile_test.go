package quantile_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/throng/throng/stat/quantile"
)

//go:embed testdata/quantile.json
var fromNumPy []byte

func TestAgreesWithNumPy(t *testing.T) {
	var oracle struct {
		Cases []struct {
			Name                string
			Values              []float64
			Q1, Median, Q3, IQR float64
			LowerExtreme        float64 `json:"lower_extreme"`
			LowerModerate       float64 `json:"lower_moderate"`
			UpperModerate       float64 `json:"upper_moderate"`
			UpperExtreme        float64 `json:"upper_extreme"`
		}
	}
	if err := json.Unmarshal(fromNumPy, &oracle); err != nil || len(oracle.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range oracle.Cases {
		before := slices.Clone(c.Values)
		q := quantile.QuartilesOf(c.Values)
		lowerModerate, upperModerate := q.Fences(quantile.Moderate)
		lowerExtreme, upperExtreme := q.Fences(quantile.Extreme)
		got := []float64{q.Q1, q.Median, q.Q3, q.IQR(), lowerExtreme, lowerModerate, upperModerate, upperExtreme}
		want := []float64{c.Q1, c.Median, c.Q3, c.IQR, c.LowerExtreme, c.LowerModerate, c.UpperModerate, c.UpperExtreme}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-10 }) {
			t.Errorf("%s: got %v, want %v", c.Name, got, want)
		}
		if !slices.Equal(before, c.Values) {
			t.Errorf("%s: the values were reordered", c.Name)
		}
	}
}

func ExampleQuartilesOf() {
	q := quantile.QuartilesOf([]float64{40, 15, 50, 20, 35})
	fmt.Println(q.Q1, q.Median, q.Q3)
	fmt.Println(q.Fences(quantile.Moderate))
	// Output:
	// 20 35 40
	// -10 70
}
