package read

import (
	"math"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/intern"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/convert"
	"github.com/throng/throng/read/internal/coords"
	"github.com/throng/throng/read/internal/repeats"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

// Post is one post. Only its time and place are required.
type Post struct {
	Time                     time.Time
	Lat, Lon                 float64
	ID, Author, Source, Text string
	Venue                    string   // the name of a station, a hall or the like
	Tags                     []string // the hashtags in Text are added to them
	Count                    int      // how many posts it stands for; 0 means 1
	Reading                  bool     // Count is a counter's, so 0 means that it counted none
	Coarse                   bool     // the place is only a district or a city
}

// Builder turns posts into columns. The zero value is ready to use.
type Builder struct {
	posts                 post.Posts
	tags, sources, venues intern.Names
	ids                   []int32
}

// Add appends a post. A place that is not on the Earth becomes (0, 0), which FromPosts skips.
func (b *Builder) Add(p Post) {
	all := &b.posts
	lat, lon, fault := coords.Angles(geo.Point{Lat: p.Lat, Lon: p.Lon})
	if fault != 0 {
		lat, lon = 0, 0
	}
	var flags post.Flag
	if p.Coarse {
		flags = post.Coarse
	}
	least := 1
	if p.Reading {
		least = 0
	}
	g := growth{before: all.Len(), added: 1, factor: 2}
	all.Time, all.Lat, all.Lon = append(all.Time, p.Time.Unix()), append(all.Lat, lat), append(all.Lon, lon)
	all.Flags = appendOptional(all.Flags, []post.Flag{flags}, 0, g)
	all.Weight = appendOptional(all.Weight, []uint32{uint32(min(max(p.Count, least), MaxCount))}, 1, g)
	all.ID = appendOptional(all.ID, []uint64{scalar.HashID([]byte(p.ID))}, 0, g)
	all.Author = appendOptional(all.Author, []uint64{scalar.HashName([]byte(p.Author))}, 0, g)
	b.sources.ID("")
	all.Source = appendOptional(all.Source, []uint16{uint16(min(b.sources.ID(p.Source), math.MaxUint16))}, 0, g)
	b.venues.ID("")
	all.Venue = appendOptional(all.Venue, []int32{b.venues.ID(p.Venue)}, 0, g)

	b.ids = b.ids[:0]
	for _, tag := range append(Hashtags(p.Text), p.Tags...) {
		if normal := post.NormalTag(tag); normal != "" {
			b.ids = append(b.ids, b.tags.ID(normal))
		}
	}
	convert.AddDistinct(&all.Tags, b.ids)
	all.Text.Add([]byte(p.Text)...)
}

// Posts returns the posts that have been added.
func (b *Builder) Posts() *post.Posts {
	posts := b.posts
	posts.TagNames = b.tags.List
	if len(posts.Tags.Items) == 0 {
		posts.Tags = post.Lists[int32]{}
	}
	if len(posts.Text.Items) == 0 {
		posts.Text = post.Lists[byte]{}
	}
	if len(posts.Source) > 0 {
		posts.SourceNames = b.sources.List
	}
	if len(posts.Venue) > 0 {
		posts.VenueNames = b.venues.List
	}
	return &posts
}

// FromPosts gives a copy of posts in memory the checks that the rows of a file get.
// Their lines are their places in the table, from 1.
func FromPosts(posts *post.Posts, options Options) (*Result, error) {
	p := post.Concat(posts)
	options.Load |= LoadIDs
	r := newResult(p, options)
	r.Files, r.marks = []*File{{Name: "the posts", Rows: p.Len(), end: p.Len()}}, []convert.LineMark{{Row: 0, Line: 1}}
	r.Sieve.DropIf(post.StrayYear, func(i int) bool { return timeparse.Fault(p.Time[i]) != 0 })
	r.Sieve.DropIf(post.NoPlace, func(i int) bool { return coords.Fault(p.Lat[i], p.Lon[i], 0) != 0 })
	r.note(repeats.DropByID(r.Sieve, false)...)
	return r, r.finish()
}
