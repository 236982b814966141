package paper

import (
	"testing"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

func TestSlotsFollowTheLocalClock(t *testing.T) {
	for _, c := range []struct {
		zone, date string
		length     time.Duration
		slots      int
	}{
		{"America/New_York", "2015-10-31", 30 * time.Minute, 48},
		{"America/New_York", "2015-11-01", 30 * time.Minute, 50},
		{"America/New_York", "2016-03-13", 30 * time.Minute, 46},
		{"America/New_York", "2015-11-01", 24 * time.Hour, 1},
		{"America/New_York", "2015-11-01", 6 * time.Hour, 4},
		{"America/New_York", "2016-03-13", 6 * time.Hour, 4},
		{"America/Sao_Paulo", "2017-10-15", time.Hour, 23}, // no midnight
		{"America/Sao_Paulo", "2018-02-17", time.Hour, 25},
		{"Asia/Kathmandu", "2020-01-01", time.Hour, 24},
	} {
		zone, _ := time.LoadLocation(c.zone)
		noon, _ := time.ParseInLocation(time.DateTime, c.date+" 12:00:00", zone)
		posts := &post.Posts{Time: []int64{noon.Unix()}, Lat: []geo.E7{0}, Lon: []geo.E7{0}}
		slots, held := Input{Posts: posts, Zone: zone}.Slots(c.length), 0
		if len(slots) != c.slots {
			t.Errorf("%+v: got %d slots", c, len(slots))
		}
		for i, slot := range slots {
			start := time.Unix(slot.Start, 0).In(zone)
			if start.Format(time.DateOnly) != c.date || slot.Second != start.Hour()*3600+start.Minute()*60 || i > 0 && slot.Start != slots[i-1].End {
				t.Errorf("%+v: slot %+v starts at %v", c, slot, start)
			}
			held += slot.To - slot.From
		}
		if held != 1 {
			t.Errorf("%+v: the slots hold %d posts", c, held)
		}
	}
}
