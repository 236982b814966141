package known

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/throng/throng/geo"
)

// ReadPlaces reads delimited text with the columns name, lat, lon and radius_m.
func ReadPlaces(r io.Reader) ([]geo.Place, error) {
	lines, err := readLines(r)
	if err != nil {
		return nil, err
	}
	header := slices.IndexFunc(lines, func(l line) bool { return l.names(fieldLat) && l.names(fieldLon) })
	if header < 0 || header == len(lines)-1 {
		return nil, errors.New("a list of places needs the header name,lat,lon,radius_m and a line for each place")
	}
	rows, err := labelByHeader(lines[header], lines[header+1:])
	if err != nil {
		return nil, err
	}
	places, lineOf := make([]geo.Place, len(rows)), map[string]int{}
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
			places[i], lineOf[name] = geo.Place{Name: name, Centre: *centre, RadiusM: radius}, row.line
		}
	}
	return places, nil
}
