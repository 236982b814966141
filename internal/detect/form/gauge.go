package form

import (
	"slices"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Params say what it takes to believe in a form.
type Params struct {
	// A habit of a source begins or ends on the evidence of Rows rows, in three slots or more. Where
	// one crowd could give those, they must be from Spots different places.
	Rows, Spots int
	// A source matters if it has one row in Minor, and has a habit if no more of its rows break it.
	Minor int
}

// DefaultParams leave chance no room.
func DefaultParams() Params { return Params{Rows: 20, Spots: 8, Minor: 10} }

// The steps that times may be rounded to, in slots, and those of coordinates, in ten-millionths of a degree.
var (
	timeSteps  = [...]int{1, 2, 4, 8, 12, 16, 24, 48, clock.SlotsPerDay}
	placeSteps = [...]int{10_000, 100_000, 1_000_000}
)

const hourRung = 2

// Gauge follows the form of a feed. Its fields are exported for snapshots.
type Gauge struct {
	Periods Periods
	// Sources[0] is all of them together.
	Sources []*Source
	// Untimed are the piles of rows that were stamped midnight for want of a time.
	Untimed []Pile
	// UntimedRows and UntimedDays count all that there have been.
	UntimedRows, UntimedDays int
}

// Source is what is known of one.
type Source struct {
	Name  string
	First clock.Slot
	// Rows are its own, and AllBefore those of all sources before its first.
	Rows, AllBefore int
	Times           [len(timeSteps)]Habit
	Places          [len(placeSteps)]Habit
	// Major is that of bringing a good share of the rows.
	Major Habit
	// Timed says that some of its times have lain inside a slot.
	Timed bool

	slot sighting
}

// sighting is a source's rows in one slot.
type sighting struct {
	rows, onSlot, dated int
	onGrid              [len(placeSteps)]int
}

// maxSources bounds those that are followed.
const maxSources = 256

// Add takes the posts of the next slot that has any, and reports whether the form has changed.
func (g *Gauge) Add(posts *post.Posts, calendar *clock.Calendar, p *Params) (changed bool) {
	slot := clock.SlotOf(posts.Time[0])
	if g.Periods == nil {
		g.Periods, g.Sources = Periods{{From: slot}}, []*Source{{First: slot}}
	}
	g.sight(posts, slot)
	for _, s := range g.Sources {
		w := weighing{Params: p, posts: posts, slot: slot, source: s}
		s.Rows += s.slot.rows
		if since, flipped := w.times(calendar); flipped {
			changed = g.set(s, Times, coarsest(s.Times[1:], timeSteps[1:]), since, p) || changed
		}
		if len(posts.Weight) > 0 { // stations are followed one by one
			continue
		}
		if since, flipped := w.places(); flipped {
			changed = g.set(s, Places, coarsest(s.Places[:], placeSteps[:]), since, p) || changed
		}
		if g.isNew(s, slot) && w.joins() {
			changed = g.set(s, Joined, 1, s.First, p) || changed
		}
	}
	return changed
}

// isNew reports whether a source has come within the last day, to a feed that had been without it for longer.
func (g *Gauge) isNew(s *Source, now clock.Slot) bool {
	return !s.Major.Holds && s.First > g.Sources[0].First+clock.SlotsPerDay && (s.Major.Against > 0 || now < s.First+clock.SlotsPerDay)
}

func (g *Gauge) sight(posts *post.Posts, slot clock.Slot) {
	for _, s := range g.Sources {
		s.slot = sighting{}
	}
	all, byID := g.Sources[0], map[uint16]*Source{}
	for i := range posts.Len() {
		all.slot.add(posts, i)
		if len(posts.Source) == 0 {
			continue
		}
		s, met := byID[posts.Source[i]]
		if !met {
			s = g.source(posts.SourceNames[posts.Source[i]], slot)
			byID[posts.Source[i]] = s
		}
		if s != nil {
			s.slot.add(posts, i)
		}
	}
}

// source returns a named one, if there is room for it. They are kept in the order of their names.
func (g *Gauge) source(name string, now clock.Slot) *Source {
	at, met := slices.BinarySearchFunc(g.Sources, name, func(s *Source, name string) int { return strings.Compare(s.Name, name) })
	if name == "" || !met && len(g.Sources) > maxSources {
		return nil
	}
	if !met {
		g.Sources = slices.Insert(g.Sources, at, &Source{Name: name, First: now, AllBefore: g.Sources[0].Rows})
	}
	return g.Sources[at]
}

func (s *sighting) add(posts *post.Posts, i int) {
	s.rows++
	if posts.Time[i]%clock.SlotSeconds == 0 {
		s.onSlot++
	}
	if posts.Is(i, post.DateOnly) {
		s.dated++
	}
	if posts.Lat[i]%geo.E7(10_000) != 0 { // the finest step, as a constant, settles most rows quickly
		return
	}
	for rung, step := range placeSteps {
		if int(posts.Lat[i])%step == 0 && int(posts.Lon[i])%step == 0 {
			s.onGrid[rung]++
		}
	}
}

func coarsest(habits []Habit, steps []int) (step int) {
	for i := range habits {
		if habits[i].Holds {
			step = steps[i]
		}
	}
	return step
}

// set records the value that a trait has had since a slot, and reports whether that changes the form.
func (g *Gauge) set(s *Source, aspect Aspect, value int, since clock.Slot, p *Params) bool {
	trait, last := Trait{s.Name, aspect}, len(g.Periods)-1
	if g.Periods[last].Form[trait] == value || aspect != Joined && s.Rows*p.Minor < g.Sources[0].Rows-s.AllBefore {
		return false
	}
	first := last
	switch {
	case aspect != Joined && since <= s.First+clock.SlotsPerHour: // it was so from the start
		first = 0
	case last > 0 && since < g.Periods[last].From+clock.SlotsPerDay && (since <= g.Periods[last].From || g.Periods[last].Form[trait] == g.Periods[last-1].Form[trait]):
		// One change of the feed shows in each trait at its own time.
	default:
		g.Periods, first = append(g.Periods, Period{From: since, Form: g.Periods[last].Form}), last+1
	}
	for i := first; i < len(g.Periods); i++ {
		g.Periods[i].Form = g.Periods[i].Form.with(trait, value)
	}
	return true
}

// InDoubt reports whether the latest rows look like a change of form that is yet to be proved. Findings should wait for that.
func (g *Gauge) InDoubt(p *Params) bool {
	return slices.ContainsFunc(g.Sources, func(s *Source) bool {
		if s.Rows*p.Minor < g.Sources[0].Rows-s.AllBefore {
			return false
		}
		spread := func(h Habit) bool { return h.Against >= p.slotsWorth() && len(h.Spots) >= p.Spots }
		return !s.Times[0].Holds && s.Times[0].Against >= p.slotsWorth() || spread(s.Major) && !s.Major.Holds || slices.ContainsFunc(s.Places[:], spread)
	})
}

// Since returns the first slot of a source that is known to have joined the feed, or else the earliest of all.
func (g *Gauge) Since(source string) clock.Slot {
	if at := slices.IndexFunc(g.Sources, func(s *Source) bool { return s.Name == source && s.Major.Holds }); at >= 0 {
		return g.Sources[at].First
	}
	return clock.Always.From
}

// StepOf returns the slots from one of a source's times to the next. While that is in doubt, it is the longer.
func (g *Gauge) StepOf(source string, slot clock.Slot) clock.Slot {
	form := g.Periods.At(slot)
	if len(g.Sources) > 0 && g.Sources[0].Times[hourRung].Against > 1 && slot >= g.Sources[0].Times[hourRung].Since {
		return max(form.Step(), clock.SlotsPerHour)
	}
	return max(form.Step(), clock.Slot(form[Trait{source, Times}]))
}
