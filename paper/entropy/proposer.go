package entropy

import (
	"context"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/paper/internal/gobs"
)

// historyDays is how many days of scores the live threshold is fitted to.
const historyDays = 365

type proposer struct {
	options Options
	kept    kept
}

// kept holds places, not cells, because the grid may move from day to day.
type kept struct {
	Stops   []Stop   // of the dates that the next days' windows reach
	Changes []change // of the scored dates that the threshold is fitted to
}

type change struct {
	Date event.Date
	Bits float64
}

// NewProposer returns the method as a proposer. It proposes the hours in which
// entropy moved on each anomalous day that is no echo.
func NewProposer() paper.Proposer { return &proposer{options: DefaultOptions()} }

func (p *proposer) Archive(ctx context.Context, in paper.Input) ([]paper.Proposal, error) {
	if in.Posts.Len() == 0 {
		return nil, nil
	}
	track, err := Follow(ctx, in, p.options)
	if err != nil {
		return nil, err
	}
	analysis := Score(track, in, p.options)
	return paper.Proposals(analysis.Findings(in.Extent.Plane.Origin)), nil
}

func (p *proposer) Day(ctx context.Context, date event.Date, in paper.Input) ([]paper.Proposal, error) {
	in = in.On(date)
	if in.Posts.Len() == 0 {
		return nil, nil
	}
	today, err := Follow(ctx, in, p.options)
	if err != nil {
		return nil, err
	}
	// A second window's worth tells a weekday that missed a week from one that has just begun.
	first := date - event.Date(2*7*p.options.Weeks)
	p.kept.Stops = append(slices.DeleteFunc(p.kept.Stops, func(stop Stop) bool { return stop.Date < first }), today.Stops...)
	weekday := slices.DeleteFunc(slices.Clone(p.kept.Stops), func(stop Stop) bool { return (date-stop.Date)%7 != 0 })
	analysis := Score(Track{First: first, Last: date, Until: midnight(date + 1), Stops: weekday}, in, p.options)

	analysis.Days = analysis.Days[len(analysis.Days)-1:] // the earlier ones have had their turn
	p.kept.judge(&analysis.Days[0], p.options.Weeks)
	return paper.Proposals(analysis.Findings(in.Extent.Plane.Origin)), nil
}

// judge ranks a day among the earlier ones, and remembers its change.
func (k *kept) judge(day *Day, weeks int) {
	first := day.Date - historyDays + 1
	k.Changes = slices.DeleteFunc(k.Changes, func(c change) bool { return c.Date < first })
	if day.Score == nil {
		return
	}
	k.Changes = append(k.Changes, change{day.Date, day.Change})
	days, ranked := make([]Day, historyDays), make([]*paper.RankedDay, len(k.Changes))
	for i, c := range k.Changes {
		past := &days[c.Date-first]
		past.Date, past.Change, past.Score = c.Date, c.Bits, new(math.Abs(c.Bits))
		ranked[i] = &past.RankedDay
	}
	paper.Rank(ranked, paper.Exponential)
	markEchoes(days, weeks)
	day.Anomalous, day.EchoOf = days[historyDays-1].Anomalous, days[historyDays-1].EchoOf
}

func (p *proposer) MarshalBinary() ([]byte, error) { return gobs.Save(p.kept) }

func (p *proposer) UnmarshalBinary(data []byte) error { return gobs.Restore(data, &p.kept) }
