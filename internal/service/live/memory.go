package live

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/throng/throng/internal/detect"
)

const (
	// heapShare is the part of Options.Memory that may be in use. The rest is
	// for garbage, the store's buffers, and the detectors that are being restored or saved.
	heapShare = 0.85
	// peakTime outlasts the buffers that the store fills when all regions close a slot together.
	peakTime = time.Minute
	// gcPercent is low because detectors are large and hold few pointers, so collecting is cheap.
	gcPercent = 30
	// longestWaking keeps a region with a long backlog from holding up the waking of others.
	longestWaking = 30 * time.Second
)

// budget decides when a detector is parked: dropped between two watermarks, to
// be restored from its snapshot and the log. That costs time, and bounds memory.
type budget struct {
	limit   int64
	parked  atomic.Int64
	warning sync.Once

	mu       sync.Mutex
	cycle    uint64
	restored int64 // bytes, less those parked
	// readings are the collector's latest measures of the heap, oldest first.
	readings []heapReading
}

// heapReading is what was in use at some time, less what had been restored by then.
type heapReading struct {
	at    time.Time
	bytes int64
}

func tuneCollector(memory uint64) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	// Below the floor, what is in use has little to do with the regions, and collecting more often would only burn time.
	const floor = 256 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(max(memory, floor)))
	}
}

// heap estimates the bytes that stay in use. Parking for a passing peak would raise the next, since waking takes memory. The caller holds mu.
func (b *budget) heap() int64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/cycles/total:gc-cycles"}}
	metrics.Read(samples)
	if cycle := samples[1].Value.Uint64(); cycle != b.cycle || len(b.readings) == 0 {
		b.cycle = cycle
		b.note(heapReading{time.Now(), int64(samples[0].Value.Uint64()) - b.restored})
	}
	return b.readings[0].bytes + b.restored
}

// note keeps the readings that may yet be the least of their minute.
func (b *budget) note(latest heapReading) {
	b.readings = append(slices.DeleteFunc(b.readings, func(r heapReading) bool {
		return r.bytes >= latest.bytes || latest.at.Sub(r.at) > peakTime
	}), latest)
}

func (b *budget) restore(size int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.heap()
	b.restored += size
}

// evicts reports whether a detector of that size must go, and if so counts it as gone.
func (b *budget) evicts(size int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	over := b.heap() > b.limit
	if over {
		b.restored -= size
	}
	return over
}

// Parked returns how many of this process's regions are out of memory just now.
func (w *Worker) Parked() int { return int(w.budget.parked.Load()) }

// parkIfCrowded may be called only when everything that the detector knows has been committed.
func (o *owner) parkIfCrowded(ctx context.Context) error {
	size := o.heapSize()
	if o.parked || size == 0 || !o.worker.budget.evicts(size) {
		return nil
	}
	if o.snapshots.worthwhile() {
		if err := o.snapshot(ctx); err != nil {
			return err
		}
	}
	o.detector = nil
	o.setParked(true)
	o.worker.budget.warning.Do(func() { o.log.Warn("memory is short, so regions are parked between slots; their alerts come later") })
	return nil
}

// shelve spares memory at the cost of disk, if there is one with room.
func (o *owner) shelve() {
	if dir := o.worker.dir; dir != "" && o.worker.store.writable() == nil {
		if err := o.detector.Shelve(dir); err != nil {
			o.log.Debug("the detector stays in memory whole", "cause", err)
		}
	}
}

func (o *owner) setParked(parked bool) {
	if parked && !o.parked {
		o.worker.budget.parked.Add(1)
	} else if !parked && o.parked {
		o.worker.budget.parked.Add(-1)
	}
	o.parked = parked
}

// wake goes back to the snapshot, from which the log is then replayed. Only a
// few owners are between this and their next rest, where they can be parked.
func (o *owner) wake(ctx context.Context) error {
	o.awake()
	if o.claim.Snapshot.Detector == detect.Version {
		leave, err := o.worker.pace.waking.enter(ctx)
		if err != nil {
			return err
		}
		o.awake = sync.OnceFunc(leave)
		time.AfterFunc(longestWaking, o.awake)
	}
	o.setParked(false)
	return o.restore(ctx)
}
