package live

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/pack"
)

var errSnapshotLost = errors.New("the snapshot is missing or damaged")

// snapshotRef says where a snapshot is. A snapshot is an S2 stream of the ledger as
// a line of JSON, the repeats and the detector, cut into messages. It exists only
// once a claim has committed its reference, so a former owner's writes are mere litter.
type snapshotRef struct {
	Parts    []uint64 `json:"parts"`
	Checksum uint64   `json:"checksum"`
}

// snapshotPace decides when a snapshot is worth its cost, by how long a replay would take.
type snapshotPace struct {
	replay, cost time.Duration
	first, last  time.Time // of the work since the last snapshot
}

func (p *snapshotPace) worked(duration time.Duration) {
	if p.last = time.Now(); p.replay == 0 {
		p.first = p.last
	}
	p.replay += max(duration, 1)
}

func (p *snapshotPace) dueWhileBusy() bool { return p.replay > max(time.Second, 5*p.cost) }

func (p *snapshotPace) dueAtParting() bool { return p.replay > 50*time.Millisecond }

// dueAtRest also goes by age, so that no record expires before a snapshot holds it.
func (p *snapshotPace) dueAtRest() bool {
	return (p.replay > max(200*time.Millisecond, p.cost) && time.Since(p.last) > time.Second) ||
		(p.replay > 0 && time.Since(p.first) > 6*time.Hour)
}

func (o *owner) snapshot(ctx context.Context) error {
	if o.service.writable() != nil { // the reserve is for news and progress
		return o.commit(ctx)
	}
	var encoded bytes.Buffer
	var began time.Time
	err := o.service.compute(ctx, func() error {
		began = time.Now()
		w := s2.NewWriter(&encoded, s2.WriterConcurrency(1))
		return errors.Join(json.NewEncoder(w).Encode(o.ledger), o.repeats.write(w), o.detector.Snapshot(w), w.Close())
	})
	if err != nil {
		return fmt.Errorf("making a snapshot: %w", err)
	}
	if err := o.claim.confirm(ctx); err != nil { // so as to leave no posts of a deleted region behind
		return err
	}
	store, ref := o.service.store, snapshotRef{Checksum: xxh3.Hash(encoded.Bytes())}
	for part := range slices.Chunk(encoded.Bytes(), pack.MaxBytes) {
		sequence, err := store.put(ctx, newMessage(snapshotPrefix+o.name, part))
		if err != nil {
			return err
		}
		ref.Parts = append(ref.Parts, sequence)
	}
	o.claim.Snapshot = ref
	if err := o.commit(ctx); err != nil {
		return err
	}
	o.snapshots = snapshotPace{cost: time.Since(began)}
	o.log.Debug("took a snapshot", "record", o.ledger.Applied, "bytes", encoded.Len())
	return store.purge(ctx, snapshotStream, snapshotPrefix+o.name, ref.Parts[0])
}

// restore starts from the snapshot or, without one that it can use, from the head of the log.
func (o *owner) restore(ctx context.Context) error {
	encoded, err := o.fetchSnapshot(ctx)
	if encoded != nil {
		err = o.service.compute(ctx, func() error { return o.decodeSnapshot(encoded) })
	}
	switch {
	case errors.Is(err, errSnapshotLost) || errors.Is(err, throng.ErrSnapshotVersion):
		o.log.Warn("replaying the whole log", "cause", err)
	case err != nil:
		return fmt.Errorf("reading the snapshot: %w", err)
	case encoded != nil:
		return nil
	}
	o.detector, err = throng.NewDetector(o.name, o.zone, o.ledger.Region.Settings.DetectOptions)
	return err
}

func (o *owner) decodeSnapshot(encoded []byte) error {
	in := bufio.NewReader(s2.NewReader(bytes.NewReader(encoded)))
	ledger, repeats := newLedger(definition{}), repeats{}
	line, err := in.ReadBytes('\n')
	if err = errors.Join(err, json.Unmarshal(line, &ledger), repeats.read(in)); err != nil {
		return err
	}
	if o.detector, err = throng.RestoreDetector(in); err == nil {
		o.ledger, o.repeats = ledger, repeats
	}
	return err
}

func (o *owner) fetchSnapshot(ctx context.Context) ([]byte, error) {
	var encoded []byte
	ref := o.claim.Snapshot
	for _, sequence := range ref.Parts {
		part, err := o.service.store.next(ctx, snapshotStream, snapshotPrefix+o.name, sequence-1)
		if err != nil {
			return nil, err
		}
		if part != nil {
			encoded = append(encoded, part.Data...)
		}
	}
	if len(ref.Parts) > 0 && xxh3.Hash(encoded) != ref.Checksum {
		return nil, errSnapshotLost
	}
	return encoded, nil
}
