package jsonrows

import (
	"bytes"
	"cmp"
	"regexp"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
)

var geoJSON = platform{
	name: "GeoJSON", marks: []string{"geometry.coordinates", "geometry.type"}, prefix: "properties.",
	paths: map[columns.Field]string{columns.Point: "geometry.coordinates"},
	// RFC 7946 dropped this member, but GDAL still writes it for projected data.
	crs: func(document []byte) string { return valueAt(document, "crs", "properties", "name") },
}

var arcGIS = platform{
	name: "ArcGIS JSON", marks: []string{"geometry.x", "geometry.y"}, prefix: "attributes.",
	paths: map[columns.Field]string{columns.Lat: "geometry.y", columns.Lon: "geometry.x"},
	crs: func(document []byte) string {
		return cmp.Or(valueAt(document, "spatialReference", "latestWkid"), valueAt(document, "spatialReference", "wkid"))
	},
}

var transferLimit = regexp.MustCompile(`"exceededTransferLimit"\s*:\s*true`)

// cutShort tells of an ArcGIS server's word that it sent only some of the rows.
func cutShort(piece []byte) []advice.Note {
	if !bytes.Contains(piece, []byte("exceededTransferLimit")) || !transferLimit.Match(piece) {
		return nil
	}
	return []advice.Note{advice.Notef("the server marked a page with exceededTransferLimit, so it has more rows than that page; " +
		"unless the other pages are here too, fetch them with resultOffset")}
}
