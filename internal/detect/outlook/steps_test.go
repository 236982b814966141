package outlook_test

import (
	"testing"
	"time"

	"github.com/throng/throng/internal/detect/outlook"
	"github.com/throng/throng/internal/locale/clock"
)

func TestStepsAheadKeepToTheLocalClock(t *testing.T) {
	for name, c := range map[string]struct {
		zone, from, first string
		hours             int
	}{
		"from the next whole hour":   {"Asia/Kathmandu", "2025-03-01 10:15", "11:00", 24},
		"when the clocks go forward": {"Europe/Berlin", "2025-03-30 00:00", "00:00", 23},
		"when they go back":          {"Europe/Berlin", "2025-10-26 00:00", "00:00", 25},
	} {
		zone, _ := time.LoadLocation(c.zone)
		from, _ := time.ParseInLocation("2006-01-02 15:04", c.from, zone)
		calendar := clock.NewCalendar(zone)
		steps := outlook.Steps(calendar, clock.SlotOf(from.Unix()), 1, 1)
		if first := calendar.Time(steps[0].From).Format("15:04"); first != c.first || len(steps) != c.hours {
			t.Errorf("%s: %d hours from %s", name, len(steps), first)
		}
	}
}
