package counts

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/clock"
)

// Tags numbers a region's tags and counts their uses. In a stream, the number of
// a tag that has been forgotten is given to a new one.
type Tags struct {
	Names  []string // empty for a number that is free
	Hashes []uint8  // of the names
	Counts []Series
	Seen   []clock.Slot // when the tag last came in, counted or not
	Free   []int32
	ids    map[string]int32
}

// FixedTags returns the tags of an archive, numbered as its posts number them.
func FixedTags(names []string) Tags {
	tags := Tags{Names: names, Hashes: make([]uint8, len(names)), Counts: make([]Series, len(names))}
	for id, name := range names {
		tags.Hashes[id] = uint8(xxh3.HashString(name))
	}
	tags.Reindex()
	return tags
}

// Reindex builds what a snapshot leaves out.
func (t *Tags) Reindex() {
	t.ids = make(map[string]int32, len(t.Names))
	for id, name := range t.Names {
		if name != "" {
			t.ids[name] = int32(id)
		}
	}
}

// Find returns the number of a tag.
func (t *Tags) Find(name string) (id int32, ok bool) {
	id, ok = t.ids[name]
	return id, ok
}

// Enter returns the number of a tag that came in now, adding it if it is new.
func (t *Tags) Enter(name string, now clock.Slot) int32 {
	if t.ids == nil {
		t.Reindex()
	}
	id, ok := t.Find(name)
	if !ok {
		if last := len(t.Free) - 1; last >= 0 {
			id, t.Free = t.Free[last], t.Free[:last]
		} else {
			id = int32(len(t.Names))
			t.Names, t.Hashes = append(t.Names, ""), append(t.Hashes, 0)
			t.Counts, t.Seen = append(t.Counts, Series{}), append(t.Seen, 0)
		}
		t.Names[id] = strings.Clone(name) // the name may be a cut of a large buffer
		t.Hashes[id], t.ids[t.Names[id]] = uint8(xxh3.HashString(name)), id
	}
	t.Seen[id] = now
	return id
}

// ForgetRare drops the tags that have not come in since a slot and have under
// three uses, which is most tags: having no history says much the same of them.
func (t *Tags) ForgetRare(since clock.Slot) {
	const rareUses = 3
	for id, name := range t.Names {
		if name != "" && t.Seen[id] < since && t.Counts[id].Sum(clock.Always) < rareUses {
			delete(t.ids, name)
			t.Names[id], t.Counts[id] = "", Series{}
			t.Free = append(t.Free, int32(id))
		}
	}
}
