package entropy

import (
	"context"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/sphere"
)

// Track is the path of the centroids. It depends on Slot, PostsPerSlot and
// Centroids alone, so one track serves every grid and window.
type Track struct {
	First, Last event.Date
	// Until is the reading of the local clock at which the track ends.
	Until int64
	Stops []Stop
}

// Stop is the centroids of one slot with posts.
type Stop struct {
	Date       event.Date
	Wall       int64 // its place on the local clock, which says when it leaves the window
	Start, End int64
	Posts      int
	Places     []Place
}

// Place is one centroid.
type Place struct {
	geo.Point
	Shown bool // enough people are behind it
}

// Follow finds the centroids of each slot.
func Follow(ctx context.Context, in paper.Input, options Options) (Track, error) {
	var slots []paper.Slot
	vague := paper.Vague(options.Slot)
	if options.PostsPerSlot > 0 {
		slots = slotsByCount(in, options.PostsPerSlot, vague)
	} else {
		slots = in.Slots(options.Slot)
	}
	track := Track{Stops: make([]Stop, len(slots))}
	track.First, track.Last = in.Dates()
	track.Until = clock.New(in.Zone).Wall(in.Posts.Time[in.Posts.Len()-1])

	const batch = 64
	places := make([]Place, len(slots)*options.Centroids)
	err := parallel.For(ctx, (len(slots)+batch-1)/batch, func(_, item int) error {
		finder := finder{posts: in.Posts, frame: in.Frame(), vague: vague}
		for i := item * batch; i < min((item+1)*batch, len(slots)); i++ {
			slot, stop := slots[i], &track.Stops[i]
			*stop = Stop{Date: slot.Date, Wall: midnight(slot.Date) + int64(slot.Second), Start: slot.Start, End: slot.End}
			stop.Places = places[i*options.Centroids:][:0:options.Centroids]
			for _, g := range finder.groups(slot, options.Centroids) {
				if g.Weight > 0 {
					lat, lon := finder.frame.LatLon(g.Mean())
					stop.Places = append(stop.Places, Place{geo.Point{Lat: lat, Lon: lon}, g.people.Met() && !g.dominated})
					stop.Posts += g.Weight
				}
			}
		}
		return nil
	})
	track.Stops = slices.DeleteFunc(track.Stops, func(stop Stop) bool { return stop.Posts == 0 })
	return track, err
}

// midnight returns the reading of the local clock at the start of a date.
func midnight(date event.Date) int64 { return int64(date) * clock.SecondsPerDay }

// slotsByCount ends a slot with the second in which it reaches so many posts, and
// gives it that second's date. The posts after the last full slot are in none.
func slotsByCount(in paper.Input, size int, vague post.Flag) []paper.Slot {
	var slots []paper.Slot
	times, local := in.Posts.Time, clock.New(in.Zone)
	from, count, date := 0, 0, event.Date(math.MinInt32)
	for i, now := range times {
		if !in.Posts.Is(i, vague) {
			count += in.Posts.WeightOf(i)
		}
		if count < size || i+1 < len(times) && times[i+1] == now {
			continue
		}
		date = max(date, local.Date(now))
		slots = append(slots, paper.Slot{
			Date: date, Second: int(local.Wall(now) - midnight(date)), Start: times[from], End: now + 1, From: from, To: i + 1,
		})
		from, count = i+1, 0
	}
	return slots
}

// group is the posts behind one centroid.
type group struct {
	sphere.Sum
	people post.Quorum
	// dominated says that one person made most of them, so the centroid is near where that person was.
	dominated bool
}

// finder sums up slots, reusing its memory.
type finder struct {
	posts   *post.Posts
	frame   sphere.Frame
	vague   post.Flag
	members []member
	authors []uint64
}

// groups parts a slot's posts into k groups. The others, and perhaps some of those, are empty.
func (f *finder) groups(slot paper.Slot, k int) (groups [maxCentroids]group) {
	if k == 1 {
		groups[0] = f.whole(f.posts.Slice(slot.From, slot.To))
		return groups
	}
	f.members = f.members[:0]
	for i := slot.From; i < slot.To; i++ {
		if !f.posts.Is(i, f.vague) {
			f.members = append(f.members, member{Vector: f.frame.Vector(f.posts.Lat[i].Degrees(), f.posts.Lon[i].Degrees()), weight: f.posts.WeightOf(i), row: i})
		}
	}
	kMeans(f.members, k)
	for _, m := range f.members {
		groups[m.group].Add(m.Vector, m.weight)
		groups[m.group].people.Add(f.posts, m.row)
	}
	for group := 0; group < k && len(f.posts.Author) > 0; group++ {
		f.authors = f.authors[:0]
		for _, m := range f.members {
			if m.group == group {
				f.authors = append(f.authors, f.posts.Author[m.row])
			}
		}
		groups[group].dominated = post.Dominated(f.authors)
	}
	return groups
}

// whole returns the one group of all a slot's posts.
func (f *finder) whole(posts *post.Posts) (g group) {
	for i, lat := range posts.Lat {
		if !posts.Is(i, f.vague) {
			g.Add(f.frame.Vector(lat.Degrees(), posts.Lon[i].Degrees()), posts.WeightOf(i))
		}
	}
	for i := 0; i < posts.Len() && !g.people.Met(); i++ {
		if !posts.Is(i, f.vague) {
			g.people.Add(posts, i)
		}
	}
	g.dominated = post.Dominated(posts.Author)
	return g
}
