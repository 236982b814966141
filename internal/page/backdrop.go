package page

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/census"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/post"
)

const (
	finestZoom   = 20 // cells of 38 m at the equator
	coarsestZoom = 14 // cells of 2.4 km
	// maxCells bounds the size of a page and the time that its map takes to draw.
	maxCells = 90_000
	// sampleBits bounds the work: a region with more posts is drawn from an even sample.
	sampleBits = 21
	maxLabels  = 400
)

// Backdrop draws a region without a street map: where its posts are dense, and
// the names of its places. At least post.MinAuthors people are behind each cell.
type Backdrop struct {
	// Bounds is west, south, east, north. West and east pass ±180 where the region does.
	Bounds [4]float64 `json:"bounds"`
	Shades []Shade    `json:"shades"`
	Labels []Label    `json:"labels"`
}

// Shade is a set of cells of one size that hold about as many posts.
type Shade struct {
	Zoom  int `json:"zoom"`  // a cell is a Web Mercator tile of this zoom
	Level int `json:"level"` // a cell holds at least 2^Level sampled posts, and fewer than twice that
	// Steps has two numbers for each cell: its column and row less those of the cell before.
	Steps []int32 `json:"steps"`
}

// Label is a place name. Labels come most populous first.
type Label struct {
	Name string `json:"name"`
	// Borough is the label of the larger place that it is a part of, if any.
	Borough string `json:"borough,omitempty"`
	geo.Point
}

// BackdropOf draws a region from a detector's cells. It returns nil if there are none.
func BackdropOf(cells []event.DensityCell) *Backdrop {
	if len(cells) == 0 {
		return nil
	}
	var posts post.Posts
	for _, cell := range cells {
		posts.Time = append(posts.Time, 0)
		posts.Lat, posts.Lon = append(posts.Lat, geo.ToE7(cell.Lat)), append(posts.Lon, geo.ToE7(cell.Lon))
		posts.Weight = append(posts.Weight, uint32(cell.Count))
	}
	return new(NewBackdrop(throng.Region{Posts: &posts, Extent: geo.DefaultExtent(posts.Lat, posts.Lon)}, 1))
}

// NewBackdrop draws one of so many regions that share a page.
func NewBackdrop(region throng.Region, regions int) Backdrop {
	plane, rect := region.Extent.Plane, region.Extent.Rect
	low, high := plane.Unproject(rect.Min), plane.Unproject(rect.Max)
	unwrap := func(lon float64) float64 { return plane.Origin.Lon + geo.WrapLon(lon-plane.Origin.Lon) }
	// An exact edge could be the place of one post.
	down := func(degrees float64) float64 { return math.Floor(degrees*100) / 100 }
	backdrop := Backdrop{
		Bounds: [4]float64{down(unwrap(low.Lon)), down(low.Lat), -down(-unwrap(high.Lon)), -down(-high.Lat)},
		Shades: density(withoutHomes(region), maxCells/regions),
		Labels: []Label{},
	}
	const marginM, centreM = 5000, 10_000
	named := place.Within(plane.Origin, geo.Distance(low, high)/2+marginM, max(maxLabels/regions, 20))
	// Events are named for a centre's neighbourhoods, many of which have no known population.
	central := slices.DeleteFunc(place.Within(plane.Origin, centreM, math.MaxInt), func(p place.Place) bool { return slices.Contains(named, p) })
	for _, p := range slices.Concat(named, central[:min(len(central), maxLabels/4/regions)]) {
		backdrop.Labels = append(backdrop.Labels, Label{p.Name, p.Borough(named), p.Point})
	}
	return backdrop
}

// withoutHomes returns a region's posts but for those that people make at home.
func withoutHomes(region throng.Region) *post.Posts {
	posts, plane := region.Posts, region.Extent.Plane
	private := census.Protect(census.Visits{Posts: posts, Plane: plane, Calendar: clock.NewCalendar(region.Zone)})
	if len(private.Homes) == 0 {
		return posts
	}
	var rows []int32
	for i := range posts.Len() {
		if home, _ := private.AtHome(posts, i, plane); !home {
			rows = append(rows, int32(i))
		}
	}
	return (&post.Posts{Time: posts.Time, Lat: posts.Lat, Lon: posts.Lon, Flags: posts.Flags, Weight: posts.Weight, Author: posts.Author}).Select(rows)
}

// density puts each post in the smallest cell that enough people share, so a
// centre is drawn street by street and its outskirts more coarsely. It starts
// from larger cells until there are no more than limit.
func density(posts *post.Posts, limit int) []Shade {
	sample := samplePosts(posts)
	for zoom := finestZoom; ; zoom-- {
		if shades, cells := sample.shades(zoom); cells <= limit || zoom == 0 {
			return shades
		}
	}
}

// postSample holds every stride-th post as its finest cell's Z-order code
// followed by its index in the sample. In that order the posts of any cell, of
// any size, are adjacent.
type postSample struct {
	posts  *post.Posts
	stride int
	keys   []uint64
}

func samplePosts(posts *post.Posts) postSample {
	s := postSample{posts: posts, stride: posts.Len()>>sampleBits + 1}
	s.keys = make([]uint64, 0, posts.Len()/s.stride+1)
	for row := 0; row < posts.Len(); row += s.stride {
		if !posts.Is(row, post.Coarse) {
			s.keys = append(s.keys, zOrder(posts.Point(row))<<sampleBits|uint64(row/s.stride))
		}
	}
	slices.Sort(s.keys)
	return s
}

func (s postSample) shades(finest int) (shades []Shade, cells int) {
	shades = []Shade{}
	left := slices.Clone(s.keys)
	for zoom := finest; zoom >= min(finest, coarsestZoom); zoom-- {
		var byLevel map[int][]uint64
		byLevel, left = s.takeCells(left, zoom)
		for _, level := range slices.Sorted(maps.Keys(byLevel)) {
			shades = append(shades, Shade{Zoom: zoom, Level: level, Steps: steps(byLevel[level])})
			cells += len(byLevel[level])
		}
	}
	// Dense cells are drawn last, on top.
	slices.SortStableFunc(shades, func(a, b Shade) int { return cmp.Compare(a.Level+2*a.Zoom, b.Level+2*b.Zoom) })
	return shades, cells
}

// takeCells returns the codes of the cells that may be shown, and, in the memory
// of keys, the posts of the others.
func (s postSample) takeCells(keys []uint64, zoom int) (byLevel map[int][]uint64, left []uint64) {
	shift := sampleBits + 2*(finestZoom-zoom)
	byLevel, left = map[int][]uint64{}, keys[:0]
	for from, to := 0, 0; from < len(keys); from = to {
		var people post.Quorum
		cell, count := keys[from]>>shift, uint64(0)
		for ; to < len(keys) && keys[to]>>shift == cell; to++ {
			row := int(keys[to]&(1<<sampleBits-1)) * s.stride
			people.Add(s.posts, row)
			count += uint64(s.posts.WeightOf(row))
		}
		if people.Met() {
			level := bits.Len64(count) - 1
			byLevel[level] = append(byLevel[level], cell)
		} else {
			left = append(left, keys[from:to]...)
		}
	}
	return byLevel, left
}

// zOrder interleaves the column and row of the finest cell that holds p.
func zOrder(p geo.Point) uint64 {
	const side = 1 << finestZoom
	x := (p.Lon + 180) / 360
	y := 0.5 - math.Atanh(math.Sin(p.Lat*math.Pi/180))/(2*math.Pi)
	column, row := uint64(min(max(x*side, 0), side-1)), uint64(min(max(y*side, 0), side-1))
	return spread(column) | spread(row)<<1
}

// spread moves bit i of a 32-bit number to bit 2i.
func spread(v uint64) uint64 {
	v = (v | v<<16) & 0x0000ffff0000ffff
	v = (v | v<<8) & 0x00ff00ff00ff00ff
	v = (v | v<<4) & 0x0f0f0f0f0f0f0f0f
	v = (v | v<<2) & 0x3333333333333333
	return (v | v<<1) & 0x5555555555555555
}

func steps(codes []uint64) []int32 {
	all := make([]int32, 0, 2*len(codes))
	var lastColumn, lastRow int32
	for _, code := range codes {
		var column, row int32
		for bit := range finestZoom {
			column |= int32(code>>(2*bit)&1) << bit
			row |= int32(code>>(2*bit+1)&1) << bit
		}
		all = append(all, column-lastColumn, row-lastRow)
		lastColumn, lastRow = column, row
	}
	return all
}
