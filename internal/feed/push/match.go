package push

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/geo"
)

const hourSeconds = 3600

// agreement is the share of their rows in which two exports of one feed agree, as the reader of files has it.
const agreement = 0.9

type pair struct{ row, stored *trace }

func accept(pairs []pair) {
	for _, p := range pairs {
		p.row.paired, p.stored.paired = true, true
	}
}

// match marks the rows that are among the stored posts. It returns how many others have no id
// and equal a stored post.
func match(rows, stored []*trace, ofFile twinRate) (twins int) {
	accept(pairByID(rows, stored))

	nameless := those(rows, func(t *trace) bool { return t.madeUpID && !t.paired })
	stored = those(stored, unpaired)
	equal := findEqual(nameless, stored, byContent)
	repeats := equal.repeats(ofFile.max(twinRateOf(stored, byContent)))
	accept(repeats)

	if len(repeats) < len(equal.pairs) {
		return len(equal.pairs) - len(repeats)
	}
	accept(pairRewritten(those(rows, unpaired), those(stored, unpaired)))
	return 0
}

// pairByID follows the server's rule. The same id is the same post if it is of about the same time
// and place; or of the same hour, and so corrected, if nearly all the others are copies.
func pairByID(rows, stored []*trace) []pair {
	const sameSeconds, sameMetres, copiesToACorrection = 59, 150, 10
	order := func(a, b *trace) int { return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.time, b.time)) }
	stored = slices.Clone(stored)
	slices.SortFunc(stored, order)
	var copies, moved []pair
	for _, row := range rows {
		firstHour, lastHour := (row.time-sameSeconds)/hourSeconds, (row.time+sameSeconds)/hourSeconds
		from, _ := slices.BinarySearchFunc(stored, &trace{id: row.id, time: firstHour * hourSeconds}, order)
		to := from
		for to < len(stored) && stored[to].id == row.id && stored[to].time/hourSeconds <= lastHour {
			to++
		}
		near := slices.IndexFunc(stored[from:to], func(other *trace) bool {
			return max(row.time-other.time, other.time-row.time) <= sameSeconds && geo.Distance(row.point(), other.point()) <= sameMetres
		})
		if near >= 0 {
			copies = append(copies, pair{row, stored[from+near]})
		} else if from < to {
			moved = append(moved, pair{row, stored[from]})
		}
	}
	if len(copies) >= copiesToACorrection*len(moved) {
		return append(copies, moved...)
	}
	return copies
}

// equals are the rows and stored posts that are equal by some key, each in one pair at most.
type equals struct {
	pairs []pair
	// possible is how many pairs there would be if the two agreed in every second that both have.
	possible int
	// seconds counts those that have a pair. rows and stored are all of the last of them.
	seconds      int
	rows, stored []*trace
}

func findEqual(rows, stored []*trace, key key) (e equals) {
	order := func(a, b *trace) int { return cmp.Compare(key(a), key(b)) }
	for rows, stored := range sharedSeconds(rows, stored) {
		before := len(e.pairs)
		free := slices.SortedFunc(slices.Values(stored), order)
		for _, row := range slices.SortedStableFunc(slices.Values(rows), order) { // of equal rows the first, whose ids the server knows
			at, found := slices.BinarySearchFunc(free, row, order)
			if found {
				e.pairs = append(e.pairs, pair{row, free[at]})
				free = free[at+1:]
			}
		}
		e.possible += min(len(rows), len(stored))
		if len(e.pairs) > before {
			e.seconds++
			e.rows, e.stored = rows, stored
		}
	}
	return e
}

// repeats returns the pairs that are one post. In a feed that has twins, they must be more than chance would give.
func (e equals) repeats(twins twinRate) []pair {
	const beyondChance = 5
	switch {
	case twins.ofPosts == 0:
		return e.pairs
	case e.seconds == 1: // as when a file was cut within that second
		return commonRun(e.rows, e.stored, twins)
	case float64(len(e.pairs)) >= min(agreement, beyondChance*twins.ofPosts)*float64(e.possible):
		return e.pairs
	}
	return nil
}

// commonRun returns the rows of one second with which one list ends and the other begins, unless chance explains them.
func commonRun(rows, stored []*trace, twins twinRate) (run []pair) {
	const byChance = 0.001
	same := func(a, b *trace) bool { return a.content == b.content }
	for n := min(len(rows), len(stored)); n > 0 && run == nil; n-- {
		if slices.EqualFunc(rows[:n], stored[len(stored)-n:], same) {
			run = zip(rows[:n], stored[len(stored)-n:])
		} else if slices.EqualFunc(rows[len(rows)-n:], stored[:n], same) {
			run = zip(rows[len(rows)-n:], stored[:n])
		}
	}
	varied := slices.ContainsFunc(run, func(p pair) bool { return !same(p.row, run[0].row) })
	if !varied || math.Pow(twins.ofPairs, float64(len(run))) > byChance {
		return nil
	}
	return run
}

func zip(rows, stored []*trace) (pairs []pair) {
	for i, row := range rows {
		pairs = append(pairs, pair{row, stored[i]})
	}
	return pairs
}

// pairRewritten finds the same posts under other ids or with other columns, as in an export whose rows
// are numbered afresh. It takes times and places that are fine, and agree all through the time that both cover.
func pairRewritten(rows, stored []*trace) []pair {
	const coarse = 0.25
	equal := findEqual(rows, stored, bySpot)
	if equal.seconds < 2 {
		return nil
	}
	from, to := max(rows[0].time, stored[0].time), min(rows[len(rows)-1].time, stored[len(stored)-1].time)
	inBoth := func(t *trace) bool { return t.time >= from && t.time <= to }
	most := max(len(those(rows, inBoth)), len(those(stored, inBoth)))
	if float64(len(equal.pairs)) < agreement*float64(most) || twinRateOf(stored, bySpot).ofPosts > coarse {
		return nil
	}
	return equal.pairs
}
