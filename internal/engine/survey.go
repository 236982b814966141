package engine

import (
	"context"

	"github.com/throng/throng/internal/event"
	"github.com/throng/throng/internal/geo"
	"github.com/throng/throng/internal/method"
)

// Survey returns the gaps and pile-ups that Archive would find, without looking for events.
func Survey(ctx context.Context, name string, in method.Input) ([]event.Gap, []geo.Point, error) {
	a := newArchive(name, in, Options{})
	pileUps := a.pileUps(ctx, in.Posts)
	a.start(in.Posts, wholeDays(in.Posts))
	a.count(ctx, in.Posts)
	a.FindOutages()
	return a.gaps(), pileUps, ctx.Err()
}
