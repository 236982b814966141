package track

import (
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
)

const (
	// A district is at least districtMetres in radius, and muchWider times as wide as a crowd in it.
	districtMetres, muchWider = 600, 2.5
	// MainPart is the share of a wide excess from which a narrow one is its centre, not a thing apart.
	MainPart = 0.25
	// accounted is the share of a citywide excess from which local crowds are all that it is.
	accounted = 0.7
	// CoreShare is the part of a finding's excess that its core holds.
	CoreShare = 0.8
)

// Part is a finding that belongs to an event.
type Part struct {
	judge.Finding
	// Score is the strength once calibrated, and Needed the strength at which it makes an event.
	Score, Needed float64
	Site
}

// Site is what the posts behind a finding say of it.
type Site struct {
	// Square is where it is. It has no side if the finding is citywide; a burst of
	// tags gets one if its posts turn out to be in one place.
	Square counts.Square
	// Centre and Radius are its core.
	Centre geo.XY
	Radius float64
	// Company are the other tags and buckets of words that many of a burst's posts have.
	Company []string
	// Word is the one that a burst of a bucket is of.
	Word string
	// Witnesses is the finding's count, without what one person or one source adds again and again.
	Witnesses float64
	// OneSource says that a lull is only a few regulars, or a bot, falling silent.
	OneSource bool
}

// Local reports whether the part has a place.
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

// isCrowd reports whether the part is a surge at one spot.
func (p *Part) isCrowd() bool { return p.Kind == event.Surge && p.Local() && p.Radius < districtMetres }

// turn puts crowds before the city, which they may account for.
func (p *Part) turn() int {
	if p.isCrowd() {
		return 0
	}
	return 1
}

// Surrounds reports whether p is a district, and something of the given radius only a spot in it.
func (p *Part) Surrounds(radius float64) bool {
	return p.Radius >= max(districtMetres, muchWider*radius)
}

// standsGiven reports whether p is still an event once the others are taken for granted.
func (p *Part) standsGiven(others ...*Part) bool {
	var removed, byCrowds float64
	factor := 1.0
	for i, other := range others {
		shared := float64(p.Span.Overlap(other.Span))
		switch {
		case !p.seesSameAs(other):
		case p.Subject.Local() && other.Surrounds(p.Subject.Square.Metres()/2):
			ratio := max(other.Observed, 0.5) / other.Forecast.Mean()
			factor *= 1 + (ratio-1)*shared/float64(p.Span.Len())
		default:
			taken := other.Excess() * other.shareOf(p) * other.ownShare(others[:i])
			removed += taken
			if other.isCrowd() {
				byCrowds += taken
			}
		}
	}
	switch {
	case p.Citywide() && byCrowds/p.Excess() >= accounted:
		return false
	case removed == 0 && factor == 1:
		return p.Strength >= p.Needed
	}
	return judge.Strength(p.Kind, math.Round(max(0, p.Observed-removed)), p.Forecast.Scaled(factor)) >= p.Needed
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

// deviation returns that of a normal distribution with the part's core.
func (p *Part) deviation() float64 { return p.Radius / math.Sqrt(-2*math.Log(1-CoreShare)) }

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

// continues reports whether two parts, each real in its own right, are one happening.
func (p *Part) continues(other *Part, quiet clock.Slot) bool {
	switch {
	case p.Kind.Sign() != other.Kind.Sign() || p.Span.Widen(quiet).Overlap(other.Span) == 0:
		return false
	case p.Tagged() && other.Tagged() && (p.Subject.Tag == other.Subject.Tag || p.keepsCompany(other) || other.keepsCompany(p)):
		return p.sharesGround(other)
	case p.Tagged() && other.Tagged() && (p.isWideTalk() || other.isWideTalk()):
		return false
	case p.Local() && other.Local():
		return p.adjoins(other)
	}
	return p.Citywide() && p.holds(other, quiet) || other.Citywide() && other.holds(p, quiet)
}

// sharesGround reports whether two bursts that go together are not in places of their own, far apart.
func (p *Part) sharesGround(other *Part) bool {
	const walk = 2 * districtMetres
	if !p.Local() || !other.Local() {
		return p.Subject.Tag == other.Subject.Tag || !p.Subject.Local() && !other.Subject.Local()
	}
	return p.adjoins(other) || p.Subject.Tag == other.Subject.Tag && p.Centre.To(other.Centre) <= p.Radius+other.Radius+walk
}

// isWideTalk reports whether the part is a burst in a district or more, or one with no place.
func (p *Part) isWideTalk() bool { return p.Tagged() && (!p.Local() || p.Radius >= districtMetres) }

func (p *Part) keepsCompany(other *Part) bool { return slices.Contains(p.Company, other.Subject.Tag) }

// isCentreOf reports whether p is the main part of a wider excess at the same time.
func (p *Part) isCentreOf(wide *Part) bool {
	share := MainPart
	if wide.Tagged() { // talk of several crowds does not make them one
		share = 2 * MainPart
	}
	return p.Span.Overlap(wide.Span) > 0 && p.Excess()/wide.Excess() >= share
}

// holds reports whether another part belongs to a citywide one.
func (p *Part) holds(other *Part, quiet clock.Slot) bool {
	switch {
	case other.Citywide():
		return true
	case other.Kind == event.Lull: // when the city empties, some places empty more
		return 3*p.Span.Widen(quiet).Overlap(other.Span) >= other.Span.Len()
	}
	return other.isWideTalk() && other.isCentreOf(p)
}

// adjoins reports whether two local parts are one crowd, or follow each other closely as a parade's do.
func (p *Part) adjoins(other *Part) bool {
	wide, narrow := p, other
	if wide.Radius < narrow.Radius {
		wide, narrow = narrow, wide
	}
	apart := wide.Centre.To(narrow.Centre)
	switch {
	case wide.Surrounds(narrow.Radius):
		return apart <= wide.Radius && (narrow.Tagged() && !wide.Tagged() || narrow.isCentreOf(wide))
	case wide.Span.Widen(clock.SlotsPerHour).Overlap(narrow.Span) == 0:
		return apart <= wide.Radius+narrow.Radius
	case wide.Radius >= districtMetres:
		return apart <= wide.Radius+narrow.Radius
	}
	return apart <= max(wide.reach()+narrow.Radius, narrow.reach()+wide.Radius)
}
