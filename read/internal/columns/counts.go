package columns

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/scalar"
)

// IsTable reports whether rows, each a place and a time, are a table of readings and no list of
// happenings: at a regular step, a place has as many rows as it had the time before.
// Where rows come by chance and often enough to be a step apart, at most three such pairs in four are equal.
func IsTable(rows iter.Seq2[uint64, int64]) bool {
	const mostPlaces, mostRows, fewestPairs = 64, 50_000, 30
	places, rowsAt, taken := map[uint64][]int64{}, map[[2]uint64]int{}, 0
	for place, time := range rows {
		if _, known := places[place]; !known && len(places) == mostPlaces {
			continue
		}
		cell := [2]uint64{place, uint64(time)}
		if rowsAt[cell] == 0 {
			places[place] = append(places[place], time)
		}
		rowsAt[cell]++
		taken++
		if taken == mostRows {
			break
		}
	}
	pairs, equal := map[int64]int{}, map[int64]int{} // by their step
	for place, times := range places {
		slices.Sort(times)
		for i, time := range times[1:] {
			pairs[time-times[i]]++
			equal[time-times[i]] += scoreIf(rowsAt[[2]uint64{place, uint64(time)}] == rowsAt[[2]uint64{place, uint64(times[i])}], 1)
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(pairs)), func(step int64) bool {
		return pairs[step] >= fewestPairs && 4*pairs[step] >= len(rowsAt) && 20*equal[step] >= 19*pairs[step]
	})
}

func isCountWith(value []byte, decimalMark byte) bool {
	_, fault := scalar.Count(value, decimalMark)
	return fault != post.BadCount
}

func isCount(value []byte) bool { return isCountWith(value, '.') || isCountWith(value, ',') }

// findCounts looks for counts that no name gave away. It reads a column that the sample and a word
// of its name leave no doubt of, and leaves the others to be asked about if all the rows are a table.
func (f *finder) findCounts() {
	if f.stuck || f.sample.Complete || f.Has(Count) || f.choices.Named[Count] != "" || !f.MayCount {
		return
	}
	moments := f.moments(f.taken())
	if len(moments) == 0 || slices.ContainsFunc(moments, func(m moment) bool { return (m.wall-moments[0].wall)%60 != 0 }) {
		return
	}
	var named, others []int
	for column, n := range f.names {
		switch {
		case f.isUsed(column) || !f.mostly(column, isCount) || n.hasAny(list("id")) || len(n.words) == 1 && isUnit(n.joined):
		case !f.anyValue(column, func(value []byte) bool { return isCountWith(value, '.') }): // 40.712 is seldom forty thousand
		case n.hasAny(namings[Count].whole):
			named = append(named, column)
		case f.variesFreely(column, moments):
			others = append(others, column)
		}
	}
	// A total takes more values than its parts do, and a count more than a code.
	byVariety := func(a, b int) int { return cmp.Compare(f.variety(b), f.variety(a)) }
	slices.SortStableFunc(named, byVariety)
	slices.SortStableFunc(others, byVariety)
	places := map[uint64]bool{}
	isTable := IsTable(func(yield func(uint64, int64) bool) {
		for _, m := range moments {
			places[f.placeOf(m.row)] = true
			if !yield(f.placeOf(m.row), m.wall) {
				return
			}
		}
	})
	switch {
	case isTable && len(named) == 1 && !f.choices.Small: // the next batch may be too small to tell
		f.Column[Count] = named[0]
		f.noteCountsRead(named[0])
		return
	case len(named) > 0 && 2*len(places) <= len(moments) && f.timesAreOnGrid():
		f.noteCountsUnread(named[0])
	}
	for _, column := range append(named, others...) {
		f.Leads.Counts = append(f.Leads.Counts, f.sample.Names[column])
	}
}

// variesFreely reports whether a column is neither a row's number, nor settled by its place, its time or its date.
func (f *finder) variesFreely(column int, moments []moment) bool {
	values := f.sample.Values(column)
	serial := len(values) > 2
	for i := 1; i < len(values) && serial; i++ {
		before, _ := scalar.Whole(values[i-1])
		number, _ := scalar.Whole(values[i])
		serial = number == before+1
	}
	asleep := !f.anyValue(column, func(value []byte) bool { return string(value) != "0" })
	return asleep || !serial && !f.followsPlace(column, moments) &&
		!f.follows(column, moments, func(m moment) uint64 { return uint64(m.wall) }) &&
		!f.follows(column, moments, func(m moment) uint64 { return uint64(m.wall / clock.SecondsPerDay) })
}

// variety returns how many different values a column has.
func (f *finder) variety(column int) int {
	values := map[string]bool{}
	for _, value := range f.sample.Values(column) {
		values[string(value)] = true
	}
	return len(values)
}

func (f *finder) noteCountsRead(column int) {
	f.note(advice.Notef("each row stands for as many posts as its %s says", scalar.Quote(f.sample.Names[column])).With("to count rows, give", advice.Count.Is(None)))
}

func (f *finder) noteCountsUnread(column int) {
	name := f.sample.Names[column]
	f.note(advice.Notef("each row counts as one post").With("if "+scalar.Quote(name)+" says how many it stands for, give", advice.Count.Is(name)))
}

// suitsCount takes a column that is named for counts if the rows are not each one person's post. A name
// that could mean other things must also come with times that are on a grid, as totals are.
func (f *finder) suitsCount(column int) bool {
	certain := f.names[column].joined == "count"
	switch {
	case certain && f.usesAllBut(column):
		return true
	case !f.mostly(column, isCount), !certain && !f.timesAreOnGrid():
		return false
	case !f.mayCount(column):
		f.noteCountsUnread(column)
		return false
	}
	f.noteCountsRead(column)
	return true
}

func (f *finder) mayCount(column int) bool {
	return !f.Has(User) && !f.Has(Text) || f.usesAllBut(column)
}

func (f *finder) usesAllBut(column int) bool {
	for other, n := range f.names {
		if other != column && n.joined != "" && !f.isUsed(other) {
			return false
		}
	}
	return true
}

func (f *finder) timesAreOnGrid() bool {
	const step = 5 * 60
	return !f.stuck && !slices.ContainsFunc(f.moments(f.taken()), func(m moment) bool { return m.wall%step != 0 })
}
