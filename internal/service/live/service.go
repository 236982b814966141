// Package live judges posts as they arrive, and loses none.
//
// Everything durable is in NATS JetStream. Each region has a log of posts,
// watermarks, weather and settings, to which any process may append. One process at a
// time, the region's owner, feeds that log to a detector and records the changes
// as news. The detector is deterministic, so a successor that replays the log
// from the last snapshot finds the same changes and records only those missing.
package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/throng/throng/internal/base/retry"
)

// The reasons for which a request can be refused. Any other error may pass with time.
var (
	ErrInvalid  = errors.New("invalid")
	ErrNotFound = errors.New("no such region")
	ErrConflict = errors.New("conflict")
	ErrLost     = errors.New("posts have been lost")
	ErrBusy     = errors.New("busy")
	ErrDiskFull = errors.New("the disk is nearly full")
)

// refusal is an error of one of the kinds above, in its own words.
type refusal struct {
	kind error
	text string
}

func (r refusal) Error() string { return r.text }
func (r refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{kind, fmt.Sprintf(format, args...)}
}

// Options say where a Service keeps its data, and how much it takes on.
type Options struct {
	// Dir is the folder of the embedded JetStream, which is used unless Cluster.URL is set.
	Dir string
	// Reserve is the free space, in bytes, below which the embedded store takes no posts.
	Reserve uint64
	Cluster Cluster

	// Memory is the bytes that the process tries to stay within, by parking detectors.
	Memory     uint64
	MaxRegions int
	// MaxWaiting bounds the posts that a region holds in memory until a watermark passes them.
	MaxWaiting int
	// AuthorKey keys the hashes of authors and ids. If empty, one is made and stored with the data.
	AuthorKey string
	// Redelivery spaces the attempts at an alert that a receiver has not taken.
	Redelivery retry.Policy
	Log        *slog.Logger
}

// Cluster says how to reach an existing NATS cluster.
type Cluster struct {
	URL                       string // several are separated by commas
	CredentialsFile           string
	CAFile, CertFile, KeyFile string
	Replicas                  int
	// LogBytes bounds each new region's log. If it is 0, a log is bounded only if the account requires that.
	LogBytes int64
}

// DefaultOptions returns the limits that a Service has unless told otherwise.
func DefaultOptions() Options {
	return Options{
		Reserve: 256 << 20, Memory: 3750 << 20, Cluster: Cluster{Replicas: 3},
		MaxRegions: 1000, MaxWaiting: 20_000_000,
		Redelivery: retry.Policy{First: time.Second, Longest: 5 * time.Minute}, Log: slog.New(slog.DiscardHandler),
	}
}

// Service is one process's parts, which share a store. Each is safe for concurrent use.
type Service struct {
	Regions    *Regions
	Logs       *Logs
	News       *News
	Events     *Events
	Desk       *Desk
	Board      *Board
	Reports    *Reports
	Worker     *Worker
	Collectors *Collectors
	store      *store
}

// Open starts or joins the store. No region is judged until the Worker runs.
func Open(ctx context.Context, options Options) (*Service, error) {
	host, _ := os.Hostname()
	name := fmt.Sprintf("%s/%d", cmp.Or(host, "throng"), os.Getpid())
	tuneCollector(options.Memory)
	store, err := openStore(ctx, name, options)
	if err != nil {
		return nil, err
	}
	regions := &Regions{store: store, most: options.MaxRegions}
	logs, err := openLogs(ctx, store, regions, options)
	if err != nil {
		store.close()
		return nil, err
	}
	reviews := newReviews(store)
	events := &Events{store: store, regions: regions, reviews: reviews}
	return &Service{
		Regions: regions, Logs: logs, Events: events, store: store,
		News:       &News{store: store, regions: regions, log: options.Log, redelivery: options.Redelivery},
		Desk:       &Desk{store: store, regions: regions, events: events},
		Board:      &Board{store: store, regions: regions, reviews: reviews, byRegion: map[regionID]lines{}},
		Reports:    &Reports{store: store, regions: regions, events: events, reviews: reviews},
		Collectors: &Collectors{store: store, regions: regions},
		Worker: &Worker{
			name: name, dir: options.Dir, log: options.Log, store: store, regions: regions, logs: logs, events: events,
			budget: budget{limit: int64(heapShare * float64(options.Memory))}, pace: newPace(),
		},
	}, nil
}

// Close lets go of the store. Call it after the Worker has stopped.
func (s *Service) Close() { s.store.close() }

// Check returns nil if the service can take posts.
func (s *Service) Check(ctx context.Context) error { return s.store.check(ctx) }

// sleep waits for the duration or the bell, which may be nil. It reports whether ctx goes on.
func sleep(ctx context.Context, duration time.Duration, bell <-chan struct{}) bool {
	select {
	case <-time.After(duration):
	case <-bell:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
