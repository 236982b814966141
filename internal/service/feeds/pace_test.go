package feeds

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/throng/throng/internal/api"
)

// A step names one of two feeds, and gives its mark, perhaps one of history, or says whether it is waited for.
func TestTheWatermarkFollowsTheSlowestFeed(t *testing.T) {
	for steps, want := range map[string]string{
		"a 10:20":                                    "",
		"a 10:20, b 11:00, a 10:25, a 12:00":         "10:15 11:00",
		"a 10:00, b out, a 11:00":                    "10:00 11:00",
		"a 10:00, b out, b 09:00, b in, a 12:00":     "10:00",
		"a 10:00, b 09:00, a out, b out, b 11:00":    "09:00 10:00 11:00",
		"a 10:00 history, a 11:00, b 08:00, b 12:00": "08:00h 10:00h 11:00",
		"a 10:00, b 10:00, b 11:00 history, a 10:30": "10:00 10:30h",
	} {
		var got []string
		var last time.Time
		p := pace{write: func(_ context.Context, mark api.Watermark) error {
			if mark.Time.After(last) {
				last, got = mark.Time, append(got, mark.Time.Format("15:04")+map[bool]string{true: "h"}[mark.History])
			}
			return nil
		}}
		places := map[string]*place{"a": p.join(), "b": p.join()}
		for step := range strings.SplitSeq(steps, ",") {
			words := strings.Fields(step)
			place := places[words[0]]
			must(0, p.move(t.Context(), func() {
				if at, err := time.Parse(time.DateTime, "2025-03-10 "+words[1]+":00"); err != nil {
					place.excused = words[1] == "out"
				} else if len(words) == 2 {
					place.mark = at
				} else {
					place.mark, place.historyUntil = at, at
				}
			}))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}
