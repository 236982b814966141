package region

import (
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/post"
)

func TestBusyNightsAreDoubtedOnlyIfTheOffsetExplainsThem(t *testing.T) {
	zone, _ := time.LoadLocation("America/New_York")
	// Posts in each local hour.
	const errands, shootings, nightShift = "211111246677777899876543", "998763211112233445567899", "999999999654432111122468"
	for name, c := range map[string]struct {
		hours      string
		days       int
		inUTC, ask bool
	}{
		"errands":                             {errands, 200, false, false},
		"errands in UTC":                      {errands, 200, true, true},
		"errands in UTC, of one season":       {errands, 30, true, true},
		"shootings keep to the local clock":   {shootings, 200, false, false},
		"shootings of one season may be UTC":  {shootings, 30, false, true},
		"a lull that no offset moves to dawn": {nightShift, 30, false, false},
		"a lull that is moved past dawn":      {"999998765432111234567899", 30, false, false},
	} {
		p := new(post.Posts)
		for hour := range 24 * c.days {
			at := time.Date(2023, 1, 1, hour, 30, 0, 0, time.UTC)
			if c.inUTC {
				at = time.Date(2023, 1, 1, hour, 30, 0, 0, zone)
			}
			for range c.hours[hour%24] - '0' {
				p.Time, p.Flags = append(p.Time, at.Unix()), append(p.Flags, post.WallClock)
			}
		}
		note := doubtClocks(p, "new-york", zone, false)
		if (note != nil) != c.ask || c.ask && !strings.Contains(note.Remedy, "that may be so") {
			t.Errorf("%s: got %v", name, note)
		}
	}
}
