package push

import (
	"fmt"
	"testing"
	"time"

	"github.com/throng/throng"
)

func TestAScheduleKeepsTheEntriesThatStillTeach(t *testing.T) {
	firstPost := time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC)
	on := func(days ...int) (entries []throng.Known) {
		for _, day := range days {
			start := firstPost.AddDate(0, 0, day)
			entries = append(entries, throng.Known{Start: start, End: start.Add(time.Hour)})
		}
		return entries
	}
	held := on(-100, -20, -5, 3, 9)
	for name, c := range map[string]struct{ given, want []throng.Known }{
		"the next month's":      {on(4), on(-20, -5, 4)},
		"one that reaches back": {on(4, -10), on(-20, 4, -10)},
		"all cancelled":         {on(), on(-20, -5)},
	} {
		if got := schedule(held, c.given, firstPost); fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
