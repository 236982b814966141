package detect

import (
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/clusters"
	"github.com/throng/throng/paper/entropy"
	"github.com/throng/throng/paper/moran"
	"github.com/throng/throng/post"
)

// method is a published method, under the names that it proposes by.
type method struct {
	names []string
	start func() paper.Proposer
}

// methods is the one list of them. The scan always runs, since the calibration rests on it.
var methods = []method{
	{[]string{entropy.Name}, entropy.NewProposer},
	{[]string{clusters.Name}, clusters.NewProposer},
	{[]string{"topics", "moran"}, moran.NewProposer},
}

// Methods lists every method that can propose events.
func Methods() []string {
	names := []string{scan.Name}
	for _, m := range methods {
		names = append(names, m.names...)
	}
	return names
}

func (o Options) uses(name string) bool {
	return len(o.Methods) == 0 || slices.Contains(o.Methods, name)
}

func (o Options) methods() []method {
	return slices.DeleteFunc(slices.Clone(methods), func(m method) bool { return !slices.ContainsFunc(m.names, o.uses) })
}

// claims returns what a proposal says to the judge: that the crowd changed, and that its tags burst.
func claims(p paper.Proposal, plane geo.Plane, coverage *counts.Coverage) (claims []judge.Claim) {
	const leadingTags = 3
	span := clock.SpanOf(p.Start, p.End).Within(coverage.Span)
	if span.Len() == 0 || span.Len() > scan.MaxSpan || coverage.Resumed(span) != span.From {
		return nil
	}
	crowd := judge.Claim{Method: p.Evidence.Method, Span: span}
	if p.RadiusM > 0 {
		crowd.Subject.Square = counts.Around(plane.Project(p.Centre), p.RadiusM)
	}
	for _, kind := range []event.Kind{event.Surge, event.Lull} {
		if p.Kind == "" || p.Kind.Sign() == kind.Sign() {
			crowd.Kind = kind
			claims = append(claims, crowd)
		}
	}
	for _, tag := range p.Tags[:min(len(p.Tags), leadingTags)] {
		burst := judge.Claim{Method: p.Evidence.Method, Kind: event.Topic, Subject: counts.Subject{Tag: tag}, Span: span}
		claims = append(claims, burst)
		if crowd.Subject.Local() {
			burst.Subject.Square = crowd.Subject.Square
			claims = append(claims, burst)
		}
	}
	return claims
}

// evidence lists each method that saw an event, in the order of Methods.
func (o Options) evidence(t *track.Track, e *event.Event, proposals []paper.Proposal) (evidence []event.Evidence) {
	for _, name := range Methods() {
		own := slices.IndexFunc(t.Parts, func(p track.Part) bool { return p.Method == name })
		agrees := slices.IndexFunc(proposals, func(p paper.Proposal) bool { return supports(&p, e) && p.Evidence.Method == name })
		switch {
		case agrees >= 0 && o.uses(name):
			evidence = append(evidence, proposals[agrees].Evidence)
		case own >= 0 && name == scan.Name:
			evidence = append(evidence, event.Evidence{Method: name, Detail: detail(&t.Parts[own])})
		case own >= 0:
			evidence = append(evidence, event.Evidence{Method: name})
		}
	}
	return evidence
}

func detail(p *track.Part) string {
	where := "in the whole region"
	if p.Subject.Local() {
		where = fmt.Sprintf("in a square of %.0f m", p.Subject.Square.Metres())
	}
	if p.Word != "" {
		where = fmt.Sprintf("uses of %q %s", p.Word, where)
	} else if p.Tagged() {
		where = fmt.Sprintf("uses of #%s %s", p.Subject.Tag, where)
	}
	return fmt.Sprintf("%.0f %s against %.1f, over %g h", p.Observed, where, p.Forecast.Mean(), float64(p.Span.Len())/clock.SlotsPerHour)
}

// supports reports whether a method's claim is about the event.
func supports(p *paper.Proposal, e *event.Event) bool {
	const slackMetres = 2 * counts.CellMetres
	switch {
	case p.End <= e.Start.Unix() || p.Start >= e.End.Unix() || p.Kind.Sign()*e.Kind.Sign() < 0:
		return false
	case p.RadiusM > 0:
		return e.Scope == event.Local && geo.Distance(p.Centre, geo.Point{Lat: e.Lat, Lon: e.Lon}) <= p.RadiusM+e.RadiusM+slackMetres
	case len(p.Tags) > 0:
		return slices.ContainsFunc(p.Tags, func(tag string) bool { return slices.Contains(e.Tags, tag) })
	}
	return e.Scope == event.Citywide && e.Kind != event.Topic
}

// methodStride returns of how many posts the published methods get one. Beside the scan they seldom find more, so they may cost little.
func (r *region) methodStride(rowsADay float64) int {
	if !r.options.uses(scan.Name) {
		return 1
	}
	return max(1, int(math.Round(rowsADay/float64(r.params.MethodPosts))))
}

// everyNth returns one post in so many, chosen by lot and without their texts. A count of zero is none.
func everyNth(posts *post.Posts, stride int) *post.Posts {
	sample := *posts
	sample.Text, sample.Venue, sample.Row, sample.ID = post.Lists[byte]{}, nil, nil, nil
	if stride > 1 || slices.Contains(posts.Weight, 0) {
		var rows []int32
		for i := range posts.Len() {
			if counts.LotOf(posts, i) <= math.MaxUint64/uint64(stride) && posts.WeightOf(i) > 0 {
				rows = append(rows, int32(i))
			}
		}
		sample.Keep(rows)
	}
	return &sample
}

func noteSample(proposals []paper.Proposal, stride int) []paper.Proposal {
	for i := 0; i < len(proposals) && stride > 1; i++ {
		proposals[i].Evidence.Detail += fmt.Sprintf(", in a sample of one post in %d", stride)
	}
	return proposals
}
