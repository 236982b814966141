package post

// Quorum tells whether MinAuthors different people are behind something. A post
// with no author counts as a person of its own. The zero value is ready to use.
type Quorum struct {
	seen  [MinAuthors - 1]uint64
	count int
}

// Add counts row i of the posts.
func (q *Quorum) Add(p *Posts, i int) {
	if q.Met() {
		return
	}
	if author := p.AuthorOf(i); author != 0 {
		q.addAuthor(author)
	} else {
		q.count += p.WeightOf(i)
	}
}

func (q *Quorum) addAuthor(author uint64) {
	for _, seen := range q.seen {
		if seen == author {
			return
		}
	}
	if q.count < len(q.seen) {
		q.seen[q.count] = author
	}
	q.count++
}

// Merge adds the people of another quorum.
func (q *Quorum) Merge(other Quorum) {
	for _, author := range other.seen {
		if author != 0 {
			q.addAuthor(author)
			other.count--
		}
	}
	q.count += other.count
}

// Met reports whether enough people have been counted.
func (q *Quorum) Met() bool { return q.count >= MinAuthors }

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
