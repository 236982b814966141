package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/throng/throng/internal/feed/push"
	"github.com/throng/throng/internal/service/live"
)

func serveInAccount(t *testing.T, limits string, logBytes int64) site {
	t.Parallel()
	options := testOptions("")
	options.Live.Cluster = live.Cluster{Replicas: 1, LogBytes: logBytes, URL: startNode(t, fmt.Appendf(nil, `listen: "127.0.0.1:-1"
		jetstream { store_dir: %q }
		accounts { desk { jetstream { max_bytes_required: true, %s }, users: [{user: desk, password: desk}] } }
		no_auth_user: desk`, t.TempDir(), limits))}
	s, _ := serve(t, options)
	return s
}

func TestAnAccountMayRequireLimits(t *testing.T) {
	for _, limits := range []string{"max_file: -1", "max_file: 256MB, max_mem: 0", "max_file: 1GB, disk_max_stream_bytes: 16MB"} {
		t.Run(limits, func(t *testing.T) {
			s, city := serveInAccount(t, limits, 0), smallCity(t, "town", 1)
			s.push(city, push.Options{})
			s.hasExactly(city, changesOf(t, city))
		})
	}
}

func TestAFullStreamRefusesPostsAndDropsNone(t *testing.T) {
	s := serveInAccount(t, "max_file: 4MB", 1<<20) // the shared streams and one region take 3.25
	s.makeTown()
	s.expect(http.StatusInsufficientStorage, "no room for THRONG_", "PUT", "/v1/regions/second", `{"tz": "UTC"}`)
	stored := 0
	for seed := uint64(1); ; seed++ {
		posts := smallCity(t, "town", seed).Posts.Slice(0, 2000)
		if _, err := s.hasty().SendPosts(t.Context(), "town", "", posts); err != nil {
			if !strings.Contains(err.Error(), "is full; raise its max_bytes") || stored == 0 {
				t.Errorf("after %d posts: %v", stored, err)
			}
			break
		}
		stored += posts.Len()
		if stored > 1<<20 {
			t.Fatal("the log takes more posts than it has bytes")
		}
	}
	var exported lineCounter
	must(0, s.Export(t.Context(), "town", &exported))
	if region := s.settled("town"); int(exported) != region.Posts || region.Posts+region.Repeats != stored {
		t.Errorf("of %d posts, %d are counted and %d exported", stored, region.Posts, exported)
	}
}
