package judge

import (
	"maps"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Testimony is what the posts behind a finding say of it.
type Testimony struct {
	// Independent is the finding without what one person, one source or one message adds again and again.
	Independent Finding
	// Rows are the posts of a burst, and Word is the one that a burst of a bucket of words is of.
	Rows []witness.Row
	Word string
}

// Hear counts a finding's independent witnesses. It reads their posts, so it is for findings that are about to make an event.
func (j *Judge) Hear(f *Finding) (t Testimony) {
	witnesses, squares := f.Observed, f.Subject.Squares()
	switch {
	case f.Subject.Tag != "":
		t.Rows = slices.Collect(j.Posts.Using(f.Span, squares, f.Subject.Tag))
		if counts.IsWord(f.Subject.Tag) {
			t.Word, t.Rows = j.leadingWord(t.Rows, f.Subject.Tag)
		}
		witnesses = j.Posts.Independent(slices.Values(t.Rows), f.Span)
	case f.Kind == event.Lull && f.Subject.Local() && j.wasOneSource(f):
		return t
	case f.Kind != event.Lull && j.Posts.HaveVoices(f.Span) && (f.Subject.Local() || f.Forecast.Mean() < j.Params.Regulars):
		witnesses = j.Posts.Independent(j.Posts.In(f.Span, squares...), f.Span)
	}
	t.Independent = *f
	if witnesses < f.Observed {
		t.Independent.Observed, t.Independent.Strength = math.Floor(witnesses), j.Params.Strength(f.Kind, math.Floor(witnesses), f.Forecast)
	}
	return t
}

// wasOneSource reports whether a lull is only a household, a few regulars or a bot falling silent.
func (j *Judge) wasOneSource(f *Finding) bool {
	before := clock.Span{From: f.Span.From - 2*clock.SlotsPerDay, To: f.Span.From}
	if !j.Posts.HaveVoices(before) {
		return false
	}
	witnesses := j.Posts.Independent(j.Posts.In(before, f.Subject.Square), before)
	household := j.Model.View.Authored && witnesses < MinCrowd
	return witnesses > 0 && (household || MinPeak*witnesses < j.Model.View.Select(f.Subject).Sum(before))
}

// leadingWord returns the word that most of a bucket's uses are of, and the posts that have it.
func (j *Judge) leadingWord(posts []witness.Row, bucket string) (leading string, having []witness.Row) {
	tags, byWord := &j.Model.View.Tags, map[string][]witness.Row{}
	for _, r := range posts {
		words := j.Posts.Words(r)
		at := slices.IndexFunc(words, func(word post.Word) bool { id := tags.FindWord(word); return id >= 0 && tags.Names[id] == bucket })
		spelling := r.Spelling(words[at])
		byWord[spelling] = append(byWord[spelling], r)
	}
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		if len(byWord[word]) > len(having) {
			leading, having = word, byWord[word]
		}
	}
	return leading, having
}
