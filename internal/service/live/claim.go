package live

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
)

// errReplaced says that another owner has claimed the region, or that it was deleted.
var errReplaced = errors.New("the region has another owner")

// progress is what a region's owner last committed.
type progress struct {
	Born   int64  `json:"born"`
	Claim  string `json:"claim"`
	Worker string `json:"worker"`

	Applied     uint64          `json:"applied"`
	Tally       api.Tally       `json:"tally"`
	JudgedUntil time.Time       `json:"judged_until,omitzero"`
	OpenEvents  int             `json:"open_events"`
	Alerts      []api.OpenAlert `json:"alerts,omitempty"`
	RecentGaps  []throng.Gap    `json:"recent_gaps,omitempty"`
	// Judging says that the detector has enough days. SilentSince is set while every source is in a gap.
	Judging     bool        `json:"judging,omitempty"`
	SilentSince time.Time   `json:"silent_since,omitzero"`
	Replayed    time.Time   `json:"replayed,omitzero"`
	Problem     string      `json:"problem,omitempty"`
	Snapshot    snapshotRef `json:"snapshot,omitzero"`
	// LearningSince is set while it has posts and is not judging.
	LearningSince time.Time `json:"learning_since,omitzero"`
	// Weather is as in the ledger.
	Weather uint64 `json:"weather,omitempty"`
	// Detector is the version that judges the records after Handover. Those up to it were judged by another.
	Detector string `json:"detector,omitempty"`
	Handover uint64 `json:"handover,omitempty"`
}

func (s *store) loadProgress(ctx context.Context, region definition) (progress, uint64, error) {
	found, sequence, err := load[progress](ctx, s, stateStream, progressPrefix+region.Name)
	if found.Born != region.Born {
		found = progress{Born: region.Born}
	}
	return found, sequence, err
}

func (s *store) progress(ctx context.Context, region definition) (progress, error) {
	found, _, err := s.loadProgress(ctx, region)
	return found, err
}

// claim is the right to write a region's progress. A lease only says who should
// work; this is the lock. Every write names the sequence of the one before, and
// a new owner begins with a write, so its predecessor can never write again.
type claim struct {
	progress
	store    *store
	subject  string
	sequence uint64
}

func (s *store) claim(ctx context.Context, region definition, worker string) (*claim, error) {
	found, sequence, err := s.loadProgress(ctx, region)
	if err != nil {
		return nil, err
	}
	found.Claim, found.Worker = rand.Text(), worker
	c := &claim{progress: found, store: s, subject: progressPrefix + region.Name, sequence: sequence}
	return c, c.commit(ctx)
}

// commit stores the progress, provided that the claim still holds.
func (c *claim) commit(ctx context.Context) error {
	message, err := jsonMessage(c.subject, c.progress)
	if err != nil {
		return err
	}
	for {
		sequence, err := c.store.putAfter(ctx, message, c.subject, c.sequence)
		if err == nil {
			c.sequence = sequence
		}
		if !errors.Is(err, errOvertaken) {
			return err
		}
		if err := c.confirm(ctx); err != nil { // or it was our own write, whose answer was lost
			return err
		}
	}
}

// confirm returns errReplaced unless the claim still holds.
func (c *claim) confirm(ctx context.Context) error {
	found, sequence, err := load[progress](ctx, c.store, stateStream, c.subject)
	if err != nil {
		return err
	}
	if found.Claim != c.Claim {
		return errReplaced
	}
	c.sequence = sequence
	return nil
}

// awaitLoss returns errReplaced once the claim no longer holds, or nil when ctx ends. It may run beside the other methods.
func (c *claim) awaitLoss(ctx context.Context) error {
	for sleep(ctx, pollEvery, nil) {
		found, _, err := load[struct{ Claim string }](ctx, c.store, stateStream, c.subject)
		if err == nil && found.Claim != c.Claim {
			return errReplaced
		}
	}
	return nil
}
