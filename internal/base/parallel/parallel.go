// Package parallel spreads independent work over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Workers returns how many goroutines For uses.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls do for each item below n, and stops at the first error or when ctx
// ends. Calls with the same worker, a number below Workers, never overlap, so it
// can index scratch space.
func For(ctx context.Context, n int, do func(worker, item int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for worker := range min(Workers(), n) {
		group.Go(func() error {
			for item := int(next.Add(1) - 1); item < n; item = int(next.Add(1) - 1) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(worker, item); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Parts cuts n items into a run for each worker, calls do for all the runs at
// once, and returns their results in order. It is for work too short to cancel.
func Parts[T any](n int, do func(from, to int) T) []T {
	const fewest = 1 << 14
	results := make([]T, min(Workers(), n/fewest+1))
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = do(i*n/len(results), (i+1)*n/len(results)) })
	}
	group.Wait()
	return results
}

// Each is For, for a few jobs that cannot fail and are too short to cancel. The caller is one of the workers.
func Each(n int, do func(item int)) {
	var next atomic.Int64
	work := func() {
		for item := int(next.Add(1) - 1); item < n; item = int(next.Add(1) - 1) {
			do(item)
		}
	}
	var helpers sync.WaitGroup
	for range min(Workers(), n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}
