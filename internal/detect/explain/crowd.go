package explain

import "github.com/throng/throng/post"

// crowd counts different people. A post with no author is a person of its own.
type crowd struct {
	authors map[uint64]struct{}
	size    int
}

func (c *crowd) add(posts *post.Posts, i int) {
	if author := posts.AuthorOf(i); author != 0 {
		c.addAuthor(author)
	} else {
		c.size += posts.WeightOf(i)
	}
}

func (c *crowd) addAuthor(author uint64) {
	if _, seen := c.authors[author]; !seen {
		if c.authors == nil {
			c.authors = map[uint64]struct{}{}
		}
		c.authors[author], c.size = struct{}{}, c.size+1
	}
}

func (c *crowd) merge(other *crowd) {
	c.size += other.size - len(other.authors)
	for author := range other.authors {
		c.addAuthor(author)
	}
}
