package clusters

import (
	"context"
	"slices"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/internal/gobs"
)

// Live, a day is compared with the same weekday of the last keptWeeks weeks. Its
// own posts set no fence, so it can do with fewer weeks than an archive.
const keptWeeks, leastKeptWeeks = 4, 3

type proposer struct {
	options Options
	kept    struct{ Days []packedDay }
}

// NewProposer returns the method as a proposer. It proposes each day's strongest runs of outliers.
func NewProposer() paper.Proposer { return &proposer{options: DefaultOptions()} }

func (p *proposer) Archive(ctx context.Context, in paper.Input) ([]paper.Proposal, error) {
	if in.Posts.Len() == 0 {
		return nil, nil
	}
	analysis, err := Analyse(ctx, in, p.options)
	if err != nil {
		return nil, err
	}
	return paper.Proposals(analysis.Findings(in, p.options)), nil
}

func (p *proposer) Day(ctx context.Context, date event.Date, in paper.Input) ([]paper.Proposal, error) {
	in = in.On(date)
	p.kept.Days = slices.DeleteFunc(p.kept.Days, func(day packedDay) bool { return day.Date < date-7*keptWeeks })
	slots := placedSlots(in, p.options)
	if len(slots) == 0 {
		return nil, nil
	}
	proposals, err := p.compare(ctx, date, in)
	if err == nil {
		p.kept.Days = append(p.kept.Days, pack(in.Posts, slots, paper.Vague(p.options.Slot)))
	}
	return proposals, err
}

// compare tests one day's posts against references from the days that were kept.
func (p *proposer) compare(ctx context.Context, date event.Date, today paper.Input) ([]paper.Proposal, error) {
	weeks := slices.DeleteFunc(slices.Clone(p.kept.Days), func(day packedDay) bool { return (date-day.Date)%7 != 0 })
	if len(weeks) < leastKeptWeeks {
		return nil, nil
	}
	in := today
	in.Posts = unpack(weeks, today.Posts, paper.Vague(p.options.Slot))
	options := p.options
	options.MinWeeks, options.TestFrom = leastKeptWeeks, time.Unix(int64(date)*clock.SecondsPerDay, 0).UTC()
	analysis, err := analyse(ctx, in, options, placedSlots(in, options))
	if err != nil {
		return nil, err
	}
	return paper.Proposals(analysis.Findings(today, options)), nil
}

func (p *proposer) MarshalBinary() ([]byte, error) { return gobs.Save(p.kept) }

func (p *proposer) UnmarshalBinary(data []byte) error { return gobs.Restore(data, &p.kept) }
