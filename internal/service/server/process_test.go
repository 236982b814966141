//go:build unix

package server

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"

	"github.com/throng/throng/internal/feed/collect"
	"github.com/throng/throng/internal/service/feeds"
	"github.com/throng/throng/internal/service/live"
	"github.com/throng/throng/internal/service/webhook"
)

const partVariable = "THRONG_TEST_PART"

// part tells a copy of the test binary what to be: a NATS node, or else a server.
type part struct {
	NodeConfig string

	Listen, Dir, Webhooks string
	Feed                  string // the address of a file of the town's posts
	Cluster               live.Cluster
	Reserve               uint64
	SmallDisk             bool
}

// mountSmallDisk is set where a process can have mounts of its own.
var mountSmallDisk func(dir string) error

func TestMain(m *testing.M) {
	spec := os.Getenv(partVariable)
	if spec == "" {
		os.Exit(m.Run())
	}
	go func() { // the test has died
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	var p part
	must(0, json.Unmarshal([]byte(spec), &p))
	if p.NodeConfig != "" {
		node := must(natsserver.NewServer(must(natsserver.ProcessConfigFile(p.NodeConfig))))
		node.ConfigureLogger()
		node.Start()
		fmt.Println("ready")
		node.WaitForShutdown()
	} else {
		p.serve()
	}
}

func (p part) serve() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	options := testOptions(p.Dir)
	options.Listen, options.Live.Cluster, options.Live.Reserve = p.Listen, p.Cluster, p.Reserve
	options.Live.Log = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
	if p.Webhooks != "" {
		options.Webhooks = must(webhook.Load(p.Webhooks))
	}
	if p.Feed != "" {
		options.Feeds = []feeds.Feed{{
			Region: "town", Name: "calls", Options: collect.Options{Every: 50 * time.Millisecond},
			Source: func() (collect.Source, error) {
				return collect.NewDownload(collect.DownloadOptions{URL: fmt.Sprint(p.Feed, "?key=", os.Getpid())})
			},
		}}
	}
	if p.SmallDisk && mountSmallDisk(p.Dir) != nil {
		return
	}
	s := must(Open(ctx, options))
	fmt.Println("ready")
	must(0, s.Serve(ctx))
}

type process struct {
	*exec.Cmd
	t   testing.TB
	log string
}

func (p part) prepare(t testing.TB) *process {
	cmd := exec.Command(must(os.Executable()))
	cmd.Env = append(os.Environ(), partVariable+"="+string(must(json.Marshal(p))))
	return &process{cmd, t, filepath.Join(t.TempDir(), "log")}
}

func (p part) start(t testing.TB) *process {
	process := p.prepare(t)
	if err := process.start(); err != nil {
		t.Fatal(err)
	}
	return process
}

// start returns once the process is ready. It is killed when the test ends.
func (p *process) start() error {
	log := must(os.Create(p.log))
	defer log.Close()
	p.Stderr = log
	must(p.StdinPipe())
	out := must(p.StdoutPipe())
	if err := p.Start(); err != nil {
		return err
	}
	p.t.Cleanup(func() {
		p.end(syscall.SIGKILL)
		if p.t.Failed() {
			lines := strings.SplitAfter(p.logged(), "\n")
			p.t.Logf("process %d ended its log with:\n%s", p.Process.Pid, strings.Join(lines[max(0, len(lines)-25):], ""))
		}
	})
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		return fmt.Errorf("the process did not start: %w", err)
	}
	return nil
}

func (p *process) logged() string { return string(must(os.ReadFile(p.log))) }

func (p *process) end(signal syscall.Signal) {
	if p.ProcessState == nil {
		_ = p.Process.Signal(signal)
		_ = p.Wait()
	}
}

// freeAddress returns a loopback address that can be bound again and again. It is
// below the ports that the system hands out, so no connection takes it in between.
func freeAddress() string {
	for {
		address := fmt.Sprint("127.0.0.1:", 10000+(os.Getpid()*100+int(addressesTried.Add(1)))%20000)
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return address
		}
	}
}

var addressesTried atomic.Int64

func alone(t testing.TB) (part, site) {
	p := part{Listen: freeAddress(), Dir: t.TempDir()}
	return p, siteAt(t, "http://"+p.Listen)
}
