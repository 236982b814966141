// Package brief puts a period's figures into the sentences of one page, by rules.
package brief

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
)

// Page is the brief of one region. A quiet one has two lines under its title, in a section with no heading.
type Page struct {
	Region   string    `json:"region"`
	Title    string    `json:"title"`
	Quiet    bool      `json:"quiet"`
	Sections []Section `json:"sections"`
}

// Section is what a page says on one subject.
type Section struct {
	Heading string `json:"heading,omitempty"`
	Lines   []Line `json:"lines"`
}

// Line is a sentence or two. Lead, if it has one, is what they are about.
type Line struct {
	Lead string `json:"lead,omitempty"`
	Text string `json:"text"`
}

func (l Line) String() string {
	if l.Lead == "" {
		return l.Text
	}
	return l.Lead + ": " + l.Text
}

func linef(lead, format string, args ...any) Line { return Line{lead, fmt.Sprintf(format, args...)} }

// The most lines that a list has. Together they fill one sheet.
const (
	mostSurprises = 7
	mostOthers    = 3
	mostVenues    = 4
)

// writer holds one region's part of a result.
type writer struct {
	info   throng.RegionInfo
	period throng.Period
	noun   string
	all    *throng.BriefResult
	events []throng.Event
	total  *event.Total
}

// Brief is some figures, with a page for each of their regions.
type Brief struct {
	*throng.BriefResult
	Pages []Page `json:"briefs"`
}

// New writes the pages. The noun, if any, is what to call the things that are counted, and the title the region.
func New(result *throng.BriefResult, noun, title string) Brief {
	var pages []Page
	for _, info := range result.Regions {
		w := writer{info: info, period: *info.Period, noun: noun, all: result}
		w.events = where(result.Events, func(e throng.Event) bool { return e.Region == info.Name })
		w.total = w.own(result.Totals)
		name := cmp.Or(title, townName(info.Name))
		if title != "" && len(result.Regions) > 1 {
			name += ": " + townName(info.Name)
		}
		pages = append(pages, w.page(name))
	}
	return Brief{result, pages}
}

func where[T any](list []T, holds func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !holds(item) })
}

func (w *writer) own(totals []event.Total) *event.Total {
	if at := slices.IndexFunc(totals, func(t event.Total) bool { return t.Region == w.info.Name }); at >= 0 {
		return &totals[at]
	}
	return nil
}

func (w *writer) page(name string) Page {
	page := Page{Region: w.info.Name, Title: name + ", " + w.dates()}
	fresh, told := w.surprises()
	faults, standouts, trends := w.faults(), w.standouts(), w.trends()
	news := []Section{
		{"Still going on", w.goingOn()}, {"Planned events", w.planned()}, {"Weather and holidays", w.explained()},
	}
	// A trend lasts for weeks, and would keep every day from being quiet.
	changing := len(trends) > 0 && w.period.End.Sub(w.period.Start) > 6*24*time.Hour
	eventful := len(fresh)+len(told)+len(standouts) > 0 || slices.ContainsFunc(news, func(s Section) bool { return len(s.Lines) > 0 })
	if len(faults) == 0 && !eventful && !changing && w.isOrdinary() {
		page.Title, page.Quiet, page.Sections = page.Title+": all quiet", true, []Section{{Lines: w.quiet()}}
		return page
	}
	if w.all.Compared {
		page.Sections = append(page.Sections, Section{"New since the last brief", w.listSurprises(fresh, mostSurprises-min(len(told), mostOthers), "Nothing is new")})
	}
	page.Sections = append(page.Sections, Section{"The data", []Line{w.data(faults)}}, Section{"The total", w.totals()})
	if w.all.Compared {
		page.Sections = append(page.Sections, Section{"Surprises told before", w.listSurprises(told, max(mostOthers, mostSurprises-len(fresh)), "")})
	} else {
		page.Sections = append(page.Sections, Section{"Surprises", w.listSurprises(fresh, mostSurprises, "There were none")})
	}
	page.Sections = where(slices.Concat(page.Sections, news, []Section{
		{"The routine", w.routine()}, {"Above and below the usual", standouts}, {"Slow change", trends}, {"The week ahead", w.ahead()},
	}), func(s Section) bool { return len(s.Lines) > 0 })
	return page
}

// quiet says it all in two lines.
func (w *writer) quiet() []Line {
	nothing := "There were no surprises"
	if w.all.Compared {
		nothing = "Nothing is new, and there were no surprises"
	}
	if len(w.events) > 0 {
		nothing += ", only " + plural(len(w.events), "routine event")
	}
	second := nothing + "."
	if ahead := w.ahead(); len(ahead) > 0 {
		second += " " + ahead[0].Text
	}
	return []Line{{Text: w.data(nil).Text + " " + w.totals()[0].Text}, {Text: second}}
}

// capped returns up to so many lines, the last of which says what the rest were.
func capped[T any](items []T, most int, line func(T) Line, rest func([]T) string) (lines []Line) {
	if len(items) > most+1 { // one more takes no more room than a word on it
		for _, item := range items[:most] {
			lines = append(lines, line(item))
		}
		return append(lines, Line{Text: rest(items[most:])})
	}
	for _, item := range items {
		lines = append(lines, line(item))
	}
	return lines
}

// grouped returns the items that share a key, in the order of each group's first.
func grouped[T any](items []T, key func(T) string) (groups [][]T) {
	positions := map[string]int{}
	for _, item := range items {
		at, met := positions[key(item)]
		if !met {
			at, positions[key(item)], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

func largestFirst[T any](items []T, size func(T) float64) []T {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(size(b), size(a)) })
	return items
}
