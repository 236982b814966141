//go:build linux

package live

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/simulate"
)

func usage() (cpu time.Duration, peakMB float64) {
	var used syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), float64(used.Maxrss) * 1024 / 1e6
}

// BenchmarkManyRegions runs 200 regions of 20,000 posts a day through one day,
// slot by slot and all in step. Each starts from its own copy of the snapshot
// that nine weeks of such a city leave, which spares loading 250 million posts.
func BenchmarkManyRegions(b *testing.B) {
	const regions, pastDays = 200, 63
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay = pastDays+2, 20_000
	posts := must(simulate.City(b.Context(), options)).Posts
	random := rand.New(rand.NewPCG(1, 1))
	posts.ID = nil
	for range posts.Len() {
		posts.ID = append(posts.ID, random.Uint64())
	}
	first := time.Unix(posts.Time[0], 0).Truncate(throng.Slot).Add(12 * time.Hour)
	now := first.AddDate(0, 0, pastDays)
	day := posts.Between(now.Unix(), now.AddDate(0, 0, 1).Unix())

	for b.Loop() {
		s := must(Open(b.Context(), optionsIn(b.TempDir())))
		snapshotBytes := seed(b, s, regions, posts, first, now)
		ctx, stop := context.WithCancel(b.Context())
		var work sync.WaitGroup
		began := time.Now()
		work.Go(func() { s.Work(ctx) })
		runSlot(b, s, regions, day, now)
		b.ReportMetric(time.Since(began).Seconds(), "start-s")

		cpuBefore, _ := usage()
		var slowest time.Duration
		for slot := now.Add(throng.Slot); slot.Before(now.AddDate(0, 0, 1)); slot = slot.Add(throng.Slot) {
			began := time.Now()
			runSlot(b, s, regions, day, slot)
			slowest = max(slowest, time.Since(began))
		}
		cpuBusy, _ := usage()
		const settling, idling = 10 * time.Second, 20 * time.Second
		time.Sleep(settling)
		cpuSettled, _ := usage()
		time.Sleep(idling)
		cpuIdle, _ := usage()
		stop()
		work.Wait()
		s.Close()

		_, peak := usage()
		b.ReportMetric(peak, "peak-MB")
		b.ReportMetric(slowest.Seconds(), "slowest-slot-s")
		b.ReportMetric((cpuBusy-cpuBefore).Seconds()/regions, "cpu-s/region-day")
		b.ReportMetric((cpuIdle-cpuSettled).Seconds()/idling.Seconds(), "idle-cores")
		b.ReportMetric(float64(snapshotBytes)/regions/1e6, "snapshot-MB")
	}
}

// seed judges one region's past, and stores its state as that of every region.
func seed(b *testing.B, s *Service, regions int, posts *throng.Posts, first, now time.Time) (bytes uint64) {
	ctx := b.Context()
	must(0, s.PutRegion(ctx, "model", []byte(manualRegion)))
	for day := first; day.Before(now); day = day.AddDate(0, 0, 1) {
		must(0, sendSpan(b, s, "model", posts, day, day.AddDate(0, 0, 1)))
	}
	model := must(s.newOwner(ctx, "model"))
	must(0, errors.Join(model.restore(ctx), model.catchUp(ctx), s.DeleteRegion(ctx, "model")))
	for i := range regions {
		name := fmt.Sprint("city-", i)
		must(0, s.PutRegion(ctx, name, []byte(manualRegion)))
		o := must(s.newOwner(ctx, name))
		o.detector, o.repeats = model.detector, model.repeats
		must(0, o.snapshot(ctx))
	}
	return must(s.store.state(ctx, snapshotStream, "")).Bytes
}

// runSlot returns when every region has judged the slot.
func runSlot(b *testing.B, s *Service, regions int, posts *throng.Posts, slot time.Time) {
	var senders errgroup.Group
	senders.SetLimit(16)
	for i := range regions {
		senders.Go(func() error { return sendSpan(b, s, fmt.Sprint("city-", i), posts, slot, slot.Add(throng.Slot)) })
	}
	must(0, senders.Wait())
	for i := 0; i < regions; {
		region := must(s.Region(b.Context(), fmt.Sprint("city-", i)))
		if region.Problem != "" {
			b.Fatal(region.Problem)
		} else if region.Backlog == 0 {
			i++
		}
	}
}
