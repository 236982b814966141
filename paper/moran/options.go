// Package moran finds when and where the posts of a topic gather. For each topic
// and segment of time it measures Moran's I on a fishnet, turns that into the
// global event index (GEI), tests the series for outliers, and locates them by
// the local event index (LEI).
package moran

import (
	"errors"
	"math"
	"time"

	spatial "github.com/throng/throng/stat/moran"
)

// Options say how patterns are measured and tested.
type Options struct {
	CellM      float64       // the side of a fishnet cell, in metres
	Segment    time.Duration // on the local clock, from the first midnight
	Contiguity spatial.Contiguity
	Weights    spatial.Weights
	Scale      float64 // c in GEI = -c ln(1 - |I|)

	Alpha       float64 // the significance level of the ESD test
	MaxOutliers float64 // its upper bound, as a share of the segments
	MinPosts    int     // a segment with fewer of the topic's posts is never an outlier

	LEIPeak float64 // what the topic's largest |local I| is scaled to
	// An event covers the high-high cells that adjoin the highest one and have
	// at least SpotShare of its local I.
	SpotShare float64
}

// DefaultOptions returns the paper's settings, and ours where it has none.
func DefaultOptions() Options {
	return Options{
		CellM: 100, Segment: 24 * time.Hour, Contiguity: spatial.Queen, Weights: spatial.RowStandardised, Scale: 100,
		Alpha: 0.05, MaxOutliers: 0.2, MinPosts: 10, LEIPeak: 0.9, SpotShare: 0.1,
	}
}

// Validate reports a setting that makes no sense.
func (o Options) Validate() error {
	switch {
	case !(o.CellM >= 1 && o.CellM <= 1e6):
		return errors.New("a cell must be from 1 m to 1000 km wide")
	case o.Segment < time.Minute || o.Segment%time.Minute != 0:
		return errors.New("a segment must be a whole number of minutes, and at least one")
	case o.Contiguity != spatial.Queen && o.Contiguity != spatial.Rook:
		return errors.New("neighbours must be queen or rook")
	case o.Weights != spatial.RowStandardised && o.Weights != spatial.Binary:
		return errors.New("weights must be row or binary")
	case !(o.Scale > 0 && o.Scale <= 1e6):
		return errors.New("the scale must be above 0 and at most a million")
	case !(o.Alpha > 0 && o.Alpha < 1):
		return errors.New("alpha must lie between 0 and 1")
	case !(o.MaxOutliers > 0 && o.MaxOutliers <= 0.5):
		return errors.New("the share of outliers must be above 0 and at most 0.5")
	case o.MinPosts < 1:
		return errors.New("the minimum of posts must be at least 1")
	case !(o.LEIPeak > 0 && o.LEIPeak < 1):
		return errors.New("the LEI peak must lie between 0 and 1")
	case !(o.SpotShare > 0 && o.SpotShare <= 1):
		return errors.New("the spot share must be above 0 and at most 1")
	}
	return nil
}

// FewestSegments returns how long a series must be for the test to take a step.
func (o Options) FewestSegments() int { return max(int(math.Ceil(1/o.MaxOutliers)), 3) }
