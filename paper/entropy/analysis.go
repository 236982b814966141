package entropy

import (
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/paper"
)

// Analysis is every series of the method for one region. Entropies are in bits.
type Analysis struct {
	Region    string           `json:"region"`
	Grid      Grid             `json:"grid"`
	Threshold *paper.Threshold `json:"threshold"` // nil if too few days have a score
	Days      []Day            `json:"days"`      // every date, in order
	Slots     []Slot           `json:"slots"`     // those with posts, in order
}

// Grid turns centroids into symbols. Cell 0 is in the south-west, and numbers run east, then north.
type Grid struct {
	Side    int     `json:"side"`
	WidthM  float64 `json:"width_m"`
	HeightM float64 `json:"height_m"`
	// Corners are those of the whole grid, anticlockwise from the south-west.
	Corners [4]geo.Point `json:"corners"`
	Visited int          `json:"cells_visited"`
}

// Day is a weekday's sequence at the end of one date. Its score is the size of its change.
type Day struct {
	paper.RankedDay
	Symbols    int     `json:"symbols"`
	Windowed   float64 `json:"windowed"`
	Cumulative float64 `json:"cumulative"`
	// Change is the entropy less that of a week before. It is 0 on a day with no score.
	Change float64 `json:"change"`
	// EchoOf is the anomalous date that left the window on this one and undid its own change.
	EchoOf *event.Date `json:"echo_of,omitempty"`
}

// Slot is a weekday's sequence after one more symbol.
type Slot struct {
	Date  event.Date `json:"-"`
	Start time.Time  `json:"start"`
	End   time.Time  `json:"end"`
	Posts int        `json:"posts"`
	// Centroids leaves out any that too few people are behind. They count all the same.
	Centroids  []Centroid `json:"centroids,omitempty"`
	Windowed   float64    `json:"windowed"`
	Cumulative float64    `json:"cumulative"`
	// Change is how far entropy has moved since this weekday last ended, so its size
	// is the day's score so far. It is nil on a day with no score.
	Change *float64 `json:"change"`
}

// Centroid is the mean place of a slot's posts, or of a group of them, and its cell.
type Centroid struct {
	geo.Point
	Cell int `json:"cell"`
}
