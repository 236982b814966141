package detect

import (
	"reflect"
	"testing"

	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/towntest"
)

func TestPackedPostsComeBackAsTheyWere(t *testing.T) {
	town := towntest.New(1, 3, 500).WithAuthors(1000).WithChatter()
	live := NewLive("town", towntest.Start.Location(), Options{FalseAlarmDays: 30})
	live.Add(town.Table())
	if _, err := live.advance(t.Context(), towntest.Time(72)); err != nil {
		t.Fatal(err)
	}
	columns := func() (all []any) {
		for _, p := range live.posts(clock.Always) {
			all = append(all, p.Time, p.Lat, p.Lon, p.Author, append([]int32{}, p.Tags.All()...), p.Text.All())
		}
		return all
	}
	before := columns()
	live.rest()
	if live.Intake.Recent.Slots[0].Posts != nil {
		t.Error("the oldest slot was not packed")
	}
	if !reflect.DeepEqual(columns(), before) {
		t.Error("the posts changed")
	}
}
