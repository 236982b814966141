package track

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

// isCrowd reports whether a part is a surge at one spot.
func (r *Params) isCrowd(p *Part) bool {
	return p.Kind == event.Surge && p.Local() && p.Radius < r.DistrictMetres
}

// isWideTalk reports whether a part is a burst in a district or more, or one with no place.
func (r *Params) isWideTalk(p *Part) bool {
	return p.Tagged() && (!p.Local() || p.Radius >= r.DistrictMetres)
}

// Surrounds reports whether a part is a district, and something of the given radius only a spot in it.
func (r *Params) Surrounds(p *Part, radius float64) bool {
	return p.Radius >= max(r.DistrictMetres, r.MuchWider*radius)
}

// continues reports whether two parts, each real in its own right, are one happening.
func (r *Params) continues(a, b *Part, quiet clock.Slot) bool {
	bothTalk := a.Tagged() && b.Tagged()
	switch {
	case a.Kind.Sign() != b.Kind.Sign() || a.Span.Widen(quiet).Overlap(b.Span) == 0:
		return false
	case bothTalk && (a.Subject.Tag == b.Subject.Tag || slices.Contains(a.Company, b.Subject.Tag) || slices.Contains(b.Company, a.Subject.Tag)):
		return r.shareGround(a, b)
	case bothTalk && (r.isWideTalk(a) || r.isWideTalk(b)):
		return false
	case a.Local() && b.Local():
		return r.adjoin(a, b)
	}
	return a.Citywide() && r.holds(a, b, quiet) || b.Citywide() && r.holds(b, a, quiet)
}

// shareGround reports whether two bursts that go together are not in places of their own, far apart.
func (r *Params) shareGround(a, b *Part) bool {
	sameTag := a.Subject.Tag == b.Subject.Tag
	if !a.Local() || !b.Local() {
		return sameTag || !a.Subject.Local() && !b.Subject.Local()
	}
	withinWalk := a.Centre.To(b.Centre) <= a.Radius+b.Radius+2*r.DistrictMetres
	return r.adjoin(a, b) || sameTag && withinWalk
}

// isCentreOf reports whether a part is the main part of a wider excess at the same time.
func (r *Params) isCentreOf(p, wide *Part) bool {
	share := r.MainPart
	if wide.Tagged() { // talk of several crowds does not make them one
		share *= 2
	}
	return p.Span.Overlap(wide.Span) > 0 && p.Excess()/wide.Excess() >= share
}

// holds reports whether a part belongs to a citywide one.
func (r *Params) holds(city, p *Part, quiet clock.Slot) bool {
	switch {
	case p.Citywide():
		return true
	case p.Kind == event.Lull: // when the city empties, some places empty more
		return float64(city.Span.Widen(quiet).Overlap(p.Span)) >= r.MainPart*float64(p.Span.Len())
	case p.Local() && city.Span.Overlap(p.Span) > 0 && slices.ContainsFunc(city.Route, func(cell counts.Square) bool { return cell.Apart(p.Square) < 0 }):
		return true
	}
	return r.isWideTalk(p) && r.isCentreOf(p, city)
}

// adjoin reports whether two local parts are one crowd, or follow each other closely as a parade's do.
func (r *Params) adjoin(wide, narrow *Part) bool {
	if wide.Radius < narrow.Radius {
		wide, narrow = narrow, wide
	}
	apart, together := wide.Centre.To(narrow.Centre), wide.Span.Widen(clock.SlotsPerHour).Overlap(narrow.Span) > 0
	switch {
	case r.Surrounds(wide, narrow.Radius):
		return apart <= wide.Radius && (narrow.Tagged() && !wide.Tagged() || r.isCentreOf(narrow, wide))
	case !together || wide.Radius >= r.DistrictMetres:
		return apart <= wide.Radius+narrow.Radius
	}
	return apart <= max(wide.reach()+narrow.Radius, narrow.reach()+wide.Radius)
}
