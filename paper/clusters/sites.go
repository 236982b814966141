package clusters

import (
	"math/bits"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/dbscan"
	"github.com/throng/throng/stat/sphere"
)

// sites holds the posts of some slots with identical coordinates made one.
type sites struct {
	posts *post.Posts
	frame sphere.Frame
	vague post.Flag

	// points has each distinct place once. Its weight is for the caller to set.
	points []dbscan.Point
	places []place
	table  []int32 // a hash table of indexes into points, plus one

	visits []visit // slot after slot
	starts []int   // where each slot's visits start, and then where the last end
	siteOf []int32 // for each row of each slot, its site or -1
	rows   []int   // where each slot's rows start in siteOf
}

type place struct {
	lat, lon  geo.E7
	lastVisit int32
}

// visit is the posts of one slot at one site.
type visit struct {
	site  int32
	posts int
}

func newSites(in paper.Input, options Options) sites {
	return sites{posts: in.Posts, frame: in.Frame(), vague: paper.Vague(options.Slot)}
}

// load replaces the contents by the posts of the slots.
func (s *sites) load(slots []paper.Slot) {
	total := 0
	for _, slot := range slots {
		total += slot.To - slot.From
	}
	size := 2 << bits.Len(uint(total))
	s.table = slices.Grow(s.table[:0], size)[:size]
	clear(s.table)
	s.points, s.places, s.visits, s.siteOf = s.points[:0], s.places[:0], s.visits[:0], s.siteOf[:0]
	s.starts, s.rows = s.starts[:0], s.rows[:0]
	for _, slot := range slots {
		s.starts, s.rows = append(s.starts, len(s.visits)), append(s.rows, len(s.siteOf))
		s.add(slot)
	}
	s.starts, s.rows = append(s.starts, len(s.visits)), append(s.rows, len(s.siteOf))
}

func (s *sites) add(slot paper.Slot) {
	firstVisit := int32(len(s.visits))
	for row := slot.From; row < slot.To; row++ {
		if s.posts.Is(row, s.vague) {
			s.siteOf = append(s.siteOf, -1)
			continue
		}
		site := s.find(s.posts.Lat[row], s.posts.Lon[row])
		at := &s.places[site]
		if at.lastVisit < firstVisit {
			at.lastVisit = int32(len(s.visits))
			s.visits = append(s.visits, visit{site: site})
		}
		s.visits[at.lastVisit].posts += s.posts.WeightOf(row)
		s.siteOf = append(s.siteOf, site)
	}
}

// find returns the site of a place, adding it if it is new. A map would do the
// same in several times as long, and this runs once for every post.
func (s *sites) find(lat, lon geo.E7) int32 {
	high, low := bits.Mul64(uint64(uint32(lat))<<32|uint64(uint32(lon)), golden)
	for probe := (high ^ low) * golden >> 32; ; probe++ {
		entry := &s.table[probe&uint64(len(s.table)-1)]
		if *entry == 0 {
			s.places = append(s.places, place{lat: lat, lon: lon, lastVisit: -1})
			s.points = append(s.points, dbscan.Point{Vector: s.frame.Vector(lat.Degrees(), lon.Degrees())})
			*entry = int32(len(s.places))
			return *entry - 1
		}
		if at := &s.places[*entry-1]; at.lat == lat && at.lon == lon {
			return *entry - 1
		}
	}
}

// visitsOf returns the visits of the nth slot.
func (s *sites) visitsOf(n int) []visit { return s.visits[s.starts[n]:s.starts[n+1]] }

// sitesOf returns the site of each row of the nth slot, or -1 for a row that has none.
func (s *sites) sitesOf(n int) []int32 { return s.siteOf[s.rows[n]:s.rows[n+1]] }

// pointsOf appends the weighted points of the nth slot, one for each visit.
func (s *sites) pointsOf(n int, points []dbscan.Point) []dbscan.Point {
	for _, v := range s.visitsOf(n) {
		points = append(points, dbscan.Point{Vector: s.points[v.site].Vector, Weight: v.posts})
	}
	return points
}

// chord and metres convert between distances on the ground and between unit vectors.
func chord(metres float64) float64 { return sphere.Chord(metres / geo.EarthRadius) }
func metres(chord float64) float64 { return sphere.Angle(chord) * geo.EarthRadius }
