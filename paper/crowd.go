package paper

import (
	"iter"
	"slices"

	"github.com/throng/throng/post"
)

// MinCrowd is how many people a surge needs, and how many must be usual for a lull.
const MinCrowd = 5

// IsCrowd reports whether MinCrowd people are behind the rows. A post with no author is a person of its own.
func IsCrowd(posts *post.Posts, rows iter.Seq[int]) bool {
	var authors []uint64
	people := 0
	for row := range rows {
		if author := posts.AuthorOf(row); author == 0 {
			people += posts.WeightOf(row)
		} else if !slices.Contains(authors, author) {
			authors, people = append(authors, author), people+1
		}
		if people >= MinCrowd {
			return true
		}
	}
	return false
}
