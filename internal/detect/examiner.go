package detect

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/explain"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/locate"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/place"
	"github.com/throng/throng/paper"
)

// examiner is the stages that go by one model. It belongs to one goroutine.
type examiner struct {
	*judge.Judge
	*locate.Locator
	*region
}

func (r *region) examiner(m *model.Model, coverage *counts.Coverage) *examiner {
	posts := &witness.Posts{View: &m.View, Plane: r.plane, Params: &r.params.Witness, During: r.posts}
	j := &judge.Judge{Model: m, Coverage: coverage, Posts: posts, Params: &r.params.Judge}
	return &examiner{j, &locate.Locator{Judge: j, Params: &r.params.Locate}, r}
}

// Name gives an event its id, from where and when it was first seen.
func (x *examiner) Name(f *judge.Finding) string {
	square := f.Subject.Square
	where := x.plane.Unproject(square.Centre())
	return fmt.Sprintf("%016x", xxh3.Hash(fmt.Appendf(nil, "%s %v %.4f %.4f %.0f %q", f.Kind, f.Span, where.Lat, where.Lon, square.Metres(), f.Subject.Tag)))
}

// testProposal tests what a published method claims.
func (x *examiner) testProposal(p paper.Proposal) (findings []judge.Finding) {
	for _, c := range claims(p, x.plane, x.Coverage) {
		f := x.Test(c)
		if f.Strength <= x.params.Scan.Ordinary {
			continue
		}
		// The methods go by whole days, or long slots.
		if shorter := x.Within(&f, f.Span); shorter.Strength > f.Strength || shorter.Excess()/f.Excess() >= x.params.Locate.Core {
			f = shorter
		}
		findings = append(findings, f)
	}
	return findings
}

// follow gives a tracker the findings of the slot that ends now, from the methods that the user wants.
func (r *region) follow(t *track.Tracker, x *examiner, now clock.Slot, findings []judge.Finding, scale *judge.Scale) []*track.Track {
	if len(r.options.Methods) > 0 {
		findings = slices.DeleteFunc(slices.Clone(findings), func(f judge.Finding) bool { return !r.options.uses(f.Method) })
	}
	t.Interval = x.Model.View.Step
	return t.Step(now, findings, scale, x, &r.params.Track)
}

func (x *examiner) outline(t *track.Track) *explain.Happening {
	return explain.Outline(t, x.Judge, &x.params.Rules)
}

// describe returns a happening's event, with what the user knows of its place and time.
func (x *examiner) describe(h *explain.Happening) event.Event {
	e := h.Event(x.options.Samples)
	e.Region = x.name
	if e.Scope == event.Local {
		venue, district := place.Match(x.options.Places, geo.Point{Lat: e.Lat, Lon: e.Lon}, e.RadiusM)
		if district >= 0 {
			e.Place, e.District = x.options.Places[district].Name, x.options.Places[district].Name
			e.DistrictID = x.options.Places[district].ID
		}
		if venue >= 0 {
			e.Place, e.Venue = x.options.Places[venue].Name, x.options.Places[venue].Name
			e.PlaceID = x.options.Places[venue].ID
		}
	}
	if i := slices.IndexFunc(x.options.Planned, func(planned event.Known) bool { return planned.Matches(e) }); i >= 0 {
		e.Planned = x.options.Planned[i].Name
	}
	return e
}
