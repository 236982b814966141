package counts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// MaxStations is how many are followed. Counts from more points than that are of no fixed places.
const MaxStations = 20_000

// Stations are the points that rows with counts come from. Its fields are exported for snapshots.
type Stations struct {
	List []Station
	// Zeros says that the feed writes counts of zero, so a row that is missing is unknown.
	Zeros   bool
	TooMany bool

	ids          map[StationKey]int32
	counts, rows Tallier
	tallies      []Tally
}

// StationKey tells stations apart.
type StationKey struct {
	Name     string
	Lat, Lon geo.E7
}

// Station is one's record.
type Station struct {
	StationKey
	Cell Square
	// Counts is what it counted in each slot, and Rows in how many rows it said so.
	Counts, Rows Series
	// LateCounts and LateRows wait, as a history's late arrivals do.
	LateCounts, LateRows []Entry
}

// add takes the posts of one slot.
func (s *Stations) add(posts *post.Posts, plane geo.Plane, late bool) {
	if s.TooMany || len(posts.Weight) == 0 && len(s.List) == 0 { // a batch in which every count is 1 may have no column of them
		return
	}
	for i := range posts.Len() {
		if posts.AuthorOf(i) != 0 || posts.Is(i, post.Coarse) {
			continue
		}
		id := s.enter(StationKey{posts.VenueOf(i), posts.Lat[i], posts.Lon[i]}, plane)
		s.rows.Add(id, 1)
		if count := posts.WeightOf(i); count > 0 {
			s.counts.Add(id, count)
		} else {
			s.Zeros = true
		}
	}
	slot := clock.SlotOf(posts.Time[0])
	record := func(t *Tallier, of func(*Station) (*Series, *[]Entry)) {
		s.tallies = t.Take(s.tallies[:0])
		for _, tally := range s.tallies {
			if series, waiting := of(&s.List[tally.ID]); late {
				*waiting = append(*waiting, entry(slot, int(tally.Count)))
			} else {
				series.Add(entry(slot, int(tally.Count)))
			}
		}
	}
	record(&s.counts, func(s *Station) (*Series, *[]Entry) { return &s.Counts, &s.LateCounts })
	record(&s.rows, func(s *Station) (*Series, *[]Entry) { return &s.Rows, &s.LateRows })
	if len(s.List) > MaxStations {
		*s = Stations{TooMany: true}
	}
}

func (s *Stations) enter(key StationKey, plane geo.Plane) int32 {
	if s.ids == nil {
		s.ids = make(map[StationKey]int32, len(s.List))
		for id := range s.List {
			s.ids[s.List[id].StationKey] = int32(id)
		}
	}
	id, met := s.ids[key]
	if !met {
		key.Name, id = strings.Clone(key.Name), int32(len(s.List))
		s.ids[key], s.List = id, append(s.List, Station{StationKey: key, Cell: CellAt(plane.Project(key.Point()), 0)})
	}
	return id
}

// Point returns where the station is.
func (k StationKey) Point() geo.Point { return geo.Point{Lat: k.Lat.Degrees(), Lon: k.Lon.Degrees()} }

// Compare orders stations by name and place.
func (k StationKey) Compare(other StationKey) int {
	return cmp.Or(cmp.Compare(k.Name, other.Name), cmp.Compare(k.Lat, other.Lat), cmp.Compare(k.Lon, other.Lon))
}

func (s *Stations) settle() {
	for i := range s.List {
		if station := &s.List[i]; len(station.LateRows) > 0 {
			station.Counts.Merge(station.LateCounts)
			station.Rows.Merge(station.LateRows)
			station.LateCounts, station.LateRows = nil, nil
		}
	}
}

func (s *Stations) forget(before clock.Slot) {
	for i := range s.List {
		s.List[i].Counts.forget(before)
		s.List[i].Rows.forget(before)
	}
	s.List, s.ids = slices.DeleteFunc(s.List, func(station Station) bool { return station.Rows.Size == 0 }), nil
}
