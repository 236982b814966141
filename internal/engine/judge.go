package engine

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	scan "github.com/throng/throng/internal/oldscan"
	"github.com/throng/throng/paper"
)

// MinCrowd is how many people a surge needs, and how many a lull must have lost.
const MinCrowd = 5

// minCounted is the smallest surge that is tested. Those below MinCrowd are never
// events, but the calibration needs them: they are the foot of the same tail.
const minCounted = 3

// habit is the strength below which a candidate is plainly ordinary.
const habit = 2

// notable returns the strength from which a day's findings are kept. It rises
// with the number of posts, so that chance gives some ten of them a day: enough
// to calibrate on, and few enough to judge quickly.
func (r *region) notable(day clock.Span) float64 {
	const least, most = 8, 13
	return min(max(math.Log(r.Usual.Sum(day)+1)+2, least), most)
}

// Finding is a stretch of time at a place, in some tags or in the whole city, with the judge's test of it.
type Finding struct {
	Method string
	Kind   event.Kind
	Scale  baseline.Scale
	Span   clock.Span
	// Square is where it is. It has no side if the finding is citywide; a burst of
	// tags gets one if its posts turn out to be in one place.
	Square baseline.Square
	Tags   []string
	// Company are the other tags that many of a burst's posts have.
	Company []string

	Observed float64
	Forecast event.Forecast
	Strength float64
	// Score is the strength once calibrated: the logarithm of its recurrence in days.
	Score float64
}

func (f *Finding) local() bool { return f.Square.Side > 0 }

func (f *Finding) excess() float64 { return f.Observed - f.Forecast.Mean() }

// subject returns what the finding counts.
func (r *region) subject(f *Finding) baseline.Subject {
	switch f.Scale {
	case baseline.CityScale:
		return baseline.City()
	case baseline.TagScale:
		return r.Tagged(r.tagIDs(f.Tags)...)
	}
	return r.Place(f.Scale, f.Square)
}

func (r *region) tagIDs(names []string) []int32 {
	var ids []int32
	for _, name := range names {
		if id, ok := r.Tags.Find(name); ok {
			ids = append(ids, id)
		}
	}
	return ids
}

// test is the one judge of every method. It reports false if there are too few people to say anything.
func (r *region) test(f *Finding) bool {
	subject := r.subject(f)
	if f.Kind != event.Lull && r.Observed(subject, f.Span) < minCounted {
		return false
	}
	f.Observed, f.Forecast = r.Forecast(subject, f.Span, f.Kind)
	if f.Kind != event.Lull || f.Forecast.Mean() >= MinCrowd {
		f.Strength = f.Forecast.Strength(f.Kind, f.Observed)
	}
	return true
}

// after tests the part of a finding that follows a slot, from its best start.
func (r *region) after(f *Finding, slot clock.Slot) (Finding, bool) {
	rest := Finding{Method: f.Method, Kind: f.Kind, Scale: f.Scale, Square: f.Square, Tags: f.Tags, Span: clock.Span{From: slot, To: f.Span.To}}
	subject, share, highest := r.subject(f), f.Forecast.Mean()/r.Usual.Sum(f.Span), 0.0
	for from := slot; from < f.Span.To; from++ {
		span := clock.Span{From: from, To: f.Span.To}
		if height := f.Kind.Sign() * event.Surprise(r.Observed(subject, span), share*r.Usual.Sum(span)); height > highest {
			rest.Span, highest = span, height
		}
	}
	return rest, highest > 0 && r.test(&rest)
}

// scanSlot takes the scan through a slot and returns the notable findings.
func (r *region) scanSlot(s *scan.Scan, arrivals *baseline.Arrivals, notable float64) []Finding {
	var findings []Finding
	for _, candidate := range s.Step(r.Model, arrivals) {
		f := r.finding(candidate)
		if !r.test(&f) {
			continue
		}
		if f.Strength < habit {
			candidate.Dismiss()
		}
		if f.Strength >= notable*2/3 && f.Kind == event.Surge && f.local() {
			sharper := r.finding(s.Sharpen(r.Model, candidate))
			if (sharper.Square != f.Square || sharper.Span != f.Span) && r.test(&sharper) && sharper.Strength > f.Strength {
				f = sharper
			}
		}
		if f.Strength >= notable {
			findings = append(findings, f)
		}
	}
	return findings
}

func (r *region) finding(c scan.Candidate) Finding {
	f := Finding{Method: scan.Name, Kind: c.Kind, Scale: c.Scale, Span: c.Span, Square: c.Square}
	if c.Scale == baseline.TagScale {
		f.Tags = []string{r.Tags.Names[c.Tag]}
	}
	return f
}

// judgeProposal tests what a published method claims, as a change in the crowd and as a burst of its tags.
func (r *region) judgeProposal(p paper.Proposal) []Finding {
	span := clock.SpanOf(p.Start, p.End).Within(r.Known)
	if span.Len() == 0 || span.Len() > scan.MaxSpan || r.Broken(span) {
		return nil
	}
	crowd := Finding{Method: p.Evidence.Method, Scale: baseline.CityScale, Span: span}
	if p.RadiusM > 0 {
		crowd.Square = baseline.Around(r.plane.Project(p.Centre), p.RadiusM)
		crowd.Scale = baseline.Scale(crowd.Square.Level)
	}
	var claims, findings []Finding
	for _, kind := range []event.Kind{event.Surge, event.Lull} {
		if p.Kind == "" || p.Kind.Sign() == kind.Sign() {
			crowd.Kind = kind
			claims = append(claims, crowd)
		}
	}
	for _, tag := range p.Tags[:min(len(p.Tags), 3)] {
		claims = append(claims, Finding{Method: p.Evidence.Method, Kind: event.Topic, Scale: baseline.TagScale, Span: span, Tags: []string{tag}})
	}
	for _, f := range claims {
		if r.test(&f) && f.Strength > habit {
			findings = append(findings, f)
		}
	}
	return findings
}
