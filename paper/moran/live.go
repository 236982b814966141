package moran

import (
	"context"
	"errors"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/internal/gobs"
	"github.com/throng/throng/paper/topics"
	"github.com/throng/throng/post"
)

const (
	historyDays = 84 // of each series
	sampleDays  = 28 // from which topics are fitted
	refitDays   = 7
)

// memory is what the proposer keeps from day to day. Its fields are exported for gob.
type memory struct {
	Samples  []tagSample // oldest first
	SinceFit int         // days with posts
	All      track
	Topics   []track
}

// track is a topic and its recent days.
type track struct {
	Tags       []string
	GEI, Share []float64
}

func (p *proposer) Day(ctx context.Context, date event.Date, in paper.Input) ([]paper.Proposal, error) {
	if in.Posts.Len() == 0 {
		return nil, nil
	}
	net, err := newFishnet(in, DefaultOptions())
	if errors.Is(err, errTooManyCells) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// Until there is a week of samples, each new day teaches too much to wait.
	if p.SinceFit >= refitDays || len(p.Samples) < refitDays {
		if err := p.refit(ctx); err != nil {
			return nil, err
		}
	}
	local, s := clock.New(in.Zone), newSheet(net, in.Posts, p.subjects(in.Posts))
	s.fill(local.Midnight(date), local.Midnight(date+1))
	if s.total == 0 {
		return nil, nil
	}
	claims := p.All.extend(s.field(0))
	for i := range p.Topics {
		claims = append(claims, p.Topics[i].extend(s.field(i+1))...)
	}
	p.Samples = keepLast(append(p.Samples, sampleTags(in.Posts)), sampleDays)
	p.SinceFit++
	return s.propose(claims), nil
}

func keepLast[T any](list []T, n int) []T { return slices.Delete(list, 0, max(len(list)-n, 0)) }

// topicOfName returns the topic, from 1, of each tag that has one.
func (m *memory) topicOfName() map[string]int32 {
	topicOf := map[string]int32{}
	for i, topic := range m.Topics {
		for _, tag := range topic.Tags {
			topicOf[tag] = int32(i + 1)
		}
	}
	return topicOf
}

// subjects looks up only the tags in use, since the names may be those of a whole archive.
func (m *memory) subjects(posts *post.Posts) subjects {
	s := subjects{ofTag: make(topics.Assignment, len(posts.TagNames)), topics: len(m.Topics), all: true, vague: post.Coarse}
	topicOf, asked := m.topicOfName(), make([]bool, len(posts.TagNames))
	for _, tag := range posts.Tags.All() {
		if !asked[tag] {
			s.ofTag[tag], asked[tag] = topicOf[posts.TagNames[tag]], true
		}
	}
	return s
}

// extend adds a day to the track, and returns the claims about that day.
func (t *track) extend(f *field) (claims []claim) {
	options, gei := DefaultOptions(), 0.0
	if f.pattern != nil {
		gei = eventIndex(f.pattern.Global().I, options.Scale)
	}
	t.GEI = keepLast(append(t.GEI, gei), historyDays)
	t.Share = keepLast(append(t.Share, f.share()), historyDays)
	return append(lastClaim(claim{slot: f.series}, t.GEI, f.count),
		lastClaim(claim{slot: f.series, share: true}, t.Share, f.counts[f.series])...)
}

// lastClaim tests a series for whether its last value, with so many posts behind it, is an outlier.
func lastClaim(kind claim, values []float64, lastPosts int) []claim {
	series, posts := make([]*float64, len(values)), make([]int, len(values))
	for i := range values {
		series[i] = &values[i]
	}
	if values[len(values)-1] <= medianOfKnown(series) {
		return nil // which spares the test on half of all days
	}
	posts[len(posts)-1] = lastPosts // earlier days have none, so they yield no claim
	return claimsOf(kind, series, posts)
}

func (p *proposer) MarshalBinary() ([]byte, error) { return gobs.Save(p.memory) }

func (p *proposer) UnmarshalBinary(data []byte) error { return gobs.Restore(data, &p.memory) }
