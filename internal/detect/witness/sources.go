package witness

import (
	"iter"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Params say when several posts are one witness.
type Params struct {
	// MostVisits is how often one person counts towards the evidence of an event.
	MostVisits int
	// Posts that have the same CopiedTerms words and tags, or more, are copies, whoever passes them on.
	CopiedTerms int
	// Two posts are near-identical if SharedTerms of the longer one's words and tags are in both.
	SharedTerms float64
	// Posts from one point that have no author are one source if AlikeShare of them are near-identical.
	// Where independent posts are often alike, it takes more.
	AlikeShare float64
}

// DefaultParams were chosen on bots and relays in real posts.
func DefaultParams() Params {
	return Params{MostVisits: 2, CopiedTerms: 4, SharedTerms: 0.6, AlikeShare: 0.8}
}

// compared bounds the posts that are compared with each other.
const compared = 200

// Independent returns the count of some posts without what one person, one source or one message adds again and again.
func (p *Posts) Independent(rows iter.Seq[Row], span clock.Span) (count float64) {
	var nameless []Row
	visits, again := map[uint64]int{}, 0.0
	for _, r := range p.withoutRelays(InOrder(rows), span) {
		author := r.AuthorOf(r.I)
		visits[author]++
		switch {
		case author == 0 || r.Is(r.I, post.Incident) && visits[author] == 1:
			nameless = append(nameless, r)
		case visits[author] == 1:
			count++
		case visits[author] <= p.Params.MostVisits && !r.Is(r.I, post.Incident):
			again++
		}
	}
	count += p.sources(nameless, span)
	if count < post.MinCrowd {
		return count
	}
	return count + again
}

// withoutRelays keeps the first of the posts that pass on one message, unless equal texts are the way of the feed, as with check-ins.
func (p *Posts) withoutRelays(posts []Row, span clock.Span) []Row {
	copies := map[uint64][]Row{}
	for _, r := range posts {
		if content := p.content(r); len(content) >= p.Params.CopiedTerms && len(r.Text.Starts) > 0 {
			copies[digest(content)] = append(copies[digest(content)], r)
		}
	}
	maps.DeleteFunc(copies, func(_ uint64, same []Row) bool { return len(same) < post.MinAuthors })
	if len(copies) == 0 {
		return posts
	}
	if p.feedBefore(span, groupByPoint(slices.Concat(slices.Collect(maps.Values(copies))...))).isStock() {
		return posts
	}
	relayed := map[Row]bool{}
	for _, same := range copies {
		for _, r := range same[1:] {
			relayed[r] = true
		}
	}
	return slices.DeleteFunc(posts, func(r Row) bool { return relayed[r] })
}

// HaveVoices reports whether anything but their times and places could tell the posts of a span apart.
func (p *Posts) HaveVoices(span clock.Span) bool {
	return slices.ContainsFunc(p.During(span), func(posts *post.Posts) bool { return len(posts.Author) > 0 || p.talk(posts) })
}

// talk reports whether posts say something of their own. The tag of a trip from a station does not: where
// the posts fall on so few spots that each has one a day, those are stations and not addresses.
func (p *Posts) talk(posts *post.Posts) bool {
	days := float64(p.View.Span.Len()) / clock.SlotsPerDay
	return len(posts.Text.Starts) > 0 || len(posts.Tags.Starts) > 0 && p.View.All.Sum(p.View.Span) < days*float64(p.View.Grid.Spots)
}

// sources returns how many independent sources some posts with no author have.
func (p *Posts) sources(posts []Row, span clock.Span) (sources float64) {
	for _, r := range posts {
		sources += float64(r.WeightOf(r.I))
	}
	if len(posts) < post.MinAuthors || !p.talk(posts[0].Posts) {
		return sources
	}
	byPoint := groupByPoint(posts)
	feed := sync.OnceValue(func() feed { return p.feedBefore(span, byPoint) })
	isOne := func(template []uint32, share float64) bool {
		return share >= p.Params.AlikeShare && p.rulesOut(feed(), template, share)
	}
	each := sources / float64(len(posts))
	if template, share := p.template(posts); len(template) == 0 && isOne(template, share) { // in a feed of texts, posts with none
		return sources - each*(share*float64(len(posts))-1)
	}
	repeats := 0
	for point, there := range byPoint {
		if len(there) < post.MinAuthors {
			continue
		}
		if template, share := p.template(there); isOne(template, share) {
			witnesses := 1
			if isBlock(there[0]) && float64(len(there)) < p.Params.AlikeShare*float64(len(posts)) {
				witnesses = len(slices.CompactFunc(slices.Clone(there), func(a, b Row) bool { return a.Slot()/clock.SlotsPerHour == b.Slot()/clock.SlotsPerHour }))
			}
			repeats += max(0, int(share*float64(len(there)))-witnesses)
			if p.Sources != nil {
				p.Sources[point] = true
			}
		}
	}
	return sources - each*max(float64(repeats), p.batched(posts, span))
}

// batched returns how many more of some texts follow a near-identical one within a minute than their number explains, if that is
// beyond chance. A source that relays reports sends them in batches, from as many places. Calls about one thing bunch too, but are no texts.
func (p *Posts) batched(posts []Row, span clock.Span) float64 {
	const minute, roundTime, deviations = 60, 5 * 60, 3
	timed := slices.ContainsFunc(posts, func(r Row) bool { return r.Time[r.I]%roundTime != 0 })
	if !timed || len(posts) > compared || len(posts[0].Text.Starts) == 0 {
		return 0
	}
	following, n := 0.0, float64(len(posts))
	for i, r := range posts[1:] {
		if before := posts[i]; r.Time[r.I]-before.Time[before.I] <= minute {
			following += p.shareLike(p.content(before), p.content(r))
		}
	}
	if due := -(n - 1) * math.Expm1(-n*minute/float64(span.Len()*clock.SlotSeconds)); following > due+deviations*math.Sqrt(due) {
		return following - due
	}
	return 0
}

// isBlock reports whether a post has only a category and a point that was rounded to about 100 m. That may be many
// addresses, so it counts once an hour, unless it is all that there is.
func isBlock(r Row) bool {
	const thousandth = 10_000
	return len(r.Text.Starts) == 0 && r.Lat[r.I]%thousandth == 0 && r.Lon[r.I]%thousandth == 0
}

func groupByPoint(posts []Row) map[uint64][]Row {
	byPoint := map[uint64][]Row{}
	for _, r := range posts {
		point := counts.PointOf(r.Posts, r.I)
		byPoint[point] = append(byPoint[point], r)
	}
	return byPoint
}

// template returns the content that most of some posts are near-identical to, and their share.
func (p *Posts) template(posts []Row) (template []uint32, share float64) {
	const tries = 4 // some of the posts may be a passer-by's
	sample := make([][]uint32, min(len(posts), compared))
	for i := range sample {
		sample[i] = p.content(posts[i*len(posts)/len(sample)])
	}
	for i := range tries {
		if candidate := sample[i*len(sample)/tries]; p.shareLike(candidate, sample...) > share {
			template, share = candidate, p.shareLike(candidate, sample...)
		}
	}
	return template, share
}

// shareLike returns the share of some contents that are near-identical to one.
func (p *Posts) shareLike(template []uint32, contents ...[]uint32) float64 {
	alike := 0.0
	for _, content := range contents {
		shared := 0.0
		for _, hash := range content {
			if _, found := slices.BinarySearch(template, hash); found {
				shared++
			}
		}
		if shared >= p.Params.SharedTerms*float64(max(len(template), len(content))) {
			alike++
		}
	}
	return alike / float64(max(len(contents), 1))
}

// feed is what independent posts are like.
type feed struct {
	contents [][]uint32
	// alikeOnAPoint is how often a post is near-identical to the one before it on its point.
	alikeOnAPoint float64
}

// isStock reports whether most posts say what another has said.
func (f feed) isStock() bool {
	different := map[uint64]bool{}
	for _, content := range f.contents {
		different[digest(content)] = true
	}
	return 2*len(different) < len(f.contents)
}

// feedBefore samples the posts of the day up to a span's end, apart from those on points that are in question.
func (p *Posts) feedBefore(span clock.Span, suspects map[uint64][]Row) (f feed) {
	var alike, pairs float64
	sample := p.Sample(clock.Span{From: span.To - clock.SlotsPerDay, To: span.To}, 3*compared)
	for point, posts := range groupByPoint(InOrder(slices.Values(sample))) {
		for i := 0; i < len(posts) && len(suspects[point]) < post.MinAuthors; i++ {
			f.contents = append(f.contents, p.content(posts[i]))
			if last := len(f.contents) - 1; i > 0 {
				alike, pairs = alike+p.shareLike(f.contents[last-1], f.contents[last]), pairs+1
			}
		}
	}
	f.alikeOnAPoint = alike / (pairs + post.MinCrowd)
	return f
}

// rulesOut reports whether independent posts would not have that share like a template.
// Where they usually would, as where each check-in gives its venue's name, nothing shows.
func (p *Posts) rulesOut(f feed, template []uint32, share float64) bool {
	usual := max(f.alikeOnAPoint, p.shareLike(template, f.contents...))
	return usual < p.Params.AlikeShare && share >= (1+usual)/2
}

// content returns the hashes of a post's different words and tags, in order.
func (p *Posts) content(r Row) (hashes []uint32) {
	for _, word := range p.Words(r) {
		hashes = append(hashes, word.Hash)
	}
	for _, tag := range r.Tags.At(r.I) {
		hashes = append(hashes, uint32(xxh3.HashString(p.View.Tags.Names[tag])))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func digest(content []uint32) (sum uint64) {
	const prime = 1099511628211 // FNV's
	for _, hash := range content {
		sum = (sum ^ uint64(hash)) * prime
	}
	return sum
}
