package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/stat/quantile"
)

// The parts of a day's score.
const (
	volumePart = iota
	shapePart
	placePart
	tagsPart
	dayParts
)

const (
	// minDayCoverage is how much of a day's usual posts must have had the chance to come in.
	minDayCoverage = 0.6
	// mixSize is how many of the busiest places, or tags, make up a day's mix.
	mixSize = 100
)

// DayMeasure is how far a day departed from its forecast in each part. A part that cannot be measured is 0.
type DayMeasure struct {
	Date   clock.Date
	Judged bool
	Parts  [dayParts]float64
	// Unit is what was counted. Hour begins the two that stood out most, and Tag is the one that rose most, if any did.
	Unit, Tag string
	Hour      int
	// HourChange is +1 if those hours had more than is usual for them, -1 if fewer, and 0 if none stood out.
	HourChange int
	// Weekdays says that the record has enough of each weekday to know what is usual for it.
	Weekdays bool
}

// MeasureDay measures a day whose counts are all in, by its hours, its tags and some places.
func (s *Scene) MeasureDay(date clock.Date, places []counts.Square) DayMeasure {
	day, measure := s.Calendar.Day(date), DayMeasure{Date: date, Unit: s.Model.View.Unit(), Weekdays: s.Model.View.Days.Len() > 2*clock.SlotsPerWeek}
	var hours mix
	var watched float64
	for from := day.From; from < day.To; from += 2 * clock.SlotsPerHour {
		var seen, due float64
		for slot := from; slot < min(from+2*clock.SlotsPerHour, day.To); slot++ {
			least, most := s.Coverage.At(slot)
			usual := s.Model.Usual(slot.Span())
			watched += most * usual
			if least > 0 {
				seen, due = seen+s.Model.View.All.Sum(slot.Span()), due+least*usual
			}
		}
		hours.add(s.Calendar.Hour(from), seen, due)
	}
	measure.Judged = hours.due > 0 && watched > minDayCoverage*s.Model.Usual(day)
	if !measure.Judged {
		return measure
	}
	measure.Parts[volumePart] = math.Log((hours.seen + 1) / (hours.due + 1))
	if !s.Model.View.WholeDays {
		measure.Parts[shapePart] = hours.departure()
		measure.Hour, measure.HourChange = hours.oddestInItself()
	}
	day = day.Within(s.Coverage.Span)
	var byPlace, byTag mix
	tags, subjects := s.busiestTags(day), []counts.Subject{}
	for _, cell := range places {
		subjects = append(subjects, counts.Subject{Square: cell})
	}
	for _, tag := range tags {
		subjects = append(subjects, counts.Subject{Tag: s.Model.View.Tags.Names[tag]})
	}
	s.Prepare(slices.Clone(subjects))
	for i, subject := range subjects {
		seen, due := s.Model.View.Select(subject).Sum(day), s.Baseline(subject).Forecast(day).Mean()
		if i < len(places) {
			byPlace.add(0, seen, due)
		} else {
			byTag.add(int(tags[i-len(places)]), seen, due)
		}
	}
	measure.Parts[placePart], measure.Parts[tagsPart] = byPlace.departure(), byTag.departure()
	// A person counts with a tag six times a day at most, so this many uses are of enough people to show it.
	const enoughUses = 6 * post.MinAuthors
	if risen := byTag.highest(); risen.seen >= max(enoughUses, 2*risen.due) {
		measure.Tag = s.Model.View.Tags.Names[risen.label]
	}
	return measure
}

// mix is a day's counts by hour, place or tag, each with its forecast.
type mix struct {
	seen, due float64
	counts    []count
}

type count struct {
	label     int
	seen, due float64
}

func (m *mix) add(label int, seen, due float64) {
	if due > 0 {
		m.seen, m.due = m.seen+seen, m.due+due
		m.counts = append(m.counts, count{label, seen, due})
	}
}

// deviation is how far a count is from its share of the total. On the square-root scale, a small
// count's deviations are as even as a large one's.
func (m *mix) deviation(c count) float64 {
	return 2 * (math.Sqrt(c.seen+3.0/8) - math.Sqrt(c.due*m.seen/m.due+3.0/8))
}

// highest returns the count that is furthest above its share.
func (m *mix) highest() count {
	if len(m.counts) == 0 {
		return count{}
	}
	return slices.MaxFunc(m.counts, func(a, b count) int { return cmp.Compare(m.deviation(a), m.deviation(b)) })
}

// oddestInItself returns the count that is furthest from both its share and its own forecast, and on which side of them.
func (m *mix) oddestInItself() (label, side int) {
	furthest := 0.0
	for _, c := range m.counts {
		fromShare, fromForecast := m.deviation(c), 2*(math.Sqrt(c.seen+3.0/8)-math.Sqrt(c.due+3.0/8))
		if off := min(math.Abs(fromShare), math.Abs(fromForecast)); fromShare*fromForecast > 0 && off > max(furthest, 2) {
			label, side, furthest = c.label, int(math.Copysign(1, fromShare)), off
		}
	}
	return label, side
}

// departure returns how differently the counts are spread than was forecast,
// whatever their total: the root mean square of their deviations.
func (m *mix) departure() float64 {
	if len(m.counts) < 2 || m.seen == 0 {
		return 0
	}
	const farthest = 3 // deviations, so that one local event does not make the day
	squares := 0.0
	for _, c := range m.counts {
		off := m.deviation(c)
		squares += min(off*off, farthest*farthest)
	}
	return math.Sqrt(squares / float64(len(m.counts)))
}

// BusiestPlaces returns the busiest cells of the finest level at which they hold most people.
func (s *Scene) BusiestPlaces() (places []counts.Square) {
	const most = 0.8
	grid := &s.Model.View.Grid
	share := func(id int32) float64 { return float64(s.Model.Priors.Shares.Cells.Mean(id)) }
	var levels [counts.Levels][]int32
	for id := range int32(len(grid.Keys)) {
		if level := grid.Cell(id).Level; share(id) > 0 {
			levels[level] = append(levels[level], id)
		}
	}
	byPlace := func(a, b int32) int { return grid.Cell(a).Compare(grid.Cell(b)) }
	var whole float64
	for _, id := range slices.SortedFunc(slices.Values(levels[counts.Levels-1]), byPlace) {
		whole += share(id)
	}
	for _, cells := range levels {
		held := 0.0
		places = places[:0]
		for _, id := range top(cells, mixSize, share, byPlace) {
			places, held = append(places, grid.Cell(id)), held+share(id)
		}
		if held >= most*whole {
			break
		}
	}
	return places
}

// busiestTags returns the tags most used on a day.
func (s *Scene) busiestTags(day clock.Span) (tags []int32) {
	var uses []counts.Tally
	for _, posts := range s.Posts(day) {
		for _, tag := range posts.Tags.All() {
			uses = s.tallier.Add(uses, tag, 1)
		}
	}
	names := s.Model.View.Tags.Names
	byName := func(a, b counts.Tally) int { return cmp.Compare(names[a.ID], names[b.ID]) }
	for _, use := range top(uses, mixSize, func(use counts.Tally) float64 { return float64(use.Count) }, byName) {
		tags = append(tags, use.ID)
	}
	return tags
}

// top returns the n largest items, largest first.
func top[T any](items []T, n int, size func(T) float64, tie func(a, b T) int) []T {
	type sized struct {
		item T
		size float64
	}
	order := func(a, b sized) int {
		if a.size != b.size {
			return cmp.Compare(b.size, a.size)
		}
		return tie(a.item, b.item)
	}
	best := make([]sized, 0, n+1)
	for _, item := range items {
		next := sized{item, size(item)}
		if len(best) < n || order(next, best[n-1]) < 0 {
			at, _ := slices.BinarySearchFunc(best, next, order)
			best = slices.Insert(best[:min(len(best), n-1)], at, next)
		}
	}
	largest := make([]T, len(best))
	for i := range best {
		largest[i] = best[i].item
	}
	return largest
}

// ScoreDay sets each part of a day against the same part on the other days, in
// robust standard deviations, and returns the length of the result.
func (norms *Norms) ScoreDay(region string, measure DayMeasure) event.Day {
	day := event.Day{Region: region, Date: measure.Date}
	if !measure.Judged || norms[volumePart].spread == 0 {
		return day
	}
	day.Parts = map[string]float64{}
	squares := 0.0
	for part, name := range [dayParts]string{"volume", "shape", "place", "tags"} {
		if norms[part].spread == 0 {
			continue
		}
		z := (measure.Parts[part] - norms[part].centre) / norms[part].spread
		if part != volumePart {
			z = max(z, 0)
		}
		if part == shapePart { // one shower bends a day's shape, so it counts for less
			z /= 2
		}
		day.Parts[name], squares = paper.Round(z, 2), squares+z*z
	}
	day.Score = new(paper.Round(math.Sqrt(squares), 3))
	return day
}

// norm is the usual value of a part of a day, and its spread.
type norm struct{ centre, spread float64 }

// Norms are those of every part.
type Norms [dayParts]norm

// NormsOf returns the norms of some days.
func NormsOf(measures []DayMeasure) *Norms {
	const minDays, normalMAD, minSpread = 3, 0.6745, 0.1
	var norms Norms
	for part := range norms {
		var values []float64
		for _, measure := range measures {
			if measure.Judged {
				values = append(values, measure.Parts[part])
			}
		}
		if len(values) < minDays {
			continue
		}
		centre := quantile.Median(values)
		for i := range values {
			values[i] = math.Abs(values[i] - centre)
		}
		norms[part] = norm{centre, max(quantile.Median(values)/normalMAD, minSpread*centre)}
		if part == volumePart {
			norms[part].spread = max(norms[part].spread, minSpread*minSpread)
		}
	}
	return &norms
}
