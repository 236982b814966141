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
	author := p.AuthorOf(i)
	if author == 0 {
		q.count += p.WeightOf(i)
		return
	}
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

// Met reports whether enough people have been counted.
func (q *Quorum) Met() bool { return q.count >= MinAuthors }
