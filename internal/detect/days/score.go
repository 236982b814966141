package days

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/stat/quantile"
)

// Score sets each part of a day against the same part on the other days, in
// robust standard deviations, and returns the length of the result.
func (norms *Norms) Score(measure Measure, holiday string, p *Params) event.Day {
	day := event.Day{Date: measure.Date, Holiday: holiday, Why: holiday}
	if !measure.Judged || norms[volumePart].spread == 0 {
		return day
	}
	day.Parts = map[string]float64{}
	squares := 0.0
	for part, name := range [dayParts]string{"volume", "shape", "place", "tags"} {
		if norms[part].spread == 0 {
			continue
		}
		z := (measure.Parts[part] - norms[part].centre) / norms[part].spread
		if part != volumePart {
			z = max(z, 0)
		}
		if part == shapePart {
			z *= p.ShapeWeight
		}
		day.Parts[name], squares = round.To(z, 2), squares+z*z
	}
	day.Score = new(round.To(math.Sqrt(squares), 3))
	day.Why, day.Unusual = why(day, measure, p)
	return day
}

// norm is the usual value of a part of a day, and its spread.
type norm struct{ centre, spread float64 }

// Norms are those of every part.
type Norms [dayParts]norm

// NormsOf returns the norms of some days.
func NormsOf(measures []Measure, p *Params) *Norms {
	const minDays, normalMAD = 3, 0.6745
	var norms Norms
	for part := range norms {
		var values []float64
		for _, measure := range measures {
			if measure.Judged {
				values = append(values, measure.Parts[part])
			}
		}
		if len(values) < minDays {
			continue
		}
		centre := quantile.Median(values)
		for i := range values {
			values[i] = math.Abs(values[i] - centre)
		}
		norms[part] = norm{centre, max(quantile.Median(values)/normalMAD, p.LeastSpread*centre)}
		if part == volumePart {
			norms[part].spread = max(norms[part].spread, p.LeastSpread*p.LeastSpread)
		}
	}
	return &norms
}
