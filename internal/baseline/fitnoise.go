package baseline

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
)

// fitNoise climbs to the likeliest noise from a first guess. Some probes will
// have hit real events, whose counts can be anything; their share is fitted too,
// so that a fortnight of disaster is not taken for the city's ordinary noise.
func fitNoise(probes []Probe, guess Noise) Noise {
	const clump, sway, events, maxSteps = 0, 1, 2, 40
	least, most := [3]float64{1e-3, 1e-5, 5e-3}, [3]float64{1e6, 10, 0.3}
	asEvent := make([]float64, len(probes))
	for i, p := range probes {
		anything := event.Count{Mean: 2*float64(p.Mean) + 10, Shape: 1}
		asEvent[i] = anything.LogProb(float64(p.Observed - 1))
	}
	likelihood := func(at [3]float64) float64 {
		sum, noise, odds := 0.0, Noise{Clump: at[clump], Sway: at[sway]}, math.Log(at[events]/(1-at[events]))
		for i, p := range probes {
			// A window is hit in proportion to its count, so the rest of its count is
			// negative binomial too, with a shape one higher.
			count := noise.aroundOne(event.Count{Mean: float64(p.Mean), Shape: float64(p.Shape)})
			rest := event.Count{Mean: count.Mean * (1 + 1/count.Shape), Shape: count.Shape + 1}
			sum += event.LogAdd(rest.LogProb(float64(p.Observed-1)), odds+asEvent[i])
		}
		return sum + float64(len(probes))*math.Log(1-at[events])
	}
	best := [3]float64{max(guess.Clump, 0.01), max(guess.Sway, 1e-4), 0.03}
	bestFit := likelihood(best)
	// Rows that stand for thousands can put the clump so far off that no step would show the way.
	largest := slices.MaxFunc(probes, func(a, b Probe) int { return cmp.Compare(a.Observed, b.Observed) }).Observed
	for size := 10.0; size <= float64(largest); size *= 10 {
		next := [3]float64{size, best[sway], best[events]}
		if fit := likelihood(next); fit > bestFit {
			best, bestFit = next, fit
		}
	}
	for _, factor := range [...]float64{3, 1.5} {
		for from, step := [3]float64{}, 0; from != best && step < maxSteps; step++ {
			from = best
			for move := range 2 * len(best) {
				next, i := best, move/2
				if next[i] = min(max(best[i]*[2]float64{factor, 1 / factor}[move%2], least[i]), most[i]); next == best {
					continue
				}
				if fit := likelihood(next); fit > bestFit+0.02 {
					best, bestFit = next, fit
				}
			}
		}
	}
	return Noise{Clump: best[clump], Sway: best[sway]}
}
