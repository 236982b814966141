package throng

import (
	"io"
	"slices"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/known"
	"github.com/throng/throng/internal/locale/clock"
)

// ReadKnown reads a CSV file of known events with the columns name, start, end,
// lat, lon, radius_m and tags, of which only start is required, or a plain list
// of dates. Times with no offset are in the zone.
func ReadKnown(path string, zone *time.Location) ([]Known, error) {
	return known.ReadFile(path, func(r io.ReadSeeker) ([]Known, error) { return known.Read(r, zone) })
}

// PlannedOptions says how to read a list of what is planned.
type PlannedOptions struct {
	// Places are searched for the locations that entries name.
	Places []Place
	// DaysAhead is how far past the posts a calendar's repeats are wanted, as for a forecast.
	DaysAhead int
}

// ReadPlanned reads an iCalendar file, or a CSV file as [ReadKnown] does, whose entries may also name a
// place and may have no end. Times with no offset are local to the largest region. The notes are for the
// user: they name the entries that were left out for want of a place, and those taken as citywide.
func ReadPlanned(path string, data *Data, options PlannedOptions) (planned []Known, notes []string, err error) {
	if err := data.check(); err != nil {
		return nil, nil, err
	}
	from, to := data.Regions[0].days()
	for _, region := range data.Regions[1:] {
		first, last := region.days()
		from, to = slices.MinFunc([]time.Time{from, first}, time.Time.Compare), slices.MaxFunc([]time.Time{to, last}, time.Time.Compare)
	}
	setting := known.Setting{Zone: data.Regions[0].Zone, Places: options.Places, From: from, To: to.AddDate(0, 0, options.DaysAhead)}
	planned, err = known.ReadFile(path, func(r io.ReadSeeker) (list []Known, err error) {
		list, notes, err = known.ReadPlanned(r, setting)
		return list, err
	})
	return planned, aboutFile(path, notes), err
}

// PlannedIn returns the entries of one of some regions: those that are nearest to it, and those that have no place.
func PlannedIn(planned []Known, regions []Region, i int) []Known {
	return slices.DeleteFunc(slices.Clone(planned), func(known Known) bool {
		if known.Centre == nil {
			return false
		}
		nearest, _ := regionOf(regions, geo.Circle{Centre: *known.Centre})
		return nearest != i
	})
}

// days returns the midnights around the posts, or up to where they were cut off.
func (r Region) days() (from, to time.Time) {
	local := clock.New(r.Zone)
	last := max(r.Posts.Time[r.Posts.Len()-1], r.Until.Unix()-1)
	return local.Time(local.Midnight(local.Date(r.Posts.Time[0]))), local.Time(local.Midnight(local.Date(last) + 1))
}

func aboutFile(path string, notes []string) []string {
	for i, note := range notes {
		notes[i] = path + ": " + note
	}
	return notes
}

// ReadPlaces reads a CSV file with the columns name, lat, lon and radius_m, the points and polygons of
// a GeoJSON file, or the named stadiums, halls, parks and stations of an OpenStreetMap extract (.pbf).
func ReadPlaces(path string) ([]Place, error) { return known.ReadFile(path, known.ReadPlaces) }
