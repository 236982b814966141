package clusters

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
)

// step is how finely kept places are stored, in units of geo.E7: 11 m or less.
const step = 1000

// packedDay is where the posts of a date were made, in about three bytes a place and with no authors.
type packedDay struct {
	Date  event.Date
	Slots []packedSlot
}

type packedSlot struct {
	Start int64
	// Places holds varints for each place, from south to north: its steps north of the
	// last, doubled, plus one if a count follows; its steps east; and then any count.
	Places []byte
}

func pack(posts *post.Posts, slots []paper.Slot, vague post.Flag) packedDay {
	day := packedDay{Date: slots[0].Date}
	var packed []byte
	counts := map[int64]int{}
	for _, slot := range slots {
		clear(counts)
		for i := slot.From; i < slot.To; i++ {
			if !posts.Is(i, vague) {
				counts[steps(posts.Lat[i])<<32+steps(posts.Lon[i])] += posts.WeightOf(i)
			}
		}
		packed = packed[:0]
		var lastLat, lastLon int64
		for _, key := range slices.Sorted(maps.Keys(counts)) {
			lon := int64(int32(key))
			lat, count := (key-lon)>>32, counts[key]
			packed = binary.AppendVarint(packed, 2*(lat-lastLat)+int64(min(count-1, 1)))
			packed = binary.AppendVarint(packed, lon-lastLon)
			if count > 1 {
				packed = binary.AppendVarint(packed, int64(count))
			}
			lastLat, lastLon = lat, lon
		}
		day.Slots = append(day.Slots, packedSlot{Start: slot.Start, Places: slices.Clone(packed)})
	}
	return day
}

func steps(angle geo.E7) int64 { return clock.FloorDiv(int64(angle)+step/2, step) }

// unpack returns the posts of the packed days, and then those of a later day that
// are not vague. None has an author.
func unpack(days []packedDay, later *post.Posts, vague post.Flag) *post.Posts {
	size := (len(days) + 1) * later.Len()
	all := &post.Posts{
		Time: make([]int64, 0, size), Lat: make([]geo.E7, 0, size), Lon: make([]geo.E7, 0, size), Weight: make([]uint32, 0, size),
	}
	add := func(unix int64, lat, lon geo.E7, count int64) {
		all.Time, all.Lat, all.Lon = append(all.Time, unix), append(all.Lat, lat), append(all.Lon, lon)
		all.Weight = append(all.Weight, uint32(min(count, math.MaxUint32)))
	}
	for _, day := range days {
		for _, slot := range day.Slots {
			slot.visit(add)
		}
	}
	for i, unix := range later.Time {
		if !later.Is(i, vague) {
			add(unix, later.Lat[i], later.Lon[i], int64(later.WeightOf(i)))
		}
	}
	return all
}

func (s packedSlot) visit(add func(unix int64, lat, lon geo.E7, count int64)) {
	rest := s.Places
	next := func() int64 {
		value, size := binary.Varint(rest)
		if size <= 0 { // a damaged snapshot ends the slot
			size = len(rest)
		}
		rest = rest[size:]
		return value
	}
	for lat, lon := int64(0), int64(0); len(rest) > 0; {
		north, count := next(), int64(1)
		lat, lon = lat+north>>1, lon+next()
		if north&1 == 1 {
			count = max(next(), 1)
		}
		add(s.Start, geo.E7(lat*step), geo.E7(lon*step), count)
	}
}
