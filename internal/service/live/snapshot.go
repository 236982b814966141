package live

import (
	"bufio"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/detect"
	"github.com/throng/throng/internal/pack"
)

// snapshotRef says where a snapshot is. A snapshot is an S2 stream of the ledger as
// a line of JSON, the repeats and the detector, cut into messages. It exists only
// once a claim has committed its reference, so a former owner's writes are mere litter.
type snapshotRef struct {
	Parts    []uint64 `json:"parts"`
	Bytes    int64    `json:"bytes"`
	Detector string   `json:"detector"` // the version that wrote it
}

// heapSize guesses what the owner's snapshot takes once restored. With a folder, half of it is shelved.
func (o *owner) heapSize() int64 {
	if o.worker.dir != "" {
		return o.claim.Snapshot.Bytes / 2
	}
	return o.claim.Snapshot.Bytes * 5 / 4
}

// snapshotPace decides when a snapshot is worth its cost, by how long a replay would take.
type snapshotPace struct {
	replay, cost time.Duration
	oldest       time.Time // when the first record since the snapshot was stored
	last         time.Time // when the latest was taken in
}

func (p *snapshotPace) took(entry *record) {
	p.last = time.Now()
	if p.oldest.IsZero() {
		p.oldest = entry.Time
	}
}

func (p *snapshotPace) worked(since time.Time) { p.replay += time.Since(since) }

func (p *snapshotPace) worthwhile() bool   { return p.replay > max(200*time.Millisecond, p.cost) }
func (p *snapshotPace) dueAtRest() bool    { return p.worthwhile() && time.Since(p.last) > time.Second }
func (p *snapshotPace) dueWhileBusy() bool { return p.replay > max(time.Second, 5*p.cost) }
func (p *snapshotPace) dueAtParting() bool { return p.replay > max(50*time.Millisecond, p.cost/2) }

// overdue makes sure that no record expires before a snapshot holds it.
func (p *snapshotPace) overdue() bool {
	return !p.oldest.IsZero() && time.Since(p.oldest) > 24*time.Hour
}

func (o *owner) snapshot(ctx context.Context) error {
	if o.detector == nil || o.worker.store.writable() != nil { // the reserve is for news and progress
		return nil
	}
	leave, err := o.worker.pace.saving.enter(ctx)
	if err != nil {
		return err
	}
	defer leave()
	if err := o.claim.confirm(ctx); err != nil { // so as to leave no posts of a deleted region behind
		return err
	}
	began, parts := time.Now(), &partWriter{ctx: ctx, store: o.worker.store, subject: snapshotSubject(o.name), ref: snapshotRef{Detector: detect.Version}}
	buffer := bufio.NewWriterSize(parts, pack.MaxBytes)
	w := s2.NewWriter(buffer, s2.WriterConcurrency(1))
	if err := errors.Join(json.NewEncoder(w).Encode(o.ledger), gob.NewEncoder(w).Encode(o.repeats), o.detector.Snapshot(w), w.Close(), buffer.Flush()); err != nil {
		return fmt.Errorf("making a snapshot: %w", err)
	}
	o.claim.Snapshot = parts.ref
	if err := o.commit(ctx); err != nil {
		return err
	}
	o.snapshots = snapshotPace{cost: time.Since(began)}
	o.log.Debug("took a snapshot", "record", o.ledger.Applied, "bytes", parts.ref.Bytes)
	return parts.store.purge(ctx, snapshotStream(o.name), "", parts.ref.Parts[0]) // with no subject, the old parts need not be read
}

// restore starts from the snapshot or, without one that it can use, from the head of the log.
func (o *owner) restore(ctx context.Context) (err error) {
	began, ref := time.Now(), o.claim.Snapshot
	if ref.Detector == detect.Version {
		parts := &partReader{ctx: ctx, store: o.worker.store, region: o.name, parts: ref.Parts}
		err := o.decodeSnapshot(bufio.NewReader(s2.NewReader(parts)))
		if err == nil {
			o.shelve()
			o.worker.budget.restore(o.heapSize())
			o.judgedUntil, o.snapshots = o.detector.JudgedUntil(), snapshotPace{cost: 2 * time.Since(began)}
			return nil
		}
		if parts.failure != nil {
			return fmt.Errorf("reading the snapshot: %w", parts.failure)
		}
		o.log.Warn("the snapshot is of no use; replaying the whole log", "cause", err)
	}
	region := o.ledger.Region
	region.Revision = 0 // today's settings stand in only until the log gives its own
	o.ledger, o.repeats, o.judgedUntil, o.snapshots = newLedger(region), repeats{}, time.Time{}, snapshotPace{}
	o.detector, err = throng.NewDetector(o.name, o.zone, region.Settings.DetectOptions)
	return err
}

func (o *owner) decodeSnapshot(in *bufio.Reader) error {
	ledger, repeats := newLedger(definition{}), repeats{}
	line, err := in.ReadBytes('\n')
	if err != nil {
		return err
	}
	if err := errors.Join(json.Unmarshal(line, &ledger), gob.NewDecoder(in).Decode(&repeats)); err != nil {
		return err
	}
	o.detector, err = throng.RestoreDetector(in)
	if err == nil {
		o.ledger, o.repeats = ledger, repeats
	}
	return err
}

// partWriter stores what it is given as messages.
type partWriter struct {
	ctx     context.Context
	store   *store
	subject string
	ref     snapshotRef
}

func (w *partWriter) Write(data []byte) (written int, err error) {
	for written < len(data) {
		part := data[written:min(len(data), written+pack.MaxBytes)]
		sequence, err := w.store.put(w.ctx, newMessage(w.subject, part))
		if err != nil {
			return written, err
		}
		written += len(part)
		w.ref.Parts, w.ref.Bytes = append(w.ref.Parts, sequence), w.ref.Bytes+int64(len(part))
	}
	return written, nil
}

// partReader reads those messages back.
type partReader struct {
	ctx     context.Context
	store   *store
	region  string
	parts   []uint64
	rest    []byte
	failure error // of the store, as opposed to a fault in the snapshot
}

func (r *partReader) Read(into []byte) (int, error) {
	if len(r.rest) == 0 {
		if len(r.parts) == 0 {
			return 0, io.EOF
		}
		part, err := r.store.next(r.ctx, snapshotStream(r.region), snapshotSubject(r.region), r.parts[0]-1)
		if err != nil {
			r.failure = err
			return 0, err
		}
		if part == nil || part.Sequence != r.parts[0] {
			return 0, errors.New("a part is missing")
		}
		r.rest, r.parts = part.Data, r.parts[1:]
	}
	n := copy(into, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
