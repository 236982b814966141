package live

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nats-io/nats-server/v2/server"
)

// The NATS server's health check finds much that is no fault. It fails if it is kept off the CPU for
// a millisecond. And it says that a stream "could not be recovered" of any folder that has no open
// stream, which is also one that is being made or deleted, or that a crash left so.

func healthOf(broker *server.Server) []server.HealthzError {
	return broker.Healthz(&server.HealthzOptions{Details: true}).Errors
}

func timedOut(found server.HealthzError) bool { return found.Type == server.HealthzErrorConn }

func notOpen(found server.HealthzError) bool {
	return found.Type == server.HealthzErrorStream && strings.HasSuffix(found.Error, "could not be recovered")
}

// writeFault returns the failed write among what a health check found, if there is one.
func writeFault(health []server.HealthzError) error {
	for _, found := range health {
		if found.Type == server.HealthzErrorStream && !notOpen(found) {
			return fmt.Errorf("a write to the disk has failed: %s", found.Error)
		}
	}
	return nil
}

// recoveryFault clears away the streams that a crash left half-made, and names
// any other that a server could not open. The server must have had no client yet.
func recoveryFault(broker *server.Server, dir string) (fault error) {
	health := healthOf(broker)
	for slices.ContainsFunc(health, timedOut) && broker.Running() {
		health = healthOf(broker)
	}
	for _, found := range health {
		folder := filepath.Join(dir, server.JetStreamStoreDir, found.Account, "streams", found.Stream)
		switch {
		case !notOpen(found), strings.HasPrefix(found.Stream, "."): // the server is deleting those
		case isHalfMade(folder): // made again in the same folder, it might never get its checksum
			fault = errors.Join(fault, os.RemoveAll(folder))
		default:
			fault = errors.Join(fault, fmt.Errorf("the stream in %s cannot be opened", folder))
		}
	}
	return fault
}

// isHalfMade reports whether a stream's folder has neither a record nor the checksum, which is written last.
func isHalfMade(folder string) bool {
	if _, err := os.Stat(filepath.Join(folder, server.JetStreamMetaFileSum)); !errors.Is(err, os.ErrNotExist) {
		return false
	}
	blocks, err := os.ReadDir(filepath.Join(folder, "msgs"))
	if err != nil {
		return errors.Is(err, os.ErrNotExist)
	}
	return !slices.ContainsFunc(blocks, func(block os.DirEntry) bool {
		info, err := block.Info()
		return err != nil || info.Size() > 0
	})
}
