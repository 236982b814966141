package event

import (
	"fmt"
	"math"
	"time"
)

// Direction says which way a trend goes.
type Direction string

// The directions.
const (
	Rising  Direction = "rising"
	Falling Direction = "falling"
)

// Trend is a slow change in a count, against the rest of its region, that is beyond chance.
type Trend struct {
	Direction Direction `json:"direction"`
	// Percent is the change from Start to End: 100 is a doubling, and -50 a halving. Low to High is its 95% range.
	Percent float64   `json:"percent"`
	Low     float64   `json:"low"`
	High    float64   `json:"high"`
	Start   time.Time `json:"start"`
	End     time.Time `json:"end"`
}

// Weeks returns how many it was measured over.
func (t *Trend) Weeks() int { return int(math.Round(t.End.Sub(t.Start).Hours() / (7 * 24))) }

// Size is the same for a doubling and a halving, and 0 for no trend.
func (t *Trend) Size() float64 {
	if t == nil {
		return 0
	}
	return math.Abs(math.Log1p(t.Percent / 100))
}

// String is as "rising 96% (61 to 138%) in 12 weeks", or empty for no trend.
func (t *Trend) String() string {
	if t == nil {
		return ""
	}
	if t.Percent >= 200 {
		return fmt.Sprintf("rising %.1f-fold (%.1f to %.1f) in %d weeks", 1+t.Percent/100, 1+t.Low/100, 1+t.High/100, t.Weeks())
	}
	low, high := math.Abs(t.Low), math.Abs(t.High)
	return fmt.Sprintf("%s %.0f%% (%.0f to %.0f%%) in %d weeks", t.Direction, math.Abs(t.Percent), min(low, high), max(low, high), t.Weeks())
}
