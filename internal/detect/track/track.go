// Package track makes one event of the many findings that one happening gives, and says when it opens, grows and closes.
package track

import (
	"cmp"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/scan"
)

const (
	// maxParts bounds the work on an event that sprawls. Its weakest parts are dropped.
	maxParts = 48
	// LongestQuiet is the longest that an event stays open with no finding: a day, even one of 25 hours.
	LongestQuiet = clock.SlotsPerDay + clock.SlotsPerHour
)

// Track is one happening, as the findings that it takes to account for it.
type Track struct {
	ID    string
	Parts []Part // strongest first
	// Score is the highest that any part has had.
	Score float64
	// Opened is when it was first seen, and Touched when a finding last bore on it.
	Opened, Touched clock.Slot
	Closed          bool
	// MergedInto names the track that took over this one's parts.
	MergedInto string

	changed bool
}

// Span returns the time that the track's parts cover.
func (t *Track) Span() clock.Span {
	span := t.Parts[0].Span
	for i := range t.Parts {
		span = span.Union(t.Parts[i].Span)
	}
	return span
}

func (t *Track) hasCrowd() bool {
	return slices.ContainsFunc(t.Parts, func(p Part) bool { return p.isCrowd() })
}

// Witness answers what the tracker asks about a finding that may become part of an event.
type Witness interface {
	// Site looks at the posts behind a finding.
	Site(f *judge.Finding) Site
	// Split returns the narrower findings that a wide one only happens to hold, if that is all that it is.
	Split(f *judge.Finding, stands func(judge.Finding) bool) []judge.Finding
	// Within tests a finding's subject in the part of a span that departs most.
	Within(f *judge.Finding, span clock.Span) judge.Finding
	// Name gives an event its id, from the finding that opened it.
	Name(f *judge.Finding) string
}

// Tracker holds the tracks. Its fields are exported for snapshots.
type Tracker struct {
	// Tracks are oldest first. A closed one is kept for a while, since it still accounts for counts.
	Tracks []*Track
	// WholeDays says that the posts have dates but no times.
	WholeDays bool
}

// quiet returns how long an event stays open with no finding. The whole city's
// waits longer, since a holiday shows at the two rush hours and not between them.
func (t *Tracker) quiet(citywide bool) clock.Slot {
	switch {
	case t.WholeDays:
		return LongestQuiet
	case citywide:
		return 10 * clock.SlotsPerHour
	}
	return 3 * clock.SlotsPerHour
}

// Step takes the findings of the slot that ends now, and returns the tracks that have news.
func (t *Tracker) Step(now clock.Slot, findings []judge.Finding, scale *judge.Scale, w Witness) (news []*Track) {
	admission{t, now, scale, w}.admitAll(findings...)
	kept := t.Tracks[:0]
	for _, track := range t.Tracks {
		if !track.Closed && t.isOver(track, now) && track.MergedInto == "" {
			track.linger(now, w)
		}
		if !track.Closed && t.isOver(track, now) {
			track.Closed, track.changed = true, true
		}
		if track.changed {
			news, track.changed = append(news, track), false
		}
		if track.MergedInto == "" && now-track.Touched <= scan.MaxSpan {
			kept = append(kept, track)
		}
	}
	clear(t.Tracks[len(kept):])
	t.Tracks = kept
	return news
}

func (t *Tracker) isOver(track *Track, now clock.Slot) bool {
	citywide := slices.ContainsFunc(track.Parts, func(p Part) bool { return p.Citywide() })
	return track.MergedInto != "" || now-track.Touched > t.quiet(citywide)
}

// linger keeps a track open if its crowd has thinned but not gone. Going on takes half the evidence of beginning.
func (t *Track) linger(now clock.Slot, w Witness) {
	lead, since := t.Parts[0], clock.Span{From: max(t.Span().To, t.Touched), To: now}
	if !lead.isCrowd() || since.Len() <= 0 {
		return
	}
	if rest := w.Within(&lead.Finding, since); rest.Strength >= lead.Needed/2 {
		t.add(Part{Finding: rest, Needed: lead.Needed, Site: lead.Site}, rest.Span.To)
	}
}

func (t *Track) add(p Part, now clock.Slot) {
	t.Parts = append(t.Parts, p)
	slices.SortStableFunc(t.Parts, func(a, b Part) int { return cmp.Compare(b.Score, a.Score) })
	t.Parts = t.Parts[:min(len(t.Parts), maxParts)]
	t.Score, t.Touched, t.changed = max(t.Score, p.Score), now, true
}

// newPart scores a finding, and reports whether it is an event by itself.
func newPart(f judge.Finding, scale *judge.Scale) (*Part, bool) {
	if f.Strength == 0 || f.Kind != event.Lull && f.Observed < judge.MinCrowd {
		return nil, false
	}
	score, needed := scale.Score(&f)
	if score < scale.Cut {
		return nil, false
	}
	square := f.Subject.Square
	site := Site{Square: square, Centre: square.Centre(), Radius: square.Metres() / 2}
	return &Part{Finding: f, Score: score, Needed: min(f.Strength, needed), Site: site}, true
}

// admission fits one slot's findings into the tracks.
type admission struct {
	*Tracker
	now     clock.Slot
	scale   *judge.Scale
	witness Witness
}

func (a admission) admitAll(findings ...judge.Finding) {
	var parts []*Part
	for i := range findings {
		if part, ok := newPart(findings[i], a.scale); ok {
			parts = append(parts, part)
		}
	}
	slices.SortStableFunc(parts, func(a, b *Part) int { return cmp.Or(cmp.Compare(a.turn(), b.turn()), cmp.Compare(b.Score, a.Score)) })
	for _, part := range parts {
		a.admit(part)
	}
}

func (a admission) stands(f judge.Finding) bool {
	_, ok := newPart(f, a.scale)
	return ok
}

func (a admission) admit(p *Part) {
	// Most findings are accounted for, which their squares are enough to show. Only the rest are worth a look at their posts.
	if !a.isNews(p) {
		return
	}
	if narrower := a.witness.Split(&p.Finding, a.stands); len(narrower) > 0 {
		a.admitAll(narrower...)
		return
	}
	p.Site = a.witness.Site(&p.Finding)
	if p.Kind != event.Lull && p.Witnesses < p.Observed {
		independent := p.Finding
		independent.Observed, independent.Strength = p.Witnesses, judge.Strength(p.Kind, p.Witnesses, p.Forecast)
		rescored, ok := newPart(independent, a.scale)
		if !ok {
			return
		}
		p.Score = rescored.Score
	}
	if p.OneSource || !a.isNews(p) {
		return
	}
	home := a.join(p)
	if home == nil {
		home = &Track{ID: a.witness.Name(&p.Finding), Opened: a.now}
		a.Tracks = append(a.Tracks, home)
	}
	home.add(*p, a.now)
}

// isNews reports whether the tracks fail to account for p. If they do account for it, it keeps them open.
func (a admission) isNews(p *Part) bool {
	given, alike := a.bearingOn(p)
	if !p.standsGiven(given...) {
		for _, track := range alike {
			if !track.Closed {
				track.Touched = a.now
			}
		}
		return false
	}
	for _, track := range alike {
		// What is left over after an event that has closed must stand by itself.
		if end := track.Span().To; track.Closed && end > p.Span.From {
			if end < p.Span.To {
				a.admitAll(a.witness.Within(&p.Finding, clock.Span{From: end, To: p.Span.To}))
			}
			return false
		}
	}
	return true
}

// replaces reports whether p is a better account of a part of a track.
func replaces(p *Part, track *Track, part *Part) bool {
	switch {
	case track.Closed || !part.seesSameAs(p):
		return false
	case part.standsGiven(p) && !p.covers(part):
		return false
	case p.Citywide() != part.Citywide():
		return part.Citywide() && p.isCrowd() && p.Excess() >= accounted*part.Excess()
	case p.Span.From <= part.Span.From && p.standsGiven(part):
		return true // a crowd that goes on may gain no strength, but it gains people
	case max(p.Span.From-part.Span.From, part.Span.From-p.Span.From) > scan.Quiet:
		return p.Span.From > part.Span.From // the earlier hours add nothing that stands
	}
	return p.Strength >= part.Strength
}

// bearingOn returns the parts that account for some of p's count and are to
// stay, and the tracks that they belong to if those are about the same thing as p.
func (t *Tracker) bearingOn(p *Part) (given []*Part, alike []*Track) {
	for _, track := range t.Tracks {
		same := false
		for i := range track.Parts {
			part := &track.Parts[i]
			if p.seesSameAs(part) && !replaces(p, track, part) {
				given = append(given, part)
				same = same || p.Subject == part.Subject || p.Local() && part.Local() && p.adjoins(part)
			}
		}
		if same {
			alike = append(alike, track)
		}
	}
	return given, alike
}

// join merges the open tracks that p belongs with into the oldest, which it returns.
func (t *Tracker) join(p *Part) (home *Track) {
	for _, track := range t.Tracks {
		replaced := func(part Part) bool { return replaces(p, track, &part) }
		// Crowds use the same words, and may use the same tags. Talk alone does not make two of them one.
		twoCrowds := track.hasCrowd() && (p.isCrowd() || home != nil && home.hasCrowd())
		belongs := func(part Part) bool {
			if twoCrowds && (p.Tagged() || part.Tagged()) {
				return false
			}
			return replaced(part) || p.continues(&part, t.quiet(p.Citywide() || part.Citywide()))
		}
		if track.Closed || !slices.ContainsFunc(track.Parts, belongs) {
			continue
		}
		rest := slices.DeleteFunc(track.Parts, replaced)
		if home == nil {
			home, track.Parts = track, rest
			continue
		}
		home.Parts, home.Score = append(home.Parts, rest...), max(home.Score, track.Score)
		track.Parts, track.MergedInto = nil, home.ID
	}
	return home
}
