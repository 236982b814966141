package server

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/feed/push"
)

func TestIDsThatStartAgainLoseNothing(t *testing.T) {
	s := serveTown(t, nil)
	city := smallCity(t, "town", 1)
	part := func(keep func(row int) bool) throng.Region {
		var rows []int32
		for row := range city.Posts.Len() {
			if keep(row) {
				rows = append(rows, int32(row))
			}
		}
		posts := city.Posts.Select(rows)
		for row := range rows {
			posts.ID = append(posts.ID, uint64(row+1))
		}
		return throng.Region{Name: "town", Zone: city.Zone, Posts: posts}
	}
	half := upTo(city, 1, 2).Posts.Len()
	first, second := part(func(row int) bool { return row < half }), part(func(row int) bool { return row >= half })
	s.push(first, push.Options{})
	s.push(second, push.Options{})
	s.hasExactly(city, changesOf(t, city))

	// A later export has every row again, with one corrected, and a new one.
	second.Posts.Lat[100] += 100_000
	second.Posts.Time[0], second.Posts.ID[0] = second.Posts.Time[1], 1e9
	again := s.push(second, push.Options{})
	if want := second.Posts.Len() - 1; again.Held != want || again.Late != 1 {
		t.Errorf("%d were there and %d are late, want %d and 1", again.Held, again.Late, want)
	}
}

func TestPostsThatDifferOnlyInTagsAreKept(t *testing.T) {
	s := serveTown(t, nil)
	held := 0
	for _, tag := range []string{"fire", "ems", "fire"} {
		posts := throng.NewPosts([]throng.Post{{Time: time.Unix(1.7e9, 0), Lat: 52.5, Lon: 13.4, Tags: []string{tag}}})
		held += s.push(throng.Region{Name: "town", Zone: must(time.LoadLocation("Europe/Berlin")), Posts: posts}, push.Options{}).Held
	}
	if got := s.settled("town"); got.Posts != 2 || held != 1 {
		t.Errorf("%d posts and %d repeats", got.Posts, held)
	}
}

// lacking returns the times of a region's posts that are not in what is left of the town's log, which may hold no others.
func (s site) lacking(region throng.Region) (times []int64) {
	var left bytes.Buffer
	must(0, s.Salvage(s.t.Context(), "town", &left))
	stored := map[int64]int{}
	for line := range bytes.Lines(left.Bytes()) {
		var post struct{ Time time.Time }
		must(0, json.Unmarshal(line, &post))
		stored[post.Time.Unix()]++
	}
	for _, unix := range region.Posts.Time {
		stored[unix]--
		if stored[unix] < 0 {
			times = append(times, unix)
		}
	}
	if extra := bytes.Count(left.Bytes(), []byte("\n")) + len(times) - region.Posts.Len(); extra != 0 {
		s.t.Errorf("%d posts are stored twice", extra)
	}
	return times
}

func TestAHoleInTheLogIsAnError(t *testing.T) {
	// After a crash the store has no index, and then cuts a damaged file short.
	for name, crashed := range map[string]bool{"stopped": false, "crashed": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options, city := testOptions(t.TempDir()), smallCity(t, "town", 1)
			past := upTo(city, 3, 4)
			s, stop := serve(t, options)
			s.push(past, push.Options{})
			stop()
			block := must(filepath.Glob(options.Live.Dir + "/jetstream/*/streams/THRONG_LOG_town/msgs/*.blk"))[0]
			content := must(os.ReadFile(block))
			copy(content[len(content)/2:], bytes.Repeat([]byte{0xab}, 64))
			must(0, os.WriteFile(block, content, 0o600))
			if crashed {
				must(0, os.Remove(filepath.Join(filepath.Dir(block), "index.db")))
			}

			s, _ = serve(t, options)
			eventually(t, "the region tells of it", func() bool { return strings.Contains(s.settled("town").Problem, "posts may be missing from 2025-01-") })
			hole := s.settled("town").Holes[0]
			if err := s.Export(t.Context(), "town", io.Discard); err == nil || !strings.Contains(err.Error(), hole.Start.Format(time.RFC3339)) {
				t.Errorf("the export gave %v", err)
			}
			lost := s.lacking(past)
			if len(lost) == 0 || lost[0] < hole.Start.Unix() || lost[len(lost)-1] >= hole.End.Unix() {
				t.Fatalf("%d posts are lost, and not all in %+v", len(lost), hole)
			}
			summary := s.push(city, push.Options{})
			if still := s.lacking(city); summary.LeftOut != len(still) || len(still) > len(lost) || !s.settled("town").JudgedUntil.Equal(endOf(city)) {
				t.Errorf("of %d lost posts %d are still missing, and the push says that it left out %d", len(lost), len(still), summary.LeftOut)
			}
			if again := s.push(city, push.Options{Late: true}); again.LeftOut > 0 || len(s.lacking(city)) > 0 {
				t.Errorf("with Late, the push gave %+v", again.Comparison)
			}
		})
	}
}

func TestADeletedRegionLeavesNothingOnTheDisk(t *testing.T) {
	t.Parallel()
	options := testOptions(t.TempDir())
	secret, other := smallCity(t, "town", 1), smallCity(t, "other", 2)
	for i := range secret.Posts.TagNames {
		secret.Posts.TagNames[i] += "zzyzx"
	}
	s, stop := serve(t, options)
	for part := range 3 { // so that the two regions' records lie among each other
		s.push(upTo(secret, part+1, 3), push.Options{})
		s.push(upTo(other, part+1, 3), push.Options{})
	}
	s.expect(200, "zzyzx", "PUT", town+"/events/"+must(s.Events(t.Context(), "town"))[0].ID+"/review", `{"note": "zzyzx"}`)
	stop()
	holders := func() (streams []string) {
		for _, path := range must(filepath.Glob(options.Live.Dir + "/jetstream/*/streams/*/*/*.*")) {
			if bytes.Contains(must(os.ReadFile(path)), []byte("zzyzx")) {
				streams = append(streams, filepath.Base(filepath.Dir(filepath.Dir(path))))
			}
		}
		return streams
	}
	if before := holders(); !slices.Contains(before, "THRONG_SNAPSHOT_town") || !slices.Contains(before, "THRONG_NEWS") {
		t.Fatalf("at first the tags are only in %v", before)
	}
	s, stop = serve(t, options)
	s.expect(204, "", "DELETE", town, "")
	s.hasExactly(other, changesOf(t, other))
	stop()
	if after := holders(); len(after) > 0 {
		t.Errorf("the tags are still in %v", after)
	}
}
