package explain

import (
	"maps"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/post"
)

// companyShare is the part of a burst's posts that another tag or word must be on to go with it.
const companyShare = 0.25

// Site looks at the posts behind a finding.
func (s *Scene) Site(f *judge.Finding) (site track.Site) {
	var squares []counts.Square
	if f.Subject.Local() {
		squares = []counts.Square{f.Subject.Square}
	}
	if f.Subject.Tag != "" {
		return s.burstSite(f, slices.Collect(s.using(f.Span, squares, f.Subject.Tag)))
	}
	site.Witnesses = f.Observed
	if f.Subject.Local() {
		site.Square = f.Subject.Square
		site.Centre, site.Radius = core(s.excess(f.Kind, f.Span, cellsOf(squares, 2), f.Forecast.Mean()), site.Square)
	}
	// In a large city, the regulars are always there again and again.
	const large = 200
	switch {
	case f.Kind == event.Lull:
		site.OneSource = f.Subject.Local() && s.isOneSource(squares, clock.Span{From: f.Span.From - 2*clock.SlotsPerDay, To: f.Span.From})
	case !slices.ContainsFunc(s.Posts(f.Span), hasVoices):
	case f.Subject.Local() || f.Forecast.Mean() < large:
		site.Witnesses = s.witnesses(s.rows(f.Span, squares), f.Span)
	}
	return site
}

func hasVoices(posts *post.Posts) bool { return len(posts.Author) > 0 || len(posts.Text.Starts) > 0 }

// isOneSource reports whether most of a place's posts only repeat a few people or sources.
func (s *Scene) isOneSource(squares []counts.Square, span clock.Span) bool {
	const times = 4
	count := s.Model.View.SelectSquares(0, squares...).Sum(span)
	witnesses, hasAuthors := s.witnesses(s.rows(span, squares), span), s.Model.View.Authored
	return witnesses > 0 && (witnesses < judge.MinCrowd && hasAuthors || times*witnesses < count)
}

// burstSite finds what goes with a burst, and its place if it has one.
func (s *Scene) burstSite(f *judge.Finding, posts []row) (site track.Site) {
	tags := &s.Model.View.Tags
	if counts.IsWord(f.Subject.Tag) {
		site.Word, posts = s.leadingWord(posts, s.tagIDs(f.Subject.Tag)[0])
	}
	site.Witnesses = s.witnesses(slices.Values(posts), f.Span)
	if site.Witnesses < judge.MinCrowd {
		return site
	}
	company := map[int32]float64{}
	for _, r := range posts {
		ids := slices.Clone(r.Tags.At(r.i))
		for _, word := range s.words(r) {
			ids = append(ids, tags.FindWord(word))
		}
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			company[id]++
		}
	}
	for id, together := range company {
		if id != counts.NoCell && tags.Names[id] != f.Subject.Tag && together >= companyShare*float64(len(posts)) {
			site.Company = append(site.Company, tags.Names[id])
		}
	}
	slices.Sort(site.Company)
	masses := s.peopleByCell(slices.Values(posts))
	site.Square = f.Subject.Square
	if !f.Subject.Local() {
		site.Square = s.locateTalk(masses, s.distinct(slices.Values(posts)), f.Span)
	}
	site.Centre, site.Radius = core(within(masses, site.Square), site.Square)
	return site
}

// leadingWord returns the word that most of a bucket's uses are of, and the posts that have it.
func (s *Scene) leadingWord(posts []row, bucket int32) (leading string, having []row) {
	byWord := map[string][]row{}
	for _, r := range posts {
		words := s.words(r)
		at := slices.IndexFunc(words, func(word post.Word) bool { return s.Model.View.Tags.FindWord(word) == bucket })
		spelling := r.spelling(words[at])
		byWord[spelling] = append(byWord[spelling], r)
	}
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		if len(byWord[word]) > len(having) {
			leading, having = word, byWord[word]
		}
	}
	return leading, having
}
