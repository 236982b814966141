package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	scan "github.com/throng/throng/internal/oldscan"
	"github.com/throng/throng/paper"
)

const (
	// maxParts bounds the work on an event that sprawls. Its weakest parts are dropped.
	maxParts = 48
	// longestQuiet is the longest that an event stays open with no finding: a day, even one of 25 hours.
	longestQuiet = clock.SlotsPerDay + clock.SlotsPerHour
)

// Track is one happening, as the findings that it takes to account for it.
type Track struct {
	ID    string
	Parts []Finding // strongest first
	// Opened is when it was first seen, and Touched when a finding last bore on it.
	Opened, Touched clock.Slot
	Closed          bool
	// Told is the event as it was last reported, if it has been.
	Told *event.Event

	changed    bool
	mergedInto string
}

// Tracker makes one event of the many findings that one happening gives.
type Tracker struct {
	// Tracks are oldest first. A closed one is kept for a while, since it still accounts for counts.
	Tracks []*Track
	// Proposals are the published methods' claims, as evidence.
	Proposals []paper.Proposal
}

// quiet returns how long an event stays open with no finding. The whole city's
// waits longer, since a holiday shows at the two rush hours and not between them.
func (r *region) quiet(parts ...Finding) clock.Slot {
	switch {
	case r.WholeDays:
		return longestQuiet
	case slices.ContainsFunc(parts, func(f Finding) bool { return f.Scale == baseline.CityScale }):
		return 10 * clock.SlotsPerHour
	}
	return 3 * clock.SlotsPerHour
}

// step takes the findings of the slot that ends now, and returns the tracks that have news.
func (t *Tracker) step(r *region, now clock.Slot, findings []Finding, s *scale) (news []*Track) {
	cut := math.Log(r.options.FalseAlarmDays)
	var strong []*Finding
	for i := range findings {
		f := &findings[i]
		if f.Score = s.score(f.family(), f.Strength); f.Score >= cut && (f.Kind == event.Lull || f.Observed >= MinCrowd) && r.options.uses(f.Method) {
			strong = append(strong, f)
		}
	}
	slices.SortStableFunc(strong, func(a, b *Finding) int { return cmp.Compare(b.Score, a.Score) })
	for _, f := range strong {
		t.admit(r, now, f, verdict{s, cut})
	}
	t.Tracks = slices.DeleteFunc(t.Tracks, func(track *Track) bool {
		if !track.Closed && (track.mergedInto != "" || now-track.Touched > r.quiet(track.Parts...)) {
			track.Closed, track.changed = true, true
		}
		if track.changed {
			news, track.changed = append(news, track), false
		}
		return track.mergedInto != "" || now-track.Touched > scan.MaxSpan
	})
	return news
}

// verdict says which findings are events.
type verdict struct {
	scale *scale
	cut   float64
}

// stands reports whether a finding is an event, given some others.
func (v verdict) stands(f *Finding, given ...*Finding) bool {
	return v.scale.score(f.family(), f.residual(given...)) >= v.cut
}

// admit fits a finding into the tracks.
func (t *Tracker) admit(r *region, now clock.Slot, f *Finding, v verdict) {
	replaces := func(track *Track, part *Finding) bool {
		return !track.Closed && part.Score <= f.Score && part.seesSameAs(f) && f.seesSameAs(part) && !v.stands(part, f)
	}
	given, alike := t.bearingOn(f, replaces)
	if !v.stands(f, given...) {
		for _, track := range alike {
			if !track.Closed {
				track.Touched = now
			}
		}
		return
	}
	for _, track := range alike {
		// What is left over after an event that has closed must stand by itself.
		if end := track.span().To; track.Closed && end > f.Span.From {
			if rest, ok := r.after(f, end); ok && v.stands(&rest) {
				rest.Score = v.scale.score(rest.family(), rest.Strength)
				t.admit(r, now, &rest, v)
			}
			return
		}
	}
	if !r.vet(f) {
		return
	}
	home := t.join(r, f, replaces)
	if home == nil {
		home = &Track{ID: r.newID(f), Opened: now}
		t.Tracks = append(t.Tracks, home)
	}
	home.Parts = append(home.Parts, *f)
	slices.SortStableFunc(home.Parts, func(a, b Finding) int { return cmp.Compare(b.Score, a.Score) })
	home.Parts = home.Parts[:min(len(home.Parts), maxParts)]
	home.Touched, home.changed = now, true
}

// bearingOn returns the parts that account for some of f's count and are to
// stay, and the tracks that they belong to if those are about the same thing as f.
func (t *Tracker) bearingOn(f *Finding, replaces func(*Track, *Finding) bool) (given []*Finding, alike []*Track) {
	for _, track := range t.Tracks {
		for i := range track.Parts {
			part := &track.Parts[i]
			if !f.seesSameAs(part) || replaces(track, part) {
				continue
			}
			given = append(given, part)
			if track.Closed && f.local() == part.local() || f.tagged() || f.Scale == part.Scale || f.local() && !f.surrounds(part) && !part.surrounds(f) {
				alike = append(alike, track)
			}
		}
	}
	return given, alike
}

func (t *Track) span() clock.Span {
	span := t.Parts[0].Span
	for i := range t.Parts {
		span = span.Union(t.Parts[i].Span)
	}
	return span
}

// join merges the open tracks that f belongs with into the oldest, which it returns.
func (t *Tracker) join(r *region, f *Finding, replaces func(*Track, *Finding) bool) (home *Track) {
	for _, track := range t.Tracks {
		if track.Closed || track.mergedInto != "" {
			continue
		}
		belongs := func(part Finding) bool { return replaces(track, &part) || f.continues(&part, r.quiet(*f, part)) }
		if !slices.ContainsFunc(track.Parts, belongs) {
			continue
		}
		rest := slices.DeleteFunc(track.Parts, func(part Finding) bool { return replaces(track, &part) })
		if track.Parts = nil; home == nil {
			home = track
		} else {
			track.mergedInto = home.ID
		}
		home.Parts = append(home.Parts, rest...)
	}
	return home
}

// newID names an event by where and when it was first seen.
func (r *region) newID(f *Finding) string {
	where := r.plane.Unproject(f.Square.Centre())
	return fmt.Sprintf("%016x", xxh3.Hash(fmt.Appendf(nil, "%s %v %.4f %.4f %.0f %q", f.Kind, f.Span, where.Lat, where.Lon, f.Square.Metres(), f.Tags)))
}
