package esd

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
)

// oracle was computed by R's EnvStats and by SciPy; the file names the versions.
type oracle struct {
	Cases []struct {
		Name            string
		Values          []float64
		MaxOutliers     int `json:"max_outliers"`
		Alpha           float64
		R               []*float64
		Lambda          []float64
		Removed         []*int
		Outliers        []int
		PublishedR      []float64 `json:"published_r"`
		PublishedLambda []float64 `json:"published_lambda"`
	}
	Quantiles []struct{ P, DF, T float64 } `json:"t_quantiles"`
}

func readOracle(t *testing.T) (o oracle) {
	t.Helper()
	text, err := os.ReadFile("testdata/esd.json")
	if err == nil {
		err = json.Unmarshal(text, &o)
	}
	if err != nil || len(o.Cases) == 0 || len(o.Quantiles) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return o
}

func near(a, b float64) bool { return scalar.EqualWithinAbsOrRel(a, b, 1e-8, 1e-8) }

func indexes(steps []Step) (list []int) {
	for _, step := range steps {
		list = append(list, step.Index)
	}
	return list
}

func TestAgreesWithEnvStats(t *testing.T) {
	for _, c := range readOracle(t).Cases {
		t.Run(c.Name, func(t *testing.T) {
			got, err := Test(c.Values, c.MaxOutliers, c.Alpha)
			if want := len(slices.DeleteFunc(c.R, func(r *float64) bool { return r == nil })); err != nil || len(got.Steps) != want {
				t.Fatalf("%d steps, want %d; error %v", len(got.Steps), want, err)
			}
			for k, step := range got.Steps {
				if !near(step.R, *c.R[k]) || !near(step.Lambda, c.Lambda[k]) || step.Index != *c.Removed[k] {
					t.Errorf("step %d is %+v, want index %d, R %v, lambda %v", k, step, *c.Removed[k], *c.R[k], c.Lambda[k])
				}
			}
			for k, r := range c.PublishedR {
				if step := got.Steps[k]; math.Abs(step.R-r) > 1e-6 || math.Abs(step.Lambda-c.PublishedLambda[k]) > 1e-6 {
					t.Errorf("step %d is %+v, but NIST has %v and %v", k, step, r, c.PublishedLambda[k])
				}
			}
			if !slices.Equal(indexes(got.Outliers), c.Outliers) {
				t.Errorf("outliers %v, want %v", indexes(got.Outliers), c.Outliers)
			}
		})
	}
}

func TestQuantilesAgreeWithSciPy(t *testing.T) {
	for _, q := range readOracle(t).Quantiles {
		if got := studentQuantile(q.P, q.DF); !near(got, q.T) {
			t.Errorf("quantile %v at %v degrees is %v, want %v", q.P, q.DF, got, q.T)
		}
	}
}

// The running sums must survive outliers that dwarf the rest.
func TestAgreesWithMeasuringEachStepAfresh(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		rest := make([]float64, 5+random.IntN(100))
		for i := range rest {
			rest[i] = random.NormFloat64() * math.Exp(6*random.NormFloat64())
		}
		values := slices.Clone(rest)
		got, _ := Test(values, len(values), 0.05)
		if len(got.Steps) != len(values)-2 {
			t.Fatalf("%d steps for %d values", len(got.Steps), len(values))
		}
		for _, step := range got.Steps {
			mean, deviation := stat.MeanStdDev(rest, nil)
			want, removed := max(slices.Max(rest)-mean, mean-slices.Min(rest))/deviation, values[step.Index]
			if !near(step.R, want) || !near(math.Abs(removed-mean)/deviation, want) || step.High != (removed > mean) {
				t.Fatalf("step %+v removed %v; want R %v about %v", step, removed, want, mean)
			}
			rest = slices.DeleteFunc(rest, func(v float64) bool { return v == removed })
		}
	}
}

func TestDegenerateInput(t *testing.T) {
	for _, values := range [][]float64{nil, {1}, {1, 9}, {0.1, 0.1, 0.1, 0.1}} {
		if got, err := Test(values, 3, 0.05); err != nil || len(got.Steps) > 0 {
			t.Errorf("%v gave %v, %v", values, got, err)
		}
	}
	if _, err := Test([]float64{1, 2, math.NaN()}, 1, 0.05); err == nil {
		t.Error("NaN was accepted")
	}
	if _, err := Test([]float64{1, 2, 3}, 1, 0); err == nil {
		t.Error("an alpha of 0 was accepted")
	}
}

func ExampleTest() {
	result, _ := Test([]float64{3.1, 3.7, 1.5, 2.2, 2.9, 37.4, 3.3, 1.8, 2.4, 0.6}, 2, 0.05)
	for _, outlier := range result.Outliers {
		fmt.Printf("value %d: R %.2f against %.2f\n", outlier.Index, outlier.R, outlier.Lambda)
	}
	// Output: value 5: R 2.84 against 2.29
}

func BenchmarkFiveYearsOfHours(b *testing.B) {
	values, random := make([]float64, 5*365*24), rand.New(rand.NewPCG(1, 1))
	for i := range values {
		values[i] = random.ExpFloat64()
	}
	for b.Loop() {
		_, _ = Test(values, len(values)/5, 0.05)
	}
}
