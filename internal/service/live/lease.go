package live

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Each region has a pinned consumer of one message, the baton. No one
// acknowledges it, so JetStream delivers it again every beat, always to the
// pinned process. When that process stops asking, the pin moves to another.
const (
	beat       = time.Second
	pinLife    = 5 * time.Second
	leaseGroup = "owners"
	// longestBackoff spaces the attempts at a region that keeps failing.
	longestBackoff = time.Minute
)

// lease runs a region's owner in this process for as long as the baton comes here.
type lease struct {
	worker   *Worker
	region   string
	consumer jetstream.Consumer

	held      bool
	stopOwner context.CancelFunc
	ownerDone chan error // nil while no owner runs
	started   time.Time
	backoff   time.Duration
	notBefore time.Time
}

func leaseName(region string) string { return "region_" + region }

func (l *lease) run(ctx context.Context) {
	defer l.release(ctx)
	share, unpinned := &l.worker.share, false
	for ctx.Err() == nil {
		if !l.held && !share.hasRoom() {
			sleep(ctx, beat/2, nil)
			continue
		}
		won, err := l.bid(ctx)
		switch {
		case errors.Is(err, jetstream.ErrPinIDMismatch):
			unpinned = true // a new leader forgets the pin too, so ask once more before giving up
			continue
		case won && !l.held && !share.take():
			l.unpin(ctx)
		case won && l.held && share.shed():
			l.held = false
			l.stop()
			l.unpin(ctx)
		case won:
			l.held = true
			l.keepOwnerRunning(ctx)
		case unpinned:
			l.drop()
		}
		unpinned = false
	}
}

// bid asks for the baton, and reports whether it came.
func (l *lease) bid(ctx context.Context) (won bool, err error) {
	if l.consumer == nil {
		l.consumer, err = l.worker.store.consumer(ctx, leaseStream, jetstream.ConsumerConfig{
			Durable: leaseName(l.region), FilterSubject: batonSubject, AckWait: beat, MemoryStorage: true,
			PriorityPolicy: jetstream.PriorityPolicyPinned, PriorityGroups: []string{leaseGroup}, PinnedTTL: pinLife,
			InactiveThreshold: time.Hour, // so that the lease of a deleted region goes away
		})
	}
	if err == nil {
		began := time.Now()
		var baton jetstream.Msg
		baton, err = pull(ctx, l.consumer, jetstream.FetchPriorityGroup(leaseGroup))
		won = baton != nil && time.Since(began) < pinLife // or this process was paused, and the baton is stale
	}
	if err != nil && !errors.Is(err, jetstream.ErrPinIDMismatch) && sleep(ctx, retryPause, nil) && l.consumerIsGone(ctx) {
		l.consumer = nil
	}
	return won, err
}

func (l *lease) consumerIsGone(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, beat/2)
	defer cancel()
	_, err := l.worker.store.js.Consumer(ctx, leaseStream, leaseName(l.region))
	return errors.Is(err, jetstream.ErrConsumerNotFound)
}

// keepOwnerRunning is called only just after the baton came, so that an owner
// which was replaced does not claim the region back.
func (l *lease) keepOwnerRunning(ctx context.Context) {
	select {
	case err := <-l.ownerDone:
		l.ended(err)
	default:
	}
	if l.ownerDone == nil && time.Now().After(l.notBefore) {
		done := make(chan error, 1)
		ctx, l.stopOwner = context.WithCancel(ctx)
		l.ownerDone, l.started = done, time.Now()
		go func() { done <- l.worker.own(ctx, l.region) }()
	}
}

func (l *lease) ended(err error) {
	l.stopOwner()
	l.ownerDone = nil
	log := l.worker.log.With("region", l.region)
	if errors.Is(err, errReplaced) || errors.Is(err, ErrNotFound) {
		log.Info("stopped judging", "cause", err)
	} else if err != nil && !errors.Is(err, context.Canceled) {
		if time.Since(l.started) > longestBackoff {
			l.backoff = 0
		}
		l.notBefore = time.Now().Add(l.backoff)
		log.Error("cannot judge the region", "error", err, "retry_in", l.backoff.String())
		l.backoff = min(2*l.backoff+beat, longestBackoff)
	}
}

func (l *lease) stop() {
	if l.ownerDone != nil {
		l.stopOwner()
		l.ended(<-l.ownerDone)
	}
}

func (l *lease) drop() {
	if l.held {
		l.held = false
		l.worker.share.held.Add(-1)
		l.stop()
	}
}

func (l *lease) release(ctx context.Context) {
	if l.held {
		l.drop()
		l.unpin(ctx)
	}
}

// unpin spares the next owner the wait for the pin to run out.
func (l *lease) unpin(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), beat)
	defer cancel()
	_ = l.worker.store.on(ctx, leaseStream, func(ctx context.Context, stream jetstream.Stream) error {
		return stream.UnpinConsumer(ctx, leaseName(l.region), leaseGroup)
	})
}
