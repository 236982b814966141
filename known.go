package throng

import (
	"io"
	"time"

	"github.com/throng/throng/internal/known"
)

// ReadKnown reads a CSV file of known events with the columns name, start, end,
// lat, lon, radius_m and tags, of which only start is required, or a plain list
// of dates. Times with no offset are in the zone.
func ReadKnown(path string, zone *time.Location) ([]Known, error) {
	return known.ReadFile(path, func(r io.ReadSeeker) ([]Known, error) { return known.Read(r, zone) })
}

// ReadPlaces reads a CSV file with the columns name, lat, lon and radius_m, the points and polygons of
// a GeoJSON file, or the named stadiums, halls, parks and stations of an OpenStreetMap extract (.pbf).
func ReadPlaces(path string) ([]Place, error) { return known.ReadFile(path, known.ReadPlaces) }
