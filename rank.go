package throng

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
)

// Rank sorts events by what matters: how many more people than usual, or fewer, and how surely.
// Talk that has no place, and does not move the whole city, comes after all else.
func Rank(events []Event) {
	slices.SortFunc(events, func(a, b Event) int {
		return cmp.Or(cmp.Compare(tier(&a), tier(&b)), cmp.Compare(weight(&b), weight(&a)),
			a.Start.Compare(b.Start), cmp.Compare(a.Region, b.Region), cmp.Compare(a.ID, b.ID))
	})
}

func tier(e *Event) int {
	if e.Kind == event.Topic && e.Scope == event.Citywide {
		return 1
	}
	return 0
}

// weight is an event's excess, discounted by doubt. At halfSure, a score counts half.
func weight(e *Event) float64 {
	const halfSure = 20
	return math.Abs(float64(e.Observed)-e.Expected) * e.Score / (e.Score + halfSure)
}

// Stories groups ranked events by their stories. Each is led by its first event, and they are in the order of those.
func Stories(events []Event) (stories [][]Event) {
	positions := map[[2]string]int{}
	for _, e := range events {
		story := [2]string{e.Region, e.Story}
		at, met := positions[story]
		if !met || e.Story == "" {
			at, positions[story], stories = len(stories), len(stories), append(stories, nil)
		}
		stories[at] = append(stories[at], e)
	}
	return stories
}
