package region

import (
	"math"

	"github.com/throng/throng/internal/locale/clock"
)

// mainSpan returns the Unix times between which lie all but the strays: a few posts
// at either end that a long silence parts from the rest. There must be some times.
func mainSpan(times []int64, first, last int64) (from, to int64) {
	const (
		longSilence = 180 // days
		oddSilence  = 50  // times the usual wait between posts
	)
	if last-first <= longSilence*clock.SecondsPerDay {
		return math.MinInt64, math.MaxInt64
	}
	days := make([]int, (last-first)/clock.SecondsPerDay+1)
	for i := 0; i < len(times); {
		day, from := (times[i]-first)/clock.SecondsPerDay, i
		for start := first + day*clock.SecondsPerDay; i < len(times) && uint64(times[i]-start) < clock.SecondsPerDay; {
			i++
		}
		days[day] += i - from
	}
	quarter := len(times) / 4
	middleHalf := dayOfRank(days, len(times)-1-quarter) - dayOfRank(days, quarter)
	silence := max(longSilence, min(oddSilence*2*middleHalf/len(times), 10*365))

	spells := spellsOf(days, silence)
	largest := 0
	for _, s := range spells {
		largest = max(largest, s.posts)
	}
	stray := func(s spell) bool {
		return s.posts < minPosts && s.posts*20 <= largest || s.posts < 10 && s.posts*2 <= largest || s.posts*1000 <= largest
	}
	for stray(spells[0]) {
		spells = spells[1:]
	}
	for stray(spells[len(spells)-1]) {
		spells = spells[:len(spells)-1]
	}
	return first + int64(spells[0].first)*clock.SecondsPerDay, first + int64(spells[len(spells)-1].last+1)*clock.SecondsPerDay
}

// spell is a run of days with no long silence in it.
type spell struct{ first, last, posts int }

func spellsOf(days []int, silence int) (spells []spell) {
	for day, posts := range days {
		if posts == 0 {
			continue
		}
		if len(spells) == 0 || day-spells[len(spells)-1].last > silence {
			spells = append(spells, spell{first: day})
		}
		current := &spells[len(spells)-1]
		current.last, current.posts = day, current.posts+posts
	}
	return spells
}

func dayOfRank(days []int, rank int) (day int) {
	for ; rank >= days[day]; day++ {
		rank -= days[day]
	}
	return day
}
