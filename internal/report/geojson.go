package report

import (
	"bufio"
	"encoding/json"
	"math"

	"github.com/throng/throng/internal/geo"
)

// Feature is a GeoJSON feature. Keep its properties flat (numbers, strings and
// times), since map programs show little else.
type Feature struct {
	Geometry   Geometry
	Properties map[string]any
}

// Geometry is a GeoJSON geometry.
type Geometry struct {
	Type        string `json:"type"`
	Coordinates any    `json:"coordinates"`
}

// PointAt returns a point.
func PointAt(p geo.Point) Geometry { return Geometry{"Point", position(p)} }

// LineThrough returns a line through two points or more.
func LineThrough(points []geo.Point) Geometry { return Geometry{"LineString", positions(points)} }

// PolygonOf returns the polygon with the given corners, which go anticlockwise.
func PolygonOf(corners []geo.Point) Geometry {
	ring := positions(corners)
	if ring[0] != ring[len(ring)-1] {
		ring = append(ring, ring[0])
	}
	return polygon(ring)
}

func polygon(ring [][2]float64) Geometry { return Geometry{"Polygon", [][][2]float64{ring}} }

func positions(points []geo.Point) [][2]float64 {
	all := make([][2]float64, len(points))
	for i, p := range points {
		all[i] = position(p)
	}
	return all
}

// position keeps six decimals, about 10 cm.
func position(p geo.Point) [2]float64 {
	return [2]float64{math.Round(p.Lon*1e6) / 1e6, math.Round(p.Lat*1e6) / 1e6}
}

// writeGeoJSON writes a feature collection with one feature on each line.
func writeGeoJSON(w *bufio.Writer, features []Feature) error {
	_, _ = w.WriteString(`{"type":"FeatureCollection","features":[`)
	for i, feature := range features {
		line, err := json.Marshal(struct {
			Type       string         `json:"type"`
			Geometry   Geometry       `json:"geometry"`
			Properties map[string]any `json:"properties"`
		}{"Feature", feature.Geometry, feature.Properties})
		if err != nil {
			return err
		}
		if i > 0 {
			_ = w.WriteByte(',')
		}
		_ = w.WriteByte('\n')
		_, _ = w.Write(line)
	}
	_, err := w.WriteString("\n]}\n")
	return err
}
