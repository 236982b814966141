package push

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/pack"
)

// Comparison counts how a file's rows stand to the posts that a region had.
type Comparison struct {
	// Held counts the rows that the region had, which are not sent.
	Held int
	// Twins counts those that equal one of its posts, but are sent as other posts.
	Twins int
	// LeftOut counts those that it may have had or not, since their time is judged and
	// that part of its log has expired or been lost. They all lie before LeftOutBefore.
	LeftOut       int
	LeftOutBefore time.Time
}

// plan is a file's posts, each with an id, and which of them not to send.
type plan struct {
	Comparison
	posts *throng.Posts
	omit  []bool
	late  bool
}

// wanted returns those of some rows that are to be sent.
func (p *plan) wanted(from, to int) *throng.Posts {
	if !slices.Contains(p.omit[from:to], true) {
		return p.posts.Slice(from, to)
	}
	var rows []int32
	for i := from; i < to; i++ {
		if !p.omit[i] {
			rows = append(rows, int32(i))
		}
	}
	return p.posts.Select(rows)
}

// newPlan compares the file with the region's log. The server's own memory of ids would not do: it is short.
func newPlan(ctx context.Context, c *client.Client, remote api.Region, file *throng.Posts, late bool) (*plan, error) {
	named, ids := *file, idsOf(file)
	p := &plan{late: late, posts: &named, omit: make([]bool, file.Len())}
	if remote.Posts > 0 {
		if err := p.compare(ctx, c, remote, ids); err != nil {
			return nil, err
		}
	}
	named.ID = slices.Clone(ids.common)
	for i := range named.ID {
		if ids.atEdge(i) || p.Twins > 0 {
			named.ID[i] = ids.private(i)
		}
	}
	return p, nil
}

func (p *plan) compare(ctx context.Context, c *client.Client, remote api.Region, ids ids) error {
	from, to := ids.file.Search(remote.First.Unix()), ids.file.Search(remote.Last.Unix()+1)
	if from == to {
		return nil
	}
	// The hour on either side is for posts whose time has been corrected.
	packs, holes, err := c.Packs(ctx, remote.Name, time.Unix(ids.file.Time[from]-hourSeconds, 0), time.Unix(ids.file.Time[to-1]+hourSeconds, 0))
	if err != nil {
		return err
	}
	stored, err := storedTraces(packs)
	if err != nil {
		return err
	}
	rows, err := fileTraces(ctx, c, ids, from, to)
	if err != nil {
		return err
	}
	const sampleRows = 50_000
	sample := ids.file.Slice(max(0, from-sampleRows), min(ids.file.Len(), from+sampleRows))
	p.Twins = match(rows, stored, twinRateOf(tracesOf(sample), byContent))
	for i, row := range rows {
		at := time.Unix(row.time, 0).In(remote.Last.Location())
		switch {
		case row.paired:
			p.Held++
		case !p.late && remote.JudgedUntil != nil && at.Before(*remote.JudgedUntil) && inHole(holes, at):
			p.LeftOut++
			p.LeftOutBefore = at.Add(time.Second)
		default:
			continue
		}
		p.omit[from+i] = true
	}
	return nil
}

// inHole allows for the slot that a push leaves open, whose posts come before the watermark at its start.
func inHole(holes []api.Hole, at time.Time) bool {
	return slices.ContainsFunc(holes, func(hole api.Hole) bool { return !at.Before(hole.Start) && at.Before(hole.End.Add(throng.Slot)) })
}

// storedTraces returns the traces in time order, and those of one second in the order in which they came.
func storedTraces(packs [][]byte) (stored []*trace, err error) {
	for _, packed := range packs {
		posts, err := pack.Decode(packed)
		if err != nil {
			return nil, err
		}
		stored = append(stored, tracesOf(posts)...)
	}
	slices.SortStableFunc(stored, func(a, b *trace) int { return cmp.Compare(a.time, b.time) })
	return stored, nil
}

// fileTraces returns the traces that some of a file's rows would have on the server.
func fileTraces(ctx context.Context, c *client.Client, ids ids, from, to int) (rows []*trace, err error) {
	posts := ids.file.Slice(from, to)
	private := make([]uint64, posts.Len())
	for i := range private {
		private[i] = ids.private(from + i)
	}
	posts.ID, err = c.Keyed(ctx, private)
	if err != nil {
		return nil, err
	}
	posts.Author, err = c.Keyed(ctx, posts.Author)
	if err != nil {
		return nil, err
	}
	rows = tracesOf(posts)
	for i, row := range rows {
		row.madeUpID = !hasID(ids.file, from+i)
	}
	return rows, nil
}
