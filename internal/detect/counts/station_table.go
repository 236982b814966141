package counts

import (
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/base/round"
	"github.com/throng/throng/internal/locale/clock"
)

// areNetwork reports whether the points were stations in a span: places that are heard again, and on most days.
// The squares of a map on which something happens now and then are not.
func (s *Stations) areNetwork(span clock.Span, calendar *clock.Calendar, p *StationParams) bool {
	var stations, heardAgain, lived int
	var rows []Entry
	for i := range s.List {
		rows = s.List[i].Rows.Read(rows[:0], span)
		if len(rows) == 0 {
			continue
		}
		today := calendar.Day(calendar.Date(rows[0].Slot))
		for _, e := range rows {
			if e.Slot >= today.To {
				today, heardAgain = calendar.Day(calendar.Date(e.Slot)), heardAgain+1
			}
		}
		stations, lived = stations+1, lived+int(calendar.Date(today.From)-calendar.Date(rows[0].Slot))
	}
	return stations > 0 && 2*heardAgain >= stations && float64(heardAgain) >= p.Regular*float64(lived)
}

// StationTable says when each station reported, in the order of their names. It is nil if the feed has none.
func (h *History) StationTable(calendar *clock.Calendar, p *StationParams) (table []event.Station) {
	if !h.Stations.areNetwork(h.Span, calendar, p) {
		return nil
	}
	heard := h.Feeds[0].Posts.Read(nil, h.Span)
	position := func(slot clock.Slot) int {
		at, _ := slices.BinarySearchFunc(heard, slot, func(e Entry, slot clock.Slot) int { return int(e.Slot - slot) })
		return at
	}
	end := func(slot clock.Slot) clock.Slot { return calendar.Ceil(slot+1, h.Form.Periods.At(slot).Step()) }
	var rows []Entry
	for _, s := range slices.SortedFunc(slices.Values(h.Stations.List), func(a, b Station) int { return a.Compare(b.StationKey) }) {
		rows = s.Rows.Read(rows[:0], h.Span)
		if len(rows) == 0 {
			continue
		}
		first, last := rows[0].Slot, rows[len(rows)-1].Slot
		row := event.Station{
			Name: s.Name, Lat: s.Lat.Degrees(), Lon: s.Lon.Degrees(), First: calendar.Time(first), Last: calendar.Time(end(last)),
			Count: int(s.Counts.Sum(h.Span)), Reported: round.To(float64(len(rows))/float64(position(last)-position(first)+1), 3),
		}
		for i, e := range rows[1:] {
			if e.Slot-rows[i].Slot > clock.SlotsPerDay && e.Slot-end(rows[i].Slot) >= clock.SlotsPerDay-clock.SlotsPerHour {
				row.Breaks = append(row.Breaks, event.Break{Start: calendar.Time(end(rows[i].Slot)), End: calendar.Time(e.Slot)})
			}
		}
		table = append(table, row)
	}
	return table
}
