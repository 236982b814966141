package post

import "slices"

// Quorum tells whether a few different people are behind something. A post
// with no author counts as a person of its own. The zero value is ready to use.
type Quorum struct {
	// Half of each hash is enough to tell so few apart, and there may be a quorum for each of a million tags.
	seen  [MinCrowd - 1]uint32
	count int32
}

// MinCrowd is how many people make a crowd.
const MinCrowd = 5

// Add counts row i of the posts.
func (q *Quorum) Add(p *Posts, i int) { q.AddAuthor(p.AuthorOf(i), p.WeightOf(i)) }

// AddAuthor counts an author or, if that is 0, so many people who have none.
func (q *Quorum) AddAuthor(author uint64, posts int) {
	if author != 0 {
		q.add(max(uint32(author^author>>32), 1))
	} else {
		q.count = int32(min(int(q.count)+posts, MinCrowd))
	}
}

func (q *Quorum) add(author uint32) {
	if q.IsCrowd() || slices.Contains(q.seen[:], author) {
		return
	}
	if int(q.count) < len(q.seen) {
		q.seen[q.count] = author
	}
	q.count++
}

// Merge adds the people of another quorum.
func (q *Quorum) Merge(other Quorum) {
	if other.IsCrowd() {
		q.count = other.count
	}
	for _, author := range other.seen {
		if author != 0 {
			q.add(author)
			other.count--
		}
	}
	q.AddAuthor(0, int(other.count))
}

// Met reports whether there are MinAuthors, so that what they share may be shown.
func (q *Quorum) Met() bool { return q.count >= MinAuthors }

// IsCrowd reports whether there are MinCrowd.
func (q *Quorum) IsCrowd() bool { return q.count >= MinCrowd }

// Dominated reports whether over two thirds of the authors are one, by Boyer and Moore's vote.
func Dominated(authors []uint64) bool {
	var leader uint64
	lead := 0
	for _, author := range authors {
		if lead == 0 {
			leader = author
		}
		if author == leader {
			lead += 2
		}
		lead--
	}
	if leader == 0 || 3*lead <= len(authors) {
		return false
	}
	own := 0
	for _, author := range authors {
		if author == leader {
			own++
		}
	}
	return 3*own > 2*len(authors)
}
