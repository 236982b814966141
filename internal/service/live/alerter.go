package live

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

// firstPostsWithin is how long after its history a region's feed may take to start before that is a gap to alert on.
const firstPostsWithin = time.Hour

// alerter decides which changes are worth alerting someone. Whoever hears of an event first hears that it has opened.
type alerter struct {
	// Open is the last change of each open event and gap, by its subject.
	Open map[string]standing `json:"open"`
	// HistoryUntil is the last watermark that was one of history.
	HistoryUntil time.Time `json:"history_until"`
	// Handled is how the open events were when someone last took them in hand, by id.
	Handled map[string]sighting `json:"handled,omitempty"`
}

type standing struct {
	Change throng.Change `json:"change"`
	// Withheld is why no one has been told of it, if no one has.
	Withheld string `json:"withheld,omitempty"`
	// AlertedAs and Round are as in its last alert, and Traits are those of all its alerts.
	AlertedAs []event.Novelty `json:"alerted_as,omitempty"`
	Round     int             `json:"round,omitempty"`
	Traits    []api.Traits    `json:"traits,omitempty"`
	// Left says that its crowd has gone. Again is why it needs attention again, until someone has been told.
	Left  bool   `json:"left,omitempty"`
	Again string `json:"again,omitempty"`
}

// hasNewNovelty reports whether an event has a novelty under which no one has been alerted to it.
func (s standing) hasNewNovelty() bool {
	return s.Change.Event != nil && !slices.Contains(s.AlertedAs, s.Change.Event.Novelty.OrSurprise())
}

// occasion is a watermark, with what held when it was stored.
type occasion struct {
	region definition
	mark   api.Watermark
	stored time.Time
	// What had been judged before it, and what has been with it.
	since, until time.Time
}

// alerts returns a watermark's changes, and then what a mute or a history held back and need no longer: an opening, a return, or a new novelty.
func (a *alerter) alerts(on occasion, changes []throng.Change) (alerts []api.Alert) {
	if a.Open == nil {
		a.Open = map[string]standing{}
	}
	if on.mark.History {
		a.HistoryUntil = on.until
	}
	for _, change := range changes {
		alerts = append(alerts, a.alert(on, change))
	}
	for _, subject := range slices.Sorted(maps.Keys(a.Open)) {
		open := a.Open[subject]
		change := open.Change
		change.At = on.until
		if (open.Withheld != "" || open.Again != "" || open.hasNewNovelty()) && goesOn(change) && a.muting(on, change) == "" {
			alerts = append(alerts, a.alert(on, change))
		}
	}
	maps.DeleteFunc(a.Handled, func(id string, _ sighting) bool { return a.Open[id].Change.Event == nil })
	return alerts
}

func (a *alerter) alert(on occasion, change throng.Change) api.Alert {
	subject := subjectOf(change)
	now := a.follow(a.Open[subject], change)
	alert := api.Alert{Region: on.region.Name, Change: change, Muted: a.muting(on, change), Again: now.Again, Round: now.Round, Earlier: now.Traits}
	muted := alert.Muted != ""
	switch {
	case now.Withheld != "" && !muted && goesOn(change):
		alert.Stage, alert.Again, now.Withheld = event.Opened, "", ""
	case now.Withheld != "" || change.Stage == event.Opened:
		alert.Muted = cmp.Or(alert.Muted, now.Withheld)
		now.Withheld = alert.Muted
	case muted && (change.Over || change.Stage == event.Closed):
		alert.Muted, alert.Again = "", "" // those who heard it begin must hear it end
	}
	if !muted && now.Withheld == "" && change.Event != nil {
		if now.hasNewNovelty() {
			alert.Reclassified = len(now.AlertedAs) > 0
			now.AlertedAs = append(slices.Clone(now.AlertedAs), change.Event.Novelty.OrSurprise())
		}
		now.Traits = api.TraitsOf(change.Event).Join(now.Traits)
	}
	if alert.Muted == "" {
		now.Again = ""
	}
	a.Open[subject], alert.AlertedAs = now, now.AlertedAs
	if change.Stage == event.Closed {
		delete(a.Open, subject)
	}
	return alert
}

// follow returns how an event or a gap stands after a change. What was said of a crowd holds for neither the next one nor a far larger one.
func (a *alerter) follow(s standing, change throng.Change) standing {
	s.Change = change
	e := change.Event
	if e == nil || e.MergedInto != "" {
		return s
	}
	handled, isHandled := a.Handled[e.ID]
	switch {
	case s.Left && e.Ongoing:
		s.Round, s.Again = s.Round+1, api.Returned
	case isHandled && handled.Round == s.Round && sightingOf(e, s.Round).farBeyond(handled):
		s.Round, s.Again = s.Round+1, api.Grown
	}
	s.Left = !e.Ongoing
	return s
}

// review notes that an event has been taken in hand, or is no longer.
func (a *alerter) review(item deskItem) {
	if a.Handled == nil {
		a.Handled = map[string]sighting{}
	}
	a.Handled[item.Event] = item.Seen
	if !(api.Handling{}).With(item.Review, time.Time{}).Handled() {
		delete(a.Handled, item.Event)
	}
}

// resume takes up an event where the last alert of a predecessor left it.
func (a *alerter) resume(last api.Alert) {
	if last.Stage == event.Closed {
		return
	}
	if a.Open == nil {
		a.Open = map[string]standing{}
	}
	open := standing{Change: last.Change, AlertedAs: last.AlertedAs, Round: last.Round, Traits: last.Earlier, Left: last.Over}
	if len(last.AlertedAs) == 0 {
		open.Withheld = last.Muted
	}
	if last.Muted == "" {
		open.Traits = api.TraitsOf(last.Event).Join(open.Traits)
	}
	a.Open[subjectOf(last.Change)] = open
}

func goesOn(change throng.Change) bool {
	return change.Stage != event.Closed && (change.Gap != nil || change.Event.Ongoing)
}

// muting returns why a change should alert no one, if it should not.
func (a *alerter) muting(on occasion, change throng.Change) string {
	// What happened before the region went on the wall clock is history too.
	historyEnd := on.region.WallSince.Add(-on.region.Settings.Delay() - throng.Slot)
	if a.HistoryUntil.After(historyEnd) {
		historyEnd = a.HistoryUntil
	}
	covers := func(mute api.Mute) bool { return on.stored.Before(mute.Until) && mute.Covers(change.Event) }
	switch {
	case on.mark.History || !change.At.After(historyEnd) || !change.At.After(on.since):
		return api.MutedHistory
	case change.Gap != nil:
		if change.At.Sub(historyEnd) <= firstPostsWithin && (change.Stage == event.Opened || a.Open[subjectOf(change)].Withheld != "") {
			return api.MutedHistory
		}
	case change.Event.Novelty == event.Planned:
		return api.MutedPlanned
	case slices.ContainsFunc(on.region.Mutes, covers):
		return api.MutedByOperator
	}
	return ""
}

// told returns the latest of the open events that someone has been alerted to.
func (a *alerter) told() (alerts []api.OpenAlert) {
	const most = 50
	for _, open := range a.Open {
		if e := open.Change.Event; e != nil && open.Withheld == "" {
			alerts = append(alerts, api.OpenAlert{
				ID: e.ID, Kind: e.Kind, Scope: e.Scope, Place: e.Place, Start: e.Start, Ongoing: e.Ongoing, Unknown: e.Unknown,
				Novelty: e.Novelty, Because: e.Because, Round: open.Round,
			})
		}
	}
	slices.SortFunc(alerts, func(a, b api.OpenAlert) int { return cmp.Or(b.Start.Compare(a.Start), cmp.Compare(a.ID, b.ID)) })
	return alerts[:min(len(alerts), most)]
}
