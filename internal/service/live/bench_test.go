//go:build linux

package live

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/simulate"
)

const (
	pastDays = 63
	// settling outlasts the store's cache of the files that it has just written, as the time between slots does.
	settling = 20 * time.Second
)

func usage() (cpu time.Duration, peakMB float64) {
	var used syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), float64(used.Maxrss) * 1024 / 1e6
}

// BenchmarkRegions runs regions of 20,000 posts a day slot by slot, all in step
// and across their midnight. Each starts from its own copy of the snapshot that
// nine weeks of such a city leave, which spares loading 250 million posts.
func BenchmarkRegions(b *testing.B) {
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay = pastDays+2, 20_000
	posts := must(simulate.City(b.Context(), options)).Posts
	random := rand.New(rand.NewPCG(1, 1))
	for range posts.Len() {
		posts.ID = append(posts.ID, random.Uint64())
	}
	now := time.Unix(clock.New(options.Zone).Midnight(options.Start+pastDays), 0).Add(-3 * throng.Slot)

	b.Run("10-for-a-day", func(b *testing.B) {
		for b.Loop() {
			f := fleet{b: b, regions: 10, posts: posts, now: now}
			before := heapMB()
			f.run(96, func() { b.ReportMetric((heapMB()-before)/10, "heap-MB/region") })
			b.ReportMetric(f.cpu.Seconds()/10, "cpu-s/region-day")
			b.ReportMetric(f.snapshotMB, "snapshot-MB")
		}
	})
	b.Run("200-for-two-hours", func(b *testing.B) {
		for b.Loop() {
			f := fleet{b: b, regions: 200, posts: posts, now: now}
			posts = nil
			f.run(8, func() {
				const idling = 10 * time.Second
				before, _ := usage()
				time.Sleep(idling)
				after, _ := usage()
				b.ReportMetric((after-before).Seconds()/idling.Seconds(), "idle-cores")
				b.ReportMetric(heapMB(), "heap-MB")
				b.ReportMetric(float64(f.Worker.Parked()), "parked")
			})
			_, peak := usage()
			b.ReportMetric(peak, "peak-MB")
			b.ReportMetric(f.slowest.Seconds(), "slowest-slot-s")
			b.ReportMetric(f.longestWork.Seconds(), "until-rest-s")
			b.ReportMetric(f.cpu.Seconds()/8, "cpu-s/slot")
		}
	})
}

func heapMB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

// fleet is one service whose regions are all sent the same posts.
type fleet struct {
	*Service
	b       *testing.B
	regions int
	posts   *throng.Posts
	now     time.Time

	cpu, slowest, longestWork time.Duration
	snapshotMB                float64
}

// run measures so many slots after the one that starts the regions, and then calls atEnd.
func (f *fleet) run(slots int, atEnd func()) {
	f.Service = must(Open(f.b.Context(), optionsIn(f.b.TempDir())))
	defer f.Close()
	f.seed()
	f.posts = post.Concat(f.posts.Between(f.now.Unix(), math.MaxInt64)) // the past would count as the server's memory
	var work sync.WaitGroup
	defer work.Wait()
	ctx, stop := context.WithCancel(f.b.Context())
	defer stop()
	work.Go(func() { f.Worker.Run(ctx) })
	f.runSlot()
	f.awaitRest()
	before, _ := usage()
	for range slots {
		began := time.Now()
		f.runSlot()
		f.slowest = max(f.slowest, time.Since(began))
		f.awaitRest()
		f.longestWork = max(f.longestWork, time.Since(began))
	}
	after, _ := usage()
	f.cpu = after - before
	time.Sleep(settling)
	atEnd()
}

// seed judges one region's past, and stores its state as that of every region.
func (f *fleet) seed() {
	ctx := f.b.Context()
	must(0, f.Regions.Put(ctx, "model", []byte(manualRegion)))
	for day := f.now.AddDate(0, 0, -pastDays); day.Before(f.now); day = day.AddDate(0, 0, 1) {
		must(0, sendSpan(f.b, f.Service, "model", f.posts, day, day.AddDate(0, 0, 1)))
	}
	model := must(f.Worker.newOwner(ctx, "model"))
	must(0, errors.Join(model.restore(ctx), model.catchUp(ctx), f.Regions.Delete(ctx, "model")))
	for i := range f.regions {
		name := fmt.Sprint("city-", i)
		must(0, f.Regions.Put(ctx, name, []byte(manualRegion)))
		o := must(f.Worker.newOwner(ctx, name))
		o.detector, o.repeats = model.detector, model.repeats
		must(0, o.snapshot(ctx))
		// A log that has run for weeks ends anywhere in a file, which each write brings into memory.
		for range i % 8 {
			filler := must(jsonMessage(logSubject(name), map[string]string{"padding": strings.Repeat(" ", 500_000)}))
			filler.Header.Set(kindKey, kindSettings)
			must(f.store.put(ctx, filler))
		}
		f.snapshotMB = float64(o.claim.Snapshot.Bytes) / 1e6
	}
}

// runSlot returns when every region has judged the next slot.
func (f *fleet) runSlot() {
	var senders errgroup.Group
	senders.SetLimit(16)
	for i := range f.regions {
		senders.Go(func() error {
			return sendSpan(f.b, f.Service, fmt.Sprint("city-", i), f.posts, f.now, f.now.Add(throng.Slot))
		})
	}
	must(0, senders.Wait())
	for i := 0; i < f.regions; {
		region := must(f.Reports.Region(f.b.Context(), fmt.Sprint("city-", i)))
		if region.Problem != "" {
			f.b.Fatal(region.Problem)
		} else if region.Backlog == 0 {
			i++
		}
	}
	f.now = f.now.Add(throng.Slot)
}

// awaitRest stands for the quarter hour between slots, in which owners do their chores.
func (f *fleet) awaitRest() {
	for quiet := 0; quiet < 10; time.Sleep(20 * time.Millisecond) {
		quiet++
		if len(f.Worker.pace.chores) > 0 && len(f.Worker.pace.saving) == 0 {
			quiet = 0
		}
	}
}
