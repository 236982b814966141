package entropy

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/paper"
)

// Findings returns the anomalous days that are no echoes, as claims about the
// whole region around the given centre.
func (a *Analysis) Findings(centre geo.Point) []paper.Finding {
	var findings []paper.Finding
	for _, day := range a.Days {
		if day.Anomalous && day.EchoOf == nil {
			findings = append(findings, a.finding(day, centre))
		}
	}
	return findings
}

func (a *Analysis) finding(day Day, centre geo.Point) paper.Finding {
	from, _ := slices.BinarySearchFunc(a.Slots, day, func(s Slot, d Day) int { return cmp.Compare(s.Date, d.Date) })
	slots := steepest(a.Slots[from:from+day.Symbols], day.Change)
	moved := "rose"
	if day.Change < 0 {
		moved = "fell"
	}
	finding := paper.Finding{Score: *day.Score, Proposal: paper.Proposal{
		Start: slots[0].Start.Unix(), End: slots[len(slots)-1].End.Unix(), Centre: centre,
		Evidence: event.Evidence{Method: Name, Detail: fmt.Sprintf(
			"the entropy of the centroid's %s path %s by %.2g bits", day.Date.Weekday(), moved, *day.Score)},
	}}
	for _, slot := range slots {
		finding.Posts += slot.Posts
	}
	return finding
}

// steepest returns the shortest run of a day's slots over which entropy moved
// furthest in the direction of the day's change, or all if it never did.
func steepest(slots []Slot, change float64) []Slot {
	best, furthest := slots, 0.0
	from, lowest := 0, 0.0
	for i, slot := range slots {
		level := *slot.Change * math.Copysign(1, change)
		if level <= lowest {
			from, lowest = i+1, level
		} else if level-lowest > furthest {
			best, furthest = slots[from:i+1], level-lowest
		}
	}
	return best
}
