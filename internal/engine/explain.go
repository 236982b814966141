package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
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
		if t.surprise = event.Surprise(t.uses, usual); t.surprise >= minTermSurprise && t.uses >= minTermRatio*usual {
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

// explain gives the event its tags or, failing those, its words, and any samples.
func (r *region) explain(h happening, e *event.Event) {
	if e.Tags = []string{}; h.lead.Kind == event.Lull {
		return
	}
	var people crowd
	tags, bursts := newUsage[int32](), r.tagIDs(h.bursts)
	each := func(visit func(*post.Posts, int)) {
		r.each(h.span, h.squares, func(posts *post.Posts, i int) bool {
			if !h.lead.tagged() || slices.ContainsFunc(posts.Tags.At(i), func(tag int32) bool { return slices.Contains(bursts, tag) }) {
				visit(posts, i)
			}
			return true
		})
	}
	each(func(posts *post.Posts, i int) {
		people.add(posts, i)
		for _, tag := range posts.Tags.At(i) {
			tags.add(tag, r.Tags.Names[tag], posts, i)
		}
	})
	others := max(r.All.Sum(r.Known)-float64(people.size), 1)
	e.Tags = tags.telling(func(tag int32, t *term) float64 {
		return float64(people.size) * (max(0, r.Tags.Counts[tag].Sum(r.Known)-t.uses) + 1) / others
	})
	if h.lead.tagged() && !slices.Contains(e.Tags, h.lead.Tags[0]) {
		e.Tags = slices.Insert(e.Tags[:min(len(e.Tags), maxTerms-1)], 0, h.lead.Tags[0])
	}
	if len(e.Tags) == 0 {
		e.Words = r.tellingWords(h.span, each)
	}
	if r.options.Samples > 0 {
		e.Samples = samples(each, r.options.Samples)
	}
}

// tellingWords compares the event's posts that have no tag with those of the days around it.
func (r *region) tellingWords(span clock.Span, each func(func(*post.Posts, int))) []string {
	inEvent, texts := newUsage[string](), 0.0
	each(func(posts *post.Posts, i int) {
		found := words(posts, i)
		texts += min(1, float64(len(found)))
		for _, word := range found {
			inEvent.add(word, word, posts, i)
		}
	})
	if len(inEvent.terms) == 0 {
		return nil
	}
	around := span.Widen(2 * clock.SlotsPerDay)
	stride := int64(r.All.Sum(around)/backgroundPosts) + 1
	uses, others := map[string]float64{}, 1.0
	for _, side := range [2]clock.Span{{From: around.From, To: span.From}, {From: span.To, To: around.To}} {
		r.each(side, nil, func(posts *post.Posts, i int) bool {
			if placeHash(posts, i, uint64(posts.Time[i])<<1|1)>>32%uint64(stride) == 0 {
				found := words(posts, i)
				others += min(1, float64(len(found)))
				for _, word := range found {
					uses[word]++
				}
			}
			return true
		})
	}
	return inEvent.telling(func(word string, _ *term) float64 { return texts * (uses[word] + 1) / others })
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

// samples returns up to n different texts, chosen by their hashes so that the choice is fair and repeatable.
func samples(each func(func(*post.Posts, int)), n int) []string {
	var chosen []string
	byHash := func(a, b string) int { return cmp.Compare(xxh3.HashString(a), xxh3.HashString(b)) }
	each(func(posts *post.Posts, i int) {
		text := string(posts.Text.At(i))
		if at, found := slices.BinarySearchFunc(chosen, text, byHash); !found && text != "" && at < n {
			chosen = slices.Insert(chosen[:min(len(chosen), n-1)], at, text)
		}
	})
	return chosen
}
