package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/throng/throng"
)

const (
	// An owner commits its progress this often at most: when it has caught up, and while it has not.
	commitIdle, commitBusy = 50 * time.Millisecond, time.Second
	// choresRetry is how soon an owner asks again for a turn at its chores.
	choresRetry = 50 * time.Millisecond
	// partingTime is how long an owner that is told to stop may take over its snapshot.
	partingTime = 20 * time.Second
)

// owner feeds one region's log to its detector.
type owner struct {
	worker *Worker
	log    *slog.Logger
	name   string
	zone   *time.Location
	claim  *claim
	news   *newsWriter
	clock  wallClock

	// These are a function of the log up to ledger.Applied, unless midRecord.
	detector    *throng.Detector // nil while parked
	judgedUntil time.Time
	ledger      ledger
	repeats     repeats
	midRecord   bool

	parked    bool
	awake     func() // gives up the turn that wake took
	snapshots snapshotPace
	questions <-chan *nats.Msg
	committed time.Time
	// logEnd is a record that the log is known to have had.
	logEnd uint64
}

// own works on a region until ctx ends, it is replaced, or it fails.
func (w *Worker) own(ctx context.Context, name string) error {
	o, err := w.newOwner(ctx, name)
	if err != nil {
		return err
	}
	err = o.run(ctx)
	o.awake()
	o.setParked(false)
	stopped := ctx.Err() != nil
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
	defer cancel()
	switch {
	case stopped && o.snapshots.dueAtParting() && !o.midRecord:
		return o.snapshot(ctx)
	case stopped:
		return nil
	case !errors.Is(err, errReplaced):
		o.claim.Problem = err.Error()
		_ = o.claim.commit(ctx) // the store may be the problem; the caller logs it in any case
	}
	return err
}

func (w *Worker) newOwner(ctx context.Context, name string) (*owner, error) {
	region, err := w.regions.definition(ctx, name)
	if err != nil {
		return nil, err
	}
	o := &owner{worker: w, log: w.log.With("region", name), name: name, ledger: newLedger(region), awake: func() {}}
	o.zone, err = region.Settings.Zone()
	if err != nil {
		return nil, err
	}
	o.logEnd, err = w.logs.mend(ctx, region)
	if err != nil {
		return nil, err
	}
	o.claim, err = w.store.claim(ctx, region, w.name)
	if err != nil {
		return nil, err
	}
	o.news, err = newNewsWriter(ctx, w.store, region)
	if err != nil {
		return nil, err
	}
	return o, errors.Join(w.store.createSnapshots(ctx, name), o.takeOver(ctx))
}

func (o *owner) run(ctx context.Context) (err error) {
	defer func() { // a fault in one region must not stop the others
		if cause := recover(); cause != nil {
			o.log.Error("the detector panicked", "stack", string(debug.Stack()))
			o.midRecord, err = true, fmt.Errorf("internal error: %v", cause)
		}
	}()
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer func() {
		err = cmp.Or(context.Cause(ctx), err)
		cancel(nil)
	}()
	// A write to a deleted stream is never answered, so the owner cannot be left to notice by itself.
	helpers.Go(func() { cancel(o.claim.awaitLoss(ctx)) })
	if beside := o.worker.Beside; beside != nil { // a long replay must not make its polls late
		helpers.Go(func() { beside(ctx, o.name) })
	}
	bell := o.worker.store.bell(ctx, logSubject(o.name))
	if err := o.wake(ctx); err != nil {
		return err
	}
	helpers.Go(func() { o.worker.logs.scrub(ctx, o.name) })
	o.questions = o.worker.store.questions(ctx, o.name)
	o.log.Info("judging", "from_record", o.ledger.Applied+1)
	for {
		if err := o.catchUp(ctx); err != nil {
			return err
		}
		pause, err := o.rest(ctx)
		if err != nil {
			return err
		}
		select {
		case <-time.After(pause):
		case <-bell:
		case question := <-o.questions:
			err = o.answer(ctx, question)
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
}

// catchUp applies records until there are no more.
func (o *owner) catchUp(ctx context.Context) error {
	for {
		began := time.Now()
		entry, err := o.worker.store.nextInLog(ctx, o.name, o.ledger.Applied, o.logEnd)
		if err != nil {
			return err
		}
		if entry == nil {
			return o.skipTo(ctx, o.logEnd)
		}
		if err := o.skipTo(ctx, entry.Sequence-1); err != nil {
			return err
		}
		o.snapshots.worked(began)
		if o.parked && entry.Header.Get(kindKey) == kindWatermark { // the ledger alone will do for the other kinds
			err = o.wake(ctx)
		} else {
			err = o.take(ctx, entry)
		}
		if err == nil && !o.parked && len(o.questions) > 0 { // a long history must not keep a page waiting
			err = o.answer(ctx, <-o.questions)
		}
		if err != nil {
			return err
		}
	}
}

// skipTo passes over records that have expired or been lost. Without them, this detector
// may not find what its predecessor told, so it takes over as one of another version does.
// Their weather may be of days whose posts are still there, and comes from the index.
func (o *owner) skipTo(ctx context.Context, record uint64) error {
	if record <= o.ledger.Applied {
		return nil
	}
	index, _, err := o.worker.store.weatherIndex(ctx, o.ledger.Region)
	if err == nil {
		err = o.applyWeather(record, index.between(o.ledger.Applied, record))
	}
	if err != nil {
		return err
	}
	if o.ledger.Applied < o.claim.Applied {
		o.claim.Handover, o.ledger.Inherited = max(o.claim.Handover, o.claim.Applied), nil
	}
	o.ledger.Applied = record
	return nil
}

func (o *owner) take(ctx context.Context, entry *record) error {
	o.midRecord = true
	if err := o.apply(ctx, entry); err != nil {
		return fmt.Errorf("record %d of the log: %w", entry.Sequence, err)
	}
	if err := o.inherit(ctx, entry.Sequence); err != nil {
		return err
	}
	o.ledger.Applied, o.midRecord = entry.Sequence, false
	if entry.Sequence == o.claim.Applied {
		o.ledger.carryOver(o.claim.Tally)
	}
	o.snapshots.took(entry)
	// Right after a watermark, the fewest posts are waiting, and so the snapshot is smallest.
	if entry.Header.Get(kindKey) == kindWatermark && o.snapshots.dueWhileBusy() {
		if err := o.snapshot(ctx); err != nil {
			return err
		}
	}
	if o.ledger.Applied > o.claim.Applied && time.Since(o.committed) > commitBusy {
		return o.commit(ctx)
	}
	return nil
}

// rest does what falls due between records, and says when to look again.
func (o *owner) rest(ctx context.Context) (pause time.Duration, err error) {
	// The first commit of a new version gives the figures that an older one did not.
	changed := o.ledger.Applied > o.claim.Applied || o.claim.Problem != "" || o.committed.IsZero()
	if wait := commitIdle - time.Since(o.committed); changed && wait > 0 {
		return wait, nil
	}
	if o.parked && o.snapshots.overdue() && o.worker.store.writable() == nil {
		return 0, o.wake(ctx)
	}
	o.claim.Problem = ""
	if changed {
		if err := o.commit(ctx); err != nil {
			return 0, err
		}
	}
	pause, err = o.tick(ctx)
	if err != nil {
		return 0, err
	}
	done, err := o.doChores(ctx)
	if !done || err != nil {
		return min(pause, choresRetry), err
	}
	defer o.awake()
	return pause, o.parkIfCrowded(ctx)
}

// doChores does what no alert waits for: learning from a day that has ended, and the snapshot.
// When hundreds of regions pass midnight together, all are judged before any does these.
func (o *owner) doChores(ctx context.Context) (done bool, err error) {
	mustLearn := !o.parked && o.detector.HasChores()
	mustSave := o.snapshots.overdue() || o.snapshots.dueAtRest() && o.worker.pace.maySave()
	if !mustLearn && !mustSave {
		return true, nil
	}
	leave, ok := o.worker.pace.choresTurn()
	if !ok {
		return false, nil
	}
	defer leave()
	if mustLearn {
		defer o.snapshots.worked(time.Now())
		o.detector.DoChores()
		o.shelve()
		return true, nil
	}
	o.worker.pace.lastSaved.Store(time.Now().UnixNano())
	return true, o.snapshot(ctx)
}

// commit publishes how far the owner has come. While it replays what a
// predecessor had done, the predecessor's figures stand.
func (o *owner) commit(ctx context.Context) error {
	if c := o.claim; o.ledger.Applied >= c.Applied {
		if o.ledger.Applied > c.Applied {
			c.Problem = ""
		}
		c.Applied, c.Tally = o.ledger.Applied, o.ledger.tally(o.zone)
		c.RecentGaps, c.SilentSince, c.Replayed = o.ledger.RecentGaps, o.ledger.Silent[""], o.ledger.Replayed
		c.Alerts, c.Weather = o.ledger.Alerter.told(), o.ledger.Weather
		if !o.parked {
			c.JudgedUntil, c.OpenEvents, c.Judging = o.judgedUntil, len(o.detector.Open()), o.detector.Judging()
			c.noteLearning()
		}
	}
	o.committed = time.Now()
	return o.claim.commit(ctx)
}
