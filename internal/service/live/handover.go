package live

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/detect"
)

const (
	// adoptionTime is how long an inherited event stays open for the new detector to find it too.
	adoptionTime = 3 * time.Hour
	// inheritanceTime outlasts the longest stretch that a detector looks back on.
	inheritanceTime = 4 * 24 * time.Hour
)

// takeOver notes how far a detector of another version came. This one learns from
// those records and tells nothing of them: what was told then stands, under its ids.
func (o *owner) takeOver(ctx context.Context) error {
	if o.claim.Detector == detect.Version {
		return nil
	}
	o.claim.Detector, o.claim.Handover = detect.Version, o.claim.Applied
	if last := o.news.last; last.Born == o.claim.Born {
		o.claim.Handover = max(o.claim.Handover, last.Record)
	}
	return o.claim.commit(ctx)
}

// inheritance is what a detector of another version had told, while its successor may still find the same things.
type inheritance struct {
	Since time.Time `json:"since"`
	// Told is the last change of each recent event and open gap. One that is open has yet to be adopted.
	Told []throng.Change `json:"told"`
	// Aliases are by the ids of the successor's open events.
	Aliases map[string]alias `json:"aliases"`
}

// alias is the id under which an event is told. One that was told to its end is not told again.
type alias struct {
	ID   string `json:"id"`
	Over bool   `json:"over,omitempty"`
}

// inherit reads what was told up to the handover, once the log has been applied that far.
func (o *owner) inherit(ctx context.Context, applied uint64) error {
	if o.claim.Handover == 0 || applied < o.claim.Handover || o.ledger.Inherited != nil {
		return nil
	}
	told := archive{born: o.claim.Born, latest: map[string]api.Alert{}}
	if err := told.catchUp(ctx, o.worker.store, o.name, o.claim.Handover); err != nil {
		return err
	}
	in := &inheritance{Since: o.judgedUntil, Aliases: map[string]alias{}}
	for _, subject := range slices.Sorted(maps.Keys(told.latest)) {
		change := told.latest[subject].Change
		if gap := change.Gap; gap != nil {
			if change.Stage != event.Closed && !o.ledger.Silent[gap.Source].Equal(gap.Start) {
				in.Told = append(in.Told, change)
			}
		} else if change.Event.MergedInto == "" && (change.Stage != event.Closed || in.Since.Sub(change.Event.End) < inheritanceTime) {
			in.Told = append(in.Told, change)
			o.ledger.Alerter.resume(told.latest[subject])
		}
	}
	o.ledger.Inherited = in
	return nil
}

// reconcile returns the successor's changes as they are to be told, up to a time.
func (in *inheritance) reconcile(changes []throng.Change, until time.Time) (news []throng.Change) {
	for _, change := range changes {
		news = append(news, in.abandon(change.At)...)
		if change.Event == nil || in.rename(&change) {
			news = append(news, change)
		}
	}
	news = append(news, in.abandon(until)...)
	if until.Sub(in.Since) > inheritanceTime {
		in.Told = nil
	}
	return news
}

// abandon closes what has not been adopted in time.
func (in *inheritance) abandon(now time.Time) (closed []throng.Change) {
	for i := range in.Told {
		if told := &in.Told[i]; told.Stage != event.Closed && now.Sub(in.Since) > adoptionTime {
			told.Stage, told.At = event.Closed, in.Since.Add(adoptionTime).In(now.Location())
			if told.Event != nil {
				told.Event = new(*told.Event)
				told.Event.Ongoing = false
			}
			closed = append(closed, *told)
		}
	}
	return closed
}

// rename gives a change the id under which its event is known, and reports whether it is to be told.
func (in *inheritance) rename(change *throng.Change) bool {
	e := *change.Event
	name, met := in.Aliases[e.ID]
	if !met {
		name = in.adopt(change)
	}
	in.Aliases[e.ID] = name
	if change.Stage == event.Closed && name.ID == e.ID { // the others may yet name a story
		delete(in.Aliases, e.ID)
	}
	if into, ok := in.Aliases[e.MergedInto]; ok {
		e.MergedInto = into.ID
	}
	if story, ok := in.Aliases[e.Story]; ok {
		e.Story = story.ID
	}
	if site, ok := in.Aliases[e.Site]; ok {
		e.Site = site.ID
	}
	if e.MergedInto == name.ID { // two parts of one inherited event have come together
		e.MergedInto = ""
	}
	e.ID, change.Event = name.ID, &e
	return !name.Over
}

// adopt names an event at its first change since the handover.
func (in *inheritance) adopt(change *throng.Change) alias {
	e := change.Event
	same := slices.IndexFunc(in.Told, func(told throng.Change) bool { return told.Event != nil && told.Event.SameAs(*e) })
	if same < 0 {
		if change.Stage == event.Updated { // it opened while nothing was told
			change.Stage = event.Opened
		}
		return alias{ID: e.ID, Over: change.Stage == event.Closed}
	}
	told := &in.Told[same]
	name := alias{ID: told.Event.ID, Over: told.Stage == event.Closed}
	told.Stage = event.Closed
	if change.Stage == event.Opened {
		change.Stage = event.Updated
	}
	return name
}
