package known

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known/sheet"
)

// districtRadiusM is the radius from which a circle is a district.
const districtRadiusM = 1000

// ReadPlaces reads delimited text with the columns name, lat, lon and radius_m, GeoJSON, or an
// extract of OpenStreetMap, which it goes through up to three times.
func ReadPlaces(r io.ReadSeeker) ([]geo.Place, error) {
	head := make([]byte, 64)
	n, _ := io.ReadFull(r, head) // a short file is judged by what it has
	whole := io.MultiReader(bytes.NewReader(head[:n]), r)
	switch {
	case bytes.Contains(head, []byte("OSMHeader")):
		return readExtract(r)
	case bytes.HasPrefix(bytes.TrimLeft(head, "\ufeff \t\r\n"), []byte("{")):
		return readFeatures(whole)
	}
	return readCircles(whole)
}

func readCircles(r io.Reader) ([]geo.Place, error) {
	text, err := sheet.Text(r, maxBytes)
	if err != nil {
		return nil, err
	}
	lines, err := sheet.Split(text)
	if err != nil {
		return nil, err
	}
	header := slices.IndexFunc(lines, func(l sheet.Line) bool { return names(l, fieldLat) && names(l, fieldLon) })
	if header < 0 || header == len(lines)-1 {
		return nil, errors.New("a list of places needs the header name,lat,lon,radius_m and a line for each place")
	}
	rows, err := labelByHeader(lines[header], lines[header+1:])
	if err != nil {
		return nil, err
	}
	places, lineOf := make([]geo.Place, len(rows)), map[string]int{}
	ids := identifiers(lines[header].Cells, len(rows), func(i, column int) string { return lines[header+1+i].Cell(column) })
	for i, row := range rows {
		centre, radius, err := row.place()
		switch name := row.cells[fieldName]; {
		case err != nil:
			return nil, fmt.Errorf("line %d: %w", row.line, err)
		case centre == nil || name == "" || radius == 0:
			return nil, fmt.Errorf("line %d: a place needs a name, a lat, a lon and a radius_m", row.line)
		case lineOf[name] > 0:
			return nil, fmt.Errorf("lines %d and %d are both named %q", lineOf[name], row.line, name)
		default:
			places[i], lineOf[name] = geo.Place{Name: name, ID: ids[i], Centre: *centre, RadiusM: radius, District: radius >= districtRadiusM}, row.line
		}
	}
	return places, nil
}
