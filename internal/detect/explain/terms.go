package explain

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/clock"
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

// terms returns a happening's tags or, failing those, its words.
func (s *Scene) terms(h *happening) (tags, words []string) {
	var people crowd
	view, used := &s.Model.View, newUsage[int32]()
	for r := range s.members(h) {
		people.add(r.Posts, r.i)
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
	if lead := h.lead.Subject.Tag; lead != "" && !slices.Contains(tags, lead) {
		tags = slices.Insert(tags[:min(len(tags), maxTerms-1)], 0, lead)
	}
	if len(tags) > 0 {
		return tags, nil
	}
	return []string{}, s.tellingWords(h)
}

// tellingWords compares the event's posts that have no tag with those of the days around it.
func (s *Scene) tellingWords(h *happening) []string {
	inEvent, texts := newUsage[string](), 0.0
	for r := range s.members(h) {
		found := words(r.Posts, r.i)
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
			found := words(r.Posts, r.i)
			others += min(1, float64(len(found)))
			for _, word := range found {
				uses[word]++
			}
		}
	}
	return inEvent.telling(func(word string, _ *term) float64 { return texts * (uses[word] + 1) / others })
}

// lot returns a number that looks random, and does not depend on the order of the input.
func (r row) lot() uint64 {
	salt := uint64(r.Time[r.i])<<1 | 1
	mixed := (uint64(uint32(r.Lat[r.i]))<<32 | uint64(uint32(r.Lon[r.i]))) * salt
	return (mixed ^ mixed>>32) * salt >> 32
}

// words returns the different words of a post that has no tag. Mentions and links may name a person, so they are left out.
func words(posts *post.Posts, i int) []string {
	const shortest, longest = 2, 30
	if len(posts.Tags.At(i)) > 0 {
		return nil
	}
	var found []string
	for field := range strings.FieldsSeq(strings.ToLower(string(posts.Text.At(i)))) {
		if strings.ContainsAny(field, "@/") {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M) }) {
			if n := utf8.RuneCountInString(word); n >= shortest && n <= longest {
				found = append(found, word)
			}
		}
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
