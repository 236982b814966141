package explain

import (
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
)

func inPlace(s counts.Subject) bool { return s.Tag != "" && s.Local() }

// Test is the judge's, and also tests a tag in a place, which only the raw posts can count.
func (s *Scene) Test(c judge.Claim) judge.Finding {
	if !inPlace(c.Subject) {
		return s.Judge.Test(c)
	}
	if id, ok := s.Model.View.Tags.Find(c.Subject.Tag); !ok || s.Model.View.Tags.Samples[id].Halvings == counts.Unsampled {
		return judge.Finding{Claim: c}
	}
	uses := s.selectInPlace(c.Subject, c.Span).Plus[0].Read(nil, c.Span)
	f := judge.Finding{Claim: c}
	for _, use := range uses {
		f.Observed += float64(use.Count)
	}
	if f.Observed < judge.MinPeak {
		return f
	}
	f.Span = clock.Span{From: uses[0].Slot, To: uses[len(uses)-1].Slot + 1}
	f.Forecast = s.InPlace(c.Subject, f.Span, f.Observed)
	f.Strength = judge.Strength(c.Kind, f.Observed, f.Forecast)
	return f
}

// Within is the judge's, and also for a tag in a place.
func (s *Scene) Within(f *judge.Finding, span clock.Span) judge.Finding {
	if !inPlace(f.Subject) {
		return s.Judge.Within(f, span)
	}
	claim := f.Claim
	claim.Span = span
	return s.Test(claim)
}

// selectInPlace counts the uses of a tag in a square, each witness once.
func (s *Scene) selectInPlace(subject counts.Subject, span clock.Span) counts.Selection {
	var series counts.Series
	var next counts.Entry
	people := s.newCrowd()
	for r := range s.using(span, []counts.Square{subject.Square}, subject.Tag) {
		if slot := clock.SlotOf(r.Time[r.i]); slot != next.Slot {
			series.Add(next)
			next = counts.Entry{Slot: slot}
		}
		next.Count += uint32(people.add(r))
	}
	series.Add(next)
	return counts.Selection{Class: counts.TagClass, Plus: []*counts.Series{&series}}
}
