package negbin_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/throng/throng/stat/negbin"
)

func TestAgainstSciPy(t *testing.T) {
	var oracle struct {
		Cases []struct {
			Mean, Shape, N float64
			LogProb        float64 `json:"log_prob"`
			LogAtLeast     float64 `json:"log_at_least"`
			LogAtMost      float64 `json:"log_at_most"`
			Low, High      int
		}
	}
	text, err := os.ReadFile("testdata/scipy.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &oracle); err != nil || len(oracle.Cases) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, c := range oracle.Cases {
		d := negbin.Dist{Mean: c.Mean, Shape: c.Shape}
		for name, pair := range map[string][2]float64{
			"exactly": {d.LogProb(c.N), c.LogProb}, "at least": {d.LogAtLeast(c.N), c.LogAtLeast}, "at most": {d.LogAtMost(c.N), c.LogAtMost},
		} {
			if !(math.Abs(pair[0]-pair[1]) <= 1e-5*max(1, -pair[1])) {
				t.Errorf("%+v, %s %v: got %v, want %v", d, name, c.N, pair[0], pair[1])
			}
		}
		alone := negbin.Mixture{{Dist: d, Weight: 1}}
		if low, high := alone.Quantile(0.025), alone.Quantile(0.975); low != c.Low || high != c.High {
			t.Errorf("%+v: 95%% lie from %d to %d, want %d to %d", d, low, high, c.Low, c.High)
		}
	}
}

func TestAMixtureIsTheSumOfItsParts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() negbin.Dist {
			return negbin.Dist{Mean: rapid.Float64Range(0.01, 20).Draw(t, "mean"), Shape: rapid.Float64Range(1, 500).Draw(t, "shape")}
		}
		a, b, weight := draw(), draw(), rapid.Float64Range(0, 1).Draw(t, "weight")
		mixture, n := negbin.Mixture{{Dist: a, Weight: weight}, {Dist: b, Weight: 1 - weight}}, rapid.IntRange(0, 40).Draw(t, "n")
		var below, mean, squares float64
		for k := range 1000 {
			p := weight*math.Exp(a.LogProb(float64(k))) + (1-weight)*math.Exp(b.LogProb(float64(k)))
			mean, squares = mean+p*float64(k), squares+p*float64(k*k)
			if k <= n {
				below += p
			}
		}
		got := [4]float64{math.Exp(mixture.LogAtMost(float64(n))), math.Exp(mixture.LogAtLeast(float64(n + 1))), mixture.Mean(), mixture.Variance()}
		for i, want := range [4]float64{below, 1 - below, mean, squares - mean*mean} {
			if !(math.Abs(got[i]-want) < 1e-6) {
				t.Fatalf("figure %d: got %v, want %v", i, got[i], want)
			}
		}
	})
}

func TestDevianceIsALogLikelihoodRatio(t *testing.T) {
	for _, n := range []float64{1, 7, 60} {
		d := negbin.Dist{Mean: 9, Shape: 4}
		want := math.Copysign(negbin.Dist{Mean: n, Shape: 4}.LogProb(n)-d.LogProb(n), n-9)
		if got := d.Deviance(n); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: got %v, want %v", n, got, want)
		}
		d.Shape = negbin.PoissonShape
		if got := negbin.PoissonDeviance(n, 9); math.Abs(got-d.Deviance(n)) > 1e-3 {
			t.Errorf("%v as Poisson: got %v, want %v", n, got, d.Deviance(n))
		}
	}
}

func ExampleDist_LogAtLeast() {
	usual := negbin.Dist{Mean: 4, Shape: 10}
	fmt.Printf("20 or more come once in %.0f times\n", math.Exp(-usual.LogAtLeast(20)))
	// Output: 20 or more come once in 130852 times
}
