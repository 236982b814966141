// Package judge is the one test behind every event, and what it means as a false-alarm rate.
package judge

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/negbin"
)

const (
	// MinCrowd is how many people a surge needs, and how many must be due for a lull.
	MinCrowd = post.MinCrowd
	// MinPeak is the smallest surge that the calibration counts. Those below MinCrowd
	// are never events, but they are the foot of the same tail.
	MinPeak = MinCrowd - 1
	// keptBaselines is how many a judge keeps, twice over.
	keptBaselines = 320
)

// Claim says that a subject had more people than usual in a span, or fewer.
type Claim struct {
	Method  string
	Kind    event.Kind
	Subject counts.Subject
	Span    clock.Span
}

// Finding is a claim that has been tested.
type Finding struct {
	Claim
	Observed float64
	Forecast negbin.Mixture
	// Strength is minus the natural logarithm of the weighted chance of a count this high or, for a lull, this low.
	Strength float64
	model.History
}

// Excess returns how many more people there were than usual. A lull's is negative.
func (f *Finding) Excess() float64 { return f.Observed - f.Forecast.Mean() }

// Strength returns the strength of a count of some kind against a forecast.
func (p *Params) Strength(kind event.Kind, observed float64, forecast negbin.Mixture) float64 {
	mean := forecast.Mean()
	switch {
	case kind.Sign()*(observed-mean) <= 0:
		return 0
	case kind != event.Lull:
		return max(0, -forecast.LogAtLeast(observed)+p.SizeWeight*math.Log(min(observed, p.FullSize)/p.EvenSize))
	case mean < MinCrowd:
		return 0
	}
	return -forecast.LogAtMost(observed)
}

// Judge tests claims against a model. It belongs to one goroutine.
type Judge struct {
	Model *model.Model
	// Coverage is what is known of the feeds now, which for a stream is more than its model knew.
	Coverage *counts.Coverage
	Posts    *witness.Posts
	Params   *Params

	// A run is tested slot after slot, so baselines are kept. When the recent ones fill their room, they become the older ones.
	recent, older map[counts.Subject]*model.Baseline
}

// Test tests a claim. Its strength is 0 if there are too few people, or too little history, to say anything.
func (j *Judge) Test(c Claim) Finding {
	if c.Subject.InPlace() {
		return j.testInPlace(c)
	}
	if c.Subject.Class() == counts.CityClass {
		c.Subject.Square = j.Model.Priors.OnePlace
	}
	f := Finding{Claim: c, Observed: j.Model.View.Select(c.Subject).Sum(c.Span)}
	if c.Kind == event.Lull || f.Observed >= MinPeak {
		f.Forecast, f.History = j.given(j.Baseline(c.Subject), c.Span, f.Observed, c.Kind)
		f.Strength = j.Params.Strength(c.Kind, f.Observed, f.Forecast)
	}
	return f
}

// Given returns what a span's count should have been. Where the record leaves doubt it leans against the given kind of event, if any.
func (j *Judge) Given(b *model.Baseline, span clock.Span, observed float64, kind event.Kind) negbin.Mixture {
	forecast, _ := j.given(b, span, observed, kind)
	return forecast
}

func (j *Judge) given(b *model.Baseline, span clock.Span, observed float64, kind event.Kind) (negbin.Mixture, model.History) {
	city := j.Model.CityIn(j.Coverage, span)
	if kind == event.Lull {
		city.Least -= j.silence(span, city)
	}
	return b.Given(span, city, observed, model.Side(kind.Sign()))
}

// silence returns what was due in a span's longest run with no post at all, if the pace of the rest cannot account for it.
// That is more likely an outage than a lull.
func (j *Judge) silence(span clock.Span, city model.CityCount) (longest float64) {
	due := 0.0
	for i, posts := range (counts.Selection{Plus: []*counts.Series{&j.Model.View.Feeds[0].Posts}}).BySlot(span) {
		if posts > 0 {
			due = 0
			continue
		}
		slot := span.From + clock.Slot(i)
		least, _ := j.Coverage.At(slot)
		due += least * j.Model.Usual(slot.Span())
		longest = max(longest, due)
	}
	if rest := city.Least - longest; longest < rest && longest*city.Everyone <= MinCrowd*rest {
		return 0
	}
	return min(longest, city.Least)
}

// Baseline returns a subject's baseline.
func (j *Judge) Baseline(s counts.Subject) *model.Baseline {
	b := j.kept(s)
	if j.Model.View.OneSided && !s.InPlace() { // a stream's history has grown since, and may have new cells and stations there
		return b.Of(j.Model.View.Select(s))
	}
	return b
}

func (j *Judge) kept(s counts.Subject) *model.Baseline {
	if b := j.recent[s]; b != nil {
		return b
	}
	b := j.older[s]
	if b == nil {
		b = j.Model.Baseline(j.Model.View.Select(s))
	}
	if j.recent == nil || len(j.recent) == keptBaselines {
		j.recent, j.older = map[counts.Subject]*model.Baseline{}, j.recent
	}
	j.recent[s] = b
	return b
}

// Rest frees what the judge has kept.
func (j *Judge) Rest() { j.recent, j.older = nil, nil }

// Within tests a finding's subject in the part of a span that departs most from the finding's own usual rate.
func (j *Judge) Within(f *Finding, span clock.Span) Finding {
	best, share, highest := f.Claim, f.Forecast.Mean()/j.Model.Usual(f.Span), 0.0
	if f.Subject.InPlace() {
		best.Span = span
		return j.Test(best)
	}
	bySlot, due := j.Model.View.Select(f.Subject).BySlot(span), make([]float64, span.Len())
	for i := range due {
		slot := span.From + clock.Slot(i)
		_, covered := j.Coverage.At(slot)
		due[i] = covered * share * j.Model.Usual(slot.Span())
	}
	departs := func(i int) bool { return f.Kind.Sign()*(bySlot[i]-due[i]) > 0 }
	for first := range due {
		if !departs(first) || first > 0 && departs(first-1) {
			continue
		}
		var count, expected float64
		for last := first; last < len(due); last++ {
			count, expected = count+bySlot[last], expected+due[last]
			if !departs(last) || expected == 0 {
				continue
			}
			if height := f.Kind.Sign() * negbin.PoissonDeviance(count, expected); height > highest {
				best.Span, highest = clock.Span{From: span.From + clock.Slot(first), To: span.From + clock.Slot(last+1)}, height
			}
		}
	}
	if highest == 0 {
		return Finding{Claim: best}
	}
	return j.Test(best)
}
