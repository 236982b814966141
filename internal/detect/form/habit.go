package form

import (
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Habit is something that nearly all of a source's rows do, such as falling on the hour.
type Habit struct {
	Holds bool
	// Against is Page's cumulative sum of the rows that say otherwise, which began at Since and came from Spots.
	Against int
	Since   clock.Slot
	Spots   [][2]geo.E7
}

// slotsWorth is the most evidence that one slot can give.
func (p *Params) slotsWorth() int { return p.Rows/3 + 1 }

// weighing sets one source's rows in one slot against its habits.
type weighing struct {
	*Params
	posts  *post.Posts
	slot   clock.Slot
	source *Source
}

// times weighs each step that the times may keep to, and reports whether and since when any habit has changed.
func (w weighing) times(calendar *clock.Calendar) (since clock.Slot, flipped bool) {
	s, seen := w.source, w.source.slot
	s.Timed = s.Timed || seen.onSlot < seen.rows
	ofDay := calendar.OfDay(w.slot)
	for rung, step := range timeSteps {
		habit, on := &s.Times[rung], 0
		if int(ofDay)%step == 0 {
			on = seen.onSlot
		}
		if w.slot == s.First && seen.dated == seen.rows { // the reader has seen that there are no times
			habit.Holds, habit.Since, since, flipped = true, w.slot, w.slot, true
		}
		if w.weigh(habit, w.evidence(habit, on, seen.rows-on), false) {
			since, flipped = habit.Since, true
		}
	}
	return since, flipped
}

// places is times for the coordinates.
func (w weighing) places() (since clock.Slot, flipped bool) {
	for rung, on := range w.source.slot.onGrid {
		if habit := &w.source.Places[rung]; w.weigh(habit, w.evidence(habit, on, w.source.slot.rows-on), true) {
			since, flipped = habit.Since, true
		}
	}
	return since, flipped
}

// joins reports whether a new source has proved to be more than a minor one.
func (w weighing) joins() bool {
	own := w.source.slot.rows
	return w.weigh(&w.source.Major, own-(w.posts.Len()-own+w.Minor/2)/w.Minor, true)
}

// evidence returns what some rows that keep to a habit, and some that break it, say against what is believed.
// It takes more breaks to end a habit than to keep it from beginning, so a feed on the edge does not go to and fro.
func (w weighing) evidence(h *Habit, keep, breaks int) int {
	if h.Holds {
		return breaks - (3*keep+w.Minor-1)/w.Minor
	}
	return keep - (w.Minor-1)*breaks
}

// weigh adds a slot's evidence, and reports whether it overturns the habit. If spread is wanted, one crowd cannot.
func (w weighing) weigh(h *Habit, evidence int, spread bool) bool {
	if h.Against == 0 {
		h.Since, h.Spots = w.slot, h.Spots[:0]
	}
	h.Against = max(0, min(h.Against+min(evidence, w.slotsWorth()), w.Rows))
	if spread && evidence > 0 {
		w.addSpots(h)
	}
	if h.Against < w.Rows || spread && len(h.Spots) < w.Spots {
		return false
	}
	h.Holds, h.Against = !h.Holds, 0
	return true
}

// addSpots notes the places, of about 500 m, that the source's rows are from.
func (w weighing) addSpots(h *Habit) {
	const spotSize = 50_000
	for i := 0; i < w.posts.Len() && len(h.Spots) < w.Spots; i++ {
		own := w.source.Name == "" || w.posts.SourceNames[w.posts.Source[i]] == w.source.Name
		if spot := [2]geo.E7{w.posts.Lat[i] / spotSize, w.posts.Lon[i] / spotSize}; own && !slices.Contains(h.Spots, spot) {
			h.Spots = append(h.Spots, spot)
		}
	}
}
