//go:build unix

package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/service/live"
)

func TestAFeedFollowsItsRegionToAnotherWorker(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var askers []string
	began, calls := time.Now().Add(-time.Hour), 10
	portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		askers = append(askers, r.FormValue("key"))
		fmt.Fprintln(w, "time,lat,lon")
		for i := range calls {
			fmt.Fprintf(w, "%s,52.5,13.4\n", began.Add(time.Duration(i)*time.Minute).Format(time.RFC3339))
		}
	}))
	t.Cleanup(portal.Close)
	polled := func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(askers)
	}
	dir, node := t.TempDir(), freeAddress()
	config := filepath.Join(dir, "nats.conf")
	must(0, os.WriteFile(config, fmt.Appendf(nil, "listen: %q\njetstream { store_dir: %q }", node, dir), 0o600))
	part{NodeConfig: config}.start(t)
	start := func() (*process, site) {
		p := part{Listen: freeAddress(), Feed: portal.URL, Cluster: live.Cluster{URL: "nats://" + node, Replicas: 1}}
		return p.start(t), siteAt(t, "http://"+p.Listen)
	}

	first, s := start()
	eventually(t, "the feed is collected", func() bool { return get[status](s, "/v1/status").Collectors[0].State == api.Collecting })
	second, s := start()
	before := len(polled())
	eventually(t, "it has been polled some more", func() bool { return len(polled()) > before+10 })
	if askers := slices.Compact(polled()); len(askers) != 1 || get[status](s, "/v1/status").Collectors[0].State != api.Collecting {
		t.Errorf("the processes %v have polled, and the second says %+v", askers, get[status](s, "/v1/status").Collectors)
	}
	first.end(syscall.SIGKILL)
	mu.Lock()
	calls += 5
	mu.Unlock()
	eventually(t, "the new calls are in", func() bool { return s.settled("town").Posts >= 15 })
	if got := s.settled("town"); got.Posts != 15 || got.Repeats != 0 || !strings.HasSuffix(got.Worker, fmt.Sprint("/", second.Process.Pid)) {
		t.Errorf("%s has %+v", got.Worker, got.Tally)
	}
}
