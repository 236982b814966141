package live

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

func TestMemoryAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var m memory
		seen := map[uint64]bool{}
		for _, small := range rapid.SliceOfN(rapid.Uint64Range(0, 300), 0, 400).Draw(t, "hashes") {
			hash := small << 5 // so that many share a slot
			if got, want := m.add(hash), hash == 0 || !seen[hash]; got != want {
				t.Fatalf("%d is new: %v, want %v", hash, got, want)
			}
			if seen[hash] = true; small%7 == 0 {
				var saved bytes.Buffer
				must(0, m.write(&saved))
				m = memory{}
				must(0, m.read(&saved))
			}
		}
	})
}

func TestMemoryKeepsItsHorizon(t *testing.T) {
	const spread = 0x9e3779b97f4a7c15
	for _, perDay := range []uint64{5000, 100_000} {
		var m memory
		horizon := max(horizonCount, perDay*horizonSpan/86400)
		for i := uint64(1); i < 4*horizon; i++ {
			m.pass(int64(i * 86400 / perDay))
			if m.add(i * spread); i > horizon && m.add((i-horizon+2)*spread) {
				t.Fatalf("at %d a day, id %d was forgotten by id %d", perDay, i-horizon+2, i)
			}
		}
		if !m.add(spread) {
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

func TestThePastIsMuted(t *testing.T) {
	change := func(id string, stage event.Stage, clock string) throng.Change {
		return throng.Change{Stage: stage, At: at(clock), Event: &throng.Event{ID: id}}
	}
	changes := []throng.Change{
		change("over", event.Opened, "08:00:00"), change("over", event.Closed, "09:00:00"),
		change("ongoing", event.Opened, "10:00:00"), change("ongoing", event.Updated, "10:15:00"),
		change("new", event.Opened, "12:00:00"),
	}
	wall := definition{Settings: api.DefaultSettings(), WallSince: at("12:00:00")}
	for name, c := range map[string]struct {
		region definition
		mark   api.Watermark
		muted  []bool
	}{
		"manual":             {definition{}, api.Watermark{Time: at("12:00:00")}, []bool{false, false, false, false, false}},
		"history":            {definition{}, api.Watermark{Time: at("12:00:00"), History: true}, []bool{true, true, true, true, true}},
		"wall":               {wall, api.Watermark{Time: at("12:00:00")}, []bool{true, true, true, false, false}},
		"wall, still behind": {wall, api.Watermark{Time: at("11:00:00")}, []bool{true, true, true, true}},
	} {
		var got []bool
		for _, alert := range alertsOf(c.region, c.mark, changes[:len(c.muted)]) {
			got = append(got, alert.Muted == api.MutedHistory)
		}
		if !slices.Equal(got, c.muted) {
			t.Errorf("%s: got %v, want %v", name, got, c.muted)
		}
	}
}
