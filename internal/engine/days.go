package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/paper"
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
}

// measureDay measures a day whose counts are all in.
func (r *region) measureDay(date clock.Date, places []baseline.Square) DayMeasure {
	day, measure := r.Calendar.Day(date), DayMeasure{Date: date}
	var hours mix
	for from := day.From; from < day.To; from += 2 * clock.SlotsPerHour {
		span, seen, due := clock.Span{From: from, To: min(from+2*clock.SlotsPerHour, day.To)}, 0.0, 0.0
		for slot := span.From; slot < span.To; slot++ {
			if coverage := r.Coverage(slot.Span()); coverage > 0 {
				seen, due = seen+r.All.Sum(slot.Span()), due+coverage*r.Usual.Sum(slot.Span())
			}
		}
		hours.add(seen, due)
	}
	if measure.Judged = hours.due > minDayCoverage*r.Usual.Sum(day); !measure.Judged {
		return measure
	}
	measure.Parts[volumePart] = math.Log((hours.seen + 1) / (hours.due + 1))
	if !r.WholeDays {
		measure.Parts[shapePart] = hours.departure()
	}
	var subjects []baseline.Subject
	for _, cell := range places {
		subjects = append(subjects, r.Place(baseline.Scale(cell.Level), cell))
	}
	measure.Parts[placePart] = r.mixOf(subjects, day)
	subjects = subjects[:0]
	for _, tag := range r.busiestTags(day) {
		subjects = append(subjects, r.Tagged(tag))
	}
	measure.Parts[tagsPart] = r.mixOf(subjects, day)
	return measure
}

func (r *region) mixOf(subjects []baseline.Subject, day clock.Span) float64 {
	var m mix
	for _, subject := range subjects {
		if count, forecast := r.Forecast(subject, day.Within(r.Known), ""); forecast.Known() {
			m.add(count, forecast.Mean())
		}
	}
	return m.departure()
}

// mix is a day's counts by hour, place or tag, each with its forecast.
type mix struct {
	seen, due float64
	counts    []struct{ seen, due float64 }
}

func (m *mix) add(seen, due float64) {
	if due > 0 {
		m.seen, m.due = m.seen+seen, m.due+due
		m.counts = append(m.counts, struct{ seen, due float64 }{seen, due})
	}
}

// departure returns how differently the counts are spread than was forecast,
// whatever their total: the root mean square of their deviations.
func (m *mix) departure() float64 {
	if len(m.counts) < 2 || m.seen == 0 {
		return 0
	}
	squares := 0.0
	for _, c := range m.counts {
		// On the square-root scale, a small count's deviations are as even as a large one's.
		off := math.Sqrt(c.seen+3.0/8) - math.Sqrt(c.due*m.seen/m.due+3.0/8)
		squares += 4 * off * off
	}
	return math.Sqrt(squares / float64(len(m.counts)))
}

// busiestPlaces returns the busiest cells of the finest level at which they hold most people.
func (r *region) busiestPlaces() []baseline.Square {
	const most = 0.8
	var levels [baseline.Levels][]*baseline.Cell
	people := func(c *baseline.Cell) float64 { return c.Counts.Sum(r.Known) }
	for i := range r.Grid.Cells {
		if cell := &r.Grid.Cells[i]; !cell.Counts.Empty() {
			levels[cell.Square.Level] = append(levels[cell.Square.Level], cell)
		}
	}
	var places []baseline.Square
	for _, cells := range levels {
		held := 0.0
		places = places[:0]
		for _, cell := range top(cells, mixSize, people, func(a, b *baseline.Cell) int {
			return cmp.Or(cmp.Compare(a.Square.X, b.Square.X), cmp.Compare(a.Square.Y, b.Square.Y))
		}) {
			places, held = append(places, cell.Square), held+people(cell)
		}
		if held >= most*r.Located.Sum(r.Known) {
			break
		}
	}
	return places
}

// busiestTags returns the tags most used on a day.
func (r *region) busiestTags(day clock.Span) (tags []int32) {
	var used []baseline.Tally
	for _, posts := range r.posts(day) {
		for i := range posts.Len() {
			for _, tag := range posts.Tags.At(i) {
				used = r.tallier.Add(used, tag, posts.WeightOf(i))
			}
		}
	}
	uses := func(t baseline.Tally) float64 { return float64(t.Count) }
	for _, t := range top(used, mixSize, uses, func(a, b baseline.Tally) int { return cmp.Compare(r.Tags.Names[a.ID], r.Tags.Names[b.ID]) }) {
		tags = append(tags, t.ID)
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

// scoreDay sets each part of a day against the same part on the other days, in
// robust standard deviations, and returns the length of the result.
func (r *region) scoreDay(measure DayMeasure, norms *[dayParts]norm) event.Day {
	day := event.Day{Region: r.name, Date: measure.Date}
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

func normsOf(measures []DayMeasure) *[dayParts]norm {
	const minDays, normalMAD, minSpread = 3, 0.6745, 0.1
	var norms [dayParts]norm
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
		centre := median(values)
		for i := range values {
			values[i] = math.Abs(values[i] - centre)
		}
		norms[part] = norm{centre, max(median(values)/normalMAD, minSpread*centre)}
		if part == volumePart {
			norms[part].spread = max(norms[part].spread, minSpread*minSpread)
		}
	}
	return &norms
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
