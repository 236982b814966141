package counts

import (
	"fmt"
	"testing"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

func TestAnUndercountPutsItsSlotAndTheSilenceBeforeItInDoubt(t *testing.T) {
	const first, slots = 1000, "xx.x..?x?xx" // a post, none, or one with the mark
	h, counter := NewHistory(first), Counter{}
	for i, kind := range slots {
		arrivals := Arrivals{Slot: first + clock.Slot(i)}
		if kind != '.' {
			flags := map[rune]post.Flag{'?': post.Undercounted}[kind]
			counter.Tally(&post.Posts{Time: []int64{arrivals.Slot.Unix()}, Lat: []geo.E7{1}, Lon: []geo.E7{1}, Flags: []post.Flag{flags}}, geo.Plane{}, h, &arrivals)
		}
		h.Add(&arrivals)
	}
	coverage, least, most := h.Covered(false), "", ""
	for slot := clock.Slot(first + 1); slot < h.Span.To; slot++ {
		low, high := coverage.At(slot)
		least, most = least+fmt.Sprint(low), most+fmt.Sprint(high)
	}
	if least != "1110001011" || most != "1111111111" || coverage.Whole(clock.Slot(first+8).Span()) {
		t.Errorf("the coverage is from %s to %s", least, most)
	}
}
