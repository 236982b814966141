package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/throng/throng/internal/api/client"
	"github.com/throng/throng/internal/feed/push"
)

const smallDisk = 16 << 20

func init() {
	mountSmallDisk = func(dir string) error { return syscall.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprint("size=", smallDisk)) }
}

// The server has a small disk of its own, which something else fills to the last byte.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		reserve uint64
		status  int
	}{"with a reserve": {1 << 20, http.StatusInsufficientStorage}, "so that writes fail": {0, http.StatusServiceUnavailable}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, s := alone(t)
			server.SmallDisk, server.Reserve = true, c.reserve
			running := server.prepare(t)
			running.SysProcAttr = &syscall.SysProcAttr{
				Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
				UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
			}
			if err := running.start(); err != nil {
				t.Skipf("this system gives a process no mounts of its own: %v", err)
			}
			city := smallCity(t, "town", 1)
			half := upTo(city, 1, 2)
			s.push(half, push.Options{})

			filler := filepath.Join(fmt.Sprintf("/proc/%d/root", running.Process.Pid), server.Dir, "filler")
			if err := os.WriteFile(filler, make([]byte, smallDisk), 0o600); !errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("the disk did not fill: %v", err)
			}
			rest := city.Posts.Slice(half.Posts.Len(), city.Posts.Len())
			eventually(t, fmt.Sprint("posts are refused with status ", c.status), func() bool {
				ctx, cancel := context.WithTimeout(t.Context(), time.Second) // JetStream does not answer the write that fails
				defer cancel()
				_, err := s.hasty().SendPosts(ctx, "town", "rest", rest)
				if err == nil {
					t.Fatal("posts were acknowledged on a full disk")
				}
				refused, ok := errors.AsType[*client.Error](err)
				return ok && refused.Status == c.status
			})
			s.expect(503, "cannot be stored", "GET", "/healthz", "")

			must(0, os.Remove(filler))
			s.push(city, push.Options{})
			s.hasExactly(city, changesOf(t, city))
			s.expect(200, "ok", "GET", "/healthz", "")
		})
	}
}
