package simulate

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

const (
	// CrowdRadiusM holds about 19 in 20 of a gathering's posts.
	CrowdRadiusM = 200

	crowdSpreadM = 80
	tagChance    = 0.6 // that a member of a crowd uses each of its tags
	// longestMatchHours keeps a long event that happens to cover a planted one from counting as it.
	longestMatchHours = 12
)

// Gathering is a crowd to plant. Each of its people posts once, at a random moment.
type Gathering struct {
	Name     string
	Centre   geo.Point
	Start    time.Time
	Duration time.Duration
	People   int
	Tags     []string // lower case, without '#'; may be empty
	// Route, if not zero, makes it a parade: it moves this far, passing Centre half-way.
	Route geo.XY
	// Spots, if any, are the only points that its posts can have. See Spots.
	Spots []geo.Point
}

// Known returns the gathering as a row of a known-events file.
func (g Gathering) Known() event.Known {
	return event.Known{
		Name: g.Name, Start: g.Start, End: g.Start.Add(g.Duration), Centre: &g.Centre,
		RadiusM: CrowdRadiusM/2 + math.Round(math.Hypot(g.Route.X, g.Route.Y)/2),
		Tags:    g.Tags, LongestHours: longestMatchHours,
	}
}

// Present counts the sorted posts that lie within CrowdRadiusM of the gathering's centre during it.
func (g Gathering) Present(posts *post.Posts) int {
	during, count := posts.Between(g.Start.Unix(), g.Start.Add(g.Duration).Unix()), 0
	for i := range during.Len() {
		if geo.Distance(during.Point(i), g.Centre) <= CrowdRadiusM {
			count += during.WeightOf(i)
		}
	}
	return count
}

// Spots returns the points that posts have within CrowdRadiusM of the centre, or
// nil if they are so many that a post could be anywhere. Where posts come from a
// few stations or are rounded, a crowd planted between them would be too easy to see.
func Spots(posts *post.Posts, centre geo.Point) []geo.Point {
	const most = 500
	lat, reach := geo.ToE7(centre.Lat), geo.ToE7(CrowdRadiusM/geo.MetresPerDegree)
	spots := map[geo.Point]bool{}
	for i := range posts.Lat {
		if posts.Lat[i] >= lat-reach && posts.Lat[i] <= lat+reach && geo.Distance(posts.Point(i), centre) <= CrowdRadiusM {
			spots[posts.Point(i)] = true
			if len(spots) > most {
				return nil
			}
		}
	}
	return slices.SortedFunc(maps.Keys(spots), func(a, b geo.Point) int {
		return cmp.Or(cmp.Compare(a.Lat, b.Lat), cmp.Compare(a.Lon, b.Lon))
	})
}

func nearest(points []geo.Point, to geo.Point) (best geo.Point) {
	plane, least := geo.NewPlane(to), math.Inf(1)
	for _, p := range points {
		if at := plane.Project(p); at.X*at.X+at.Y*at.Y < least {
			best, least = p, at.X*at.X+at.Y*at.Y
		}
	}
	return best
}

// CrowdSize returns the fewest people, at least 15, who reach a Poisson log
// likelihood ratio of strength where so many are usual.
func CrowdSize(usual, strength float64) int {
	usual, extra := max(usual, 0.5), 15.0
	for (usual+extra)*math.Log1p(extra/usual)-extra < strength {
		extra++
	}
	return int(extra)
}

// Plant returns a sorted copy of the sorted posts with the gatherings added. The
// new posts have authors, sources and text only if the others do.
func Plant(posts *post.Posts, seed uint64, gatherings ...Gathering) *post.Posts {
	rng, parts := newRand(seed, plantStream), []*post.Posts{posts}
	for _, g := range gatherings {
		parts = append(parts, g.posts(rng, posts))
	}
	planted := post.Concat(parts...)
	planted.Sort()
	return planted
}

func (g Gathering) posts(rng *rand.Rand, like *post.Posts) *post.Posts {
	crowd, plane := &post.Posts{TagNames: g.Tags, SourceNames: like.SourceNames}, geo.NewPlane(g.Centre)
	for i := range g.People {
		through := rng.Float64()
		at := geo.XY{X: (through - 0.5) * g.Route.X, Y: (through - 0.5) * g.Route.Y}
		point := plane.Unproject(scatter(rng, at, crowdSpreadM))
		if len(g.Spots) > 0 {
			point = nearest(g.Spots, point)
		}
		addPlace(crowd, g.Start.Unix()+int64(through*g.Duration.Seconds()), point)
		addVoice(rng, crowd, like, crowd.Time[i])
	}
	return crowd
}

// addVoice completes the last row of crowd: a new author, some of the crowd's
// tags, and a source that was at work in like at that time.
func addVoice(rng *rand.Rand, crowd, like *post.Posts, unix int64) {
	var tags []int32
	for tag := range crowd.TagNames {
		if rng.Float64() < tagChance {
			tags = append(tags, int32(tag))
		}
	}
	crowd.Tags.Add(tags...)
	if len(like.Text.All()) > 0 {
		words := []string{"wow", "here", "finally", "amazing", "everyone", "today"}
		crowd.Text.Add(appendHashtags([]byte(favourite(rng, words)), tags, crowd.TagNames)...)
	}
	if len(like.Author) > 0 {
		crowd.Author = append(crowd.Author, 1<<40+rng.Uint64N(1<<40))
	}
	if len(like.Source) > 0 {
		crowd.Source = append(crowd.Source, sourceAt(like, unix))
	}
}

// sourceAt returns the source of the next post or, of several in one second, the first by name.
func sourceAt(posts *post.Posts, unix int64) uint16 {
	second := posts.Time[min(posts.Search(unix), posts.Len()-1)]
	return slices.MinFunc(posts.Between(second, second+1).Source, func(a, b uint16) int {
		return strings.Compare(posts.SourceNames[a], posts.SourceNames[b])
	})
}
