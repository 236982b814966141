package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
)

const (
	// An owner commits its progress this often at most: when it has caught up, and while it has not.
	commitIdle, commitBusy = 50 * time.Millisecond, time.Second
	// overviewEvery spaces the overviews of a region that is replayed quickly.
	overviewEvery = time.Second
	// partingTime is how long an owner that is told to stop may take over its snapshot.
	partingTime = 20 * time.Second
)

// owner feeds one region's log to its detector.
type owner struct {
	service *Service
	log     *slog.Logger
	name    string
	zone    *time.Location
	claim   *claim
	news    *newsWriter
	clock   wallClock

	// These are a function of the log up to ledger.Applied, unless midRecord.
	detector    *throng.Detector // nil while parked
	judgedUntil time.Time
	ledger      ledger
	repeats     repeats
	midRecord   bool

	parked                bool
	awake                 func() // gives up the turn that wake took
	snapshots             snapshotPace
	committed, overviewed time.Time
	overviewUntil         time.Time
}

// own works on a region until ctx ends, it is replaced, or it fails.
func (s *Service) own(ctx context.Context, name string) error {
	o, err := s.newOwner(ctx, name)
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

func (s *Service) newOwner(ctx context.Context, name string) (*owner, error) {
	region, err := s.definition(ctx, name)
	if err != nil {
		return nil, err
	}
	o := &owner{service: s, log: s.options.Log.With("region", name), name: name, ledger: newLedger(region), awake: func() {}}
	if o.zone, err = region.Settings.Zone(); err != nil {
		return nil, err
	}
	if o.claim, err = s.claim(ctx, region); err != nil {
		return nil, err
	}
	if o.news, err = newNewsWriter(ctx, s.store, region); err != nil {
		return nil, err
	}
	return o, o.takeOver(ctx)
}

func (o *owner) run(ctx context.Context) (err error) {
	defer func() { // a fault in one region must not stop the others
		if cause := recover(); cause != nil {
			o.log.Error("the detector panicked", "stack", string(debug.Stack()))
			o.midRecord, err = true, fmt.Errorf("internal error: %v", cause)
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	bell := o.service.store.bell(ctx, logSubject(o.name))
	if err := o.wake(ctx); err != nil {
		return err
	}
	o.log.Info("judging", "from_record", o.ledger.Applied+1)
	for {
		if err := o.catchUp(ctx); err != nil {
			return err
		}
		pause, err := o.rest(ctx)
		if err != nil {
			return err
		}
		if !sleep(ctx, pause, bell) {
			return ctx.Err()
		}
	}
}

// catchUp applies records until there are no more.
func (o *owner) catchUp(ctx context.Context) error {
	for {
		began := time.Now()
		entry, err := o.service.store.next(ctx, logStream(o.name), logSubject(o.name), o.ledger.Applied)
		if entry == nil || err != nil {
			return err
		}
		o.snapshots.worked(began)
		if o.parked && entry.Header.Get(kindKey) == kindWatermark { // the ledger alone will do for the other kinds
			err = o.wake(ctx)
		} else {
			err = o.take(ctx, entry)
		}
		if err != nil {
			return err
		}
	}
}

func (o *owner) take(ctx context.Context, entry *record) error {
	o.midRecord = true
	if err := o.apply(ctx, entry); err != nil {
		return fmt.Errorf("record %d of the log: %w", entry.Sequence, err)
	}
	o.ledger.Applied, o.midRecord = entry.Sequence, false
	if entry.Sequence == o.claim.Applied {
		o.ledger.carryOver(o.claim.Tally)
	}
	if o.snapshots.took(entry); o.snapshots.dueWhileBusy() {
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
	changed := o.ledger.Applied > o.claim.Applied || o.claim.Problem != ""
	if wait := commitIdle - time.Since(o.committed); changed && wait > 0 {
		return wait, nil
	}
	if o.parked && o.snapshots.overdue() && o.service.writable() == nil {
		return 0, o.wake(ctx)
	}
	if err := o.writeOverview(ctx); err != nil {
		return 0, err
	}
	if o.claim.Problem = ""; changed {
		err = o.commit(ctx)
	} else if time.Since(o.committed) > pollEvery {
		err = o.claim.confirm(ctx)
	}
	if err == nil && (o.snapshots.dueAtRest() || o.snapshots.overdue()) {
		err = o.snapshot(ctx)
	}
	if err == nil {
		err = o.parkIfCrowded(ctx)
	}
	if o.awake(); err != nil {
		return 0, err
	}
	return o.tick(ctx)
}

func (o *owner) apply(ctx context.Context, entry *record) error {
	switch kind := entry.Header.Get(kindKey); kind {
	case kindPosts:
		return o.applyPosts(entry)
	case kindWatermark:
		return o.applyWatermark(ctx, entry)
	case kindSettings:
		return o.applySettings(entry)
	default:
		return fmt.Errorf("its kind, %q, is unknown", kind)
	}
}

func (o *owner) applyPosts(entry *record) error {
	defer o.snapshots.worked(time.Now())
	posts, dropped, err := o.repeats.fresh(entry)
	if err != nil {
		return err
	}
	o.ledger.Repeats += dropped
	if posts.Len() > 0 {
		o.clock.hear(time.Now(), o.ledger.Region.Settings.Delay(), time.Unix(slices.Max(posts.Time), 0))
		o.ledger.count(posts, entry.Time, o.judgedUntil)
	}
	if !o.parked {
		o.detector.Add(posts)
	}
	return nil
}

func (o *owner) applyWatermark(ctx context.Context, entry *record) error {
	var mark api.Watermark
	if err := json.Unmarshal(entry.Data, &mark); err != nil {
		return err
	}
	if err := o.inherit(ctx, entry.Sequence); err != nil {
		return err
	}
	changes, err := o.advance(ctx, mark.Time)
	if err != nil {
		return err
	}
	o.repeats.pass(mark.Time)
	o.judgedUntil = o.detector.JudgedUntil()
	o.ledger.judged(o.judgedUntil, changes)
	if entry.Sequence <= o.claim.Handover {
		return nil
	}
	if o.ledger.Inherited != nil {
		changes = o.ledger.Inherited.reconcile(changes, o.judgedUntil)
	}
	return o.news.write(ctx, entry.Sequence, alertsOf(o.ledger.Region, mark, changes))
}

func (o *owner) advance(ctx context.Context, watermark time.Time) ([]throng.Change, error) {
	leave, err := o.service.judging.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	defer o.snapshots.worked(time.Now())
	return o.detector.Advance(ctx, watermark)
}

func (o *owner) applySettings(entry *record) error {
	var region definition
	if err := json.Unmarshal(entry.Data, &region); err != nil {
		return err
	}
	if region.Revision <= o.ledger.Region.Revision { // two changes crossed on their way to the log
		return nil
	}
	if o.ledger.Region = region; o.parked {
		return nil
	}
	return o.detector.SetOptions(region.Settings.DetectOptions)
}

// commit publishes how far the owner has come. While it replays what a
// predecessor had done, the predecessor's figures stand.
func (o *owner) commit(ctx context.Context) error {
	if c := o.claim; o.ledger.Applied >= c.Applied {
		if o.ledger.Applied > c.Applied {
			c.Problem = ""
		}
		c.Applied, c.Tally = o.ledger.Applied, o.ledger.tally(o.zone)
		if !o.parked && !o.judgedUntil.Equal(c.JudgedUntil) {
			c.JudgedUntil, c.OpenEvents = o.judgedUntil, len(o.detector.Open())
		}
	}
	o.committed = time.Now()
	return o.claim.commit(ctx)
}
