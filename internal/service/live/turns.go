package live

import (
	"context"
	"runtime"
	"sync/atomic"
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

// pace bounds how many detectors judge, are restored and are saved at once, and so their scratch memory.
type pace struct {
	judging, waking, saving, chores turns
	// lastJudged and lastSaved are when any region last was, in Unix nanoseconds.
	lastJudged, lastSaved atomic.Int64
}

// newPace leaves room for live regions beside a few that load history.
func newPace() *pace {
	cores := runtime.GOMAXPROCS(0)
	return &pace{judging: make(turns, cores+2), waking: make(turns, cores+1), saving: make(turns, (cores+1)/2), chores: make(turns, (cores+1)/2)}
}

// choresTurn lets a region do its chores, unless others have just been judged: more of them may be about to be.
func (p *pace) choresTurn() (leave func(), ok bool) {
	const lull = 20 * time.Millisecond
	if time.Since(time.Unix(0, p.lastJudged.Load())) < lull {
		return nil, false
	}
	return p.chores.tryEnter()
}

// maySave spaces the snapshots that can wait, since JetStream holds each in memory for a while.
func (p *pace) maySave() bool { return time.Since(time.Unix(0, p.lastSaved.Load())) > time.Second }
