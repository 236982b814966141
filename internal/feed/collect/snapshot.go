package collect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/base/words"
)

// snapshotFeed is a feed that can only be read whole, and may drop a row at any time.
type snapshotFeed struct {
	Source
	cursor *Cursor
	// look returns all that the feed shows, each row At its own time.
	look func(ctx context.Context, now time.Time) (Page, error)
	// current says that the feed is made anew for each request, and is no file that may be hours old.
	current bool
	// told says that this run has given the notes.
	told bool
}

// activeSpan is the age by which a feed of active incidents has dropped nine in ten.
const activeSpan = 48 * time.Hour

func areActive(old, all int) bool { return 10*old <= all }

// Fetch gives one page. Its rows stand at the time of the poll, so each is remembered for as long as it is shown.
func (f *snapshotFeed) Fetch(ctx context.Context, _, to time.Time, take func(Page) error) error {
	page, err := f.look(ctx, to)
	if err != nil {
		return err
	}
	memory := &f.cursor.Memory
	last, sure := memory.Polls.Last, to.Add(-memory.Polls.usual())
	late := memory.Polls.add(to) && !f.stillShows(page.Items)
	if late {
		page.Gap = &Gap{Start: last, End: sure, Reason: "the poll came after " + words.Duration(to.Sub(last)) + ", and the feed has dropped rows since the last"}
	}
	f.rememberNewest(page.Items)
	for i := range page.Items {
		item := &page.Items[i]
		item.Undercounted = item.Undercounted || (late || last.IsZero() && memory.Active) && item.At.Before(sure)
		if item.Fault == "" && !f.cursor.wants(item.At) {
			item.Fault = faultOutOfSpan
		} else if item.Fault == "" && !item.At.After(to) {
			page.Through = later(page.Through, item.At)
		}
		item.At = to
	}
	if f.current {
		page.Through = to
	}
	if f.told {
		page.Notes = nil
	}
	f.told = true
	return take(page)
}

// keptNewest is how many rows witness that none has been dropped.
const keptNewest = 20

// stillShows reports whether the feed has kept its newest rows of before. It has then kept the newer ones too.
func (f *snapshotFeed) stillShows(items []Item) bool {
	missing := maps.Clone(f.cursor.Memory.Newest)
	for _, item := range items {
		delete(missing, item.ID)
	}
	return len(missing) == 0 && len(f.cursor.Memory.Newest) > 0
}

func (f *snapshotFeed) rememberNewest(items []Item) {
	newest := map[string]int64{}
	maps.Copy(newest, f.cursor.Memory.Newest)
	for _, item := range items {
		if item.Fault == "" && !item.At.After(f.cursor.Memory.Polls.Last) {
			newest[item.ID] = item.At.Unix()
		}
	}
	ids := slices.SortedFunc(maps.Keys(newest), func(a, b string) int { return cmp.Or(cmp.Compare(newest[b], newest[a]), cmp.Compare(a, b)) })
	for _, id := range ids[min(len(ids), keptNewest):] {
		delete(newest, id)
	}
	f.cursor.Memory.Newest = newest
}

// namer makes the ids of one listing's rows, from what identifies them.
type namer map[uint64]int

// named is for rows that the user's columns identify: those that share them are one.
func named(identity ...any) string {
	return fmt.Sprintf("r%016x", xxh3.Hash(fmt.Appendln(nil, identity...)))
}

// numbered is for rows known only by their time and place: those that share them are several.
func (n namer) numbered(identity ...any) string {
	hash := xxh3.Hash(fmt.Appendln(nil, identity...))
	n[hash]++
	return named(hash, n[hash])
}
