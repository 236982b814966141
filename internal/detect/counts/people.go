package counts

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/post"
)

const (
	// memory is how long a person who has been counted at a place is not counted there again.
	memory = 12 * clock.SlotsPerHour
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

	rows        []int
	cells, tags Tallier
}

// Tally counts the posts of one slot. Their tags must be numbered as the history's are.
func (c *Counter) Tally(posts *post.Posts, plane geo.Plane, h *History, into *Arrivals) {
	*into = Arrivals{Slot: clock.SlotOf(posts.Time[0]), Cells: into.Cells[:0], Tags: into.Tags[:0], Feeds: into.Feeds[:0], Rows: posts.Len()}
	for _, i := range c.inOrder(posts, h.Tags.Names) {
		weight, person := posts.WeightOf(i), c.People.find(posts.AuthorOf(i), into.Slot)
		into.Posts += weight
		if len(posts.Source) > 0 {
			into.Feeds = tallySource(into.Feeds, h, posts.SourceNames[posts.Source[i]], weight)
		}
		if person != nil {
			weight = 1
		}
		cell := CellAt(plane.Project(posts.Point(i)), 0)
		if weight > 0 && (person == nil || person.visit(into.Slot, cell)) {
			id := int32(NoCell)
			if !posts.Is(i, post.Coarse) {
				id = h.Grid.Enter(cell)
			}
			into.Cells = c.cells.Add(into.Cells, id, weight)
		}
		for _, tag := range posts.Tags.At(i) {
			if weight > 0 && (person == nil || person.use(into.Slot, h.Tags.Hashes[tag])) {
				into.Tags = c.tags.Add(into.Tags, tag, weight)
			}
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
func (c *Counter) inOrder(posts *post.Posts, tagNames []string) []int {
	c.rows = c.rows[:0]
	for i := range posts.Len() {
		c.rows = append(c.rows, i)
	}
	if len(posts.Author) == 0 {
		return c.rows
	}
	byName := func(a, b int32) int { return cmp.Compare(tagNames[a], tagNames[b]) }
	order := func(a, b int) int {
		if posts.Author[a] != posts.Author[b] {
			return cmp.Compare(posts.Author[a], posts.Author[b])
		}
		return cmp.Or(cmp.Compare(posts.Lat[a], posts.Lat[b]), cmp.Compare(posts.Lon[a], posts.Lon[b]),
			cmp.Compare(posts.FlagsOf(a), posts.FlagsOf(b)), slices.CompareFunc(posts.Tags.At(a), posts.Tags.At(b), byName))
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
func (p *Person) visit(now clock.Slot, cell Square) bool {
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
func (p *Person) use(now clock.Slot, hash uint8) bool {
	if p.Until <= now || p.Until == 0 {
		p.Tags, p.Until = 0, now+memory
	}
	bit := bits.RotateLeft64(1, int(hash))
	fresh := p.Tags&bit == 0
	p.Tags |= bit
	return fresh
}
