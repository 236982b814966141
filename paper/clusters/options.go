// Package clusters compares the crowds of each slot with the usual crowds of that
// weekday and time, and scores the difference. See docs/methods/clusters.md.
package clusters

import (
	"errors"
	"time"

	"github.com/throng/throng/paper"
	"github.com/throng/throng/progress"
	"github.com/throng/throng/stat/quantile"
)

// Name is the method's name in evidence.
const Name = "clusters"

// Options holds the method's settings.
type Options struct {
	// Slot is the length of the slots of the local clock that are clustered.
	Slot time.Duration
	// EpsM is DBSCAN's radius in metres, and MinPoints is how many posts within it
	// make a crowd. Either is found from the data if 0.
	EpsM      float64
	MinPoints int

	// TestFrom, unless zero, splits the dates: earlier ones train the references, and
	// the rest are judged. Only its date counts. Otherwise every date does both.
	TestFrom time.Time
	// MinWeeks is the fewest training weeks with which a slot is judged.
	MinWeeks int
	// Moderate and Extreme are how many interquartile ranges the fences lie from the quartiles.
	Moderate, Extreme float64

	// AllClusters keeps the normal clusters among the differences, as well as the outliers.
	AllClusters bool
	// EventsPerDay is how many of each day's strongest runs of outliers become events.
	EventsPerDay int
	Progress     progress.Func
}

// DefaultOptions returns the paper's settings. With fewer than four weeks, no
// count can lie beyond fences that it helped to set.
func DefaultOptions() Options {
	return Options{Slot: 30 * time.Minute, MinWeeks: 4, Moderate: quantile.Moderate, Extreme: quantile.Extreme, EventsPerDay: 10}
}

const (
	leastEpsM, greatestEpsM = 1, 1e6
	greatestMinPoints       = 1e9
	greatestFactor          = 1000
)

// Validate says what is wrong with the settings, if anything.
func (o Options) Validate() error {
	switch {
	case o.EpsM != 0 && !(o.EpsM >= leastEpsM && o.EpsM <= greatestEpsM):
		return errors.New("eps must be from 1 m to 1000 km")
	case o.MinPoints < 0 || o.MinPoints > greatestMinPoints:
		return errors.New("min-points must be from 1 to a billion")
	case o.MinWeeks < 1:
		return errors.New("min-weeks must be at least 1")
	case !(o.Moderate >= 0 && o.Moderate <= o.Extreme && o.Extreme <= greatestFactor):
		return errors.New("the fences need 0 <= moderate <= extreme <= 1000")
	case o.EventsPerDay < 0:
		return errors.New("events per day must not be negative")
	}
	return paper.ValidateSlot(o.Slot)
}
