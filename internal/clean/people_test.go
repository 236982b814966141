package clean

import (
	"testing"

	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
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
		if got := p.visit(clock.Slot(step.hour*clock.SlotsPerHour), baseline.Square{X: step.x}); got != step.counts {
			t.Errorf("step %d counted: %v", i, got)
		}
	}
}

func TestForgetKeepsOnlyThoseStillCounted(t *testing.T) {
	var c Counter
	c.person(1).visit(0, baseline.Square{})
	c.person(2).visit(memory, baseline.Square{})
	c.Forget(memory + 1)
	if len(c.People) != 1 || c.person(2).visit(memory+1, baseline.Square{}) {
		t.Errorf("kept %v", c.People)
	}
}
