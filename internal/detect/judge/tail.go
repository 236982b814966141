package judge

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Tail is how often chance gives a family a peak of any strength.
type Tail struct {
	// AtZero is the score of a strength of 0, and Needed the strength that makes an event.
	AtZero, Needed float64
}

// bins is how many equal parts of the reach the peaks are counted in.
const bins = 40

// The grid that is weighed: the share of the peaks that are real, and their median strength beyond notable.
var (
	realShares = [...]float64{0.002, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}
	realScales = [...]float64{3, 10, 100}
)

// chancePeaks returns how many of some peaks, given by their strengths beyond notable, are chance. The
// others are real, and thin out slowly, as a power; their share and their scale are weighed.
func chancePeaks(beyond []float64, p *Params) float64 {
	var histogram [bins]float64
	for _, strength := range beyond {
		if strength < p.Reach {
			histogram[int(strength/p.Reach*bins)]++
		}
	}
	var all, byChance []float64
	for _, scale := range realScales {
		for _, share := range realShares {
			weight := logLikelihood(&histogram, p.Reach, p.Slope, share, scale)
			all, byChance = append(all, weight), append(byChance, weight+math.Log(1-share))
		}
	}
	return floats.Sum(histogram[:]) * math.Exp(floats.LogSumExp(byChance)-floats.LogSumExp(all))
}

// logLikelihood is that of a mixture of an exponential distribution and, with the given share, a Lomax distribution of shape 1.
func logLikelihood(histogram *[bins]float64, reach, slope, share, scale float64) (sum float64) {
	for bin, peaks := range histogram {
		if peaks > 0 {
			strength := (float64(bin) + 0.5) * reach / bins
			byChance, byEvents := slope*math.Exp(-slope*strength), (scale+reach)/reach*scale/((scale+strength)*(scale+strength))
			sum += peaks * math.Log((1-share)*byChance+share*byEvents)
		}
	}
	return sum
}
