package live

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/simulate"
)

const manualRegion = `{"tz": "Europe/Berlin", "clock": "manual"}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func optionsIn(dir string) Options {
	options := DefaultOptions()
	options.Dir, options.Reserve = dir, 0
	return options
}

// town is one region of a service that does no work by itself, so that a test can be its owners.
type town struct {
	*Service
	t    *testing.T
	city *simulate.Simulation
}

const townDays = 12

func newTown(t *testing.T) town {
	t.Parallel()
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = townDays, 600, 3
	s := must(Open(t.Context(), optionsIn(t.TempDir())))
	t.Cleanup(s.Close)
	must(0, s.Regions.Put(t.Context(), "town", []byte(manualRegion)))
	return town{s, t, must(simulate.City(t.Context(), options))}
}

func (w town) day(n int) time.Time {
	return time.Unix(w.city.Posts.Time[0], 0).Truncate(throng.Slot).AddDate(0, 0, n)
}

func (w town) send(fromDay, toDay int) {
	must(0, sendSpan(w.t, w.Service, "town", w.city.Posts, w.day(fromDay), w.day(toDay)))
}

func sendSpan(t testing.TB, s *Service, region string, posts *throng.Posts, from, to time.Time) error {
	inlet, err := s.Logs.Inlet(t.Context(), region)
	if err == nil {
		_, err = inlet.Append(t.Context(), from.String(), posts.Between(from.Unix(), to.Unix()))
	}
	if err == nil {
		_, err = s.Logs.Watermark(t.Context(), region, api.Watermark{Time: to})
	}
	return err
}

// owner claims the region, and takes in what its log holds.
func (w town) owner() *owner {
	o := must(w.Worker.newOwner(w.t.Context(), "town"))
	must(0, errors.Join(o.restore(w.t.Context()), o.catchUp(w.t.Context()), o.commit(w.t.Context())))
	return o
}

// check compares the news and the count with those of a detector on its own.
func (w town) check() {
	w.t.Helper()
	detector := must(throng.NewDetector("town", w.city.Zone, throng.DefaultDetectOptions()))
	posts := w.city.Posts.Between(0, w.day(townDays).Unix())
	detector.Add(posts)
	want := must(detector.Advance(w.t.Context(), w.day(townDays)))
	var got []throng.Change
	for position := uint64(0); ; {
		item, sequence, err := w.store.nextNews(w.t.Context(), newsOf("town"), position)
		position = must(sequence, err)
		if position == 0 {
			break
		}
		got = append(got, item.Alert.Change)
	}
	if len(want) == 0 || string(must(json.Marshal(got))) != string(must(json.Marshal(want))) {
		w.t.Errorf("the %d changes recorded are not the detector's %d", len(got), len(want))
	}
	if got := must(w.Reports.RegionNow(w.t.Context(), "town")); got.Posts != posts.Len() || got.Backlog != 0 {
		w.t.Errorf("got %d posts and a backlog of %d, want %d and none", got.Posts, got.Backlog, posts.Len())
	}
}

func TestReplacedOwnerIsHarmless(t *testing.T) {
	w, ctx := newTown(t), t.Context()
	w.send(0, 5)
	former := w.owner()
	must(0, former.snapshot(ctx))
	successor := w.owner()

	// The former owner wakes, and each in turn is the first to find a day's changes.
	for day := 5; day < townDays; day++ {
		w.send(day, day+1)
		for _, o := range []*owner{former, successor, former}[day%2:][:2] {
			o.committed, o.snapshots = time.Now().Add(time.Hour), snapshotPace{cost: time.Hour}
			must(0, o.catchUp(ctx))
		}
	}
	must(0, successor.snapshot(ctx))
	before := must(w.store.last(ctx, stateStream, progressPrefix+"town"))
	for what, err := range map[string]error{"progress": former.commit(ctx), "snapshot": former.snapshot(ctx)} {
		if !errors.Is(err, errReplaced) {
			t.Errorf("the former owner's %s: got %v", what, err)
		}
	}
	if after := must(w.store.last(ctx, stateStream, progressPrefix+"town")); after.Sequence != before.Sequence {
		t.Error("the progress was overwritten")
	}
	must(0, successor.restore(ctx))
	if successor.ledger.Applied != successor.claim.Applied {
		t.Error("the successor's snapshot is gone")
	}
	w.check()
}

func TestSnapshotStandsInForExpiredRecords(t *testing.T) {
	w := newTown(t)
	w.send(0, 4)
	w.send(4, 9)
	o := w.owner()
	must(0, errors.Join(o.snapshot(t.Context()), o.snapshot(t.Context())))
	if got := must(w.store.state(t.Context(), snapshotStream("town"), "")).Msgs; int(got) != len(o.claim.Snapshot.Parts) {
		t.Errorf("%d parts of snapshots are kept, want %d", got, len(o.claim.Snapshot.Parts))
	}
	must(0, w.store.purge(t.Context(), logStream("town"), logSubject("town"), 0))
	w.send(4, 9) // known as a repeat only from the snapshot
	w.send(9, townDays)
	w.owner()
	w.check()
}

func TestLostSnapshotIsRebuiltFromTheLog(t *testing.T) {
	w := newTown(t)
	w.send(0, 9)
	must(0, w.owner().snapshot(t.Context()))
	must(0, w.store.purge(t.Context(), snapshotStream("town"), snapshotSubject("town"), 0))
	w.send(9, townDays)
	w.owner()
	w.check()
}

func TestParkedRegionMissesNothing(t *testing.T) {
	w, ctx := newTown(t), t.Context()
	w.Worker.budget.limit = -1 << 40
	w.send(0, 6)
	o := w.owner()
	must(0, o.snapshot(ctx))
	settle := func() {
		must(0, o.catchUp(ctx))
		o.committed = time.Time{}
		w.Worker.pace.lastJudged.Store(0)
		must(o.rest(ctx))
		if o.detector != nil || w.Worker.Parked() != 1 {
			t.Fatal("the detector was not parked")
		}
	}
	for day := 6; day < townDays; day++ {
		settle()
		posts := w.city.Posts.Between(w.day(day).Unix(), w.day(day+1).Unix())
		must(must(w.Logs.Inlet(ctx, "town")).Append(ctx, w.day(day).String(), posts))
		must(0, w.Regions.Put(ctx, "town", []byte(manualRegion)))
		settle()
		if must(w.Reports.RegionNow(ctx, "town")).Waiting != posts.Len() {
			t.Error("a parked region does not count its posts")
		}
		w.send(day, day+1)
	}
	settle()
	w.check()
}

func TestRetentionIsASetting(t *testing.T) {
	w := newTown(t)
	must(0, w.Regions.Put(t.Context(), "town", []byte(`{"retention_days": 100}`)))
	if got := must(w.store.js.Stream(t.Context(), logStream("town"))).CachedInfo().Config.MaxAge; got != 100*24*time.Hour {
		t.Errorf("the log is kept for %v", got)
	}
}

func TestNewerRecordStopsItsRegion(t *testing.T) {
	w := newTown(t)
	message := newMessage(logSubject("town"), nil)
	message.Header.Set(formatKey, "2")
	must(w.store.put(t.Context(), message))
	if err := w.Worker.own(t.Context(), "town"); !errors.Is(err, pack.ErrNewer) {
		t.Errorf("got %v", err)
	}
	if got := must(w.Reports.RegionNow(t.Context(), "town")).Problem; !strings.Contains(got, "format 2 was written by a newer Throng") {
		t.Errorf("the region's problem is %q", got)
	}
}

func TestOpenRefuses(t *testing.T) {
	t.Parallel()
	options := optionsIn(t.TempDir())
	refused := func(key, want string) {
		t.Helper()
		options.AuthorKey = key
		if _, err := Open(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q", err, want)
		}
	}
	options.AuthorKey = "kept elsewhere"
	s := must(Open(t.Context(), options))
	if stored := must(s.store.last(t.Context(), stateStream, keySubject)); strings.Contains(string(stored.Data), options.AuthorKey) {
		t.Error("the operator's key was stored")
	}
	refused("kept elsewhere", "another server is using")
	s.Close()
	refused("", "author key")
	refused("another", "author key")

	options.AuthorKey = "kept elsewhere"
	s = must(Open(t.Context(), options))
	must(s.store.js.UpdateStream(t.Context(), jetstream.StreamConfig{Name: newsStream, Metadata: map[string]string{formatKey: "2"}}))
	s.Close()
	refused("kept elsewhere", "written by a newer Throng")
}

func TestEmbeddedStoreSyncsAndHasNoPort(t *testing.T) {
	broker := newTown(t).store.embedded.server.Load()
	if !broker.JetStreamConfig().SyncAlways || broker.Addr() != nil {
		t.Errorf("syncs always: %v; listens on %v", broker.JetStreamConfig().SyncAlways, broker.Addr())
	}
}
