package live

import (
	"context"
	"time"
)

// turns lets a few goroutines at a time do one kind of work.
type turns chan struct{}

func (t turns) enter(ctx context.Context) (leave func(), err error) {
	select {
	case t <- struct{}{}:
		return func() { <-t }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t turns) tryEnter() (leave func(), ok bool) {
	select {
	case t <- struct{}{}:
		return func() { <-t }, true
	default:
		return nil, false
	}
}

// choresTurn lets a region do its chores, unless others have just been judged: more of them may be about to be.
func (s *Service) choresTurn() (leave func(), ok bool) {
	const lull = 20 * time.Millisecond
	if time.Since(time.Unix(0, s.lastJudged.Load())) < lull {
		return nil, false
	}
	return s.chores.tryEnter()
}

// maySave spaces the snapshots that can wait, since JetStream holds each in memory for a while.
func (s *Service) maySave() bool { return time.Since(time.Unix(0, s.lastSaved.Load())) > time.Second }
