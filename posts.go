package throng

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/ringsaturn/tzf"
	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/geo"
	"github.com/throng/throng/internal/post"
)

// Post is one post. Only its time and place are required.
type Post struct {
	Time                     time.Time
	Lat, Lon                 float64
	ID, Author, Source, Text string
	Tags                     []string // the hashtags in Text are added to them
	Count                    int      // how many posts it stands for; 0 means 1
	local                    bool
}

// NewPosts turns posts into columns.
func NewPosts(list []Post) *Posts {
	posts := new(Posts)
	var tags post.Names
	for i, p := range list {
		posts.Time = append(posts.Time, p.Time.Unix())
		posts.Lat, posts.Lon = append(posts.Lat, geo.ToE7(p.Lat)), append(posts.Lon, geo.ToE7(p.Lon))
		if p.local {
			posts.Flags = append(append(posts.Flags, make([]post.Flag, i-len(posts.Flags))...), post.WallClock)
		}
		if p.Author != "" {
			if posts.Author == nil {
				posts.Author = make([]uint64, len(list))
			}
			posts.Author[i] = xxh3.HashString(p.Author)
		}
		var ids []int32
		for _, tag := range p.Tags {
			if id := tags.ID(strings.ToLower(strings.TrimPrefix(tag, "#"))); !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
		posts.Tags.Add(ids...)
		posts.Text.Add([]byte(p.Text)...)
	}
	posts.TagNames = tags.List
	return post.Concat(posts)
}

// NewData makes Data of posts in memory, as Read does of the rows of a file. It takes the posts over.
func NewData(posts *Posts, options ReadOptions) (*Data, error) {
	if posts.Len() == 0 {
		return nil, errors.New("there are no posts")
	}
	extent, zone := geo.DefaultExtent(posts.Lat, posts.Lon), options.Zone
	if zone == nil {
		finder, err := tzf.NewDefaultFinder()
		if err != nil {
			return nil, err
		}
		if zone, err = time.LoadLocation(finder.GetTimezoneName(extent.Plane.Origin.Lon, extent.Plane.Origin.Lat)); err != nil {
			return nil, err
		}
	}
	local := clock.New(zone)
	for i := range posts.Flags {
		if posts.Is(i, post.WallClock) {
			posts.Time[i], _ = local.Instants(posts.Time[i])
			posts.Flags[i] &^= post.WallClock
		}
	}
	posts.Sort()
	return &Data{
		Input:   Input{Rows: posts.Len(), Posts: posts.Len(), Skipped: map[string]int{}},
		Regions: []Region{{Name: "city", Zone: zone, Posts: posts, Extent: extent}},
	}, nil
}
