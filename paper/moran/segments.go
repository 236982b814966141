package moran

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
)

// MaxMeasurements bounds the number of segments times the number of topics.
const MaxMeasurements = 5_000_000

var errTooManySegments = errors.New("too many segments")

// segmentBounds returns the Unix time at which each segment starts, then the end
// of the last. Segments follow the local clock, so a day may have 23 or 25 hours.
func segmentBounds(in paper.Input, length time.Duration, topics int) ([]int64, error) {
	local, step := clock.New(in.Zone), int64(length/time.Second)
	first, last := in.Posts.Time[0], in.Posts.Time[in.Posts.Len()-1]
	if segments := (last-first)/step + 1; segments*int64(max(topics, 1)) > MaxMeasurements {
		return nil, fmt.Errorf("%w: %d for each of %d topics, where the limit is %d in all; use a longer segment or fewer topics",
			errTooManySegments, segments, topics, MaxMeasurements)
	}
	var bounds []int64
	for wall := int64(local.Date(first)) * clock.SecondsPerDay; len(bounds) == 0 || bounds[len(bounds)-1] <= last; wall += step {
		start, _ := local.Instants(wall)
		bounds = append(bounds, start)
	}
	slices.Sort(bounds) // readings that the clocks skipped fall among the next hour's
	bounds = slices.Compact(bounds)
	after, _ := slices.BinarySearch(bounds, first+1)
	return bounds[max(after-1, 0):], nil
}
