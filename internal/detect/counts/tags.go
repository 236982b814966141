package counts

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/locale/clock"
)

// Tags numbers a region's tags and words, and counts their uses. In a stream, the number of
// a tag that has been forgotten is given to a new one.
type Tags struct {
	Names   []string // empty for a number that is free
	Counts  []Series
	Samples []Sample
	Seen    []clock.Slot // when the tag last came in, counted or not
	Free    []int32
	// Words has, for each bucket of words, its number plus one.
	Words []int32
	ids   map[string]int32
}

// FixedTags returns the tags of an archive, numbered as its posts number them.
func FixedTags(names []string) Tags {
	n := len(names)
	tags := Tags{Names: slices.Clip(names), Counts: make([]Series, n), Samples: make([]Sample, n), Seen: make([]clock.Slot, n)}
	for id, name := range names {
		tags.Samples[id].Hash = uint8(xxh3.HashString(name))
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
			t.Names, t.Samples = append(t.Names, ""), append(t.Samples, Sample{})
			t.Counts, t.Seen = append(t.Counts, Series{}), append(t.Seen, 0)
		}
		t.Names[id] = strings.Clone(name) // the name may be a cut of a large buffer
		t.Samples[id], t.ids[t.Names[id]] = Sample{Hash: uint8(xxh3.HashString(name))}, id
	}
	t.Seen[id] = now
	return id
}

// ForgetRare drops the tags that have not come in since a slot and have under
// three uses, which is most tags: having no history says much the same of them.
func (t *Tags) ForgetRare(since clock.Slot) {
	const rareUses = 3
	for id, name := range t.Names {
		if name != "" && !IsWord(name) && t.Seen[id] < since && t.Counts[id].Sum(clock.Always) < rareUses {
			delete(t.ids, name)
			t.Names[id], t.Counts[id], t.Samples[id] = "", Series{}, Sample{}
			t.Free = append(t.Free, int32(id))
		}
	}
}

// HasCategories reports whether the tags are kinds of thing, from a short list, and so name no place: names are as many as the spots that have posts.
func (h *History) HasCategories() bool {
	const spotsForEach = 4
	return len(h.Tags.Words) == 0 && spotsForEach*len(h.Tags.ids) < h.Grid.Spots
}
