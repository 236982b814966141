package track

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
)

// Part is a finding that belongs to an event.
type Part struct {
	judge.Finding
	// Score is the strength once calibrated, and Needed the strength at which it makes an event.
	Score, Needed float64
	locate.Site
}

// Local reports whether the part has a square.
func (p *Part) Local() bool { return p.Square.Side > 0 }

// Tagged reports whether the part is a burst of a tag.
func (p *Part) Tagged() bool { return p.Subject.Tag != "" }

// Citywide reports whether the part counts everyone.
func (p *Part) Citywide() bool { return p.Subject.Class() == counts.CityClass }

// seesSameAs reports whether other's excess is part of what p counts.
func (p *Part) seesSameAs(other *Part) bool {
	switch {
	case p.Kind != other.Kind || p.Span.Overlap(other.Span) == 0:
		return false
	case p.Tagged():
		return p.Subject.Tag == other.Subject.Tag && (!p.Subject.Local() || !other.Local() || p.Subject.Square.Apart(other.Square) < 0)
	case p.Subject.Local():
		// Local counts are already judged given the city's.
		return other.Local() && p.Subject.Square.Apart(other.Square) < 0
	}
	return other.Citywide() || p.Kind == event.Surge
}

// covers reports whether p counts the same subject as another, for at least as long.
func (p *Part) covers(other *Part) bool {
	return p.Subject == other.Subject && p.Span.Overlap(other.Span) == other.Span.Len()
}

// shareOf returns how much of the part's excess another counts too.
func (p *Part) shareOf(other *Part) float64 {
	return float64(p.Span.Overlap(other.Span)) / float64(p.Span.Len()) * p.shareIn(other.Subject.Square)
}

// ownShare returns how much of the part's excess none of the others counts.
func (p *Part) ownShare(others []*Part) float64 {
	own := 1.0
	for _, other := range others {
		if other.seesSameAs(p) {
			own -= min(p.shareOf(other), other.Excess()/p.Excess())
		}
	}
	return max(0, own)
}

// deviation returns that of a normal distribution whose radius holds four people in five.
func (p *Part) deviation() float64 { return p.Radius / math.Sqrt(2*math.Log(5)) }

// shareIn returns how much of the part's excess lies in a square, if it is spread normally about its centre.
func (p *Part) shareIn(square counts.Square) float64 {
	if square.Side == 0 || !p.Local() {
		return 1
	}
	scale := math.Sqrt2 * p.deviation()
	mass := func(r geo.Rect) float64 {
		return (math.Erf((r.Max.X-p.Centre.X)/scale) - math.Erf((r.Min.X-p.Centre.X)/scale)) *
			(math.Erf((r.Max.Y-p.Centre.Y)/scale) - math.Erf((r.Min.Y-p.Centre.Y)/scale))
	}
	return min(1, mass(square.Rect())/mass(p.Square.Rect()))
}

// reach returns how far from its centre the last of a crowd is likely to be.
func (p *Part) reach() float64 {
	return max(p.Radius, p.deviation()*math.Sqrt(2*math.Log1p(math.Abs(p.Excess()))))
}
