package post

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/locale/clock"
)

// Localize turns the clock readings of WallClock rows into instants of the zone.
func (p *Posts) Localize(zone *time.Location) { p.LocalizeFrom(zone, zone) }

// LocalizeFrom is Localize for readings that were taken in another zone than the
// city's. Dates with no time of day are the city's all the same.
func (p *Posts) LocalizeFrom(readings, city *time.Location) {
	readingClock, cityClock := clock.New(readings), clock.New(city)
	var (
		repeated             []int32
		steadyFrom, steadyTo int64 // readings that all have this offset
		offset               int64
		left                 Flag
	)
	for i, flags := range p.Flags {
		p.Flags[i] &^= WallClock
		left |= p.Flags[i]
		switch wall := p.Time[i]; {
		case flags&WallClock == 0:
		case flags&DateOnly != 0:
			p.Time[i] = cityClock.Midnight(clock.Date(clock.FloorDiv(wall, clock.SecondsPerDay)))
		case wall >= steadyFrom && wall < steadyTo:
			p.Time[i] -= offset
		default:
			first, second := readingClock.Instants(wall)
			if first != second {
				repeated = append(repeated, int32(i))
				continue
			}
			p.Time[i], offset = first, wall-first
			steadyFrom, steadyTo = steadyAround(first, readings)
		}
	}
	p.shareRepeatedHour(repeated, readingClock)
	if left == 0 {
		p.Flags = nil
	}
}

// steadyAround returns the clock readings around an instant that are a day or more
// from any change of the clocks. The span is empty if the instant is that near to one.
func steadyAround(unix int64, zone *time.Location) (from, to int64) {
	from, to = -1<<62, 1<<62
	start, end := time.Unix(unix, 0).In(zone).ZoneBounds()
	if !start.IsZero() {
		from = start.Unix() + clock.SecondsPerDay
	}
	if !end.IsZero() {
		to = end.Unix() - clock.SecondsPerDay
	}
	if unix < from || unix >= to {
		return 0, 0
	}
	return from, to
}

// shareRepeatedHour sends each reading of the hour that the clocks repeat to its
// first or second occurrence, by a hash of its time and place, so that neither is
// doubled or empty. Rows with the same time and place take turns.
func (p *Posts) shareRepeatedHour(rows []int32, local *clock.Clock) {
	slices.SortFunc(rows, func(a, b int32) int {
		return cmp.Or(cmp.Compare(p.Fingerprint(int(a)), p.Fingerprint(int(b))), p.Compare(int(a), int(b)))
	})
	var previous, turn uint64
	for _, row := range rows {
		if hash := p.Fingerprint(int(row)); hash != previous {
			previous, turn = hash, hash
		}
		first, second := local.Instants(p.Time[row])
		p.Time[row] = [2]int64{first, second}[turn%2]
		turn++
	}
}

// Mark gives every post the flags.
func (p *Posts) Mark(flags Flag) {
	p.Flags = append(p.Flags, make([]Flag, p.Len()-len(p.Flags))...)
	for i := range p.Flags {
		p.Flags[i] |= flags
	}
}

// Fingerprint returns a hash of the time and place of post i.
func (p *Posts) Fingerprint(i int) uint64 {
	var content [16]byte
	binary.LittleEndian.PutUint64(content[:], uint64(p.Time[i]))
	binary.LittleEndian.PutUint32(content[8:], uint32(p.Lat[i]))
	binary.LittleEndian.PutUint32(content[12:], uint32(p.Lon[i]))
	return xxh3.Hash(content[:])
}
