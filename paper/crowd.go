package paper

import (
	"iter"

	"github.com/throng/throng/post"
)

// IsCrowd reports whether a crowd of different people is behind the rows.
func IsCrowd(posts *post.Posts, rows iter.Seq[int]) bool {
	var people post.Quorum
	for row := range rows {
		people.Add(posts, row)
		if people.IsCrowd() {
			return true
		}
	}
	return false
}
