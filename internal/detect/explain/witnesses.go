package explain

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
)

const (
	// mostVisits is how often one person counts towards the evidence of an event.
	mostVisits = 2
	// Posts from one point are one source if there are fewestAlike, and alikeShare of them are near-identical.
	// Where independent posts are often alike, as those with no text are, it takes more; from usualShare, nothing shows.
	fewestAlike, alikeShare, usualShare = 4, 0.8, 0.9
	// Posts that have the same copiedTerms words and tags, or more, are copies wherever they come from.
	copiedTerms = 4
	// Two posts are near-identical if sharedTerms of the longer one's words and tags are in both.
	sharedTerms = 0.6
	// comparedPosts bounds the posts that are compared.
	comparedPosts = 200
)

// witnesses returns the count of some posts without what one person, or one source, adds again and again.
func (s *Scene) witnesses(rows iter.Seq[row], span clock.Span) (count float64) {
	var nameless []row
	visits, again, weight := map[uint64]int{}, 0.0, 0.0
	for r := range rows {
		switch author := r.AuthorOf(r.i); {
		case author != 0 && visits[author] == 0:
			visits[author]++
			count++
		case author != 0 && visits[author] < mostVisits:
			visits[author]++
			again++
		case author == 0 && len(r.Text.Starts) > 0:
			nameless, weight = append(nameless, r), weight+float64(r.WeightOf(r.i))
		case author == 0:
			count += float64(r.WeightOf(r.i))
		}
	}
	count += weight * float64(s.sources(nameless, span)) / float64(max(len(nameless), 1))
	if count < judge.MinCrowd {
		return count
	}
	return count + again
}

// sources returns how many independent sources some posts with no author have.
func (s *Scene) sources(posts []row, span clock.Span) int {
	if len(posts) < fewestAlike {
		return len(posts)
	}
	byPoint := groupByPoint(posts)
	feed := s.feedAround(span, byPoint)
	if feed.alikeOnAPoint >= usualShare { // as where each check-in gives its venue's name
		return len(posts)
	}
	if template, share := s.template(posts); len(template) == 0 && feed.rulesOut(template, share) {
		return len(posts) - repeats(posts, share)
	}
	sources, copies := 0, map[string]bool{}
	for point, there := range byPoint {
		if template, share := s.template(there); len(there) >= fewestAlike && feed.rulesOut(template, share) {
			sources += len(there) - repeats(there, share)
			if s.Sources != nil {
				s.Sources[point] = true
			}
			continue
		}
		for _, r := range there {
			if content := s.content(r); len(content) >= copiedTerms {
				copies[fmt.Sprint(content)] = true
			} else {
				sources++
			}
		}
	}
	return sources + len(copies)
}

func repeats(posts []row, share float64) int { return int(share*float64(len(posts))) - 1 }

func groupByPoint(posts []row) map[uint64][]row {
	byPoint := map[uint64][]row{}
	for _, r := range slices.SortedFunc(slices.Values(posts), row.compare) {
		point := counts.PointOf(r.Posts, r.i)
		byPoint[point] = append(byPoint[point], r)
	}
	return byPoint
}

// template returns the content that most of some posts are near-identical to, and their share.
func (s *Scene) template(posts []row) (template []uint32, share float64) {
	const tries = 4 // some of the posts may be a passer-by's
	slices.SortFunc(posts, row.compare)
	sample := make([][]uint32, min(len(posts), comparedPosts))
	for i := range sample {
		sample[i] = s.content(posts[i*len(posts)/len(sample)])
	}
	for i := range tries {
		if candidate := sample[i*len(sample)/tries]; shareLike(candidate, sample) > share {
			template, share = candidate, shareLike(candidate, sample)
		}
	}
	return template, share
}

func shareLike(template []uint32, contents [][]uint32) (share float64) {
	for _, content := range contents {
		share += nearIdentical(template, content)
	}
	return share / float64(max(len(contents), 1))
}

// feed is what independent posts are like.
type feed struct {
	contents [][]uint32
	// alikeOnAPoint is how often a post is near-identical to the one before it on its point.
	alikeOnAPoint float64
}

// feedAround samples the posts around a span, apart from those on points that are in question.
func (s *Scene) feedAround(span clock.Span, suspects map[uint64][]row) (f feed) {
	const few = 5
	var alike, pairs float64
	for point, posts := range groupByPoint(s.sampleAround(span)) {
		for i := 0; i < len(posts) && len(suspects[point]) < fewestAlike; i++ {
			f.contents = append(f.contents, s.content(posts[i]))
			if last := len(f.contents) - 1; i > 0 {
				alike, pairs = alike+nearIdentical(f.contents[last-1], f.contents[last]), pairs+1
			}
		}
	}
	f.alikeOnAPoint = alike / (pairs + few)
	return f
}

// rulesOut reports whether independent posts would not have that share like a template.
func (f feed) rulesOut(template []uint32, share float64) bool {
	usual := max(f.alikeOnAPoint, shareLike(template, f.contents))
	return share >= alikeShare && usual < usualShare && share >= (1+usual)/2
}

// content returns the hashes of a post's different words and tags, in order.
func (s *Scene) content(r row) (hashes []uint32) {
	for _, word := range s.words(r) {
		hashes = append(hashes, word.Hash)
	}
	for _, tag := range r.Tags.At(r.i) {
		hashes = append(hashes, uint32(xxh3.HashString(s.Model.View.Tags.Names[tag])))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

func nearIdentical(a, b []uint32) float64 {
	shared := 0.0
	for _, hash := range a {
		if _, found := slices.BinarySearch(b, hash); found {
			shared++
		}
	}
	if shared >= sharedTerms*float64(max(len(a), len(b))) {
		return 1
	}
	return 0
}

// sampleAround returns some of the posts of the day before a span's last hour, chosen by lot.
func (s *Scene) sampleAround(span clock.Span) []row {
	const size = 600
	end := span.To - span.To&(clock.SlotsPerHour-1)
	if day := (clock.Span{From: end - clock.SlotsPerDay, To: end}); day != s.sampled {
		stride := uint64(s.Model.View.All.Sum(day)/size) + 1
		s.sampled, s.sample = day, nil
		for r := range s.rows(day, nil) {
			if r.lot()%stride == 0 {
				s.sample = append(s.sample, r)
			}
		}
	}
	return s.sample
}

// compare orders posts, whatever the order of the input.
func (r row) compare(other row) int {
	return cmp.Or(cmp.Compare(r.Time[r.i], other.Time[other.i]), slices.Compare(r.Text.At(r.i), other.Text.At(other.i)))
}
