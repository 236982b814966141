//go:build unix

package server

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/service/live"
	"github.com/throng/throng/internal/testkit/datasets"
)

const (
	clusterRegions = 20
	// Each city is sent in this many parts, and a fault strikes while one of the last three is on its way.
	clusterParts = 6
)

// cluster is three NATS nodes and two workers, each a process.
type cluster struct {
	t       testing.TB
	url     string
	nodes   map[string]*process
	workers [2]*process
	site    site // the second worker, which outlives the faults
	desk    *receiver
	cities  []throng.Region
}

func startCluster(t testing.TB) *cluster {
	c := &cluster{t: t, nodes: map[string]*process{}, desk: newReceiver(t)}
	routes, urls := []string{freeAddress(), freeAddress(), freeAddress()}, []string{}
	for i, route := range routes {
		name, dir, listen := fmt.Sprint("n", i), t.TempDir(), freeAddress()
		config := fmt.Sprintf(`server_name: %s
			listen: %q
			jetstream { store_dir: %q, sync_interval: always }
			cluster { name: throng, listen: %q, routes: ["nats://%s"] }`, name, listen, dir, route, strings.Join(routes, `", "nats://`))
		path := filepath.Join(dir, "nats.conf")
		must(0, os.WriteFile(path, []byte(config), 0o600))
		c.nodes[name], urls = part{NodeConfig: path}.start(t), append(urls, "nats://"+listen)
	}
	c.url = strings.Join(urls, ",")
	for i := range clusterRegions {
		c.cities = append(c.cities, smallCity(t, fmt.Sprint("city-", i), uint64(i+1)))
	}
	for i := range c.workers {
		worker := part{Listen: freeAddress(), Webhooks: c.desk.config, Cluster: live.Cluster{URL: c.url, Replicas: 3}}
		c.workers[i], c.site = worker.start(t), siteAt(t, "http://"+worker.Listen)
	}
	c.send(clusterParts - 3)
	return c
}

// send pushes every city up to the end of a part, and returns when all is judged.
func (c *cluster) send(part int) {
	var senders sync.WaitGroup
	for _, city := range c.cities {
		senders.Go(func() { c.site.push(upTo(city, part, clusterParts), push.Options{}) })
	}
	senders.Wait()
}

func (c *cluster) regions() (regions []api.Region) {
	for _, city := range c.cities {
		regions = append(regions, must(c.site.Region(c.t.Context(), city.Name)))
	}
	return regions
}

func (c *cluster) awaitBalance() {
	suffix := fmt.Sprint("/", c.workers[0].Process.Pid)
	eventually(c.t, "the workers share the regions evenly", func() bool {
		return len(slices.DeleteFunc(c.regions(), func(r api.Region) bool { return strings.HasSuffix(r.Worker, suffix) })) == clusterRegions/2
	})
}

// strike returns how long after the fault every region had stored and judged the part.
func (c *cluster) strike(part int, fault func()) time.Duration {
	var sender sync.WaitGroup
	sender.Go(func() { c.send(part) })
	time.Sleep(30 * time.Millisecond)
	fault()
	struck := time.Now()
	sender.Wait()
	return time.Since(struck)
}

// leader names the node that leads the stream of news, and about a third of the logs.
func (c *cluster) leader() (name string) {
	conn := must(nats.Connect(c.url))
	defer conn.Close()
	eventually(c.t, "the news has a leader", func() bool {
		ctx, cancel := context.WithTimeout(c.t.Context(), 5*time.Second)
		defer cancel()
		if stream, err := must(jetstream.New(conn)).Stream(ctx, "THRONG_NEWS"); err == nil && len(stream.CachedInfo().Cluster.Replicas) == 2 {
			name = stream.CachedInfo().Cluster.Leader
		}
		return name != ""
	})
	return name
}

// survive puts the cluster through three faults, checks that nothing is lost, and says how long each held up the work.
func (c *cluster) survive() (paused, workerKilled, leaderKilled time.Duration) {
	c.awaitBalance()
	paused = c.strike(clusterParts-2, func() { must(0, c.workers[0].Process.Signal(syscall.SIGSTOP)) })
	before := c.regions()
	must(0, c.workers[0].Process.Signal(syscall.SIGCONT))
	eventually(c.t, "the paused worker has learned that it was replaced", func() bool {
		return strings.Contains(c.workers[0].logged(), "stopped judging")
	})
	c.awaitBalance()
	for i, region := range c.regions() {
		sameJSON(c.t, "the figures before and after the worker woke", region.Tally, before[i].Tally)
	}

	workerKilled = c.strike(clusterParts-1, func() { c.workers[0].end(syscall.SIGKILL) })
	leader := c.nodes[c.leader()]
	leaderKilled = c.strike(clusterParts, func() { leader.end(syscall.SIGKILL) })
	for _, city := range c.cities {
		want := changesOf(c.t, city)
		c.site.hasExactly(city, want)
		c.desk.gets(c.t, city.Name, want)
	}
	return paused, workerKilled, leaderKilled
}

// BenchmarkFailover measures the times that this test only logs.
func TestClusterLosesNothing(t *testing.T) {
	datasets.Long(t)
	t.Parallel()
	paused, workerKilled, leaderKilled := startCluster(t).survive()
	t.Logf("caught up %v after a pause, %v after a worker was killed, and %v after a leader was", paused, workerKilled, leaderKilled)
}

func BenchmarkFailover(b *testing.B) {
	var worker, leader time.Duration
	for b.Loop() {
		paused, workerKilled, leaderKilled := startCluster(b).survive()
		worker, leader = max(worker, paused, workerKilled), max(leader, leaderKilled)
	}
	b.ReportMetric(worker.Seconds(), "s-after-worker")
	b.ReportMetric(leader.Seconds(), "s-after-leader")
}
