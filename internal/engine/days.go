package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/throng/throng/internal/baseline"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/event"
	"github.com/throng/throng/internal/method"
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
	mixSize = 40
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
	var observed, expected []float64
	for from := day.From; from < day.To; from += 2 * clock.SlotsPerHour {
		var seen, due float64
		for slot := from; slot < min(from+2*clock.SlotsPerHour, day.To); slot++ {
			if coverage := r.Coverage(slot.Span()); coverage > 0 {
				seen, due = seen+r.All.Sum(slot.Span()), due+coverage*r.Usual.Sum(slot.Span())
			}
		}
		observed, expected = append(observed, seen), append(expected, due)
	}
	if measure.Judged = sum(expected) > minDayCoverage*r.Usual.Sum(day); !measure.Judged {
		return measure
	}
	measure.Parts[volumePart] = math.Log((sum(observed) + 1) / (sum(expected) + 1))
	if !r.WholeDays {
		measure.Parts[shapePart] = mixDistance(observed, expected)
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
	var observed, expected []float64
	for _, subject := range subjects {
		if count, forecast := r.Forecast(subject, day.Within(r.Known), ""); forecast.Known() {
			observed, expected = append(observed, count), append(expected, forecast.Mean())
		}
	}
	return mixDistance(observed, expected)
}

// mixDistance is how differently two sets of counts are spread, whatever their
// totals: their Hellinger distance, beyond the part that counting noise gives.
func mixDistance(observed, expected []float64) float64 {
	total, due := sum(observed), sum(expected)
	if len(observed) < 2 || total == 0 || due == 0 {
		return 0
	}
	squares, noise := 0.0, 0.0
	for i := range observed {
		mean := expected[i] * total / due
		off := math.Sqrt(observed[i]+3.0/8) - math.Sqrt(mean+3.0/8)
		squares, noise = squares+off*off, noise+min(mean, 1)/4
	}
	// The offset keeps a day that is closer than chance from having a distance of none.
	return math.Sqrt((max(squares-noise, -noise/2) + noise) / ((total + due) / 2))
}

// busiestPlaces returns the busiest cells of the finest level at which they hold most people.
func (r *region) busiestPlaces() []baseline.Square {
	const most = 0.8
	var levels [baseline.Levels][]*baseline.Cell
	people := func(c *baseline.Cell) float64 { return c.Counts.Sum(r.Known) }
	for i := range r.Grid.Cells {
		if cell := &r.Grid.Cells[i]; len(cell.Counts.Entries) > 0 {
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

// busiestTags returns the tags most used in the week up to the end of a day, and on the day itself.
func (r *region) busiestTags(day clock.Span) []int32 {
	var used []int32
	for _, posts := range r.posts(day) {
		used = append(used, posts.Tags.All()...)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	return top(used, mixSize, func(tag int32) float64 { return r.Tags.Counts[tag].Sum(day) },
		func(a, b int32) int { return cmp.Compare(r.Tags.Names[a], r.Tags.Names[b]) })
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
		day.Parts[name], squares = method.Round(z, 2), squares+z*z
	}
	day.Score = new(method.Round(math.Sqrt(squares), 3))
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

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
