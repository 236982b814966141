package detect

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/detect/explain"
	"github.com/throng/throng/internal/detect/novelty"
	"github.com/throng/throng/internal/detect/track"
	"github.com/throng/throng/internal/locale/clock"
)

// keptPrecedents bounds the events that a stream sets new ones against.
const keptPrecedents = 2000

// tell returns the news of a track, unless it was merged before anyone heard of it.
func (l *Live) tell(t *track.Track) (changes []event.Change) {
	change := event.Change{Stage: event.Updated, At: l.calendar.Time(l.Now)}
	told := slices.IndexFunc(l.Told, func(e event.Event) bool { return e.ID == t.ID })
	if told < 0 && t.MergedInto != "" {
		return nil
	}
	if told < 0 {
		change.Stage, told, l.Told = event.Opened, len(l.Told), append(l.Told, event.Event{})
	}
	e := &l.Told[told]
	wasGoingOn := e.Ongoing
	l.Precedents = slices.DeleteFunc(l.Precedents, func(p novelty.Precedent) bool { return p.ID == t.ID })
	if t.MergedInto == "" {
		h := l.today.outline(t)
		*e = l.today.describe(h)
		e.DetectedAt = l.calendar.Time(t.Opened)
		l.Tracker.Settle(t, clock.SlotOf(e.End.Unix()), l.Now, &l.params.Track)
		changes = l.rejoin(l.Chronicle.Update(e, &l.params.Story))
		l.classify(e)
		if t.Closed || !l.skim {
			e.Curve, e.Evidence = h.Curve(&l.private), l.options.evidence(t, e, l.Proposals)
			e.Ongoing, e.Unknown = l.presence(t, h, wasGoingOn)
		}
		l.Precedents = latest(append(l.Precedents, novelty.PrecedentOf(e)), keptPrecedents)
	} else {
		l.Chronicle.Drop(t.ID)
		e.Ongoing, e.Unknown = false, false
	}
	change.Event, change.Over = new(*e), wasGoingOn && !e.Ongoing && !e.Unknown && t.MergedInto == ""
	change.Event.MergedInto = t.MergedInto
	if t.Closed {
		change.Stage, l.Told = event.Closed, slices.Delete(l.Told, told, told+1)
	}
	return append(changes, change)
}

// presence says whether an event goes on. One that did is not over for want of a feed: it is unknown.
func (l *Live) presence(t *track.Track, h *explain.Happening, wasGoingOn bool) (ongoing, unknown bool) {
	if !t.Closed && h.GoesOn(l.Now) {
		return true, false
	}
	unknown = wasGoingOn && h.Unseen(l.Now)
	return unknown && !t.Closed, unknown
}

func (l *Live) classify(e *event.Event) {
	l.knowledge(l.Precedents, l.Fit.Days, l.holidays(clock.SpanOf(e.Start.Unix(), e.End.Unix())), l.climateToday()).Classify(e)
}

// climateToday returns what the weather did until today.
func (l *Live) climateToday() *climate {
	if l.todaysClimate == nil && l.today != nil {
		l.todaysClimate = l.climate(era{l.Fit.Days, l.today.Model, &l.Fit.Coverage})
	}
	return l.todaysClimate
}

// tellAbsences returns the news of the entries that end now, if no crowd came. Such an event is over when it is known.
func (l *Live) tellAbsences() (changes []event.Change) {
	endsNow := func(known *event.Known) bool { return clock.SlotOf(known.End.Unix()-1) == l.Now-1 }
	if l.Scale == nil || !slices.ContainsFunc(l.options.Planned, func(known event.Known) bool { return endsNow(&known) }) {
		return nil
	}
	for _, e := range l.absences(era{l.coverage.Span, l.today.Model, &l.coverage}, endsNow) {
		e.DetectedAt = l.calendar.Time(l.Now)
		changes = append(changes, event.Change{Stage: event.Opened, At: e.DetectedAt, Event: new(e)}, event.Change{Stage: event.Closed, At: e.DetectedAt, Event: new(e)})
	}
	return changes
}

// rejoin moves some events to the stories that they have turned out to be part of, and returns the news of those that are still open.
func (l *Live) rejoin(ids []string) (changes []event.Change) {
	for i := range l.Precedents {
		if p := &l.Precedents[i]; slices.Contains(ids, p.ID) {
			p.Story = l.Chronicle.StoryOf(p.ID)
		}
	}
	for i := range l.Told {
		if e := &l.Told[i]; slices.Contains(ids, e.ID) {
			e.Story = l.Chronicle.StoryOf(e.ID)
			l.classify(e)
			changes = append(changes, event.Change{Stage: event.Updated, At: l.calendar.Time(l.Now), Event: new(*e)})
		}
	}
	return changes
}

// tellWhatIsOver looks at the events that had no other news. One that is over stays open for some
// hours, since its crowd may return, but only a new finding has it go on again.
func (l *Live) tellWhatIsOver(news []*track.Track) (changes []event.Change) {
	for _, t := range l.Tracker.Tracks {
		told := slices.IndexFunc(l.Told, func(e event.Event) bool { return e.ID == t.ID && e.Ongoing })
		if told < 0 || slices.Contains(news, t) {
			continue
		}
		e := &l.Told[told]
		if ongoing, unknown := l.presence(t, l.today.outline(t), true); !ongoing || unknown != e.Unknown {
			e.Ongoing, e.Unknown = ongoing, unknown
			changes = append(changes, event.Change{Stage: event.Updated, At: l.calendar.Time(l.Now), Over: !ongoing, Event: new(*e)})
		}
	}
	return changes
}
