package detect

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/track"
)

// tell returns the news of a track, unless it was merged before anyone heard of it.
func (l *Live) tell(t *track.Track) (event.Change, bool) {
	change := event.Change{Stage: event.Updated, At: l.calendar.Time(l.Now)}
	told := slices.IndexFunc(l.Told, func(e event.Event) bool { return e.ID == t.ID })
	if told < 0 && t.MergedInto != "" {
		return change, false
	}
	if told < 0 {
		change.Stage, told, l.Told = event.Opened, len(l.Told), append(l.Told, event.Event{})
	}
	wasGoingOn := l.Told[told].Ongoing
	if t.MergedInto == "" {
		l.Told[told] = l.describe(l.today, t, l.Proposals)
		l.Told[told].DetectedAt = l.calendar.Time(t.Opened)
		l.Chronicle.Update(&l.Told[told])
	} else {
		l.Chronicle.Drop(t.ID)
	}
	l.Told[told].Ongoing = !t.Closed && l.today.GoesOn(t, l.Now)
	change.Event, change.Over = new(l.Told[told]), wasGoingOn && !l.Told[told].Ongoing && t.MergedInto == ""
	change.Event.MergedInto = t.MergedInto
	if t.Closed {
		change.Stage, l.Told = event.Closed, slices.Delete(l.Told, told, told+1)
	}
	return change, true
}

// tellWhatIsOver looks at the events that had no other news. One that is over stays open for some
// hours, since its crowd may return, but only a new finding has it go on again.
func (l *Live) tellWhatIsOver(news []*track.Track) (changes []event.Change) {
	for _, t := range l.Tracker.Tracks {
		told := slices.IndexFunc(l.Told, func(e event.Event) bool { return e.ID == t.ID && e.Ongoing })
		if told < 0 || slices.Contains(news, t) || l.today.GoesOn(t, l.Now) {
			continue
		}
		l.Told[told].Ongoing = false
		changes = append(changes, event.Change{Stage: event.Updated, At: l.calendar.Time(l.Now), Over: true, Event: new(l.Told[told])})
	}
	return changes
}
