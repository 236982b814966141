package judge

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// slopes is how many values of a tail's slope are weighed, over three standard deviations each way.
const slopes = 13

// Tail is how often chance gives a family a peak of any strength.
type Tail struct {
	// Peaks has, for each slope, the logarithm of its probability times the number of chance peaks of strength From or more.
	Slopes, Peaks [slopes]float64
	From          float64
	// Allowed is the number of days that were watched, times the family's share of the false alarms.
	Allowed float64
	// Needed is the strength that makes an event.
	Needed float64
}

// bins is how many equal parts of the reach the peaks are counted in.
const bins = 40

// The grid that is weighed: the share of the peaks that are real, and their median strength beyond notable.
var (
	realShares = [...]float64{0.002, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}
	realScales = [...]float64{3, 10, 100}
)

// fitTail weighs each slope by the strengths of the peaks, beyond notable. Some of them
// are real, and those thin out slowly, as a power; their share and their scale are weighed too.
func fitTail(beyond []float64, priorPeaks float64, p Params) (t Tail) {
	var histogram [bins]float64
	for _, strength := range beyond {
		if strength < p.Reach {
			histogram[int(strength/p.Reach*bins)]++
		}
	}
	total := floats.Sum(histogram[:])
	var all [slopes]float64
	for i := range slopes {
		deviations := float64(i-slopes/2) / 2
		t.Slopes[i] = p.Slope + deviations*p.SlopeDoubt
		var logs, peaks []float64
		for _, scale := range realScales {
			for _, share := range realShares {
				weight := logLikelihood(&histogram, p.Reach, t.Slopes[i], share, scale) - deviations*deviations/2
				logs, peaks = append(logs, weight), append(peaks, weight+math.Log((1-share)*total+priorPeaks))
			}
		}
		all[i], t.Peaks[i] = floats.LogSumExp(logs), floats.LogSumExp(peaks)
	}
	floats.AddConst(-floats.LogSumExp(all[:]), t.Peaks[:])
	return t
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

// Score returns the logarithm of the days in which chance gives one event, of any family, as rare as this strength is in this one.
func (t *Tail) Score(strength float64) float64 {
	var peaks [slopes]float64
	for i, slope := range t.Slopes {
		peaks[i] = t.Peaks[i] - slope*(strength-t.From)
	}
	return math.Log(t.Allowed) - floats.LogSumExp(peaks[:])
}

// Strength is the inverse of Score.
func (t *Tail) Strength(score float64) float64 {
	const steps = 8 // the score is all but straight
	strength := t.From
	for range steps {
		strength += (score - t.Score(strength)) / t.Slopes[slopes/2]
	}
	return strength
}
