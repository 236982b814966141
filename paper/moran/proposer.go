package moran

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/topics"
)

const (
	proposalsADay = 5 // of each of the two sorts
	fewestDays    = 7 // in a series, for its outliers to be proposed
)

// proposer offers two sorts of outlier from one topic model: days on which a
// topic gathered at a place, and days on which it had a large share of the posts.
type proposer struct{ memory }

// NewProposer returns the method as the engine uses it, with the default settings.
func NewProposer() paper.Proposer { return new(proposer) }

// proposerTopics leaves heavy posters to the engine, which cleans the posts, and
// keeps the network small.
func proposerTopics() topics.Options {
	options := topics.DefaultOptions()
	options.KeepHeavyPosters, options.MaxTags, options.Runs = true, 5000, 1
	return options
}

func (p *proposer) Archive(ctx context.Context, in paper.Input) ([]paper.Proposal, error) {
	if in.Posts.Len() == 0 {
		return nil, nil
	}
	model, err := topics.Fit(ctx, in.Posts, proposerTopics(), nil)
	if err != nil {
		return nil, err
	}
	a, err := Analyse(ctx, in, model, append(model.Largest(), AllPosts(model)), DefaultOptions(), nil)
	if errors.Is(err, errTooManyCells) || errors.Is(err, errTooManySegments) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	claims := make([][]claim, len(a.Segments))
	for _, series := range a.Series {
		for _, c := range series.claims() {
			claims[c.segment] = append(claims[c.segment], c)
		}
	}
	proposals := make([][]paper.Proposal, len(a.Segments))
	err = a.eachSegment(ctx, func(segment int) bool { return claims[segment] != nil }, func(segment int, s *sheet) {
		proposals[segment] = s.propose(claims[segment])
	})
	return slices.Concat(proposals...), err
}

// claim is a high outlier in a series of GEI or of shares.
type claim struct {
	slot, segment int
	share         bool
	value, usual  float64
	deviate       float64 // R of the ESD test
}

func (s *Series) claims() []claim {
	gathered := claimsOf(claim{slot: s.slot}, s.GEI, s.Posts)
	if s.slot == 0 {
		return gathered
	}
	return append(gathered, claimsOf(claim{slot: s.slot, share: true}, s.shares, s.counts)...)
}

func claimsOf(kind claim, series []*float64, posts []int) (claims []claim) {
	options := DefaultOptions()
	if values, _ := known(series); len(values) < fewestDays {
		return nil
	}
	kind.usual = medianOfKnown(series)
	for _, step := range testESD(series, options) {
		if step.counts(posts, options.MinPosts) {
			kind.segment, kind.value, kind.deviate = step.Segment, *series[step.Segment], step.R
			claims = append(claims, kind)
		}
	}
	return claims
}

// propose turns the strongest of the sheet's claims into proposals.
func (s *sheet) propose(claims []claim) []paper.Proposal {
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Compare(b.deviate, a.deviate) })
	var gatherings, shares []paper.Proposal
	for _, c := range claims {
		switch {
		case c.share && len(shares) < proposalsADay:
			shares = s.appendShare(shares, c)
		case !c.share && len(gatherings) < proposalsADay:
			gatherings = s.appendGathering(gatherings, c)
		}
	}
	return append(gatherings, shares...)
}

func (s *sheet) appendGathering(proposals []paper.Proposal, c claim) []paper.Proposal {
	spot := s.field(c.slot).spot(DefaultOptions().SpotShare)
	if spot == nil {
		return proposals
	}
	return append(proposals, spot.proposal(c.value, c.usual, s.from, s.to))
}

func (s *sheet) appendShare(proposals []paper.Proposal, c claim) []paper.Proposal {
	tags := s.leadingTags(c.slot, s.rows)
	if len(tags) == 0 {
		return proposals
	}
	detail := fmt.Sprintf("the topic of #%s had %.1f%% of the day's posts, usually %.1f%%", tags[0], 100*c.value, 100*c.usual)
	return append(proposals, paper.Proposal{
		Evidence: event.Evidence{Method: "topics", Detail: detail}, Kind: event.Topic,
		Start: s.from, End: s.to, Tags: tags,
	})
}
