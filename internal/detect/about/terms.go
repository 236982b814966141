// Package about says what some posts are about, and what they call their place.
package about

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/negbin"
)

// Params say what is worth naming.
type Params struct {
	// A term tells of an event if it has this log likelihood ratio, Ratio times its usual share, and Share of the event's excess.
	Evidence, Ratio, Share float64
	// Filler is the share of all texts from which a word is no topic, however it varies.
	Filler float64
	// A name is that of an event's place if NameShare of its people give it. A tag is a name if Marking of its uses are there.
	NameShare, Marking float64
}

// DefaultParams were chosen on real posts.
func DefaultParams() Params {
	return Params{Evidence: 3, Ratio: 1.5, Share: 0.15, Filler: 0.05, NameShare: 0.25, Marking: 0.85}
}

const (
	maxTerms = 8
	// backgroundPosts is about how many texts say how common a word is.
	backgroundPosts = 2000
)

// Subject is the posts of a happening.
type Subject struct {
	Posts  *witness.Posts
	Params *Params
	Rows   []witness.Row
	Span   clock.Span
	// Excess is how many of its people are beyond the usual.
	Excess float64
}

// term is a tag or a word in an event.
type term struct {
	text     string
	uses     float64
	people   post.Quorum
	surprise float64
}

// usage counts the terms of an event's posts, each once for an author.
type usage[K comparable] struct {
	terms map[K]*term
	seen  map[authorTerm[K]]struct{}
	// posts is how many people could have used one.
	posts float64
}

type authorTerm[K comparable] struct {
	author uint64
	term   K
}

func newUsage[K comparable]() *usage[K] {
	return &usage[K]{terms: map[K]*term{}, seen: map[authorTerm[K]]struct{}{}}
}

func (u *usage[K]) add(key K, text func() string, r witness.Row) {
	uses := float64(r.WeightOf(r.I))
	if author := r.AuthorOf(r.I); author != 0 {
		if _, again := u.seen[authorTerm[K]{author, key}]; again {
			return
		}
		u.seen[authorTerm[K]{author, key}], uses = struct{}{}, 1
	}
	t := u.terms[key]
	if t == nil {
		t = &term{text: text()}
		u.terms[key] = t
	}
	t.uses += uses
	t.people.Add(r.Posts, r.I)
}

// telling returns the terms that are most over-represented, given each one's usual share of the posts.
// The first must stand for a good part of the event, or else none does.
func (u *usage[K]) telling(s *Subject, share func(K, *term) float64) []string {
	var ranked []*term
	stands := false
	for key, t := range u.terms {
		if !t.people.Met() {
			continue
		}
		usual := u.posts * share(key, t)
		t.surprise = negbin.PoissonDeviance(t.uses, usual)
		if t.surprise >= s.Params.Evidence && t.uses >= s.Params.Ratio*usual {
			ranked, stands = append(ranked, t), stands || t.uses-usual >= s.Params.Share*min(s.Excess, u.posts)
		}
	}
	slices.SortFunc(ranked, func(a, b *term) int { return cmp.Or(cmp.Compare(b.surprise, a.surprise), cmp.Compare(a.text, b.text)) })
	texts := []string{}
	for i := 0; stands && i < min(len(ranked), maxTerms); i++ {
		texts = append(texts, ranked[i].text)
	}
	return texts
}

// Tags returns the tags that tell of a happening, after some that lead.
func (s *Subject) Tags(first ...string) []string {
	view, used, people, tagged := s.Posts.View, newUsage[int32](), s.Posts.NewCrowd(), s.Posts.NewCrowd()
	for _, r := range s.Rows {
		people.Add(r)
		if len(r.Tags.At(r.I)) > 0 {
			tagged.Add(r)
		}
		for _, tag := range r.Tags.At(r.I) {
			used.add(tag, func() string { return view.Tags.Names[tag] }, r)
		}
	}
	if len(used.terms) == 0 {
		return []string{}
	}
	record := view.Days.Union(s.Span)
	others, among := max(view.All.Sum(record)-float64(people.Size), 1), *s
	used.posts, among.Excess = float64(people.Size), s.Excess*float64(tagged.Size)/float64(people.Size) // a post with no tag does not say
	return leading(first, used.telling(&among, func(tag int32, t *term) float64 {
		return (max(0, view.Tags.Counts[tag].Sum(record)-t.uses) + 1) / others
	}))
}

// Words compares a happening's texts with those of the days before, and returns the words that tell of it, after some that lead.
func (s *Subject) Words(first ...string) []string {
	used, usual, others := newUsage[uint32](), map[uint32]float64{}, 1.0
	for _, r := range s.Rows {
		words := s.distinctWords(r)
		used.posts += min(1, float64(len(words)))
		for _, word := range words {
			used.add(word.Hash, func() string { return r.Spelling(word) }, r)
		}
	}
	if len(used.terms) == 0 {
		return nil
	}
	around := s.Span.Widen(2 * clock.SlotsPerDay)
	for _, side := range [2]clock.Span{{From: around.From, To: s.Span.From}, {From: s.Span.To, To: around.To}} {
		for _, r := range s.Posts.Sample(side, backgroundPosts/2) {
			words := s.distinctWords(r)
			others += min(1, float64(len(words)))
			for _, word := range words {
				usual[word.Hash]++
			}
		}
	}
	return leading(first, used.telling(s, func(hash uint32, _ *term) float64 {
		if usual[hash] >= max(post.MinCrowd, s.Params.Filler*others) {
			return 1
		}
		return (usual[hash] + 1) / others
	}))
}

// distinctWords returns the different words of a post that could be a topic.
func (s *Subject) distinctWords(r witness.Row) []post.Word {
	words := slices.DeleteFunc(s.Posts.Words(r), func(word post.Word) bool { return word.Brief })
	slices.SortStableFunc(words, func(a, b post.Word) int { return cmp.Compare(a.Hash, b.Hash) })
	return slices.CompactFunc(words, func(a, b post.Word) bool { return a.Hash == b.Hash })
}

// leading returns some terms, and then the others.
func leading(first, terms []string) []string {
	all := append(append([]string{}, first...), slices.DeleteFunc(terms, func(term string) bool { return slices.Contains(first, term) })...)
	return all[:min(len(all), maxTerms)]
}

// Samples returns up to n different texts, chosen by their hashes so that the choice is fair and repeatable.
func (s *Subject) Samples(n int) (chosen []string) {
	byHash := func(a, b string) int { return cmp.Compare(xxh3.HashString(a), xxh3.HashString(b)) }
	for i := 0; i < len(s.Rows) && n > 0; i++ {
		text := string(s.Rows[i].Text.At(s.Rows[i].I))
		if at, found := slices.BinarySearchFunc(chosen, text, byHash); !found && text != "" && at < n {
			chosen = slices.Insert(chosen[:min(len(chosen), n-1)], at, text)
		}
	}
	return chosen
}
