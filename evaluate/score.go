package evaluate

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/quantile"
)

// DefaultPerDay is how many events a person can be expected to read for each day of data.
const DefaultPerDay = 2

// Score is how well one result agrees with a list of known events.
type Score struct {
	DayScore
	// A place is a known event with coordinates. It is found if one of the leading local events matches it.
	Places      int `json:"places"`
	PlacesFound int `json:"places_found"`
	// A known event with tags is named if a leading event both matches it and has one of them.
	Tagged      int `json:"tagged"`
	TaggedNamed int `json:"tagged_named"`
	Events      int `json:"events"`
	// OtherEvents are all but the first match of each known event.
	OtherEvents int `json:"other_events"`
	// MedianDelayMinutes is over all places, a missed one counting as endless. It
	// is nil unless more than half were detected live.
	MedianDelayMinutes *float64 `json:"median_delay_minutes"`
	Missed             []string `json:"missed"` // the places not found
	// Outcomes has an entry for each known event, in their order.
	Outcomes []Outcome `json:"outcomes"`
}

// DayScore is how high a ranking of days puts the special days: the first dates
// of the known events that have no place.
type DayScore struct {
	Days        int `json:"days"`
	SpecialDays int `json:"special_days"`
	DaysInTop10 int `json:"days_in_top_10"` // in the top 10% of Days
	DaysInTop20 int `json:"days_in_top_20"`
	// Curve[n] is how many special days are among the top n. It ends with the last day that has a score.
	Curve []int `json:"curve"`

	ranks map[event.Date]int // from 1
}

// Outcome is what one result made of one known event.
type Outcome struct {
	Found bool `json:"found"` // a leading event matches it
	Named bool `json:"named"`
	// EventRank is the rank among all events of the first match, and DayRank that of a special day. 0 is none.
	EventRank    int      `json:"event_rank,omitempty"`
	DayRank      int      `json:"day_rank,omitempty"`
	DelayMinutes *float64 `json:"delay_minutes,omitempty"`
}

// ScoreResult scores a result. Its leading events are the best perDay local ones
// for each day of data, and as many citywide ones. Days are those of the largest region.
func ScoreResult(result *throng.Result, list []throng.Known, perDay float64) Score {
	s := Score{
		DayScore: scoreDays(result.Days, largestRegion(result), list),
		Events:   len(result.Events), Missed: []string{}, Outcomes: []Outcome{},
	}
	isLeading := leading(result.Events, int(min(math.RoundToEven(perDay*float64(s.Days)), math.MaxInt32)))
	firsts, delays := map[int]bool{}, []float64{}
	for _, k := range list {
		o := outcome(result.Events, isLeading, k)
		if o.EventRank > 0 {
			firsts[o.EventRank] = true
		}
		if len(k.Tags) > 0 {
			s.Tagged++
			s.TaggedNamed += one(o.Named)
		}
		if k.Centre == nil {
			o.DayRank = s.ranks[dateOf(k.Start)]
		} else {
			s.Places++
			s.PlacesFound += one(o.Found)
			delays = append(delays, orEndless(o.DelayMinutes))
			if !o.Found {
				s.Missed = append(s.Missed, k.Name)
			}
		}
		s.Outcomes = append(s.Outcomes, o)
	}
	s.OtherEvents, s.MedianDelayMinutes = s.Events-len(firsts), medianDelay(delays)
	return s
}

// leading marks the first so many local events, and as many citywide ones.
func leading(events []throng.Event, budget int) []bool {
	marks, taken := make([]bool, len(events)), map[event.Scope]int{}
	for i, e := range events {
		marks[i] = taken[e.Scope] < budget
		taken[e.Scope]++
	}
	return marks
}

func outcome(events []throng.Event, isLeading []bool, k throng.Known) (o Outcome) {
	for i := range events {
		e := &events[i]
		if !k.Matches(*e) {
			continue
		}
		o.EventRank = cmp.Or(o.EventRank, i+1)
		o.Found = o.Found || isLeading[i]
		o.Named = o.Named || isLeading[i] && k.NamedBy(*e)
		if delay := e.DetectedAt.Sub(k.Start).Minutes(); !e.DetectedAt.IsZero() && delay < orEndless(o.DelayMinutes) {
			o.DelayMinutes = &delay
		}
	}
	return o
}

func scoreDays(days []throng.Day, region string, list []throng.Known) DayScore {
	days = slices.DeleteFunc(slices.Clone(days), func(d throng.Day) bool { return d.Region != region })
	special := specialDays(list)
	s := DayScore{Days: len(days), SpecialDays: len(special), Curve: []int{0}, ranks: map[event.Date]int{}}

	days = slices.DeleteFunc(days, func(d throng.Day) bool { return d.Score == nil })
	slices.SortStableFunc(days, func(a, b throng.Day) int { return cmp.Compare(*b.Score, *a.Score) })
	for i, day := range days {
		s.ranks[day.Date] = i + 1
		s.Curve = append(s.Curve, s.Curve[i]+one(special[day.Date]))
	}
	s.DaysInTop10, s.DaysInTop20 = s.Curve[min(s.Days/10, len(days))], s.Curve[min(s.Days/5, len(days))]
	return s
}

func specialDays(list []throng.Known) map[event.Date]bool {
	special := map[event.Date]bool{}
	for _, k := range list {
		if k.Centre == nil {
			special[dateOf(k.Start)] = true
		}
	}
	return special
}

// GapShare returns the share of the listed hours that lie in a reported gap. An
// hour in which several sources were silent counts once.
func GapShare(result *throng.Result, listed []throng.Known) float64 {
	gaps := slices.SortedFunc(slices.Values(result.Gaps), func(a, b throng.Gap) int { return a.Start.Compare(b.Start) })
	var covered, total int64
	for _, span := range listed {
		from, to := span.Start.Unix(), span.End.Unix()
		total += to - from
		for _, gap := range gaps {
			if start, end := max(from, gap.Start.Unix()), min(to, gap.End.Unix()); start < end {
				covered, from = covered+end-start, end
			}
		}
	}
	return float64(covered) / float64(max(total, 1))
}

func largestRegion(result *throng.Result) string {
	return slices.MaxFunc(result.Regions, func(a, b throng.RegionInfo) int { return a.Posts - b.Posts }).Name
}

func dateOf(t time.Time) event.Date { return clock.New(t.Location()).Date(t.Unix()) }

// medianDelay returns nil where there is none, or it is endless.
func medianDelay(delays []float64) *float64 {
	middle := quantile.Median(delays)
	if len(delays) == 0 || math.IsInf(middle, 0) {
		return nil
	}
	return &middle
}

func orEndless(value *float64) float64 {
	if value == nil {
		return math.Inf(1)
	}
	return *value
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
