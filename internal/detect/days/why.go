package days

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/event"
)

// why says in a sentence how a scored day differed from the usual, and whether it did.
func why(day event.Day, measure Measure, p *Params) (sentence string, unusual bool) {
	weekday, unit := day.Date.Weekday().String(), event.StepUnit(measure.Unit, 24*60, false)
	if !measure.Weekdays {
		weekday = "day"
	}
	var reasons []string
	switch ratio := measure.Ratio; {
	case math.Abs(day.Parts["volume"]) < p.Notable || math.Abs(ratio-1) < 0.01 || (ratio > 1) != (measure.Parts[volumePart] > 0):
	case ratio >= 2:
		reasons = append(reasons, fmt.Sprintf("%.1f times as many %s as on a usual %s", ratio, unit, weekday))
	default:
		reasons = append(reasons, fmt.Sprintf("%.0f%% %s %s than a usual %s", 100*math.Abs(ratio-1), moreOrFewer(ratio > 1), unit, weekday))
	}
	switch busyOrQuiet := map[int]string{+1: "busy", -1: "quiet"}[measure.HourChange]; {
	case day.Parts["shape"] < p.Notable*p.ShapeWeight:
	case busyOrQuiet == "":
		reasons = append(reasons, "spread over the hours in an unusual way")
	default:
		reasons = append(reasons, fmt.Sprintf("unusually %s from %02d:00 to %02d:00", busyOrQuiet, measure.Hour, min(measure.Hour+2, 24)))
	}
	if day.Parts["place"] >= p.Notable {
		reasons = append(reasons, "in other places than usual")
	}
	if day.Parts["tags"] >= p.Notable && measure.Tag != "" {
		reasons = append(reasons, "more of #"+measure.Tag)
	} else if day.Parts["tags"] >= p.Notable {
		reasons = append(reasons, "with other tags than usual")
	}
	sentence = cmp.Or(strings.Join(reasons, ", "), "much like a usual "+weekday)
	return strings.TrimSuffix(sentence+"; "+day.Holiday, "; "), len(reasons) > 0
}

func moreOrFewer(more bool) string {
	if more {
		return "more"
	}
	return "fewer"
}
