package jsonrows

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/crs"
	"github.com/throng/throng/read/internal/errorpage"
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
		reference := func(key string) string { return valueAt(document, "spatialReference", key) }
		wkt := strings.ReplaceAll(cmp.Or(reference("wkt"), reference("wkt2")), `\"`, `"`)
		given := slices.DeleteFunc([]string{reference("latestWkid"), reference("wkid"), wkt}, func(name string) bool { return name == "" || name == "null" })
		for _, name := range given {
			if _, err := crs.Parse(name); err == nil {
				return name
			}
		}
		return cmp.Or(given...)
	},
}

var transferLimit = regexp.MustCompile(`"exceededTransferLimit"\s*:\s*true`)

var errorLine = regexp.MustCompile(`(?m)^\{\s*"error".*`)

// failedPage tells of a server's error among pages that were saved one to a line.
func failedPage(piece []byte) []advice.Note {
	if !bytes.Contains(piece, []byte(`"error"`)) {
		return nil
	}
	if err := errorpage.InJSON(errorLine.Find(piece)); err != nil {
		return []advice.Note{advice.Notef("a page is missing: %v", err)}
	}
	return nil
}

// cutShort tells of an ArcGIS server's word that it sent only some of the rows.
func cutShort(piece []byte) []advice.Note {
	if !bytes.Contains(piece, []byte("exceededTransferLimit")) || !transferLimit.Match(piece) {
		return nil
	}
	return []advice.Note{advice.Notef("the server marked a page with exceededTransferLimit, so it has more rows than that page; " +
		"unless the other pages are here too, fetch them with resultOffset")}
}
