package engine

import (
	"context"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// Survey returns the gaps and pile-ups that Archive would find, without looking for events.
func Survey(ctx context.Context, name string, in paper.Input) ([]event.Gap, []geo.Point, error) {
	a := newArchive(name, in, Options{})
	pileUps := a.pileUps(ctx, in.Posts)
	a.start(in.Posts, wholeDays(in.Posts))
	// Gaps go by time and source alone, so spare the counting of places, people and tags.
	bare := *in.Posts
	bare.Author, bare.Tags, bare.Flags = nil, post.Lists[int32]{}, slices.Repeat([]post.Flag{post.Coarse}, bare.Len())
	a.count(ctx, &bare)
	a.FindOutages()
	return a.gaps(), pileUps, ctx.Err()
}
