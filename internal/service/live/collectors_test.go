package live

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/internal/testkit/towntest"
)

func TestACursorOfAnySizeHasOneWriter(t *testing.T) {
	w, ctx := newTown(t), t.Context()
	open := func() (*Cursor, []byte) {
		cursor := must(w.Collectors.Cursor(ctx, "town", "calls"))
		return cursor, must(cursor.Load())
	}
	former, _ := open()
	for i, parts := range []int{0, 2, 1, 0} {
		data := make([]byte, parts*pack.MaxBytes+100)
		must(rand.NewChaCha8([32]byte{byte(i)}).Read(data))
		cursor, _ := open()
		must(0, cursor.Save(data))
		if kept := must(w.store.state(ctx, cursorStream("town"), "")).Msgs; int(kept) != parts+1 {
			t.Errorf("%d records are kept, want %d", kept, parts+1)
		}
		if err := former.Save([]byte("stale")); !errors.Is(err, errOvertaken) {
			t.Errorf("a former owner's save: %v", err)
		}
		if _, got := open(); !bytes.Equal(got, data) {
			t.Errorf("%d bytes came back as %d others", len(data), len(got))
		}
	}
}

func TestARegionSaysWhenItWillHaveLearned(t *testing.T) {
	posts := towntest.New(1, 5, 600).Table()
	for hour := 0.0; hour < 24; hour += 3 {
		detector := must(throng.NewDetector("town", time.UTC, throng.DefaultDetectOptions()))
		now := towntest.Time(hour)
		detector.Add(posts.Between(now.Unix(), towntest.Time(120).Unix()))
		p := progress{JudgedUntil: now, Tally: api.Tally{Posts: 1}}
		p.noteLearning()
		promised := p.watchingBy(time.UTC)
		for ; !detector.Judging(); p.noteLearning() {
			if got := p.watchingBy(time.UTC); !got.Equal(promised) {
				t.Fatalf("from hour %v it promised %v, and at %v %v", hour, promised, p.JudgedUntil, got)
			}
			p.JudgedUntil = p.JudgedUntil.Add(time.Hour)
			must(detector.Advance(t.Context(), p.JudgedUntil))
		}
		if early := promised.Sub(p.JudgedUntil); early != 0 {
			t.Errorf("from hour %v it promised %v, and was %v early", hour, promised, early)
		}
	}
}

func TestARegionThatTakesInItsFeedsHistoryIsNotStale(t *testing.T) {
	w := newTown(t)
	w.send(0, 3)
	w.owner()
	for collector, want := range map[api.CollectorState]api.State{api.Starting: api.Learning, api.Failing: api.Stale} {
		must(0, w.Collectors.Note(t.Context(), api.Collector{Region: "town", Name: "calls", State: collector, LastHeard: time.Now()}))
		if got := must(w.Reports.RegionNow(t.Context(), "town")); got.State != want {
			t.Errorf("with a collector that is %s, it is %s: %s", collector, got.State, got.Reason)
		}
	}
}
