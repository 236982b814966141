package live

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/throng/throng/internal/api"
	"github.com/throng/throng/internal/pack"
)

// Collectors keeps the cursors and the health of the feeds that the server polls, so that they follow a region to its next owner.
type Collectors struct {
	store   *store
	regions *Regions
}

// Health returns what was last noted of a collector, which is nothing at first.
func (c *Collectors) Health(ctx context.Context, region, name string) (api.Collector, error) {
	health, _, err := load[api.Collector](ctx, c.store, stateStream, collectorPrefix+region+"."+name)
	return health, err
}

// Note records a collector's health, for every process to show. Its region need not exist yet.
func (c *Collectors) Note(ctx context.Context, health api.Collector) error {
	return c.store.putJSON(ctx, collectorPrefix+health.Region+"."+health.Name, health)
}

// partsKey lists the records that hold the start of a cursor which is too large for one.
const partsKey = "Throng-Parts"

// Cursor is where one collector keeps its place. A save fails if another process has saved since this one last did or loaded.
type Cursor struct {
	ctx             context.Context
	store           *store
	stream, subject string
	sequence        uint64
	hasParts        bool
}

// Cursor returns a collector's, which lasts as long as ctx.
func (c *Collectors) Cursor(ctx context.Context, region, name string) (*Cursor, error) {
	if _, err := c.regions.definition(ctx, region); err != nil {
		return nil, err
	}
	_, err := c.store.create(ctx, jetstream.StreamConfig{Name: cursorStream(region), Subjects: []string{cursorSubject(region, ">")}, MaxMsgsPerSubject: 1})
	return &Cursor{ctx: ctx, store: c.store, stream: cursorStream(region), subject: cursorSubject(region, name)}, err
}

// Load returns nil if nothing has been saved.
func (c *Cursor) Load() ([]byte, error) {
	head, err := c.store.last(c.ctx, c.stream, c.subject)
	if head == nil || err != nil {
		return nil, err
	}
	var data []byte
	for text := range strings.FieldsSeq(head.Header.Get(partsKey)) {
		sequence, _ := strconv.ParseUint(text, 10, 64) // a wrong number finds no part
		part, err := c.store.next(c.ctx, c.stream, c.subject+".*", sequence-1)
		if err != nil {
			return nil, err
		}
		if part == nil || part.Sequence != sequence {
			return nil, errors.New("a part of the cursor is missing")
		}
		data = append(data, part.Data...)
	}
	c.sequence, c.hasParts = head.Sequence, len(data) > 0
	return pack.Inflate(append(data, head.Data...))
}

// Save replaces the cursor whole, or not at all: the parts count only once the last record names them.
func (c *Cursor) Save(data []byte) error {
	pieces := slices.Collect(slices.Chunk(pack.Deflate(data), pack.MaxBytes))
	head := newMessage(c.subject, pieces[len(pieces)-1])
	var parts []uint64
	for _, piece := range pieces[:len(pieces)-1] {
		sequence, err := c.store.put(c.ctx, newMessage(c.subject+"."+rand.Text(), piece))
		if err != nil {
			return err
		}
		parts = append(parts, sequence)
	}
	head.Header.Set(partsKey, strings.Trim(fmt.Sprint(parts), "[]"))
	sequence, err := c.store.putAfter(c.ctx, head, c.subject, c.sequence)
	if err != nil {
		return fmt.Errorf("saving the cursor: %w", err)
	}
	hadParts := c.hasParts
	c.sequence, c.hasParts = sequence, len(parts) > 0
	if !hadParts {
		return nil
	}
	return c.store.purge(c.ctx, c.stream, c.subject+".*", slices.Min(append(parts, sequence)))
}

// Close has nothing to let go of.
func (*Cursor) Close() error { return nil }

func (*Cursor) String() string { return "the stored cursor" }
