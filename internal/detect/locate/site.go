package locate

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/detect/judge"
	"github.com/throng/throng/internal/detect/model"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/stat/negbin"
)

// Site is where a finding's people were.
type Site struct {
	// Square has no side if the finding is citywide. A burst of tags gets one if its posts turn out to be in one place.
	Square counts.Square
	// Centre and Radius are its core.
	Centre geo.XY
	Radius float64
	// Route has the cells of a citywide surge that keeps to a small part of the city, as a race does.
	Route []counts.Square
	// Company are the other tags and buckets of words that many of a burst's posts have.
	Company []string
	// Word is the one that a burst of a bucket is of.
	Word string
}

// Site places a finding.
func (l *Locator) Site(f *judge.Finding, heard *judge.Testimony) (site Site) {
	switch {
	case f.Subject.Tag != "":
		masses := People(l.Judge.Posts, slices.Values(heard.Rows), 0)
		site = Site{Square: f.Subject.Square, Word: heard.Word, Company: l.company(f.Subject.Tag, heard.Rows)}
		if !f.Subject.Local() {
			site.Square = l.placeOfTalk(masses, l.Judge.Posts.Distinct(slices.Values(heard.Rows)), f.Span)
		}
		site.Centre, site.Radius = l.Params.CoreOf(slices.DeleteFunc(masses, func(m Mass) bool { return !site.Square.Holds(m.Cell) }), site.Square)
	case f.Subject.Local():
		site.Square = f.Subject.Square
		site.Centre, site.Radius = l.Params.CoreOf(Excess(l.Judge.Model, f.Kind, f.Span, CellsOf(f.Subject.Squares(), 2), f.Forecast.Mean()), site.Square)
	case f.Kind == event.Surge:
		site.Route = l.route(f)
	}
	return site
}

// company returns the tags and buckets of words that go with a burst.
func (l *Locator) company(burst string, rows []witness.Row) (company []string) {
	tags, together := &l.Judge.Model.View.Tags, map[int32]float64{}
	var ids []int32
	for _, r := range rows {
		ids = append(ids[:0], r.Tags.At(r.I)...)
		for _, word := range l.Judge.Posts.Words(r) {
			ids = append(ids, tags.FindWord(word))
		}
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			together[id]++
		}
	}
	for id, posts := range together {
		if id != counts.NoCell && tags.Names[id] != burst && posts >= l.Params.Company*float64(len(rows)) {
			company = append(company, tags.Names[id])
		}
	}
	slices.Sort(company)
	return company
}

// placeOfTalk returns the square, from a street to a town, in which a burst's people are, against where people post at all, or none.
func (l *Locator) placeOfTalk(masses []Mass, people float64, span clock.Span) (best counts.Square) {
	m, placed, highest := l.Judge.Model, Total(masses), l.Params.Evidence
	for level := range int32(counts.Levels) {
		square, inside := heaviestSpot(coarser(masses, level))
		if inside < max(judge.MinCrowd, placed/2, people/4) { // those with no place may be anywhere
			continue
		}
		usual := min((floats.Sum(m.Roughly(span, square.Cells(level), model.Even))+1)/(m.Usual(span)*placed/people+2), 0.99)
		height := negbin.PoissonDeviance(inside, usual*placed) - negbin.PoissonDeviance(placed-inside, (1-usual)*placed)
		if height > highest && inside*(1-usual) >= l.Params.TalkOdds*usual*(placed-inside) {
			best, highest = square, height
		}
	}
	return best
}

// coarser gathers masses into the cells of a level.
func coarser(masses []Mass, level int32) (gathered []Mass) {
	at := map[counts.Square]int{}
	for _, m := range masses {
		cell := counts.CellAt(m.Cell.Centre(), level)
		if _, met := at[cell]; !met {
			at[cell], gathered = len(gathered), append(gathered, Mass{Cell: cell, At: cell.Centre()})
		}
		gathered[at[cell]].Amount += m.Amount
	}
	return gathered
}

// route returns the hot cells of the finest level at which they hold most of a citywide excess, if they are one stretch and a small part of the city.
func (l *Locator) route(f *judge.Finding) []counts.Square {
	m, expected := l.Judge.Model, f.Forecast.Mean()
	for level, coarsest := int32(2), int32(counts.Levels-1); level <= coarsest; level++ {
		cells := l.level(level)
		var hot []counts.Square
		var seen, due float64
		for i, usual := range spread(m, f.Kind, f.Span, cells, expected) {
			count := m.View.CountIn(cells[i], f.Span)
			if count < judge.MinPeak {
				continue
			}
			busiest := 1.0 // in a short record, the rough share holds much of the race itself
			for _, days := range [...]clock.Slot{-7, -1, 1, 7} {
				busiest = max(busiest, m.View.CountIn(cells[i], f.Span.Shift(days*clock.SlotsPerDay)))
			}
			usual = min(usual, busiest)
			if negbin.PoissonDeviance(count, max(usual, 0.1)) >= l.Params.Evidence {
				hot, seen, due = append(hot, cells[i]), seen+count, due+usual
			}
		}
		if seen-due < l.Params.Most*f.Excess() {
			continue
		}
		if due <= l.Params.CityShare*expected && isConnected(hot) {
			return hot
		}
		coarsest = min(coarsest, level+1) // that closes the breaks in a route; cells that are large enough would join any crowds
	}
	return nil
}

// isConnected reports whether nine in ten of some cells can be reached from each other, skipping at most one cell at a time. Crowds far apart are no route.
func isConnected(cells []counts.Square) bool {
	for left := slices.Clone(cells); 10*len(left) >= 9*len(cells) && len(left) > 0; {
		reached := []counts.Square{left[0]}
		for i := 0; i < len(reached); i++ {
			from := reached[i]
			left = slices.DeleteFunc(left, func(cell counts.Square) bool {
				near := max(cell.X-from.X, from.X-cell.X, cell.Y-from.Y, from.Y-cell.Y) <= 2
				if near && cell != from {
					reached = append(reached, cell)
				}
				return near
			})
		}
		if 10*len(reached) >= 9*len(cells) {
			return true
		}
	}
	return false
}
