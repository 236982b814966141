// Package live judges posts as they arrive, and loses none.
//
// Everything durable is in NATS JetStream. Each region has a log of posts,
// watermarks and settings, to which any process may append. One process at a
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
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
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
	Log       *slog.Logger
}

// Cluster says how to reach an existing NATS cluster.
type Cluster struct {
	URL                       string // several are separated by commas
	CredentialsFile           string
	CAFile, CertFile, KeyFile string
	Replicas                  int
}

// DefaultOptions returns the limits that a Service has unless told otherwise.
func DefaultOptions() Options {
	return Options{
		Reserve: 256 << 20, Memory: 3750 << 20, Cluster: Cluster{Replicas: 3},
		MaxRegions: 1000, MaxWaiting: 20_000_000, Log: slog.New(slog.DiscardHandler),
	}
}

// Service is one process's handle on the regions. It is safe for concurrent use.
type Service struct {
	options  Options
	name     string
	embedded *embedded // nil in a cluster
	store    *store
	hasher   hasher
	share    share
	archives archives
	creating sync.Mutex
	budget   budget
	// These bound how many detectors judge, are restored and are saved at once, and so
	// their scratch memory. There is room for live regions beside a few that load history.
	judging, waking, saving, chores, scrubbing turns
	// lastJudged and lastSaved are when any region last was, in Unix nanoseconds.
	lastJudged, lastSaved atomic.Int64
	definitions           sync.Map // of decodedDefinition, by name
}

// Open starts or joins the store. No region is judged until Work is called.
func Open(ctx context.Context, options Options) (_ *Service, err error) {
	host, _ := os.Hostname()
	cores := runtime.GOMAXPROCS(0)
	s := &Service{
		options: options, name: fmt.Sprintf("%s/%d", cmp.Or(host, "throng"), os.Getpid()),
		budget:  budget{limit: int64(heapShare * float64(options.Memory))},
		judging: make(turns, cores+2), waking: make(turns, cores+1), saving: make(turns, (cores+1)/2),
		chores: make(turns, (cores+1)/2), scrubbing: make(turns, 1),
	}
	tuneCollector(options.Memory)
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	if options.Cluster.URL == "" {
		s.embedded, err = startEmbedded(options)
		if err != nil {
			return nil, err
		}
	}
	conn, err := nats.Connect(options.Cluster.URL, s.connectOptions()...)
	if err != nil {
		return nil, fmt.Errorf("connecting to NATS: %w", err)
	}
	s.store = newStore(conn, options.Cluster)
	if err := checkVersion(conn.ConnectedServerVersion()); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(ctx, time.Minute) // a cluster may still be electing
	defer cancel()
	if err := s.store.createShared(ctx); err != nil {
		return nil, err
	}
	s.hasher, err = s.loadHasher(ctx)
	if err == nil && s.embedded != nil {
		err = s.mendLogs(context.WithoutCancel(ctx))
	}
	return s, err
}

// checkVersion refuses a NATS server that would take a pinned consumer for a plain one, and give a region to every worker in turn.
func checkVersion(version string) error {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // what cannot be read counts as old
	if slices.Compare([]int{major, minor}, []int{2, 11}) < 0 {
		return fmt.Errorf("the NATS server is version %s, and Throng needs 2.11 or later", version)
	}
	return nil
}

func (s *Service) connectOptions() []nats.Option {
	log, cluster := s.options.Log, s.options.Cluster
	options := []nats.Option{
		nats.Name("throng " + s.name), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.IgnoreAuthErrorAbort(), nats.NoCallbacksAfterClientClose(),
		// A write that has timed out is retried by its sender, so none is kept for later.
		nats.ReconnectBufSize(-1),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { log.Warn("lost the connection to NATS", "error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("connected to NATS again") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS reports a fault", "error", err) }),
	}
	if s.embedded != nil {
		return append(options, nats.InProcessServer(s.embedded))
	}
	// The default takes minutes to notice a node that lost power.
	options = append(options, nats.PingInterval(2*time.Second))
	if cluster.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(cluster.CredentialsFile))
	}
	if cluster.CAFile != "" {
		options = append(options, nats.RootCAs(cluster.CAFile))
	}
	if cluster.CertFile != "" {
		options = append(options, nats.ClientCert(cluster.CertFile, cluster.KeyFile))
	}
	return options
}

// Close lets go of the store. Call it after Work has returned.
func (s *Service) Close() {
	if s.store != nil {
		s.store.conn.Close()
	}
	if s.embedded != nil {
		s.embedded.stop()
	}
}

// Check returns nil if the service can take posts.
func (s *Service) Check(ctx context.Context) error {
	if err := s.writable(); err != nil {
		return err
	}
	_, err := s.store.last(ctx, stateStream, keySubject)
	if err == nil && s.store.conn.IsConnected() { // perhaps to another node by now
		err = checkVersion(s.store.conn.ConnectedServerVersion())
	}
	return err
}

func (s *Service) writable() error {
	if s.embedded == nil {
		return nil
	}
	return s.embedded.writable()
}

// sleep waits for the duration or the bell, which may be nil. It reports whether ctx goes on.
func sleep(ctx context.Context, duration time.Duration, bell <-chan struct{}) bool {
	select {
	case <-time.After(duration):
	case <-bell:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
