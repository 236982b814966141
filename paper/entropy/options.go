// Package entropy finds unusual days from the entropy of the path that the
// centroid of a city's posts takes. See docs/methods/entropy.md.
package entropy

import (
	"errors"
	"fmt"
	"time"

	"github.com/throng/throng/paper"
)

// Name is the method's name in evidence.
const Name = "entropy"

// Span says what the grid is laid over.
type Span string

// The spans of a grid.
const (
	SpanArea      Span = "area"      // the region's extent
	SpanCentroids Span = "centroids" // the range of the centroids themselves
)

const (
	maxCentroids = 3
	maxSide      = 1000
	maxWeeks     = 520
)

// Options holds the method's settings.
type Options struct {
	// Slot is the paper's T: each slot of the local clock gives one symbol.
	Slot time.Duration
	// PostsPerSlot, if above 0, ends a slot after so many posts instead.
	PostsPerSlot int
	// Centroids is how many centroids sum up a slot: 1, 2 or 3.
	Centroids int

	// Side is the paper's S: the grid has Side x Side cells.
	Side int
	Span Span

	// Weeks is the paper's W: the length of the window, and of the warm-up.
	Weeks int
	// Cumulative scores days by the entropy of all weeks so far, not of the window.
	Cumulative bool
}

// DefaultOptions returns the settings that the paper chose.
func DefaultOptions() Options {
	return Options{Slot: 15 * time.Minute, Centroids: 1, Side: 5, Span: SpanArea, Weeks: 4}
}

// Validate says what is wrong with the settings, if anything.
func (o Options) Validate() error {
	switch {
	case o.PostsPerSlot < 0:
		return errors.New("posts per slot must not be negative")
	case o.Centroids < 1 || o.Centroids > maxCentroids:
		return errors.New("centroids must be 1, 2 or 3")
	case o.Side < 2 || o.Side > maxSide:
		return fmt.Errorf("the grid's side must be from 2 to %d cells", maxSide)
	case o.Span != SpanArea && o.Span != SpanCentroids:
		return fmt.Errorf("the grid's span must be %s or %s, not %q", SpanArea, SpanCentroids, o.Span)
	case o.Weeks < 1 || o.Weeks > maxWeeks:
		return fmt.Errorf("the window must be from 1 to %d weeks", maxWeeks)
	}
	return paper.ValidateSlot(o.Slot)
}
