package counts

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
)

// Roster says which stations reported when, and what those that did not would usually have counted. A model's
// world is that in which all of its view's stations report, and a count is judged by the part of it that did.
// A feed that has no stations has no roster, and that is nil.
type Roster struct {
	history *History
	params  *StationParams
	wall    clock.Wall
	step    clock.Slot
	// days are those that it learned from, and until is how far it has called the roll.
	days  clock.Span
	until clock.Slot

	members []member // as in the history
	byCell  map[Square][]int32
	// cityUsual adds up the members' usual weeks, and cityLacks their lacks, for each slot from the first of the days.
	cityUsual, cityLacks []float64
}

// Lack is what a station would usually have counted in a slot beyond what it could.
// It is a whole number of parts, so that the order of the stations cannot matter to a sum.
type Lack struct {
	Slot   clock.Slot
	Amount float32
}

// NewRoster learns a view's stations. It is nil unless they are a network, whose members are heard on most days.
func NewRoster(v *View, p *StationParams) *Roster {
	const ahead = 400 * clock.SlotsPerDay
	if !v.Stations.areNetwork(v.Days, clock.NewCalendar(v.Zone), p) {
		return nil
	}
	r := &Roster{history: v.History, params: p, step: v.Step, days: v.Days, until: v.Days.From, byCell: map[Square][]int32{}}
	r.wall, r.cityUsual = clock.NewWall(v.Zone, clock.Span{From: v.Days.From, To: v.Days.To + ahead}), make([]float64, clock.SlotsPerWeek/v.Step)
	heard := r.heard(v.Days)
	r.enrol()
	for id := range r.members {
		m := &r.members[id]
		m.learn(r, &v.Stations.List[id], heard)
		for phase, usual := range m.usual {
			r.cityUsual[phase] += float64(usual)
		}
	}
	r.CallRoll(v.Days.To)
	return r
}

// enrol adds the stations that are new in the history.
func (r *Roster) enrol() {
	for id := len(r.members); id < len(r.history.Stations.List); id++ {
		r.members = append(r.members, member{newUntil: clock.Always.To})
		for level := range int32(Levels) {
			cell := CellAt(r.history.Stations.List[id].Cell.Centre(), level)
			r.byCell[cell] = append(r.byCell[cell], int32(id))
		}
	}
}

// moment is a slot in which some station was heard. The silence of all of them is a gap in the feed, and no station's own.
type moment struct {
	slot  clock.Slot
	day   int32
	phase int32
}

func (r *Roster) heard(span clock.Span) (moments []moment) {
	for _, e := range r.history.Feeds[0].Posts.Read(nil, span) {
		moments = append(moments, moment{e.Slot, int32(clock.FloorDiv(int64(r.wall.At(e.Slot)), clock.SlotsPerDay)), r.phase(e.Slot)})
	}
	return moments
}

// phase returns which of the week's steps a slot is in.
func (r *Roster) phase(slot clock.Slot) int32 {
	return int32((r.wall.At(slot)%clock.SlotsPerWeek + clock.SlotsPerWeek) % clock.SlotsPerWeek / r.step)
}

// CallRoll finds who was absent up to a slot. A stream calls it as it goes.
func (r *Roster) CallRoll(until clock.Slot) {
	if r == nil || until <= r.until || r.history.Stations.TooMany {
		return
	}
	span := clock.Span{From: r.until, To: until}
	heard := r.heard(span)
	r.until, r.cityLacks = until, append(r.cityLacks, make([]float64, span.Len())...)
	r.enrol()
	var rows []Entry
	for id := 0; id < len(r.members) && len(heard) > 0; id++ {
		m, station := &r.members[id], &r.history.Stations.List[id]
		before := len(m.lacks)
		rows = station.Rows.Read(rows[:0], span)
		m.answer(r, station, heard, rows)
		for _, lack := range m.lacks[before:] {
			r.cityLacks[lack.Slot-r.days.From] += float64(lack.Amount)
		}
	}
}

// In returns the stations in some squares that do not overlap.
func (r *Roster) In(squares ...Square) (ids []int32) {
	if r == nil {
		return nil
	}
	for _, s := range squares {
		for i := range s.Side * s.Side {
			ids = append(ids, r.byCell[Square{Level: s.Level, X: s.X + i%s.Side, Y: s.Y + i/s.Side, Side: 1}]...)
		}
	}
	return ids
}

// At returns the stations in a place.
func (r *Roster) At(place geo.Place) (ids []int32) {
	for id := 0; r != nil && id < min(len(r.members), len(r.history.Stations.List)); id++ {
		if place.Contains(r.history.Stations.List[id].Point()) {
			ids = append(ids, int32(id))
		}
	}
	return ids
}

// Lacking returns what some stations lack in a span, in all.
func (r *Roster) Lacking(ids []int32, span clock.Span) (amount float64) {
	for _, id := range ids {
		for _, lack := range r.members[id].lacksIn(span) {
			amount += float64(lack.Amount)
		}
	}
	return amount
}

func (m *member) lacksIn(span clock.Span) []Lack {
	from := sort.Search(len(m.lacks), func(i int) bool { return m.lacks[i].Slot >= span.From })
	to := sort.Search(len(m.lacks), func(i int) bool { return m.lacks[i].Slot >= span.To })
	return m.lacks[from:to]
}

// Absent yields the finest cell of each station that lacks something in a span, and how much.
func (r *Roster) Absent(span clock.Span, yield func(cell Square, amount float64)) {
	for id := 0; r != nil && id < min(len(r.members), len(r.history.Stations.List)); id++ {
		if amount := r.Lacking([]int32{int32(id)}, span); amount > 0 {
			yield(r.history.Stations.List[id].Cell, amount)
		}
	}
}

// Shortfall returns, for each slot of a span, what a selection's stations lack and what they usually count. Both are nil if they lack nothing.
// A tag is taken to be used everywhere.
func (r *Roster) Shortfall(s Selection, span clock.Span) (lacks, usual []float64) {
	if r == nil {
		return nil, nil
	}
	week := r.cityUsual
	if known := span.Within(clock.Span{From: r.days.From, To: r.until}); s.Class < CityClass {
		lacks, week = r.shortfallOf(s.Stations, span)
	} else if known.Len() > 0 && slices.ContainsFunc(r.cityLacks[known.From-r.days.From:known.To-r.days.From], func(lack float64) bool { return lack != 0 }) {
		lacks = make([]float64, span.Len())
		copy(lacks[known.From-span.From:], r.cityLacks[known.From-r.days.From:known.To-r.days.From])
	}
	for i := range lacks {
		if slot := span.From + clock.Slot(i); r.step == 1 || r.wall.At(slot)%r.step == 0 || lacks[i] != 0 {
			usual = append(usual, week[r.phase(slot)])
		} else {
			usual = append(usual, 0)
		}
	}
	return lacks, usual
}

func (r *Roster) shortfallOf(ids []int32, span clock.Span) (lacks, week []float64) {
	for _, id := range ids {
		for _, lack := range r.members[id].lacksIn(span) {
			if lacks == nil {
				lacks, week = make([]float64, span.Len()), make([]float64, len(r.cityUsual))
			}
			lacks[lack.Slot-span.From] += float64(lack.Amount)
		}
	}
	for i := 0; i < len(ids) && lacks != nil; i++ {
		for phase, usual := range r.members[ids[i]].usual {
			week[phase] += float64(usual)
		}
	}
	return lacks, week
}

// Reporting returns the part of a selection's usual count in a span that its stations had the chance to give.
// That is above 1 where a new station has counted more than it was taken to.
func (r *Roster) Reporting(s Selection, span clock.Span) float64 {
	lacks, usual := r.Shortfall(s, span)
	return Reported(floats.Sum(lacks), floats.Sum(usual))
}

// Reported returns the part of a usual count that is not lacking.
func Reported(lack, usual float64) float64 {
	switch {
	case lack == 0:
		return 1
	case usual == 0:
		return math.Inf(1)
	}
	return max(0, 1-lack/usual)
}

// Remaining returns the part of the city's usual count that is of stations which have been heard in the last week.
func (r *Roster) Remaining() float64 {
	var gone float64
	for id := 0; r != nil && id < min(len(r.members), len(r.history.Stations.List)); id++ {
		if r.history.Stations.List[id].Rows.Sum(clock.Span{From: r.until - clock.SlotsPerWeek, To: r.until}) == 0 {
			for _, usual := range r.members[id].usual {
				gone += float64(usual)
			}
		}
	}
	if gone == 0 {
		return 1
	}
	return Reported(gone, floats.Sum(r.cityUsual))
}

// Enough reports whether a count of which some part is reported says anything of the whole.
func (r *Roster) Enough(reported float64) bool {
	return reported == 1 || reported >= r.params.Enough && reported*r.params.Enough <= 1
}
