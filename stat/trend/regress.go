package trend

import "math"

// Wander is how a level strays from its line and comes back: an autoregression of order one, with
// the standard deviation of the level's logarithm and its correlation from one week to the next.
type Wander struct{ SD, Correlation float64 }

// Line is the slope of the log rate by the week, with its standard error.
type Line struct {
	Slope, Error float64
	// LogLikelihood is the restricted one (REML) of the wander, up to a constant.
	LogLikelihood float64
}

// Regress fits a line by generalized least squares, where each week has its own noise and the level wanders.
// A Kalman filter whitens the weeks, so the time is linear (Harvey, Forecasting, Structural Time Series
// Models and the Kalman Filter, 1989, section 3.4). The result is not finite unless two weeks are present.
func Regress(weeks []Week, wander Wander) Line {
	const one, time, rate = 0, 1, 2
	var predicted [3]float64
	var products [3][3]float64
	doubt, logDeterminant, keep := wander.SD*wander.SD, 0.0, wander.Correlation
	for w, week := range weeks {
		if week.Variance > 0 {
			variance := doubt + week.Variance
			surprise := [3]float64{1 - predicted[one], float64(w) - predicted[time], week.LogRate - predicted[rate]}
			for i := range surprise {
				for j := range surprise {
					products[i][j] += surprise[i] * surprise[j] / variance
				}
				predicted[i] += surprise[i] * doubt / variance
			}
			doubt, logDeterminant = doubt*week.Variance/variance, logDeterminant+math.Log(variance)
		}
		for i := range predicted {
			predicted[i] *= keep
		}
		doubt = keep*keep*doubt + (1-keep*keep)*wander.SD*wander.SD
	}
	centred := func(i, j int) float64 { return products[i][j] - products[one][i]*products[one][j]/products[one][one] }
	slope := centred(time, rate) / centred(time, time)
	squares := centred(rate, rate) - slope*centred(time, rate)
	return Line{slope, 1 / math.Sqrt(centred(time, time)), -(logDeterminant + math.Log(products[one][one]*centred(time, time)) + squares) / 2}
}
