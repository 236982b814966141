package judge

import (
	"math"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/stat/negbin"
)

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
		const few = 2
		b := j.Baseline(whole)
		count := b.Selection().Sum(span)
		return max(1, (count-observed+few)/(max(0, j.Given(b, span, count, event.Surge).Mean()-usual)+few))
	}
	return forecast.Scaled(max(rise(counts.Subject{Tag: s.Tag}), rise(counts.Subject{Square: s.Square})))
}
