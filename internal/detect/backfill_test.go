package detect

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/testkit/towntest"
)

func TestAHistoryThatComesInPiecesGivesTheSameDetector(t *testing.T) {
	town := towntest.New(1, 15, 600)
	town.Gather(towntest.Crowd{From: towntest.At(14, 18), Hours: 1, People: 200, At: towntest.Field, Spread: 40})
	posts, stray := town.Table(), (&towntest.Town{Posts: []towntest.Post{{Hour: towntest.At(-30, 0.3)}}}).Table()
	send := func(l *Live, fromDay, toDay, watermark float64) []event.Change {
		l.Add(posts.Between(towntest.Time(24*fromDay).Unix(), towntest.Time(24*toDay).Unix()))
		changes, err := l.Advance(t.Context(), towntest.Time(24*watermark))
		if err != nil {
			t.Fatal(err)
		}
		return changes
	}
	for name, historyEnd := range map[string]float64{"it reaches the live posts": 14.25, "it ends days before them": 12} {
		inOrder, late := NewLive("town", time.UTC, Options{FalseAlarmDays: 30}), NewLive("town", time.UTC, Options{FalseAlarmDays: 30})
		for _, l := range []*Live{inOrder, late} { // a feed of active incidents may begin with one that was never closed
			l.Add(stray)
		}
		send(inOrder, 0, historyEnd, historyEnd)
		send(inOrder, 14.25, 14.5, 14.5)

		send(late, 14.25, 14.5, 14.5)
		send(late, 0, 6, 14.5)
		if late.Judging() {
			t.Errorf("%s: it began with half of the history", name)
		}
		var saved bytes.Buffer
		_ = late.Snapshot(&saved) // Restore would fail
		late, err := Restore(&saved)
		if err != nil {
			t.Fatal(err)
		}
		send(late, 6, historyEnd, 14.5)
		if got, want := late.Judging(), historyEnd > 14; got != want {
			t.Errorf("%s: at the next watermark, judging is %v", name, got)
		}
		send(late, 0, 0, 14.5)
		if got, want := send(late, 14.5, 15, 15), send(inOrder, 14.5, 15, 15); len(want) == 0 || !reflect.DeepEqual(got, want) || late.Backfill.Posts != nil {
			t.Errorf("%s: got %d changes, want %d; %d batches are kept", name, len(got), len(want), len(late.Backfill.Posts))
		}
	}
}
