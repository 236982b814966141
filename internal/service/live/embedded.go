package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

// embedded is a NATS server inside this process, with no port.
type embedded struct {
	options Options
	lock    *flock.Flock
	server  atomic.Pointer[server.Server]
	// fault points to what only a restart can mend, or to nil.
	fault atomic.Pointer[error]
}

func startEmbedded(options Options) (*embedded, error) {
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return nil, err
	}
	// JetStream does not lock its folder, and two servers in one would ruin it.
	e := &embedded{options: options, lock: flock.New(filepath.Join(options.Dir, "lock"))}
	if locked, err := e.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another server is using %s", options.Dir)
	}
	if err := e.start(); err != nil {
		return nil, errors.Join(err, e.lock.Unlock())
	}
	return e, nil
}

func (e *embedded) start() error {
	broker, err := server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, DisableJetStreamBanner: true,
		JetStream: true, StoreDir: e.options.Dir, SyncAlways: true,
		JetStreamMaxStore: 1 << 60, // the reserve is the limit, not the space that was free at the start
	})
	if err != nil {
		return err
	}
	log := &brokerLog{log: e.options.Log}
	broker.SetLogger(log, false, false)
	broker.Start()
	if fatal := log.fatal.Load(); fatal != nil || !broker.ReadyForConnections(time.Minute) {
		broker.Shutdown()
		return fmt.Errorf("the store in %s did not start: %v", e.options.Dir, fatal)
	}
	e.setFault(recoveryFault(broker, e.options.Dir))
	e.server.Store(broker)
	return nil
}

func (e *embedded) setFault(err error) { e.fault.Store(&err) }

// InProcessConn connects to whichever server is running now.
func (e *embedded) InProcessConn() (net.Conn, error) { return e.server.Load().InProcessConn() }

func (e *embedded) stop() {
	e.shutDown()
	_ = e.lock.Unlock() // it goes with the process in any case
}

func (e *embedded) shutDown() {
	e.server.Load().Shutdown()
	e.server.Load().WaitForShutdown()
}

// writable returns nil if the store has room beyond its reserve, and is not waiting to be mended.
func (e *embedded) writable() error {
	free, err := freeSpace(e.options.Dir)
	switch {
	case err != nil:
		return err
	case free < e.options.Reserve:
		return fmt.Errorf("%w: %d MiB are free, and %d MiB are kept in reserve", ErrDiskFull, free>>20, e.options.Reserve>>20)
	}
	return *e.fault.Load()
}

// mend restarts the server after a failed write, once there is space again.
// Left alone, JetStream would refuse every later write to that stream.
func (e *embedded) mend(ctx context.Context) {
	const spaceToStart = 1 << 20
	for sleep(ctx, pollEvery, nil) {
		fault := cmp.Or(*e.fault.Load(), e.newFault())
		e.setFault(fault)
		if free, _ := freeSpace(e.options.Dir); fault == nil || free < max(e.options.Reserve, spaceToStart) {
			continue
		}
		e.options.Log.Warn("restarting the store", "cause", fault)
		e.shutDown()
		if err := e.start(); err != nil {
			e.options.Log.Error("the store is down", "error", err)
		}
	}
}

func (e *embedded) newFault() error {
	broker := e.server.Load()
	if !broker.JetStreamEnabled() { // it turns itself off when a write is not permitted
		return errors.New("the store has stopped")
	}
	return writeFault(healthOf(broker))
}

// brokerLog passes on the server's warnings and errors.
type brokerLog struct {
	log   *slog.Logger
	fatal atomic.Value
}

func (*brokerLog) Tracef(string, ...any)  {}
func (*brokerLog) Debugf(string, ...any)  {}
func (*brokerLog) Noticef(string, ...any) {}

func (b *brokerLog) Warnf(format string, args ...any) {
	b.log.Warn("the store warns", "message", fmt.Sprintf(format, args...))
}

func (b *brokerLog) Errorf(format string, args ...any) {
	b.log.Error("the store reports an error", "message", fmt.Sprintf(format, args...))
}

func (b *brokerLog) Fatalf(format string, args ...any) {
	b.fatal.Store(fmt.Sprintf(format, args...))
	b.Errorf(format, args...)
}
