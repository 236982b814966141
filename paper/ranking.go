package paper

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
)

// RankedDay is a date's place among a method's scores.
type RankedDay struct {
	Date      event.Date `json:"date"`
	Score     *float64   `json:"score"`           // nil where the day cannot be judged
	Rank      int        `json:"rank,omitempty"`  // 1 is the highest score
	Trend     float64    `json:"trend,omitempty"` // the fitted curve at this rank
	Anomalous bool       `json:"anomalous"`
}

// Trend is the shape of curve that is fitted to ranked scores.
type Trend string

// With x = rank / days and y = score / highest score, the curves are these.
const (
	Exponential Trend = "exponential" // y = A exp(B x)
	PowerLaw    Trend = "power"       // y = A x^B
)

// Threshold parts anomalous days from the rest, where the trend has slope -1.
type Threshold struct {
	Trend Trend   `json:"trend"`
	A     float64 `json:"a"`
	B     float64 `json:"b"`
	// Rank is where the slope is -1, and Days is how many days lie at or before it.
	Rank float64 `json:"rank"`
	Days int     `json:"days"`
	// Score is the lowest score of an anomalous day, or 0 if there is none.
	Score float64 `json:"score"`
}

// minFitted is the fewest positive scores that a trend is fitted to.
const minFitted = 3

// Rank ranks the days that have a score, earlier first among equals, and marks
// the anomalous ones. It returns nil if the scores are too few or too even for a trend.
func Rank(days []*RankedDay, trend Trend) *Threshold {
	ranked := slices.DeleteFunc(slices.Clone(days), func(day *RankedDay) bool { return day.Score == nil })
	slices.SortFunc(ranked, func(a, b *RankedDay) int {
		return cmp.Or(cmp.Compare(*b.Score, *a.Score), cmp.Compare(a.Date, b.Date))
	})
	var positive []float64 // a logarithm has no room for zeros
	for i, day := range ranked {
		day.Rank, day.Trend, day.Anomalous = i+1, 0, false
		if *day.Score > 0 {
			positive = append(positive, *day.Score)
		}
	}
	if len(positive) < minFitted || positive[0] == positive[len(positive)-1] {
		return nil
	}
	n := float64(len(ranked))
	a, b := trend.fit(positive, n)
	threshold := &Threshold{Trend: trend, A: round.To(a, 6), B: round.To(b, 6), Rank: round.To(n*min(max(trend.elbow(a, b), 0), 1), 2)}
	for i, day := range ranked {
		day.Trend = round.To(positive[0]*a*math.Exp(b*trend.axis(float64(i+1)/n)), 6)
		if i < len(positive) && (float64(day.Rank) <= threshold.Rank || *day.Score == threshold.Score) {
			day.Anomalous, threshold.Days, threshold.Score = true, day.Rank, *day.Score
		}
	}
	return threshold
}

// axis returns the function of x in which log y is linear.
func (t Trend) axis(x float64) float64 {
	if t == PowerLaw {
		return math.Log(x)
	}
	return x
}

// fit finds the curve by least squares on log y, for the leading scores of n days.
func (t Trend) fit(scores []float64, n float64) (a, b float64) {
	xs, ys := make([]float64, len(scores)), make([]float64, len(scores))
	for i, score := range scores {
		xs[i], ys[i] = t.axis(float64(i+1)/n), math.Log(score/scores[0])
	}
	intercept, slope := stat.LinearRegression(xs, ys, nil, false)
	return math.Exp(intercept), slope
}

// elbow returns the x at which the curve's slope is -1.
func (t Trend) elbow(a, b float64) float64 {
	switch {
	case b >= 0:
		return 0
	case t == PowerLaw:
		return math.Pow(-a*b, 1/(1-b))
	}
	return math.Log(-a*b) / -b
}
