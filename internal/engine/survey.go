package engine

import (
	"context"
	"slices"

	"github.com/throng/throng/internal/event"
	"github.com/throng/throng/internal/geo"
	"github.com/throng/throng/internal/method"
	"github.com/throng/throng/internal/post"
)

// Survey returns the gaps and pile-ups that Archive would find, without looking for events.
func Survey(ctx context.Context, name string, in method.Input) ([]event.Gap, []geo.Point, error) {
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
