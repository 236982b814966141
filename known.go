package throng

import (
	"time"

	"github.com/throng/throng/internal/known"
)

// ReadKnown reads a CSV file of known events with the columns name, start, end,
// lat, lon, radius_m and tags, of which only start is required, or a plain list
// of dates. Times with no offset are in the zone.
func ReadKnown(path string, zone *time.Location) ([]Known, error) { return known.ReadFile(path, zone) }
