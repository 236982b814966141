package explain

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/throng/throng/event"
)

// Why says in a sentence how a scored day differed from the usual.
func Why(day event.Day, measure DayMeasure) string {
	const notable, notableShape = 2, 1 // robust standard deviations; a shape's are halved
	if day.Score == nil {
		return day.Holiday
	}
	weekday, unit := day.Date.Weekday().String(), event.StepUnit(measure.Unit, 24*60, false)
	var reasons []string
	switch ratio := math.Exp(measure.Parts[volumePart]); {
	case math.Abs(day.Parts["volume"]) < notable || math.Abs(ratio-1) < 0.01:
	case ratio >= 2:
		reasons = append(reasons, fmt.Sprintf("%.1f times as many %s as on a usual %s", ratio, unit, weekday))
	default:
		reasons = append(reasons, fmt.Sprintf("%.0f%% %s %s than a usual %s", 100*math.Abs(ratio-1), moreOrFewer(ratio > 1), unit, weekday))
	}
	if day.Parts["shape"] >= notableShape {
		reasons = append(reasons, fmt.Sprintf("unusually %s from %02d:00 to %02d:00", map[bool]string{true: "busy", false: "quiet"}[measure.HourRose], measure.Hour, measure.Hour+2))
	}
	if day.Parts["place"] >= notable {
		reasons = append(reasons, "in other places than usual")
	}
	if day.Parts["tags"] >= notable && measure.Tag != "" {
		reasons = append(reasons, "more of #"+measure.Tag)
	} else if day.Parts["tags"] >= notable {
		reasons = append(reasons, "with other tags than usual")
	}
	sentence := cmp.Or(strings.Join(reasons, ", "), "much like a usual "+weekday)
	return strings.TrimSuffix(sentence+"; "+day.Holiday, "; ")
}

func moreOrFewer(more bool) string {
	if more {
		return "more"
	}
	return "fewer"
}
