package collect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/locale/clock"
)

const (
	// longestSpread is the longest pause over which departures are still shared out.
	longestSpread = 2 * time.Hour
	// longestQuiet is how long a station may go without reporting. Many report only when a bike comes or goes.
	longestQuiet = 24 * time.Hour
)

// Why departures are left out. These count bikes, not rows.
const (
	faultClosed    = "bikes that left a closed or silent station"
	faultUnwatched = "bikes that left in a gap"
	faultUnplaced  = "bikes that left a station with no coordinates"
)

// Dock is a station as it was last read.
type Dock struct {
	Bikes    int   `json:"bikes"`
	Open     bool  `json:"open"`
	Read     int64 `json:"read"` // Unix time, as is Reported
	Reported int64 `json:"reported"`
	// Due has the departures of the quarter hours that are not over.
	Due map[clock.Slot]Departures `json:"due,omitempty"`

	Name string  `json:"name"`
	Lat  float64 `json:"lat"`
	Lon  float64 `json:"lon"`
}

// Departures are a station's in a quarter hour, and the seconds of that for which it was watched in good time.
type Departures struct {
	Count   int   `json:"count"`
	Watched int64 `json:"watched"`
}

// dockFeed turns the falls in each station's bikes into a reading for every quarter hour.
type dockFeed struct {
	*GBFS
	memory *Memory
	zone   *time.Location
}

// reading is one state of the system, set against the one before.
type reading struct {
	at, before time.Time
	late       bool
	skipped    map[string]int
}

// Fetch gives the quarter hours that the system's clock has passed since the last poll.
func (f *dockFeed) Fetch(ctx context.Context, _, _ time.Time, take func(Page) error) error {
	stations, at, err := f.status(ctx)
	if err != nil || !at.After(f.memory.Polls.Last) {
		return err
	}
	r := reading{at: at, before: f.memory.Polls.Last, skipped: map[string]int{}}
	r.late = f.memory.Polls.add(at) || !r.before.IsZero() && at.Sub(r.before) > longestSpread
	page := Page{Through: time.Unix(clock.SlotOf(at.Unix()).Unix(), 0), Skipped: r.skipped}
	if r.late {
		page.Gap = &Gap{Start: r.before, End: at, Reason: "the next reading came after " + words.Duration(at.Sub(r.before)) + ", so arrivals hide more departures than usual"}
	}
	if f.memory.Docks == nil {
		f.memory.Docks = map[string]*Dock{}
	}
	for _, station := range stations {
		f.update(station, r)
	}
	page.Items = f.close(r)
	return take(page)
}

func (f *dockFeed) update(status stationStatus, r reading) {
	bikes, known := status.bikes()
	reported := min(cmp.Or(status.LastReported.instant(), r.at).Unix(), r.at.Unix())
	dock := f.memory.Docks[string(status.ID)]
	if !known || status.ID == "" || dock != nil && dock.Read == r.at.Unix() {
		return
	} else if dock == nil {
		dock = &Dock{Bikes: bikes, Due: map[clock.Slot]Departures{}}
		f.memory.Docks[string(status.ID)] = dock
	}
	if reported < dock.Reported { // a stale copy would undo a fall, and count it again
		bikes, reported = dock.Bikes, dock.Reported
	}
	if place, listed := f.stations[status.ID]; listed {
		dock.Name, dock.Lat, dock.Lon = string(place.Name), place.Lat.number(), place.Lon.number()
	}
	fall, open := max(0, dock.Bikes-bikes), status.isOpen() && r.at.Sub(time.Unix(reported, 0)) <= longestQuiet
	fault := ""
	switch {
	case !open || !dock.Open || dock.Read < r.before.Unix():
		fault = faultClosed
	case r.at.Sub(time.Unix(dock.Read, 0)) > longestSpread:
		fault = faultUnwatched
	case !(Post{Lat: dock.Lat, Lon: dock.Lon}).isPlaced():
		dock.Lat, dock.Lon, fault = 0, 0, faultUnplaced
	default:
		dock.share(fall, reported, r, xxh3.HashString(fmt.Sprint(status.ID, r.at.Unix())))
	}
	if fault != "" && fall > 0 {
		r.skipped[fault] += fall
	}
	dock.Bikes, dock.Open, dock.Read, dock.Reported = bikes, open, r.at.Unix(), reported
}

// share spreads a fall evenly from the last reading to the station's report. The lot
// shifts the departures, so that a single one is as likely in any part of that time.
func (d *Dock) share(fall int, reported int64, r reading, lot uint64) {
	from, to := d.Read, r.at.Unix()
	if d.Due == nil {
		d.Due = map[clock.Slot]Departures{}
	}
	for slot := clock.SlotOf(from); slot.Unix() < to; slot++ {
		due := d.Due[slot]
		if !r.late {
			due.Watched += min(to, (slot+1).Unix()) - max(from, slot.Unix())
		}
		d.Due[slot] = due
	}
	if reported > from {
		to = reported
	}
	for i := range int64(fall) {
		slot := clock.SlotOf(from + (i*(to-from)+int64(lot%uint64(to-from)))/int64(fall))
		d.Due[slot] = Departures{d.Due[slot].Count + 1, d.Due[slot].Watched}
	}
}

// close returns the readings of the quarter hours that are over, and forgets the stations that are long gone.
func (f *dockFeed) close(r reading) (items []Item) {
	// The mark is of the whole system's time, so one station that opens or shuts must not set it.
	watched := map[clock.Slot]int64{}
	for _, dock := range f.memory.Docks {
		for slot, due := range dock.Due {
			watched[slot] = max(watched[slot], due.Watched)
		}
	}
	for _, slot := range slices.Sorted(maps.Keys(watched)) {
		start := time.Unix(slot.Unix(), 0).In(f.zone)
		for _, id := range slices.Sorted(maps.Keys(f.memory.Docks)) {
			dock := f.memory.Docks[id]
			due, has := dock.Due[slot]
			if !has || slot >= clock.SlotOf(r.at.Unix()) {
				continue
			}
			delete(dock.Due, slot)
			items = append(items, Item{At: start, Post: Post{
				ID: named(discreet(f.address), id, slot.Unix()), Time: start.Format(time.RFC3339), Lat: dock.Lat, Lon: dock.Lon, Source: nameOf(f.address),
				Venue: dock.Name, Count: &due.Count, Undercounted: watched[slot] < clock.SlotSeconds,
			}})
		}
	}
	maps.DeleteFunc(f.memory.Docks, func(_ string, dock *Dock) bool {
		return r.at.Sub(time.Unix(dock.Read, 0)) > longestQuiet && len(dock.Due) == 0
	})
	return items
}
