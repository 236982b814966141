package live

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Worker judges this process's share of the regions.
type Worker struct {
	// Beside, if it is set before Run, runs for as long as this process owns a region.
	Beside func(ctx context.Context, region string)

	name, dir string
	log       *slog.Logger
	store     *store
	regions   *Regions
	logs      *Logs
	events    *Events

	share  share
	budget budget
	pace   *pace
}

// share is this process's part of the regions. JetStream does not balance pins,
// so each process asks for none beyond an even share, and gives back any over it.
type share struct{ regions, workers, held atomic.Int64 }

func (s *share) limit() int64 {
	workers := max(1, s.workers.Load())
	return (s.regions.Load() + workers - 1) / workers
}

func (s *share) hasRoom() bool { return s.held.Load() < s.limit() }

// take counts one more region, if there is room.
func (s *share) take() bool {
	if s.held.Add(1) > s.limit() {
		s.held.Add(-1)
		return false
	}
	return true
}

// shed counts one region fewer, if there are too many.
func (s *share) shed() bool {
	held := s.held.Load()
	return held > s.limit() && s.held.CompareAndSwap(held, held-1)
}

// Share returns how many regions this process judges, and how many processes are at work.
func (w *Worker) Share() (regions, workers int) {
	return int(w.share.held.Load()), int(max(1, w.share.workers.Load()))
}

// Run judges regions until ctx ends, and then hands them back.
func (w *Worker) Run(ctx context.Context) {
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() { w.answerRoll(ctx) })
	if w.store.embedded != nil {
		group.Go(func() { w.store.embedded.mend(ctx) })
	}
	leases, bell := map[string]context.CancelFunc{}, w.store.bell(ctx, regionPrefix+"*")
	for ok := true; ok; ok = sleep(ctx, pollEvery, bell) {
		w.events.forgetIdle()
		names, err := w.regions.names(ctx)
		if err != nil {
			continue
		}
		w.share.regions.Store(int64(len(names)))
		for _, name := range names {
			if leases[name] == nil {
				leaseCtx, cancel := context.WithCancel(ctx)
				leases[name] = cancel
				group.Go(func() { (&lease{worker: w, region: name}).run(leaseCtx) })
			}
		}
		for name, cancel := range leases {
			if _, found := slices.BinarySearch(names, name); !found {
				cancel()
				delete(leases, name)
			}
		}
	}
}

// answerRoll keeps one request waiting on a consumer that never has a message.
// The number of requests waiting there is JetStream's own count of the processes.
func (w *Worker) answerRoll(ctx context.Context) {
	for ; ctx.Err() == nil; sleep(ctx, retryPause, nil) {
		roll, err := w.store.consumer(ctx, leaseStream, jetstream.ConsumerConfig{Durable: "roll", FilterSubject: rollSubject, MemoryStorage: true})
		for err == nil {
			count := time.AfterFunc(pollEvery/4, func() { w.countWorkers(ctx) })
			_, err = pull(ctx, roll)
			count.Stop()
		}
	}
}

func (w *Worker) countWorkers(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, beat)
	defer cancel()
	if roll, err := w.store.js.Consumer(ctx, leaseStream, "roll"); err == nil {
		w.share.workers.Store(int64(roll.CachedInfo().NumWaiting))
	}
}
