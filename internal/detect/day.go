package detect

import (
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/days"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/locale/clock"
)

// Watch takes a model's days through the scan and the judge: begin, a step for each
// slot, then end. Its fields are exported for snapshots.
type Watch struct {
	Scan   scan.Scan
	Trails scan.Trails
	Date   clock.Date
	Day    judge.Day
	// Findings are those of the day so far that are worth keeping.
	Findings []judge.Finding

	tallier counts.Tallier
}

func (w *Watch) begin(x *examiner, date clock.Date) {
	span := clock.NewCalendar(x.zone).Day(date)
	w.Date, w.Day, w.Findings = date, judge.Day{Span: span, Usual: x.Model.Usual(span)}, nil
	w.Scan.BeginDay(x.Model, span, w.notable(x), &x.params.Scan)
	w.Trails.BeginDay(x.Model)
}

func (w *Watch) notable(x *examiner) float64 { return x.params.Judge.NotableOn(w.Day.Usual) }

// worthKeeping returns the strength from which a finding may make an event, or count in the calibration.
func (w *Watch) worthKeeping(x *examiner, f *judge.Finding) float64 {
	if f.Kind == event.Surge && f.Subject.Local() && f.BusyDays > 0 { // it may be at a venue
		return x.params.Judge.Venue.Least
	}
	return w.notable(x)
}

// step takes a slot, and returns the findings that are worth keeping. Unless they are wanted now, the scan's
// candidates wait, since a run that grows would be judged again at each new height.
func (w *Watch) step(x *examiner, arrivals *counts.Arrivals, wanted bool) []judge.Finding {
	before := len(w.Findings)
	w.Scan.Step(x.Model, x.Coverage, arrivals, &x.params.Scan)
	if wanted {
		w.judgeRuns(x)
	}
	for _, candidate := range w.clusters(x, arrivals.Slot) {
		c := claim(candidate)
		c.Span.From = x.Coverage.Resumed(c.Span)
		if f := x.Test(c); f.Strength >= w.notable(x) {
			w.Findings = append(w.Findings, f)
		}
	}
	return w.Findings[before:]
}

func (w *Watch) judgeRuns(x *examiner) {
	for _, candidate := range w.Scan.Candidates(x.Model, x.Coverage, &x.params.Scan) {
		f := w.test(x, candidate)
		if f.Forecast != nil || f.Observed >= judge.MinCrowd || f.Kind == event.Lull { // a handful may yet grow
			w.Scan.Judged(candidate, f.Strength, w.worthKeeping(x, &f), &x.params.Scan)
		}
		if f.Strength >= w.worthKeeping(x, &f) {
			w.Findings = append(w.Findings, f)
		}
	}
}

// clusters follows the common tags through a slot, and at the end of each hour returns where they bunch.
func (w *Watch) clusters(x *examiner, slot clock.Slot) []scan.Candidate {
	if len(w.Trails.Trails) == 0 {
		return nil
	}
	for r := range x.Posts.In(slot.Span()) {
		for _, tag := range r.Tags.At(r.I) {
			if !w.Trails.Follows(tag) {
				continue
			}
			if at, placed := x.Posts.Locate(r); placed {
				w.Trails.Add(tag, counts.NewUse(slot, counts.CellAt(at, 0)))
			}
		}
	}
	if !x.Model.BeginsHour(slot + 1) {
		return nil
	}
	return w.Trails.Clusters(x.Model, slot+1, w.notable(x), &x.params.Scan)
}

// test tests the sharpest account of a candidate.
func (w *Watch) test(x *examiner, candidate scan.Candidate) judge.Finding {
	if candidate.Kind != event.Surge || !candidate.Subject.Local() {
		return x.Test(claim(candidate))
	}
	sharper := w.Scan.Sharpen(x.Model, x.Coverage, candidate)
	f := x.Test(claim(sharper))
	// The rough shares may have misled it, which matters only where the call is close.
	inDoubt := f.Strength >= w.worthKeeping(x, &f) && f.Strength < w.notable(x)+x.params.Judge.Reach
	if inDoubt && claim(sharper) != claim(candidate) {
		if block := x.Test(claim(candidate)); block.Strength > f.Strength {
			return block
		}
	}
	return f
}

func claim(c scan.Candidate) judge.Claim {
	return judge.Claim{Method: scan.Name, Kind: c.Kind, Subject: c.Subject, Span: c.Span}
}

// end returns what the calibration learns from the day, and how far it was from the usual.
func (w *Watch) end(x *examiner, gauge *days.Gauge) (judge.Day, days.Measure) {
	w.Day.Peaks, w.Day.Watched = judge.Peaks(w.Findings, w.notable(x)), x.Model.CityIn(x.Coverage, w.Day.Span).Most
	for _, posts := range x.posts(w.Day.Span) {
		for _, tag := range posts.Tags.All() {
			w.tallier.Add(tag, 1)
		}
	}
	return w.Day, gauge.Measure(w.Date, w.tallier.Take(nil))
}
