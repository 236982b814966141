package counts

import (
	"testing"

	"github.com/throng/throng/internal/locale/clock"
)

func TestAPersonCountsOnceAtAPlaceAndAtFewPlaces(t *testing.T) {
	var p Person
	for i, step := range []struct {
		hour, x int32
		counts  bool
	}{
		{1, 0, true},
		{2, 0, false},
		{2, samePlace, false},
		{3, 10, true},
		{4, 20, true},
		{5, 30, true},
		{6, 40, false}, // one place too many
		{13, 10, false},
		{13, 0, true}, // half a day on
	} {
		if got := p.visit(clock.Slot(step.hour*clock.SlotsPerHour), Square{X: step.x}, 12*clock.SlotsPerHour); got != step.counts {
			t.Errorf("step %d counted: %v", i, got)
		}
	}
}

func TestPeopleKeepsOnlyThoseStillCounted(t *testing.T) {
	const daily = 2000
	var people People
	for day := range uint64(30) {
		now := clock.Slot(day * clock.SlotsPerDay)
		for _, fresh := range []bool{true, false} {
			for author := day*daily + 1; author <= (day+1)*daily; author++ {
				if people.find(author, now).visit(now, Square{}, visitMemory) != fresh {
					t.Fatalf("author %d counted: %v", author, !fresh)
				}
			}
		}
	}
	if len(people.Table) > 6*daily {
		t.Errorf("the table grew to %d", len(people.Table))
	}
}
