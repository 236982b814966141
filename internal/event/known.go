package event

import (
	"time"

	"github.com/throng/throng/internal/geo"
)

// Known is a happening that the user knows of: one that is planned, one to keep
// out of the baseline, or one to score the results against.
type Known struct {
	Name  string    `json:"name"`
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// Centre is nil for a happening of the whole region.
	Centre  *geo.Point `json:"centre,omitempty"`
	RadiusM float64    `json:"radius_m,omitempty"`
	Tags    []string   `json:"tags,omitempty"`
	// Kind is Lull for a happening that empties a place, and otherwise may be left out.
	Kind Kind `json:"kind,omitempty"`
	// LongestHours, if set, is how long an event may last and still count as this one.
	LongestHours float64 `json:"longest_h,omitempty"`
}
