package live

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/api"
)

func TestMemoryAgreesWithAList(t *testing.T) {
	type row struct {
		id   uint64
		unix int64
		at   geo.Point
	}
	rapid.Check(t, func(t *rapid.T) {
		var m memory
		var held []row
		for range rapid.IntRange(0, 200).Draw(t, "posts") {
			// Places are 45 m or 450 m apart, since a mark is no more exact than that.
			north := 0.004*float64(rapid.IntRange(0, 1).Draw(t, "far")) + 0.0004*float64(rapid.IntRange(0, 1).Draw(t, "near"))
			r := row{rapid.Uint64Range(1, 60).Draw(t, "id") << 56, 1e6*hourSeconds + rapid.Int64Range(-90, 90).Draw(t, "second"), geo.Point{Lat: north - 0.002, Lon: 13.4}}
			want := slices.ContainsFunc(held, func(o row) bool {
				return o.id == r.id && max(o.unix-r.unix, r.unix-o.unix) < 60 && geo.Distance(o.at, r.at) <= 150
			})
			if got := m.compare(r.id, r.unix, r.at) == copied; got != want {
				t.Fatalf("%v is a copy: %v, want %v", r, got, want)
			}
			if !want {
				held = append(held, r)
			}
			if len(held)%70 == 0 {
				var saved bytes.Buffer
				must(0, gob.NewEncoder(&saved).Encode(m))
				m = memory{}
				must(0, gob.NewDecoder(&saved).Decode(&m))
			}
		}
	})
}

func TestMemoryKeepsItsHorizon(t *testing.T) {
	const spread = 0x9e3779b97f4a7c15
	for _, perDay := range []uint64{5000, 100_000} {
		var posts, batches memory
		isNew := func(i uint64) [2]bool {
			return [2]bool{posts.compare(i*spread, 1e9+int64(i*86400/perDay), geo.Point{}) == unseen, !batches.meet(i * spread)}
		}
		horizon := max(horizonCount, perDay*horizonSpan/86400)
		for i := uint64(1); i < 3*horizon; i++ {
			posts.pass(int64(i * 86400 / perDay))
			batches.pass(int64(i * 86400 / perDay))
			if isNew(i) != [2]bool{true, true} || i > horizon && isNew(i-horizon+2) != [2]bool{} {
				t.Fatalf("at %d a day, key %d was known, or key %d forgotten", perDay, i, i-horizon+2)
			}
		}
		if isNew(1) != [2]bool{true, true} {
			t.Errorf("at %d a day, nothing is ever forgotten", perDay)
		}
	}
}

func at(clock string) time.Time { return must(time.Parse(time.DateTime, "2025-02-03 "+clock)) }

func TestWallClock(t *testing.T) {
	const lateness = 5 * time.Minute
	var clock wallClock
	judged := at("09:45:00")
	for _, step := range []struct{ now, posts, want string }{
		{now: "10:04:59"},
		{now: "10:05:00", posts: "08:00:00", want: "10:00:00"}, // one slot behind is not held back
		{now: "10:05:01"},
		{now: "13:00:00"}, // after an outage, the feeds get time to catch up
		{now: "13:00:10", posts: "11:00:00"},
		{now: "13:00:20", posts: "12:59:00"},
		{now: "13:00:25", posts: "13:00:00", want: "12:45:00"},
		{now: "13:00:26"},
		{now: "15:00:00", posts: "13:00:00"},
		{now: "15:10:00", posts: "13:10:00", want: "15:00:00"}, // but not for ever
	} {
		if step.posts != "" {
			clock.hear(at(step.now), lateness, at(step.posts))
		}
		got := ""
		if due := clock.due(at(step.now), lateness, judged); !due.IsZero() {
			got, judged = due.Format(time.TimeOnly), due
		}
		if got != step.want {
			t.Errorf("at %s: got %q, want %q", step.now, got, step.want)
		}
	}
}

// Each line of a script is a watermark: its time, "history" if it is one, the changes that it brings, and after the bar the alerts.
// A change is a subject, a stage and perhaps its own time. The subject "gap" is one, and "gig" has that tag.
func TestWhoIsAlerted(t *testing.T) {
	wall := definition{Settings: api.DefaultSettings(), WallSince: at("12:00:00")}
	muted := definition{Mutes: []api.Mute{{Cover: api.Cover{Tag: "gig"}, Until: at("12:00:00")}}}
	for name, c := range map[string]struct {
		region definition
		script string
	}{
		"manual": {definition{}, `12:00 a/opened/08:00 a/closed/09:00 b/opened | a/opened a/closed b/opened`},
		"a crowd outlasts the history": {definition{}, `
			10:00 history a/opened b/opened b/over c/opened |
			10:15 c/updated | c/opened a/opened
			10:30 a/over b/closed | a/updated`},
		"before the wall clock": {wall, `
			11:00 a/opened/08:00 a/closed/09:00 b/opened/10:00 |
			12:00 c/opened | c/opened b/opened`},
		"the feed starts soon after the history": {wall, `
			11:45 gap/opened/03:00 |
			12:15 gap/closed |
			14:00 gap/opened | gap/opened
			14:15 gap/closed | gap/closed`},
		"the feed never starts": {wall, `
			11:45 gap/opened/03:00 |
			12:30 |
			12:45 | gap/opened
			13:00 gap/closed | gap/closed`},
		"a mute runs out": {muted, `
			11:00 gig/opened a/opened | a/opened
			11:45 gig/updated |
			12:00 | gig/opened`},
		"the end of what was told comes in a history": {definition{}, `
			10:00 a/opened gap/opened | a/opened gap/opened
			14:00 history a/updated a/over gap/closed | a/updated gap/closed`},
		"a mute lasts": {muted, `11:00 gig/opened gig/over gig/closed |`},
	} {
		var a alerter
		for line := range strings.Lines(strings.TrimSpace(c.script)) {
			given, want, _ := strings.Cut(line, "|")
			words := strings.Fields(given)
			now := at(words[0] + ":00")
			on := occasion{c.region, api.Watermark{Time: now, History: slices.Contains(words, "history")}, now, time.Time{}, now}
			var got []string
			for _, alert := range a.alerts(on, changesIn(words)) {
				if alert.Muted == "" {
					got = append(got, strings.Fields(subjectOf(alert.Change))[0]+"/"+string(alert.Stage))
				}
			}
			if !slices.Equal(got, strings.Fields(want)) {
				t.Errorf("%s: %s: got %q", name, strings.TrimSpace(line), got)
			}
		}
	}
}

func changesIn(words []string) (changes []throng.Change) {
	for _, word := range words {
		parts := strings.Split(word+"/"+words[0], "/")
		if len(parts) < 3 {
			continue
		}
		change := throng.Change{Stage: event.Stage(strings.Replace(parts[1], "over", "updated", 1)), Over: parts[1] == "over", At: at(parts[2] + ":00")}
		if parts[0] == "gap" {
			change.Gap = &throng.Gap{}
		} else {
			change.Event = &throng.Event{ID: parts[0], Tags: parts[:1], Ongoing: !change.Over && change.Stage != event.Closed}
		}
		changes = append(changes, change)
	}
	return changes
}

func TestOldNATSIsRefused(t *testing.T) {
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() { // enough of the protocol to let a client in
		conn := must(listener.Accept())
		defer conn.Close()
		fmt.Fprint(conn, `INFO {"version": "2.10.27", "proto": 1, "headers": true, "max_payload": 1048576}`+"\r\n")
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if lines.Text() == "PING" {
				fmt.Fprint(conn, "PONG\r\n")
			}
		}
	}()
	options := DefaultOptions()
	options.Cluster.URL = listener.Addr().String()
	if _, err := Open(t.Context(), options); err == nil || !strings.Contains(err.Error(), "version 2.10.27, and Throng needs 2.11") {
		t.Errorf("got %v", err)
	}
	if err := errors.Join(checkVersion("2.11.0-RC.1"), checkVersion("3.0.0")); err != nil {
		t.Error(err)
	}
}

func TestOnlyAPeakThatLastsCountsAgainstTheMemory(t *testing.T) {
	var b budget
	for _, step := range [][3]int64{{0, 100, 100}, {20, 900, 100}, {50, 500, 100}, {70, 800, 500}, {80, 200, 200}} {
		b.note(heapReading{time.Unix(step[0], 0), step[1]})
		if got := b.readings[0].bytes; got != step[2] {
			t.Errorf("after %d s it goes by %d, want %d", step[0], got, step[2])
		}
	}
}
