package convert

import (
	"cmp"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

// KeySeparator ends each cell of a station, in the text of the post that stands for it.
const KeySeparator = "\x00"

// maxSpellings bounds a worker's memory of the values that it has looked up.
const maxSpellings = 1 << 18

// site is what a row gets from its station. The zero value is a station that the list lacks.
type site struct {
	lat, lon geo.E7
	venue    int32
	known    bool
}

// readStations places the rows by the stations that they name.
func (c *Converter) readStations(lats, lons []geo.E7) error {
	c.rowVenues = table.Extended(c.rowVenues[:0], len(c.Rows))
	for i := range c.Rows {
		r, value := &c.Rows[i], c.cell(i, columns.Station)
		if r.Fault != 0 {
			continue
		}
		s, seen := c.sites[string(value)]
		if !seen {
			var err error
			s, err = c.lookUpSite(value)
			if err != nil {
				return table.OnLine(int(r.Line), err)
			}
		}
		lats[i], lons[i], c.rowVenues[i] = s.lat, s.lon, s.venue
		if !s.known {
			r.Fault = post.UnknownStation
			c.part.Unknown.Add(scalar.Bare(value))
		}
	}
	return nil
}

func (c *Converter) lookUpSite(value []byte) (s site, err error) {
	key := c.plan.Key
	match := key.Find(value)
	if match.Twin != nil {
		return s, key.Clash(value, match)
	}
	if station := match.Station; station != nil {
		name := key.Label(station)
		if !c.plan.Has(columns.Venue) { // or else the rows have a better name than the key
			name = cmp.Or(name, key.Value(station))
		}
		s = site{station.Lat, station.Lon, c.job.Venues.ID([]byte(name)), true}
	}
	if c.sites == nil || len(c.sites) == maxSpellings {
		c.sites = map[string]site{}
	}
	if len(value) <= post.MaxTagBytes {
		c.sites[string(value)] = s
	}
	return s, nil
}

// nameStations gives the kept rows their stations' names, over any that they have themselves.
func (c *Converter) nameStations() {
	p := c.part
	if !c.plan.Has(columns.Venue) {
		p.Venue = append(p.Venue, make([]int32, len(c.kept))...)
	}
	venues := p.Venue[len(p.Venue)-len(c.kept):]
	for to, row := range c.kept {
		venues[to] = cmp.Or(c.rowVenues[row], venues[to])
	}
}

// readKeys keeps the cells of a list of stations.
func (c *Converter) readKeys() {
	for _, i := range c.kept {
		c.bare = c.bare[:0]
		for _, key := range c.plan.Keys {
			if cell := scalar.Bare(c.Cell(i, key.Column)); len(cell) <= post.MaxTagBytes && !slices.Contains(cell, KeySeparator[0]) && !scalar.IsMissing(cell) {
				c.bare = append(c.bare, cell...)
			}
			c.bare = append(c.bare, KeySeparator...)
		}
		c.part.Text.Add(c.bare...)
	}
}

// FirstNames holds the first few different names of many.
type FirstNames []string

// MaxFirstNames is how many.
const MaxFirstNames = 10

// Add takes a name, if there is room for it.
func (f *FirstNames) Add(name []byte) {
	if len(*f) < MaxFirstNames && !slices.Contains(*f, string(name)) {
		*f = append(*f, string(name))
	}
}
