package live

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

func streamFolder(dir, stream string) string {
	return filepath.Join(dir, "jetstream", "$G", "streams", stream)
}

// mendOnce gives the store the time to look at its health once, and reports whether it restarted.
func mendOnce(t *testing.T, s *Service) (restarted bool) {
	before := s.store.embedded.server.Load()
	ctx, cancel := context.WithTimeout(t.Context(), pollEvery*3/2)
	defer cancel()
	s.store.embedded.mend(ctx)
	return s.store.embedded.server.Load() != before
}

func TestHalfMadeAndHalfDeletedStreamsAreNoFault(t *testing.T) {
	w := newTown(t)
	for stream, file := range map[string]string{
		logStream("new"):       server.JetStreamMetaFile,
		"." + logStream("old"): server.JetStreamMetaFileSum,
	} {
		folder := streamFolder(w.Worker.dir, stream)
		must(0, os.Mkdir(folder, 0o700))
		must(0, os.WriteFile(filepath.Join(folder, file), []byte("{}"), 0o600))
	}
	if mendOnce(t, w.Service) || w.store.writable() != nil {
		t.Errorf("the store took them for a fault: %v", w.store.writable())
	}

	w.Close() // as a crash would leave them
	s := must(Open(t.Context(), optionsIn(w.Worker.dir)))
	if err := s.Regions.Put(t.Context(), "new", []byte(manualRegion)); err != nil {
		t.Errorf("the region cannot be made after all: %v", err)
	}
	s.Close()
	s = must(Open(t.Context(), optionsIn(w.Worker.dir)))
	defer s.Close()
	if mendOnce(t, s) || must(s.store.state(t.Context(), logStream("new"), "")).Msgs != 1 {
		t.Errorf("the region did not outlast a restart: %v", s.store.writable())
	}
}

func TestAHealthCheckThatTimedOutIsNoFault(t *testing.T) {
	unstarted := must(server.NewServer(&server.Options{DontListen: true, NoSigs: true}))
	health := healthOf(unstarted)
	if len(health) != 1 || !timedOut(health[0]) || writeFault(health) != nil {
		t.Errorf("%+v gives the fault %v", health, writeFault(health))
	}
}

func TestAStreamThatCannotBeOpenedIsAFaultUntilItCan(t *testing.T) {
	w := newTown(t)
	w.Close()
	path := filepath.Join(streamFolder(w.Worker.dir, logStream("town")), server.JetStreamMetaFileSum)
	checksum := must(os.ReadFile(path))
	must(0, os.Remove(path))
	s := must(Open(t.Context(), optionsIn(w.Worker.dir)))
	defer s.Close()
	if err := s.store.writable(); err == nil || !strings.Contains(err.Error(), logStream("town")) {
		t.Errorf("the fault is %v", err)
	}
	must(0, os.WriteFile(path, checksum, 0o600))
	if !mendOnce(t, s) || s.store.writable() != nil {
		t.Errorf("it was not mended: %v", s.store.writable())
	}
}

func TestAStoreThatTurnedItselfOffIsRestarted(t *testing.T) {
	w := newTown(t)
	must(0, w.store.embedded.server.Load().ShutdownJetStream())
	if !mendOnce(t, w.Service) || w.Check(t.Context()) != nil {
		t.Errorf("it was not mended: %v", w.store.writable())
	}
}
