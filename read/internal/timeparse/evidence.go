package timeparse

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/throng/throng/read/advice"
)

// Evidence is what the values of a column say about its layout.
type Evidence struct {
	counts [layouts]int
	// undecided says that a day and a month could be each other, with no dots to say that the day is first.
	undecided bool
	// For dates such as 16/01/23, the sets of first and last numbers. Days vary more than years.
	shortFirsts, shortLasts uint64
	unknownZone             bool
}

// Add takes in the evidence of more values.
func (e *Evidence) Add(other Evidence) {
	for i, count := range other.counts {
		e.counts[i] += count
	}
	e.undecided, e.unknownZone = e.undecided || other.undecided, e.unknownZone || other.unknownZone
	e.shortFirsts, e.shortLasts = e.shortFirsts|other.shortFirsts, e.shortLasts|other.shortLasts
}

// AddTyped counts times that were stored as times, and needed no parsing.
func (e *Evidence) AddTyped(n int) { e.counts[typed] += n }

// UnknownZone reports whether a time ended in a name such as CST, which several zones share.
func (e *Evidence) UnknownZone() bool { return e.unknownZone }

// Order is how the dates of a column are to be taken.
type Order struct {
	DayFirst bool
	// Contrary counts the dates that can only be the other way round, and were read so.
	Contrary int
}

// Order decides between day-first and month-first: by the column's own dates if any of them
// tells, and otherwise by those of all the input. If nothing does, it returns the question.
func (e *Evidence) Order(all *Evidence) (Order, advice.Questions) {
	const clearMajority = 100
	days, months := e.counts[dayFirst], e.counts[monthFirst]
	if days+months == 0 && e.undecided {
		days, months = all.counts[dayFirst], all.counts[monthFirst]
	}
	ask := func(cause advice.Note, choices string, likeliest layout) (Order, advice.Questions) {
		return Order{}, advice.Questions{cause.With("say whether they are "+choices+", as in", advice.TimeFormat.Is(likeliest.String()))}
	}
	lastsVaryMore := e.shortLasts>>32 == 0 && bits.OnesCount64(e.shortLasts) > bits.OnesCount64(e.shortFirsts)+1
	switch {
	case months == 0 && lastsVaryMore:
		return ask(advice.Notef("in dates such as 16/01/23 the year could be first or last"), "year-first, day-first or month-first", yearFirst)
	case months > clearMajority*days:
		return Order{Contrary: e.counts[dayFirst]}, nil
	case days > clearMajority*months, days+months == 0 && !e.undecided:
		return Order{DayFirst: true, Contrary: e.counts[monthFirst]}, nil
	case days > months:
		return ask(advice.Notef("%d dates have the day first and %d the month", days, months), "day-first or month-first", dayFirst)
	case days > 0:
		return ask(advice.Notef("%d dates have the day first and %d the month", days, months), "day-first or month-first", monthFirst)
	}
	return ask(advice.Notef("in every date the day and the month could be each other"), "day-first or month-first", monthFirst)
}

func (o Order) layout() layout {
	if o.DayFirst {
		return dayFirst
	}
	return monthFirst
}

func (o Order) String() string { return o.layout().String() }

// Describe names the layouts that were met.
func (e *Evidence) Describe(order Order, format Format) string {
	counts := e.counts
	counts[order.layout()] += counts[eitherFirst]
	counts[eitherFirst] = 0
	var names []string
	for l, count := range counts {
		if count > 0 && layout(l) == patterned {
			names = append(names, cmp.Or(format.pattern, patterned.String()))
		} else if count > 0 {
			names = append(names, layout(l).String())
		}
	}
	return strings.Join(names, ", ")
}

// Parsed reports whether any time was read from one text or number.
func (e *Evidence) Parsed() bool { return slices.Max(e.counts[:typed]) > 0 }
