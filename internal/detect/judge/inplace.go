package judge

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// testInPlace tests a tag in a place, which only the raw posts can count.
func (j *Judge) testInPlace(c Claim) Finding {
	f := Finding{Claim: c}
	if id, ok := j.Model.View.Tags.Find(c.Subject.Tag); !ok || j.Model.View.Tags.Samples[id].Halvings == counts.Unsampled {
		return f
	}
	arrivals := j.Posts.Arrivals(j.Posts.Using(c.Span, []counts.Square{c.Subject.Square}, c.Subject.Tag))
	f.Observed = arrivals.Sum(c.Span)
	if f.Observed >= MinPeak {
		f.Span = clock.Span{From: arrivals.Read(nil, c.Span)[0].Slot, To: arrivals.Last + 1}
		f.Forecast = j.InPlace(c.Subject, f.Span, f.Observed)
		f.Strength = j.Params.Strength(c.Kind, f.Observed, f.Forecast)
	}
	return f
}

// InPlace returns what the uses of a tag in a square should have been. It takes as given the tag's
// uses elsewhere and the square's other posts, so neither a citywide burst nor a crowd passes for this.
func (j *Judge) InPlace(s counts.Subject, span clock.Span, observed float64) negbin.Mixture {
	sampled := j.Baseline(s)
	if id, ok := j.Model.View.Tags.Find(s.Tag); ok && int(j.Model.View.Tags.Samples[id].Halvings) != sampled.Selection().Halvings {
		sampled = j.Model.Baseline(j.Model.View.Select(s)) // a stream has thinned the sample since
	}
	thinning := math.Ldexp(1, sampled.Selection().Halvings)
	forecast := j.Given(sampled, span, observed/thinning, event.Topic).Scaled(thinning)
	usual := forecast.Mean()
	rise := func(whole counts.Subject) float64 {
		b := j.Baseline(whole)
		count := b.Selection().Sum(span)
		return max(1, (count-observed+2)/(max(0, j.Given(b, span, count, event.Surge).Mean()-usual)+2))
	}
	return forecast.Scaled(max(rise(counts.Subject{Tag: s.Tag}), rise(counts.Subject{Square: s.Square})))
}
