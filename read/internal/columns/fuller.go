package columns

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/coords"
	"github.com/throng/throng/read/internal/crs"
	"github.com/throng/throng/read/internal/scalar"
)

// filled returns how many rows of the sample have a value in all of some columns. The first is a
// date or a coordinate, so there 0 is none.
func (f *finder) filled(columns ...int) (rows int) {
	for row := range f.sample.Values(columns[0]) {
		rows += scoreIf(!slices.ContainsFunc(columns, func(column int) bool {
			value := f.sample.Values(column)[row]
			return !isPresent(value) || column == columns[0] && len(bytes.Trim(value, "0.,")) == 0
		}), 1)
	}
	return rows
}

// filledBy is filled for the columns of a choice.
func (f *finder) filledBy(choice string) int {
	var columns []int
	for _, part := range f.split(choice) {
		columns = append(columns, f.lookUp(part))
	}
	return f.filled(columns...)
}

// findFullerPlace looks, if many rows have no coordinates, for two neighbours that give the same
// places in more rows. Publishers withhold exact points, and keep rounded ones, often on a national grid.
func (f *finder) findFullerPlace() {
	if f.stuck || f.sample.Complete || f.choices.Small || !f.Has(Lat) || !f.Has(Lon) || f.choices.Named[Lat] != "" {
		return
	}
	rows, own := len(f.sample.Values(f.Column[Lat])), f.filled(f.Column[Lat], f.Column[Lon])
	most := own + rows/10
	for first := 0; first+1 < len(f.names) && most < rows; first++ {
		filled := f.filled(first, first+1)
		if filled <= most || f.isUsed(first) || f.isUsed(first+1) {
			continue
		}
		for _, pair := range [][2]int{{first, first + 1}, {first + 1, first}} {
			if system, same := f.systemOf(pair[0], pair[1]); same {
				most, f.Leads.FullerPlace = filled, []advice.Setting{advice.Lat.Is(f.sample.Names[pair[0]]), advice.Lon.Is(f.sample.Names[pair[1]])}
				if system != f.choices.CRS {
					f.Leads.FullerPlace = append(f.Leads.FullerPlace, advice.CRS.Is(system))
				}
			}
		}
	}
	if f.Leads.FullerPlace != nil {
		f.note(advice.Notef("%d of the first %d rows have no %s", rows-own, rows, scalar.Quote(f.nameOf(Lat))).With("to lose fewer, give", f.Leads.FullerPlace...))
	}
}

// systemOf returns the coordinate system in which two columns give the places that are being read.
func (f *finder) systemOf(lat, lon int) (system string, found bool) {
	const fewest, most, nearM, firstCode, lastCode = 3, 9, 1000, 2000, 32760
	var known, written []geo.Point
	point := func(lat, lon, row int) (geo.Point, bool) {
		p, fault := coords.ParseNumbers(f.sample.Values(lat)[row], f.sample.Values(lon)[row])
		return p, fault == 0 && p.Lat != 0 && p.Lon != 0
	}
	for row := 0; row < len(f.sample.Values(lat)) && len(known) < most; row++ {
		own, hasOwn := point(f.Column[Lat], f.Column[Lon], row)
		if other, hasOther := point(lat, lon, row); hasOwn && hasOther {
			if f.Project != nil {
				own = f.Project(own)
			}
			known, written = append(known, own), append(written, other)
		}
	}
	nearest := float64(nearM)
	try := func(name string) {
		project, err := crs.Parse(name)
		farthest := 0.0
		for i := 0; i < len(written) && err == nil && farthest < nearest; i++ {
			p := written[i]
			if project != nil {
				p = project(p)
			}
			farthest = max(farthest, geo.Distance(p, known[i]))
		}
		if err == nil && len(known) >= fewest && farthest < nearest-1 { // systems may differ by less than a metre
			system, found, nearest = name, true, farthest
		}
	}
	try(f.choices.CRS)
	for code := firstCode; code <= lastCode && f.names[lat].hasAny(northings) && f.names[lon].hasAny(eastings); code++ {
		try(fmt.Sprint("EPSG:", code))
	}
	return system, found
}
