package convert

import (
	"bytes"
	"math"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/coords"
	"github.com/throng/throng/read/internal/scalar"
)

// readPlaces takes the usual places in a tight loop, and leaves the others to readPlace.
func (c *Converter) readPlaces(lats, lons []geo.E7, flags []post.Flag) {
	lats, lons = lats[:len(c.Rows)], lons[:len(c.Rows)]
	inDegrees := c.plan.Has(columns.Lat) && c.plan.Project == nil
	switch {
	case inDegrees && c.Lat != nil:
		storedLon := c.Lon[:len(lats)]
		for i, lat := range c.Lat[:len(lats)] {
			lats[i], lons[i] = geo.ToE7(lat), geo.ToE7(storedLon[i])
			if !(math.Abs(lat) <= 90 && math.Abs(storedLon[i]) <= 180 && lats[i] != 0) {
				c.readPlace(i, &lats[i], &lons[i], &flags[i])
			}
		}
	case inDegrees:
		latCells, lonCells := c.Column(c.plan.Column[columns.Lat]), c.Column(c.plan.Column[columns.Lon])
		for i := range lats {
			lat, latIsPlain := coords.Plain(latCells.At(i))
			lon, lonIsPlain := coords.Plain(lonCells.At(i))
			lats[i], lons[i] = lat, lon
			if !latIsPlain || !lonIsPlain || coords.Fault(lat, lon, 0) != 0 {
				c.readPlace(i, &lats[i], &lons[i], &flags[i])
			}
		}
	default:
		for i := range lats {
			c.readPlace(i, &lats[i], &lons[i], &flags[i])
		}
	}
}

func (c *Converter) readPlace(i int, lat, lon *geo.E7, flags *post.Flag) {
	r := &c.Rows[i]
	latFault, lonFault := post.NoPlace, post.NoPlace
	switch {
	case r.Fault != 0:
		return
	case !c.plan.Has(columns.Lat):
	case c.plan.Project != nil:
		*lat, *lon, latFault = c.inDegrees(c.numbers(i))
		lonFault = 0
	case c.Lat != nil:
		*lat, latFault = coords.Angle(c.Lat[i])
		*lon, lonFault = coords.Angle(c.Lon[i])
	default:
		*lat, latFault = coords.Degrees(c.cell(i, columns.Lat))
		*lon, lonFault = coords.Degrees(c.cell(i, columns.Lon))
	}
	r.Fault = coords.Fault(*lat, *lon, max(latFault, lonFault))
	if r.Fault != 0 {
		c.readOtherPlace(i, lat, lon, flags)
	}
}

func (c *Converter) numbers(i int) (geo.Point, post.Reason) {
	if c.Lat != nil {
		return geo.Point{Lat: c.Lat[i], Lon: c.Lon[i]}, 0
	}
	return coords.ParseNumbers(c.cell(i, columns.Lat), c.cell(i, columns.Lon))
}

// inDegrees converts, checks and rounds a point that could be read.
func (c *Converter) inDegrees(point geo.Point, unread post.Reason) (lat, lon geo.E7, fault post.Reason) {
	if unread != 0 {
		return 0, 0, unread
	}
	if c.plan.Project != nil {
		point = c.plan.Project(point)
	}
	return coords.Angles(point)
}

// readOtherPlace falls back on a row's point, and then on its box.
func (c *Converter) readOtherPlace(i int, lat, lon *geo.E7, flags *post.Flag) {
	fault := &c.Rows[i].Fault
	use := func(point geo.Point, unread post.Reason) {
		if unread == 0 {
			*lat, *lon, *fault = c.inDegrees(point, 0)
		} else {
			*fault = max(*fault, unread)
		}
	}
	if c.plan.Has(columns.Point) && *fault <= post.ZeroPlace {
		use(c.plan.ParsePoint(c.cell(i, columns.Point), c.plan.Order))
	}
	if c.plan.Has(columns.Box) && *fault != 0 && *fault <= post.ZeroPlace {
		centre, coarse, unread := coords.ParseBox(c.cell(i, columns.Box))
		use(centre, unread)
		if coarse {
			*flags |= post.Coarse
		}
	}
}

func (c *Converter) readEnclosures() {
	if !c.plan.Has(columns.Enclosure) {
		return
	}
	for _, i := range c.kept {
		name, kind := c.cell(i, columns.Enclosure), c.cell(i, columns.EnclosureKind)
		if string(kind) == "poi" || bytes.Contains(kind, []byte("'poi'")) || bytes.Contains(kind, []byte(`"poi"`)) {
			name = nil
		}
		c.part.Enclosures = append(c.part.Enclosures, scalar.HashName(name))
	}
}
