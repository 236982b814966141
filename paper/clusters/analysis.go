package clusters

import (
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/stat/quantile"
)

// Analysis is every series of the method for one region.
type Analysis struct {
	Region    string           `json:"region"`
	EpsM      float64          `json:"eps_m"`
	MinPoints int              `json:"min_points"`
	Threshold *paper.Threshold `json:"threshold"` // nil if too few days have a score
	// Days holds every date in order, scored by its Degree of Anomaly.
	Days       []paper.RankedDay `json:"days"`
	Slots      []Slot            `json:"slots"` // those that were judged, in order
	References []Reference       `json:"references"`
	// Differences is in time order. It holds the outliers only, unless all clusters were asked for.
	Differences []Difference `json:"differences"`
}

// Slot sums up the clustering of one slot.
type Slot struct {
	Start    time.Time `json:"start"`
	Posts    int       `json:"posts"`
	Noise    int       `json:"noise"`    // posts in no cluster
	Clusters int       `json:"clusters"` // before any are merged
	DoA      float64   `json:"doa"`

	span        paper.Slot
	differences int // how many of Differences are its own
}

// Disc is where a cluster lies: its centroid, and half the longer side of the box around it.
type Disc struct {
	geo.Point
	RadiusM float64 `json:"radius_m"`
}

// Reference is a usual crowd of one weekday and time of day.
type Reference struct {
	ID      int    `json:"id"` // its place in References, from 1
	Weekday string `json:"weekday"`
	Time    string `json:"time"` // such as 14:30
	*Disc          // nil if too few people are behind it
	Counts  []int  `json:"counts"` // its posts in each training week
	quantile.Quartiles
	Fences
}

// Fences are the counts beyond which a cluster is a lower or upper, moderate or extreme outlier.
type Fences struct {
	LEO float64 `json:"leo"`
	LMO float64 `json:"lmo"`
	UMO float64 `json:"umo"`
	UEO float64 `json:"ueo"`
}

// Class says how a cluster compares with its reference.
type Class string

// Unexpected and Missing are the position outliers. A missing cluster is also an extreme one.
const (
	Normal       Class = "normal"
	ModerateHigh Class = "moderate_high"
	ExtremeHigh  Class = "extreme_high"
	ModerateLow  Class = "moderate_low"
	ExtremeLow   Class = "extreme_low"
	Unexpected   Class = "unexpected" // a cluster that fits no reference
	Missing      Class = "missing"    // a reference that no cluster fits
)

// Position reports whether the class is a position outlier.
func (c Class) Position() bool { return c == Unexpected || c == Missing }

// Difference is one cluster of a slot's difference clustering.
type Difference struct {
	Start time.Time `json:"start"`
	Class Class     `json:"class"`
	*Disc           // nil if too few people are behind it
	Posts int       `json:"posts"`
	// Reference is the ID of the reference that it fits, or 0. Merged is how many
	// clusters fit it, and DistanceM is the mean distance of their posts from it.
	Reference int     `json:"reference,omitempty"`
	Merged    int     `json:"merged,omitempty"`
	DistanceM float64 `json:"distance_m,omitempty"`
	DoA       float64 `json:"doa"`

	excess float64 // its DoA without what a position outlier takes from other clusters
}
