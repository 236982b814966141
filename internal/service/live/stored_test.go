package live

import (
	"testing"
	"time"

	"github.com/throng/throng/post"
)

func TestWhatHasExpiredIsAHoleAmongTheStoredPosts(t *testing.T) {
	w := newTown(t)
	w.send(0, 2)
	firstKept := must(w.store.state(t.Context(), logStream("town"), "")).LastSeq
	w.send(2, 4)
	must(0, w.store.purge(t.Context(), logStream("town"), logSubject("town"), firstKept))
	got := 0
	holes := must(w.Logs.Stored(t.Context(), "town", w.day(1), w.day(3), func(posts *post.Posts) error {
		got += posts.Len()
		return nil
	}))
	if want := w.city.Posts.Between(w.day(2).Unix(), w.day(3).Unix()).Len(); got != want || len(holes) != 1 || !holes[0].End.Equal(w.day(2)) {
		t.Errorf("got %d posts and the holes %+v; want %d, and one until %v", got, holes, want, w.day(2))
	}
}

func TestALogIsSearchedByWhenItsRecordsCame(t *testing.T) {
	w := newTown(t)
	var times []time.Time
	for day := range 4 {
		times = append(times, time.Now())
		w.send(day, day+1)
	}
	for day, at := range append(times, time.Now()) {
		want := uint64(1 + 2*day) // the settings, and then posts and a watermark for each day
		if got := must(w.store.lastStoredBefore(t.Context(), "town", at)); got != want {
			t.Errorf("before day %d: got record %d, want %d", day, got, want)
		}
	}
}
