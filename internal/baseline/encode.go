package baseline

import (
	"encoding/binary"
	"errors"

	"github.com/throng/throng/internal/clock"
)

// GobEncode writes each slot's distance from the last, and its count. Series are
// most of a snapshot, and this takes a quarter of the room that their entries would.
func (s Series) GobEncode() ([]byte, error) {
	data := binary.AppendUvarint(make([]byte, 0, 2*len(s.entries)+8), uint64(len(s.entries)))
	var last clock.Slot
	for i, e := range s.entries {
		data = binary.AppendUvarint(data, uint64(uint32(slotOf(e)-last)))
		data, last = binary.AppendUvarint(data, uint64(s.before(i+1)-s.before(i))), slotOf(e)
	}
	return data, nil
}

// GobDecode reads what GobEncode wrote.
func (s *Series) GobDecode(data []byte) (err error) {
	next := func() uint32 {
		value, size := binary.Uvarint(data)
		if size <= 0 {
			err = errors.New("a series is cut short")
			return 0
		}
		data = data[size:]
		return uint32(value)
	}
	length := int(next())
	*s = Series{entries: make([]int64, 0, min(length, len(data)))}
	for ; len(s.entries) < length && err == nil; s.total += next() {
		s.last += clock.Slot(next())
		s.entries = append(s.entries, entry(s.last, s.total))
	}
	return err
}
