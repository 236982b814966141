package collect

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/locale/clock"
)

const (
	cursorVersion = 1
	// clockChange is the most by which a local time can be misplaced when the clocks change.
	clockChange = 2 * time.Hour
)

// ErrOtherCollection says that a cursor was begun with another source.
var ErrOtherCollection = errors.New("belongs to another collection")

// Cursor is how far a collection has come.
type Cursor struct {
	Version int       `json:"version"`
	Query   string    `json:"query"`
	From    time.Time `json:"from"`
	Through time.Time `json:"through"`
	// Floor is the time before which Seen cannot tell a repeat, so no poll starts earlier.
	Floor time.Time `json:"floor"`
	// CaughtUp is set once a poll has reached the present.
	CaughtUp bool             `json:"caught_up"`
	Moved    time.Time        `json:"moved"` // when Through last did
	Settled  Tally            `json:"settled"`
	Gaps     []Gap            `json:"gaps"`
	Seen     map[string]int64 `json:"seen"` // the Unix time of each recent id
	// Earlier holds the ids that have left Seen, from the time EarlierFrom on, if the feed's rows can come that late.
	// They are hashes of eight bytes, by the Unix day.
	Earlier     map[int64][]byte `json:"earlier,omitempty"`
	EarlierFrom time.Time        `json:"earlier_from,omitzero"`

	// Memory is what a feed with no order of its own has to remember.
	Memory Memory `json:"memory,omitzero"`

	store CursorStore
	until time.Time // where this run is to stop, if anywhere
}

// CursorStore keeps a cursor for one collector at a time.
type CursorStore interface {
	// Load returns nil if nothing has been saved.
	Load() ([]byte, error)
	// Save replaces the cursor whole, or not at all.
	Save([]byte) error
	Close() error
	// String names the store in messages.
	String() string
}

// NewCursor reads the cursor in a store, or starts one for the source. It takes over the store.
func NewCursor(store CursorStore, source Source) (*Cursor, error) {
	c := &Cursor{Version: cursorVersion, Query: source.Query(), store: store}
	if err := c.load(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	if c.Seen == nil {
		c.Seen = map[string]int64{}
	}
	if c.EarlierFrom.IsZero() {
		c.EarlierFrom = c.Floor
	}
	return c, nil
}

func (c *Cursor) load() error {
	data, err := c.store.Load()
	if err != nil || data == nil {
		return err
	}
	query := c.Query
	c.Version = 0
	switch err := json.Unmarshal(data, c); {
	case err != nil || c.Version < 1:
		return fmt.Errorf("%s is not a collector's cursor", c.store)
	case c.Version > cursorVersion:
		return fmt.Errorf("%s was written by a newer version of throng", c.store)
	case c.Query != query:
		return fmt.Errorf("%s %w (%s); choose another output or cursor", c.store, ErrOtherCollection, c.Query)
	}
	return nil
}

// Close lets another process use the cursor.
func (c *Cursor) Close() error { return c.store.Close() }

// IsNew reports whether no collection has been started with the cursor.
func (c *Cursor) IsNew() bool { return c.From.IsZero() }

// begin settles where this run starts. A start beyond the cursor leaves a gap, which it returns.
func (c *Cursor) begin(from, fallback time.Time) (skipped []Gap, err error) {
	switch {
	case c.IsNew():
		if from.IsZero() {
			from = fallback.Truncate(time.Second)
		}
		c.From, c.Through, c.Floor, c.EarlierFrom = from, from, from, from
	case from.IsZero():
	case from.Before(c.From):
		return nil, fmt.Errorf("this collection began at %s and only moves forward; collect earlier posts to another output",
			c.From.In(from.Location()).Format(time.RFC3339))
	case from.After(c.Through):
		skipped = []Gap{{Start: c.Through, End: from, Reason: "passed over by a later start"}}
		c.Gaps, c.Through, c.Floor, c.EarlierFrom = append(c.Gaps, skipped...), from, from, from
	}
	return skipped, c.save()
}

// wants reports whether a time is in the span that is being collected.
func (c *Cursor) wants(at time.Time) bool {
	return !at.Before(c.EarlierFrom) && (c.until.IsZero() || at.Before(c.until))
}

func (c *Cursor) resumeAt(overlap time.Duration) time.Time {
	return later(c.Through.Add(-overlap), c.Floor)
}

func (c *Cursor) has(id string) bool {
	_, seen := c.Seen[id]
	return seen
}

// remember reports whether the id is new.
func (c *Cursor) remember(id string, at time.Time) bool {
	isNew := !c.has(id)
	c.Seen[id] = at.Unix()
	return isNew
}

// addGap reports whether the gap is news, and not one that an overlapping poll has met again.
func (c *Cursor) addGap(gap Gap) bool {
	if !gap.End.After(c.Through) && slices.ContainsFunc(c.Gaps, func(old Gap) bool {
		return old.Start.Before(gap.End) && gap.Start.Before(old.End)
	}) {
		return false
	}
	c.Gaps = append(c.Gaps, gap)
	return true
}

func (c *Cursor) advance(through time.Time, overlap time.Duration) error {
	c.Through = later(c.Through, through)
	c.Floor = c.resumeAt(overlap)
	oldest := c.Floor.Add(-clockChange).Unix()
	for id, at := range c.Seen {
		if at >= oldest {
			continue
		}
		delete(c.Seen, id)
		if day := at / clock.SecondsPerDay; c.Earlier != nil {
			c.Earlier[day] = binary.LittleEndian.AppendUint64(c.Earlier[day], xxh3.HashString(id))
		}
	}
	return c.save()
}

// earlier returns a test of whether an id has been in Seen and left it.
func (c *Cursor) earlier() func(id string) bool {
	known := map[uint64]bool{}
	for _, hashes := range c.Earlier {
		for hash := range slices.Chunk(hashes[:len(hashes)&^7], 8) {
			known[binary.LittleEndian.Uint64(hash)] = true
		}
	}
	return func(id string) bool { return known[xxh3.HashString(id)] }
}

func (c *Cursor) forgetEarlier(before time.Time) {
	first := before.Add(-clockChange).Unix() / clock.SecondsPerDay
	maps.DeleteFunc(c.Earlier, func(day int64, _ []byte) bool { return day < first })
}

func (c *Cursor) save() error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return c.store.Save(append(data, '\n'))
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
