package clusters

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// run is outliers of one kind at one place, in neighbouring slots.
type run struct {
	kind       event.Kind
	start, end int64
	peak       *Difference // the strongest, which gives the run its place
	excess     float64
	posts      int
	usual      float64 // the sum of the references' medians
	unfitted   bool    // one of its clusters fits no reference, so what is usual is not known
}

// Findings joins the outliers of neighbouring slots into runs, and returns the
// strongest of those that start on each date.
func (a *Analysis) Findings(in paper.Input, options Options) []paper.Finding {
	var findings []paper.Finding
	for _, runs := range a.runsByDate() {
		slices.SortStableFunc(runs, func(a, b *run) int { return cmp.Compare(b.excess, a.excess) })
		room := options.EventsPerDay
		for _, r := range runs {
			if room == 0 {
				break
			}
			finding := a.finding(r)
			if r.kind == event.Lull && r.usual >= post.MinCrowd || r.kind == event.Surge && crowded(in.Posts, finding.Proposal, a.EpsM) {
				findings, room = append(findings, finding), room-1
			}
		}
	}
	return findings
}

func (a *Analysis) runsByDate() (byDate [][]*run) {
	var open, extended []*run
	rest := a.Differences
	for i, slot := range a.Slots {
		if i == 0 || slot.span.Date != a.Slots[i-1].span.Date {
			byDate = append(byDate, nil)
		}
		open = slices.DeleteFunc(append(open[:0], extended...), func(r *run) bool { return r.end != slot.span.Start })
		extended = extended[:0]
		for j := range rest[:slot.differences] {
			d := &rest[j]
			if d.Class == Normal || d.Disc == nil || slot.Posts == 0 { // silence is not a lull
				continue
			}
			r := a.continued(open, d)
			if r == nil {
				r = &run{kind: d.Class.kind(), start: slot.span.Start, peak: d}
				byDate[len(byDate)-1] = append(byDate[len(byDate)-1], r)
			}
			if r.end != slot.span.End {
				r.end, extended = slot.span.End, append(extended, r)
			}
			a.extend(r, d)
		}
		rest = rest[slot.differences:]
	}
	return byDate
}

// continued returns the nearest open run that an outlier carries on, or nil. Its
// centre must be within eps of the smaller of the two discs, so that a district
// does not swallow a venue.
func (a *Analysis) continued(open []*run, d *Difference) (nearest *run) {
	kind, least := d.Class.kind(), d.RadiusM+a.EpsM
	for _, r := range open {
		if r.kind != kind || math.Abs(r.peak.Lat-d.Lat)*geo.MetresPerDegree > least {
			continue
		}
		if apart := geo.Distance(r.peak.Point, d.Point); apart <= min(least, r.peak.RadiusM+a.EpsM) {
			nearest, least = r, apart
		}
	}
	return nearest
}

func (a *Analysis) extend(r *run, d *Difference) {
	r.excess, r.posts = r.excess+d.excess, r.posts+d.Posts
	if d.Reference > 0 {
		r.usual += a.References[d.Reference-1].Median
	} else {
		r.unfitted = true
	}
	if d.excess > r.peak.excess {
		r.peak = d
	}
}

func (c Class) kind() event.Kind {
	if c == ModerateLow || c == ExtremeLow || c == Missing {
		return event.Lull
	}
	return event.Surge
}

func (a *Analysis) finding(r *run) paper.Finding {
	usual := r.usual
	detail := fmt.Sprintf("a cluster had %d posts, against %.0f in a typical week", r.posts, usual)
	if r.unfitted {
		usual, detail = 0, fmt.Sprintf("a cluster of %d posts fits no usual one", r.posts)
	} else if r.posts == 0 {
		detail = fmt.Sprintf("no cluster where a typical week has %.0f posts", usual)
	}
	return paper.Finding{
		Score: round.To(r.excess, decimals), Posts: r.posts, Expected: usual,
		Proposal: paper.Proposal{
			Evidence: event.Evidence{Method: Name, Detail: detail}, Kind: r.kind,
			Start: r.start, End: r.end, Centre: r.peak.Point, RadiusM: max(r.peak.RadiusM, a.EpsM/2),
		},
	}
}

// crowded reports whether enough people posted at a proposal's time, in or near its place.
func crowded(posts *post.Posts, p paper.Proposal, nearM float64) bool {
	reach := p.RadiusM + nearM
	return paper.IsCrowd(posts, func(yield func(int) bool) {
		for i := posts.Search(p.Start); i < posts.Len() && posts.Time[i] < p.End; i++ {
			at := posts.Point(i)
			near := math.Abs(at.Lat-p.Centre.Lat)*geo.MetresPerDegree <= reach && geo.Distance(at, p.Centre) <= reach
			if near && !posts.Is(i, post.Coarse) && !yield(i) {
				return
			}
		}
	})
}
