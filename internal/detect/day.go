package detect

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/explain"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/place"
	"github.com/throng/throng/paper"
)

const (
	// ordinary is the strength below which a candidate is plainly a habit of the place.
	ordinary = 2
	// promising is the part of a notable strength from which a candidate is worth sharpening.
	promising = 0.75
	// clusterFloor is the part of it from which a tag's cluster is worth counting. The trails go by place alone, and the judge by time too.
	clusterFloor = 0.6
)

// Watch takes a model's days through the scan and the judge: begin, a step for each
// slot, then end. Its fields are exported for snapshots.
type Watch struct {
	Scan   scan.Scan
	Trails scan.Trails
	Day    judge.Day
	// Findings are the day's notable ones so far.
	Findings []judge.Finding
}

func (w *Watch) begin(s *explain.Scene, date clock.Date) {
	span := s.Calendar.Day(date)
	w.Day, w.Findings = judge.Day{Span: span, Usual: s.Model.Usual(span)}, nil
	w.Scan.BeginDay(s.Model, span, judge.Notable(w.Day.Usual))
	w.Trails.BeginDay(s.Model)
}

// step returns the notable findings of a slot.
func (w *Watch) step(s *explain.Scene, arrivals *counts.Arrivals) []judge.Finding {
	notable, before := judge.Notable(w.Day.Usual), len(w.Findings)
	candidates := w.Scan.Step(s.Model, s.Coverage, arrivals)
	if s.Model.View.OneSided && len(candidates) > 1 { // an archive has its cores busy with other days
		var subjects []counts.Subject
		for _, candidate := range candidates {
			subjects = append(subjects, candidate.Subject)
		}
		s.Prepare(subjects)
	}
	for _, candidate := range candidates {
		f := s.Test(claim(candidate))
		if f.Strength < ordinary && f.Forecast != nil {
			candidate.Dismiss()
		}
		if f.Strength >= promising*notable && f.Kind == event.Surge && f.Subject.Local() {
			f = w.sharpen(s, candidate, f)
		}
		if f.Strength >= notable {
			w.Findings = append(w.Findings, f)
		}
	}
	for _, candidate := range w.clusters(s, arrivals.Slot) {
		c := claim(candidate)
		c.Span.From = s.Coverage.Resumed(c.Span)
		if f := s.Test(c); f.Strength >= notable {
			w.Findings = append(w.Findings, f)
		}
	}
	return w.Findings[before:]
}

// clusters follows the common tags through a slot, and at the end of each hour returns where they bunch.
func (w *Watch) clusters(s *explain.Scene, slot clock.Slot) []scan.Candidate {
	if len(w.Trails.Trails) == 0 {
		return nil
	}
	for tag, use := range s.Uses(slot, w.Trails.Follows) {
		w.Trails.Add(tag, use)
	}
	if !s.Model.BeginsHour(slot + 1) {
		return nil
	}
	return w.Trails.Clusters(s.Model, slot+1, float32(clusterFloor*judge.Notable(w.Day.Usual)))
}

// sharpen returns the strongest account of a crowd. One that has come on days running
// is judged by the latest alone, if that is notable, so that each is an event.
func (w *Watch) sharpen(s *explain.Scene, candidate scan.Candidate, f judge.Finding) judge.Finding {
	sharper, lastBurst := w.Scan.Sharpen(s.Model, s.Coverage, candidate)
	if lastBurst > min(f.Span.From, sharper.Span.From)+scan.Quiet {
		burst := claim(sharper)
		burst.Span.From = lastBurst
		if latest := s.Test(burst); latest.Strength >= judge.Notable(w.Day.Usual) && latest.Observed >= judge.MinCrowd {
			return latest
		}
	}
	if claim(sharper) != f.Claim {
		if sharpened := s.Test(claim(sharper)); sharpened.Strength > f.Strength {
			return sharpened
		}
	}
	return f
}

func claim(c scan.Candidate) judge.Claim {
	return judge.Claim{Method: scan.Name, Kind: c.Kind, Subject: c.Subject, Span: c.Span}
}

// end returns what the calibration learns from the day.
func (w *Watch) end(s *explain.Scene) judge.Day {
	w.Day.Peaks, w.Day.Watched = judge.Peaks(w.Findings), s.Model.Pulse(s.Coverage, w.Day.Span).Most
	return w.Day
}

// judgeProposal tests what a published method claims.
func judgeProposal(s *explain.Scene, p paper.Proposal) (findings []judge.Finding) {
	for _, c := range claims(p, s.Plane, s.Coverage) {
		f := s.Test(c)
		if f.Strength <= ordinary {
			continue
		}
		// The methods go by whole days, or long slots.
		if shorter := s.Within(&f, f.Span); shorter.Strength > f.Strength || shorter.Excess()/f.Excess() >= track.CoreShare {
			f = shorter
		}
		findings = append(findings, f)
	}
	return findings
}

// follow gives a tracker the findings of the slot that ends now, from the methods that the user wants.
func (r *region) follow(t *track.Tracker, s *explain.Scene, now clock.Slot, findings []judge.Finding, scale *judge.Scale) []*track.Track {
	wanted := slices.DeleteFunc(slices.Clone(findings), func(f judge.Finding) bool { return !r.options.uses(f.Method) })
	return t.Step(now, wanted, scale, s)
}

// describe returns a track's event.
func (r *region) describe(s *explain.Scene, t *track.Track, proposals []paper.Proposal) event.Event {
	e := s.Describe(t, r.options.Samples)
	if e.Scope == event.Local {
		venue, district := place.Match(r.options.Places, geo.Point{Lat: e.Lat, Lon: e.Lon}, e.RadiusM)
		if district >= 0 {
			e.Place, e.District = r.options.Places[district].Name, r.options.Places[district].Name
		}
		if venue >= 0 {
			e.Place = r.options.Places[venue].Name
		}
	}
	e.Evidence = r.options.evidence(t, &e, proposals)
	if i := slices.IndexFunc(r.options.Planned, func(planned event.Known) bool { return planned.Matches(e) }); i >= 0 {
		e.Planned = r.options.Planned[i].Name
	}
	return e
}
