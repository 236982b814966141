package topics

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/throng/throng/post"
)

// HeavyPosters is what the filter on posts per author did.
type HeavyPosters struct {
	Authors        int     `json:"authors"` // before the filter
	Mean           float64 `json:"mean"`
	StdDev         float64 `json:"std_dev"`
	Limit          float64 `json:"limit"` // an author with more posts was dropped
	DroppedAuthors int     `json:"dropped_authors"`
	DroppedPosts   int     `json:"dropped_posts"`
}

// Dropped marks the rows that are left out. It may be empty.
type Dropped []bool

// Has reports whether the row is left out.
func (d Dropped) Has(row int) bool { return len(d) > 0 && d[row] }

// FindHeavyPosters marks the posts of authors who lie more than sigmas sample
// standard deviations above the mean. With under two authors it returns nothing.
func FindHeavyPosters(posts *post.Posts, sigmas float64) (Dropped, *HeavyPosters) {
	counts := map[uint64]float64{}
	for row, author := range posts.Author {
		if author != 0 {
			counts[author] += float64(posts.WeightOf(row))
		}
	}
	if len(counts) < 2 {
		return nil, nil
	}
	found := &HeavyPosters{Authors: len(counts)}
	found.Mean, found.StdDev = stat.MeanStdDev(slices.Sorted(maps.Values(counts)), nil)
	found.Limit = found.Mean + sigmas*found.StdDev
	heavy := map[uint64]bool{}
	for author, count := range counts {
		if count > found.Limit {
			heavy[author] = true
			found.DroppedPosts += int(count)
		}
	}
	found.DroppedAuthors = len(heavy)
	dropped := make(Dropped, posts.Len())
	for row, author := range posts.Author {
		dropped[row] = heavy[author]
	}
	return dropped, found
}
