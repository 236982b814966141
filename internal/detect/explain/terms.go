package explain

import (
	"cmp"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/negbin"
)

const (
	maxTerms = 8
	// A term explains an event if it is this surprising, and this many times its usual share.
	minTermSurprise, minTermRatio = 3, 1.3
	// backgroundPosts is about how many texts say how common a word is.
	backgroundPosts = 5000
)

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
}

type authorTerm[K comparable] struct {
	author uint64
	term   K
}

func newUsage[K comparable]() usage[K] {
	return usage[K]{map[K]*term{}, map[authorTerm[K]]struct{}{}}
}

func (u usage[K]) add(key K, text string, posts *post.Posts, i int) {
	uses := float64(posts.WeightOf(i))
	if author := posts.AuthorOf(i); author != 0 {
		if _, again := u.seen[authorTerm[K]{author, key}]; again {
			return
		}
		u.seen[authorTerm[K]{author, key}], uses = struct{}{}, 1
	}
	t := u.terms[key]
	if t == nil {
		t = &term{text: text}
		u.terms[key] = t
	}
	t.uses += uses
	t.people.Add(posts, i)
}

// telling returns the terms that are most over-represented, given how many uses of each were to be expected.
func (u usage[K]) telling(expected func(K, *term) float64) []string {
	var ranked []*term
	for key, t := range u.terms {
		if !t.people.Met() {
			continue
		}
		usual := expected(key, t)
		t.surprise = negbin.PoissonDeviance(t.uses, usual)
		if t.surprise >= minTermSurprise && t.uses >= minTermRatio*usual {
			ranked = append(ranked, t)
		}
	}
	slices.SortFunc(ranked, func(a, b *term) int { return cmp.Or(cmp.Compare(b.surprise, a.surprise), cmp.Compare(a.text, b.text)) })
	texts := []string{}
	for _, t := range ranked[:min(len(ranked), maxTerms)] {
		texts = append(texts, t.text)
	}
	return texts
}

// terms returns a happening's tags, and its words if it has no tags or some of them burst.
func (s *Scene) terms(h *happening) (tags, words []string) {
	view, used, people := &s.Model.View, newUsage[int32](), s.newCrowd()
	for r := range s.members(h) {
		people.add(r)
		for _, tag := range r.Tags.At(r.i) {
			used.add(tag, view.Tags.Names[tag], r.Posts, r.i)
		}
	}
	if len(used.terms) > 0 {
		record := view.Days.Union(h.span)
		others := max(view.All.Sum(record)-float64(people.size), 1)
		tags = used.telling(func(tag int32, t *term) float64 {
			return float64(people.size) * (max(0, view.Tags.Counts[tag].Sum(record)-t.uses) + 1) / others
		})
	}
	if lead := h.lead.Subject.Tag; lead != "" && !counts.IsWord(lead) {
		tags = leading(tags, lead)
	}
	if len(tags) > 0 && len(h.words) == 0 {
		return tags, nil
	}
	return append([]string{}, tags...), leading(s.tellingWords(h), h.words...)
}

// leading returns the terms with some put first.
func leading(terms []string, first ...string) []string {
	terms = slices.Concat(first, slices.DeleteFunc(terms, func(term string) bool { return slices.Contains(first, term) }))
	return terms[:min(len(terms), maxTerms)]
}

// tellingWords compares the event's texts with those of the days around it.
func (s *Scene) tellingWords(h *happening) []string {
	inEvent, texts := newUsage[string](), 0.0
	for r := range s.members(h) {
		found := s.spellings(r)
		texts += min(1, float64(len(found)))
		for _, word := range found {
			inEvent.add(word, word, r.Posts, r.i)
		}
	}
	if len(inEvent.terms) == 0 {
		return nil
	}
	around := h.span.Widen(2 * clock.SlotsPerDay)
	stride := uint64(s.Model.View.All.Sum(around)/backgroundPosts) + 1
	uses, others := map[string]float64{}, 1.0
	for _, side := range [2]clock.Span{{From: around.From, To: h.span.From}, {From: h.span.To, To: around.To}} {
		for r := range s.rows(side, nil) {
			if r.lot()%stride != 0 {
				continue
			}
			found := s.spellings(r)
			others += min(1, float64(len(found)))
			for _, word := range found {
				uses[word]++
			}
		}
	}
	return inEvent.telling(func(word string, _ *term) float64 { return texts * (uses[word] + 1) / others })
}

func (r row) lot() uint64 { return counts.LotOf(r.Posts, r.i) >> 32 }

// spellings returns the different words of a post, in lower case.
func (s *Scene) spellings(r row) (found []string) {
	for _, word := range s.words(r) {
		found = append(found, r.spelling(word))
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// sampleTexts returns up to n different texts, chosen by their hashes so that the choice is fair and repeatable.
func sampleTexts(rows iter.Seq[row], n int) (chosen []string) {
	if n == 0 {
		return nil
	}
	byHash := func(a, b string) int { return cmp.Compare(xxh3.HashString(a), xxh3.HashString(b)) }
	for r := range rows {
		text := string(r.Text.At(r.i))
		if at, found := slices.BinarySearchFunc(chosen, text, byHash); !found && text != "" && at < n {
			chosen = slices.Insert(chosen[:min(len(chosen), n-1)], at, text)
		}
	}
	return chosen
}
