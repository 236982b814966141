package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/api"
)

// longestList bounds the unhandled and the past entries of a shift.
const longestList = 500

// Board has a line for each event and gap of all the regions, but for those of a history. It reads the news when it is asked.
type Board struct {
	store   *store
	regions *Regions
	reviews *reviews

	mu       sync.Mutex
	position uint64
	byRegion map[regionID]lines
}

// lines are a region's, by subject.
type lines map[string]line

type line struct {
	api.Entry
	seen       sighting
	mergedInto string
	// raised is how many of its rounds, from the first, someone was alerted to.
	raised  int
	history bool
}

func (l line) isOnlyHistory() bool { return l.history && l.raised == 0 }

// Shift returns what is going on, what is unhandled, and what else has changed since a time.
func (b *Board) Shift(ctx context.Context, since time.Time) (api.Shift, error) {
	entries, err := b.entries(ctx)
	shift := api.Shift{GoingOn: []api.Entry{}, Unhandled: []api.Entry{}, Past: []api.Entry{}}
	slices.SortFunc(entries, func(a, b api.Entry) int {
		aStart, aName := headOf(a)
		bStart, bName := headOf(b)
		return cmp.Or(bStart.Compare(aStart), strings.Compare(a.Region, b.Region), strings.Compare(aName, bName))
	})
	add := func(list *[]api.Entry, entry api.Entry) {
		if len(*list) < longestList {
			*list = append(*list, entry)
		} else {
			shift.LeftOut++
		}
	}
	for _, entry := range entries {
		if entry.Unhandled {
			shift.Waiting++
		}
		switch {
		case entry.Open && (entry.Gap != nil || entry.Event.Ongoing):
			shift.GoingOn = append(shift.GoingOn, entry)
		case entry.Unhandled:
			add(&shift.Unhandled, entry)
		case entry.ChangedAt.After(since):
			add(&shift.Past, entry)
		}
	}
	return shift, err
}

func headOf(entry api.Entry) (start time.Time, name string) {
	if entry.Gap != nil {
		return entry.Gap.Start, entry.Gap.Source
	}
	return entry.Event.Start, entry.Event.ID
}

func (b *Board) entries(ctx context.Context) (entries []api.Entry, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.catchUp(ctx); err != nil {
		return nil, err
	}
	for id, lines := range b.byRegion {
		region, err := b.regions.definition(ctx, id.name)
		if errors.Is(err, ErrNotFound) || err == nil && region.id() != id {
			delete(b.byRegion, id)
			continue
		}
		byEvent, reviewsErr := b.reviews.of(ctx, region)
		if err := cmp.Or(err, reviewsErr); err != nil {
			return nil, err
		}
		entries = append(entries, lines.entries(byEvent)...)
	}
	return entries, nil
}

func (b *Board) catchUp(ctx context.Context) error {
	for {
		item, sequence, err := b.store.nextNews(ctx, newsPrefix+">", b.position)
		if sequence == 0 || err != nil {
			return err
		}
		id := regionID{item.Alert.Region, item.Origin.Born}
		if b.byRegion[id] == nil {
			b.byRegion[id] = lines{}
		}
		b.byRegion[id].take(item.Alert, item.stored)
		b.position = sequence
	}
}

func (ls lines) take(alert api.Alert, stored time.Time) {
	subject := subjectOf(alert.Change)
	before := ls[subject]
	now := line{raised: before.raised, history: alert.Muted == api.MutedHistory}
	now.Entry = api.Entry{Region: alert.Region, Gap: alert.Gap, Open: alert.Stage != event.Closed, ChangedAt: stored.UTC().Truncate(time.Second)}
	if alert.Muted == "" && (alert.Stage == event.Opened || alert.Again != "") {
		now.raised = alert.Round + 1
	}
	if e := alert.Event; e != nil {
		now.Event, now.seen, now.mergedInto = api.BriefOf(e), sightingOf(e, alert.Round), e.MergedInto
		now.Event.Muted, now.Event.Again = alert.Muted == api.MutedByOperator, cmp.Or(alert.Again, cmp.Or(before.Event, now.Event).Again)
	}
	if into, ok := ls[now.mergedInto]; ok && now.raised > 0 && into.raised == 0 { // an alert must not vanish into an event that had none
		into.raised = into.seen.Round + 1
		ls[now.mergedInto] = into
	}
	ls[subject] = now
	if now.isOnlyHistory() && !now.Open { // until then, an alert may yet join it
		delete(ls, subject)
	}
}

func (ls lines) entries(byEvent map[string]reviewed) (entries []api.Entry) {
	passOn(byEvent, func(id string) string { return ls[id].mergedInto })
	for _, l := range ls {
		if l.mergedInto != "" || l.isOnlyHistory() {
			continue
		}
		if l.Event != nil {
			review, e := byEvent[l.Event.ID], *l.Event
			e.Handling = review.now(l.seen)
			e.Muted, e.Again = l.Event.Muted, l.Event.Again
			lapsedUnderMute := review.Handled() && l.seen.Round >= l.raised && review.seen.Round+1 >= l.raised
			l.Event, l.Unhandled = &e, l.raised > 0 && !e.Handled() && !lapsedUnderMute
		}
		entries = append(entries, l.Entry)
	}
	return entries
}
