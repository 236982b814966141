package track

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/locale/clock"
)

// admission fits one slot's findings into the tracks.
type admission struct {
	*Tracker
	*Params
	now      clock.Slot
	scale    *judge.Scale
	examiner Examiner
}

// newPart scores a finding, and reports whether it is an event by itself.
func (a admission) newPart(f judge.Finding) (*Part, bool) {
	if f.Strength == 0 || f.Kind != event.Lull && f.Observed < judge.MinCrowd {
		return nil, false
	}
	score, needed := a.scale.Score(&f)
	if score < a.scale.Cut {
		return nil, false
	}
	square := f.Subject.Square
	site := locate.Site{Square: square, Centre: square.Centre(), Radius: square.Metres() / 2}
	return &Part{Finding: f, Score: score, Needed: min(f.Strength, needed), Site: site}, true
}

func (a admission) stands(f judge.Finding) bool {
	_, ok := a.newPart(f)
	return ok
}

// admitAll takes crowds first, since they may account for what is wider.
func (a admission) admitAll(findings ...judge.Finding) {
	var crowds, others []*Part
	for i := range findings {
		if part, ok := a.newPart(findings[i]); ok && a.isCrowd(part) {
			crowds = append(crowds, part)
		} else if ok {
			others = append(others, part)
		}
	}
	for _, parts := range [2][]*Part{crowds, others} {
		slices.SortStableFunc(parts, func(a, b *Part) int { return cmp.Compare(b.Score, a.Score) })
		for _, part := range parts {
			a.admit(part)
		}
	}
}

func (a admission) admit(p *Part) {
	// Most findings are accounted for, which their squares are enough to show. Only the rest are worth a look at their posts.
	if !a.isNews(p) {
		return
	}
	if narrower := a.examiner.Split(&p.Finding, a.stands); len(narrower) > 0 {
		a.admitAll(narrower...)
		return
	}
	heard := a.examiner.Hear(&p.Finding)
	independent, ok := a.newPart(heard.Independent)
	if !ok {
		return
	}
	p.Score, p.Site = independent.Score, a.examiner.Site(&p.Finding, &heard)
	if !a.isNews(p) {
		return
	}
	home := a.join(p)
	if home == nil {
		home = &Track{ID: a.examiner.Name(&p.Finding), Opened: a.now}
		a.Tracks = append(a.Tracks, home)
	}
	home.add(*p, a.now)
}

// isNews reports whether the tracks fail to account for p. If they do account for it, it keeps them open.
func (a admission) isNews(p *Part) bool {
	given, alike := a.bearingOn(p)
	if !a.standsGiven(p, given...) {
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
				a.admitAll(a.examiner.Within(&p.Finding, clock.Span{From: end, To: p.Span.To}))
			}
			return false
		}
	}
	return true
}

// standsGiven reports whether p is still an event once the others are taken for granted.
func (a admission) standsGiven(p *Part, others ...*Part) bool {
	var removed, byCrowds float64
	factor := 1.0
	for i, other := range others {
		switch {
		case !p.seesSameAs(other):
		case p.Subject.Local() && a.Surrounds(other, p.Subject.Square.Metres()/2):
			ratio := max(other.Observed, 0.5) / other.Forecast.Mean()
			factor *= 1 + (ratio-1)*float64(p.Span.Overlap(other.Span))/float64(p.Span.Len())
		default:
			taken := other.Excess() * other.shareOf(p) * other.ownShare(others[:i])
			removed += taken
			if a.isCrowd(other) {
				byCrowds += taken
			}
		}
	}
	switch {
	case p.Citywide() && byCrowds/p.Excess() >= a.Accounted:
		return false
	case removed == 0 && factor == 1:
		return p.Strength >= p.Needed
	}
	return a.scale.Params.Strength(p.Kind, math.Round(max(0, p.Observed-removed)), p.Forecast.Scaled(factor)) >= p.Needed
}

// replaces reports whether p is a better account of a part of a track.
func (a admission) replaces(p *Part, track *Track, part *Part) bool {
	switch {
	case track.Closed || !part.seesSameAs(p) || a.strays(p, track):
		return false
	case !p.covers(part) && a.standsGiven(part, p):
		return false
	case p.Citywide() != part.Citywide():
		return part.Citywide() && a.isCrowd(p) && p.Excess() >= a.Accounted*part.Excess()
	case p.Span.From <= part.Span.From && a.standsGiven(p, part):
		return true // a crowd that goes on may gain no strength, but it gains people
	case max(p.Span.From-part.Span.From, part.Span.From-p.Span.From) > 2*a.Quiet:
		return p.Span.From > part.Span.From // the earlier hours add nothing that stands
	}
	return p.Strength >= part.Strength
}

// bearingOn returns the parts that account for some of p's count and are to
// stay, and the tracks that they belong to if those are about the same thing as p.
func (a admission) bearingOn(p *Part) (given []*Part, alike []*Track) {
	for _, track := range a.Tracks {
		if track.Touched < p.Span.From {
			continue
		}
		same := false
		for i := range track.Parts {
			part := &track.Parts[i]
			if p.seesSameAs(part) && !a.replaces(p, track, part) {
				sameSubject, samePlace := p.Subject == part.Subject, p.Local() && part.Local() && a.adjoin(p, part)
				given, same = append(given, part), same || sameSubject || samePlace
			}
		}
		if same {
			alike = append(alike, track)
		}
	}
	return given, alike
}

func (a admission) hasCrowd(t *Track) bool {
	return t != nil && slices.ContainsFunc(t.Parts, func(p Part) bool { return a.isCrowd(&p) })
}

// strays reports whether p is talk that has left the crowd of a track behind, as when other crowds take up its tag.
func (a admission) strays(p *Part, t *Track) bool {
	main := slices.IndexFunc(t.Parts, func(part Part) bool { return a.isCrowd(&part) })
	if !p.Tagged() || main < 0 {
		return false
	}
	isMoreThanIt := func(part Part) bool {
		return part.Citywide() || a.isWideTalk(&part) && !a.isCentreOf(&t.Parts[main], &part)
	}
	isAt := func(part Part) bool { return p.Local() && !part.Tagged() && a.adjoin(p, &part) }
	return !slices.ContainsFunc(t.Parts, isMoreThanIt) && !slices.ContainsFunc(t.Parts, isAt)
}

// join merges the open tracks that p belongs with into the oldest, which it returns.
func (a admission) join(p *Part) (home *Track) {
	for _, track := range a.Tracks {
		if track.Closed || a.strays(p, track) {
			continue
		}
		replaced := func(part Part) bool { return a.replaces(p, track, &part) }
		// Crowds use the same words, and may use the same tags. Talk alone does not make two of them one.
		twoCrowds := a.hasCrowd(track) && (a.isCrowd(p) || a.hasCrowd(home))
		belongs := func(part Part) bool {
			if twoCrowds && (p.Tagged() || part.Tagged()) {
				return false
			}
			return replaced(part) || a.continues(p, &part, a.quiet(track, p.Citywide() || part.Citywide()))
		}
		if !slices.ContainsFunc(track.Parts, belongs) {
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
