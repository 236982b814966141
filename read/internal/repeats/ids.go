package repeats

import (
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/scalar"
)

// DropByID keeps one row of each id, chosen by what it holds and not by where it
// stands. If the column was only guessed to hold ids, and many rows that share one
// differ in time, then it numbers something else: only true copies are dropped.
func DropByID(sieve *post.Sieve, guessed bool) (notes []advice.Note) {
	const fewClashes, clashShare = 10, 20
	p := sieve.Posts
	if scalar.InSerialOrder(p.ID) {
		return nil
	}
	var copies, clashes []int32
	for rows := range Sets(p.ID) {
		slices.SortFunc(rows, func(a, b int32) int { return p.Compare(int(a), int(b)) })
		for i := 1; i < len(rows); i++ {
			if alike(p, int(rows[i-1]), int(rows[i])) {
				copies = append(copies, rows[i])
			} else if len(p.Source) == 0 || p.Source[rows[i-1]] == p.Source[rows[i]] { // each source may number its own
				clashes = append(clashes, rows[i])
			}
		}
	}
	switch {
	case guessed && len(clashes) > fewClashes && len(clashes)*clashShare > p.Len():
		notes = append(notes, advice.Notef("%d rows share an id with a row of another time or place, so the ids do not identify posts, and those rows were kept",
			len(clashes)).With("to keep one row for each id, name the column with", advice.ID.Is("")))
		p.ID = nil
	case len(clashes) > 0:
		notes = append(notes, advice.Notef("%d of the rows with a repeated id differ in time or place from the one that was kept",
			len(clashes)).With("to keep them all, give", advice.ID.Is("none")))
		copies = append(copies, clashes...)
	}
	slices.Sort(copies)
	sieve.Drop(post.RepeatedID, copies)
	return notes
}

// alike reports whether two rows could be one post, as programs that round, or that
// drop a time's offset, would save it.
func alike(p *post.Posts, i, j int) bool {
	const minute, quarterHour, day, roundedM = 60, 900, 86400, 150
	apart := max(p.Time[i]-p.Time[j], p.Time[j]-p.Time[i])
	if p.Is(i, post.WallClock) != p.Is(j, post.WallClock) && apart < day {
		apart = min(apart%quarterHour, quarterHour-apart%quarterHour)
	}
	return apart < minute && (p.Is(i, post.Coarse) || p.Is(j, post.Coarse) || geo.Distance(p.Point(i), p.Point(j)) <= roundedM)
}
