package counts

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/memory"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

const (
	// A person is counted at a place once in visitMemory, and with a tag once in tagMemory. Any
	// longer, and an evening on which the regulars post twice as much would look like any other.
	visitMemory, tagMemory = clock.SlotsPerHour, 4 * clock.SlotsPerHour
	// An incident with a number is counted once in incidentMemory, and one known by its point once in repeatMemory.
	incidentMemory, repeatMemory = clock.SlotsPerDay, 3
	// samePlace is how many of the finest cells, each way, are still that place.
	samePlace = 3
	// maxVisits is at how many places one person can be counted in that time.
	maxVisits = 4
)

// Visit is a time and a finest cell at which a person was counted.
type Visit struct {
	Until clock.Slot
	X, Y  int16 // these wrap every 6,500 km
}

// Person is what is remembered of one author.
type Person struct {
	Author uint64
	Visits [maxVisits]Visit
	// Tags has a bit, chosen by a hash of the name, for each tag counted since
	// Until was set. Two tags sharing a bit lose the odd use, and no account can add more than 64.
	Tags  uint64
	Until clock.Slot
}

// Counter turns posts into counts of people. A post with no author is a person of its own.
type Counter struct {
	People People

	repeated    []bool
	rows        []int
	cells, tags Tallier
}

// Rest frees the room that counting has taken.
func (c *Counter) Rest() { *c = Counter{People: People{Table: c.People.Table, Used: c.People.Used}} }

// Tally counts the posts of one slot, but for their words. Their tags must be numbered as the history's are.
func (c *Counter) Tally(posts *post.Posts, plane geo.Plane, h *History, into *Arrivals) {
	*into = Arrivals{Slot: clock.SlotOf(posts.Time[0]), Cells: into.Cells[:0], Tags: into.Tags[:0], Feeds: into.Feeds[:0], Rows: posts.Len()}
	c.load(posts, &h.Tags)
	if into.Slot >= h.Span.From {
		h.Stations.add(posts, plane, into.Slot < h.Span.To)
	}
	h.noteUndercount(posts, into.Slot)
	h.Weighted = h.Weighted || len(posts.Weight) > 0
	c.repeated = append(c.repeated[:0], make([]bool, posts.Len())...)
	for _, i := range c.inOrder(posts, h) {
		heard := max(1, posts.WeightOf(i)) // a count of zero is no silence
		into.Posts += heard
		if len(posts.Source) > 0 {
			into.Feeds = tallySource(into.Feeds, h, posts.SourceNames[posts.Source[i]], heard)
		}
		c.count(posts, i, CellAt(plane.Project(posts.Point(i)), 0), h, into.Slot)
	}
	into.Cells, into.Tags = c.cells.Take(into.Cells), c.tags.Take(into.Tags)
}

// Repeated marks the rows of the last tally whose witnesses had been counted there lately.
func (c *Counter) Repeated() []bool { return c.repeated }

// load brings what the posts will be counted in into the cache.
func (c *Counter) load(posts *post.Posts, tags *Tags) {
	var loaded uint64
	for _, tag := range posts.Tags.All() {
		loaded += uint64(tags.Samples[tag].Hash)
		if at := int(tag - NoCell); at < len(c.tags.counts) {
			loaded += uint64(c.tags.counts[at])
		}
	}
	for i := 0; i < len(posts.Author) && len(c.People.Table) > 0; i++ {
		loaded += c.People.Table[spread(posts.Author[i], len(c.People.Table))].Author
	}
	memory.Loaded(loaded)
}

// count counts one post, as far as its witness has not been counted lately.
func (c *Counter) count(posts *post.Posts, i int, cell Square, h *History, now clock.Slot) {
	witness, weight, placed := h.WitnessOf(posts, i), posts.WeightOf(i), !posts.Is(i, post.Coarse)
	if weight == 0 {
		return
	}
	person := c.People.find(witness.ID, now)
	if person != nil {
		weight, h.Authored = 1, h.Authored || !witness.Incident
	}
	if person == nil || person.visit(now, cell, witness.memory) {
		id := int32(NoCell)
		if placed {
			id = h.Grid.Enter(cell)
		}
		c.cells.Add(id, weight)
	} else {
		c.repeated[i] = true
		if witness.Incident {
			h.Collapsed++
		}
	}
	for _, tag := range posts.Tags.At(i) {
		sample := &h.Tags.Samples[tag]
		if person != nil && !person.use(now, sample.Hash, witness.tagMemory) {
			continue
		}
		c.tags.Add(tag, weight)
		if placed && sample.Halvings != Unsampled {
			sample.add(NewUse(now, cell), LotOf(posts, i))
		}
	}
}

func tallySource(feeds []Tally, h *History, name string, posts int) []Tally {
	for i := range feeds {
		if h.Feeds[feeds[i].ID].Name == name {
			feeds[i].Count += int32(posts)
			return feeds
		}
	}
	if id, ok := h.FeedID(name); ok {
		feeds = append(feeds, Tally{ID: id, Count: int32(posts)})
	}
	return feeds
}

// inOrder returns the rows so that one author's posts of the same second come in
// an order that does not depend on the order of the input.
func (c *Counter) inOrder(posts *post.Posts, h *History) []int {
	c.rows = c.rows[:0]
	for i := range posts.Len() {
		c.rows = append(c.rows, i)
	}
	if len(posts.Author) == 0 && !h.Repeats {
		return c.rows
	}
	byName := func(a, b int32) int { return cmp.Compare(h.Tags.Names[a], h.Tags.Names[b]) }
	order := func(a, b int) int {
		if posts.AuthorOf(a) != posts.AuthorOf(b) {
			return cmp.Compare(posts.AuthorOf(a), posts.AuthorOf(b))
		}
		return cmp.Or(cmp.Compare(posts.Lat[a], posts.Lat[b]), cmp.Compare(posts.Lon[a], posts.Lon[b]),
			cmp.Compare(posts.FlagsOf(a), posts.FlagsOf(b)), slices.CompareFunc(posts.Tags.At(a), posts.Tags.At(b), byName),
			bytes.Compare(posts.Text.At(a), posts.Text.At(b)))
	}
	for from, to := 0, 0; from < len(c.rows); from = to {
		for to < len(c.rows) && posts.Time[to] == posts.Time[from] {
			to++
		}
		if to-from > 1 {
			slices.SortFunc(c.rows[from:to], order)
		}
	}
	return c.rows
}

// visit reports whether being in the cell now counts, and if so remembers it.
func (p *Person) visit(now clock.Slot, cell Square, memory clock.Slot) bool {
	var free *Visit
	for i := range p.Visits {
		v := &p.Visits[i]
		east, north := int16(cell.X)-v.X, int16(cell.Y)-v.Y
		if v.Until <= now || v.Until == 0 {
			free = v
		} else if max(east, -east, north, -north) <= samePlace {
			return false
		}
	}
	if free != nil {
		*free = Visit{Until: now + memory, X: int16(cell.X), Y: int16(cell.Y)}
	}
	return free != nil
}

// use reports whether using a tag now counts, and if so remembers it.
func (p *Person) use(now clock.Slot, hash uint8, memory clock.Slot) bool {
	if p.Until <= now || p.Until == 0 {
		p.Tags, p.Until = 0, now+memory
	}
	bit := bits.RotateLeft64(1, int(hash))
	fresh := p.Tags&bit == 0
	p.Tags |= bit
	return fresh
}
