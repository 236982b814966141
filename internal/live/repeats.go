package live

import (
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/throng/throng/internal/pack"
	"github.com/throng/throng/post"
)

// A hash is remembered until the watermark has moved on by horizonSpan and
// horizonCount more have come, or else until horizonCap more have.
const (
	horizonSpan  = 3 * 86400
	horizonCount = 90_000
	horizonCap   = 3_000_000
)

// repeats drops the batches and the posts that a log has held before. It depends
// on nothing but the log, so an owner, its successor and an export all agree.
type repeats struct{ batches, ids memory }

// fresh returns the new posts in a record, and how many it dropped.
func (r *repeats) fresh(entry *record) (posts *post.Posts, dropped int, err error) {
	all, err := pack.Decode(entry.Data)
	if err != nil {
		return nil, 0, err
	}
	batch, err := strconv.ParseUint(entry.Header.Get(batchKey), 16, 64)
	switch {
	case err != nil:
		return nil, 0, err
	case !r.batches.add(batch):
		posts = &post.Posts{}
	case len(all.ID) == 0:
		posts = all
	default:
		posts = keep(all, func(i int) bool { return r.ids.add(all.ID[i]) })
	}
	return posts, all.Len() - posts.Len(), nil
}

func (r *repeats) pass(watermark time.Time) {
	r.batches.pass(watermark.Unix())
	r.ids.pass(watermark.Unix())
}

func (r *repeats) write(w io.Writer) error { return errors.Join(r.batches.write(w), r.ids.write(w)) }

func (r *repeats) read(in io.Reader) error { return errors.Join(r.batches.read(in), r.ids.read(in)) }

// memory holds two generations of hashes, and forgets the older one whole.
type memory struct {
	young, old hashSet
	since      int64 // the watermark when the young generation began
	now        int64
}

// add reports whether the hash is new. Zero always is.
func (m *memory) add(hash uint64) bool {
	if hash == 0 {
		return true
	}
	if m.young.count >= horizonCap || (m.young.count >= horizonCount && m.now-m.since >= horizonSpan) {
		m.young, m.old, m.since = hashSet{}, m.young, m.now
	}
	return !m.old.has(hash) && m.young.add(hash)
}

func (m *memory) pass(watermark int64) { m.now = max(m.now, watermark) }

func (m *memory) write(w io.Writer) error {
	head := []int64{m.since, m.now, m.young.count, int64(len(m.young.slots)), m.old.count, int64(len(m.old.slots))}
	order := binary.LittleEndian
	return errors.Join(binary.Write(w, order, head), binary.Write(w, order, m.young.slots), binary.Write(w, order, m.old.slots))
}

func (m *memory) read(in io.Reader) error {
	head, order := make([]int64, 6), binary.LittleEndian
	if err := binary.Read(in, order, head); err != nil {
		return err
	}
	m.since, m.now = head[0], head[1]
	m.young, m.old = hashSet{head[2], make([]uint64, head[3])}, hashSet{head[4], make([]uint64, head[5])}
	return errors.Join(binary.Read(in, order, m.young.slots), binary.Read(in, order, m.old.slots))
}

// hashSet is an open-addressed set of evenly spread, non-zero numbers. It is half
// the size of a map, and goes into a snapshot as it is.
type hashSet struct {
	count int64
	slots []uint64 // a power of two of them
}

func (s *hashSet) slot(hash uint64) *uint64 {
	mask := uint64(len(s.slots) - 1)
	i := hash & mask
	for s.slots[i] != 0 && s.slots[i] != hash {
		i = (i + 1) & mask
	}
	return &s.slots[i]
}

func (s *hashSet) has(hash uint64) bool { return s.count > 0 && *s.slot(hash) == hash }

func (s *hashSet) add(hash uint64) bool {
	if int(s.count) >= len(s.slots)*3/4 {
		old := s.slots
		s.slots = make([]uint64, max(64, 2*len(old)))
		for _, held := range old {
			if held != 0 {
				*s.slot(held) = held
			}
		}
	}
	slot := s.slot(hash)
	if *slot == hash {
		return false
	}
	*slot = hash
	s.count++
	return true
}
