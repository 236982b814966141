package throng

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/paper"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read"
)

// Selection chooses and orders the events of a result. The zero value keeps all, in rank order.
type Selection struct {
	// Since and Until keep what overlaps the time from one up to the other. Each is empty, or a local date or
	// time. Since may also be a length such as "24h" or "7d", counted back from Until or the end of the posts.
	Since, Until string
	// Kinds keeps the events of these kinds, and Scope those of one scope.
	Kinds []event.Kind
	Scope event.Scope
	// IgnoreTags drops the events that one of these tags leads, and takes the tags off the others.
	IgnoreTags []string
	// Sort is one of [Orders].
	Sort string
}

// orders compare events. Ties stay in rank order.
var orders = map[string]func(a, b Event) int{
	"rank":   func(Event, Event) int { return 0 },
	"time":   func(a, b Event) int { return a.Start.Compare(b.Start) },
	"newest": func(a, b Event) int { return b.Start.Compare(a.Start) },
	"size":   func(a, b Event) int { return cmp.Compare(b.Observed, a.Observed) },
	"score":  func(a, b Event) int { return cmp.Compare(b.Score, a.Score) },
	"place":  func(a, b Event) int { return cmp.Compare(a.Place, b.Place) },
}

// Orders lists the values of [Selection.Sort].
func Orders() []string { return slices.Sorted(maps.Keys(orders)) }

func (s Selection) validate() error {
	for _, kind := range s.Kinds {
		if kind.Sign() == 0 {
			return fmt.Errorf("there is no kind %q; choose from surge, lull, topic", kind)
		}
	}
	if !slices.Contains([]event.Scope{"", event.Local, event.Citywide}, s.Scope) {
		return fmt.Errorf("there is no scope %q; choose local or citywide", s.Scope)
	}
	if s.Sort != "" && orders[s.Sort] == nil {
		return fmt.Errorf("there is no order %q; choose from %s", s.Sort, strings.Join(Orders(), ", "))
	}
	_, err := s.period(time.Unix(0, 0).UTC(), time.Unix(1<<32, 0).UTC())
	return err
}

// Period is the time that a result reports on.
type Period struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// Judged is the share of it in which an event could have been found: it has posts, no gap, and days to compare with.
	Judged float64 `json:"judged"`
	// Enough says that at least half was judged. If not, having no events does not mean that all was clear.
	Enough bool `json:"enough"`
}

// period returns the time that is chosen, of posts from one time to another.
func (s Selection) period(first, last time.Time) (p Period, err error) {
	p.Start, p.End = first, last.Add(time.Second)
	if s.Until != "" {
		p.End, _, err = read.ParseTime(s.Until, first.Location())
		if err != nil {
			return p, fmt.Errorf("until: %w", err)
		}
	}
	if length, ok := parseLength(s.Since); ok {
		p.Start = p.End.Add(-length)
	} else if s.Since != "" {
		p.Start, _, err = read.ParseTime(s.Since, first.Location())
		if err != nil {
			return p, fmt.Errorf("since: %w, nor a length such as 24h or 7d", err)
		}
	}
	if s.Since != "" && s.Until != "" && !p.Start.Before(p.End) {
		return p, errors.New("until is the first moment that is left out, so it must be later than since")
	}
	if p.End.Before(p.Start) {
		p.End = p.Start
	}
	return p, nil
}

var lengthForm = regexp.MustCompile(`^(\d{1,4}(?:\.\d+)?) ?(m|min|h|d|w)$`)

func parseLength(text string) (time.Duration, bool) {
	match := lengthForm.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	number, _ := strconv.ParseFloat(match[1], 64) // the pattern has checked it
	unit := map[byte]time.Duration{'m': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}[match[2][0]]
	return time.Duration(number * float64(unit)), number > 0
}

// choose applies a valid selection, and says how much of the chosen time could be judged.
func (r *Result) choose(s Selection) {
	periods := map[string]*Period{}
	for i := range r.Regions {
		region := &r.Regions[i]
		last := region.Last
		if region.Settings["whole_days"] == true {
			last = last.AddDate(0, 0, 1).Add(-time.Second)
		}
		period, _ := s.period(region.First, last)
		period.Judged = paper.Round(r.judgedShare(region.Name, period, region.First, last), 3)
		period.Enough = period.Judged >= 0.5
		region.Period, periods[region.Name] = &period, &period
		if !period.Enough && s.Since+s.Until != "" {
			r.notef(Region{Name: region.Name}, "only %.0f%% of the time asked for could be judged; the posts run from %s to %s",
				100*period.Judged, region.First.Format(time.DateTime), region.Last.Format(time.DateTime))
		}
	}
	outside := func(region string, start, end time.Time) bool {
		return s.Since != "" && !end.After(periods[region].Start) || s.Until != "" && !start.Before(periods[region].End)
	}
	r.Gaps = slices.DeleteFunc(r.Gaps, func(g Gap) bool { return outside(g.Region, g.Start, g.End) })
	r.Unjudged = slices.DeleteFunc(r.Unjudged, func(u Unjudged) bool { return outside(u.Region, u.Start, u.End) })
	r.Planned = slices.DeleteFunc(r.Planned, func(e event.Effect) bool { return outside(e.Region, e.Start, e.End) })
	r.Days = slices.DeleteFunc(r.Days, func(d Day) bool {
		local := clock.New(periods[d.Region].Start.Location())
		return outside(d.Region, local.Time(local.Midnight(d.Date)), local.Time(local.Midnight(d.Date+1)))
	})
	r.Events = s.keep(slices.DeleteFunc(r.Events, func(e Event) bool { return outside(e.Region, e.Start, e.End) }))
}

func (s Selection) keep(events []Event) []Event {
	ignored := func(term string) bool {
		return slices.ContainsFunc(s.IgnoreTags, func(tag string) bool { return post.NormalTag(tag) == term })
	}
	events = slices.DeleteFunc(events, func(e Event) bool {
		terms := slices.Concat(e.Tags, e.Words)
		otherKind, otherScope := len(s.Kinds) > 0 && !slices.Contains(s.Kinds, e.Kind), s.Scope != "" && e.Scope != s.Scope
		return otherKind || otherScope || len(terms) > 0 && ignored(terms[0])
	})
	for i := range events {
		events[i].Tags = slices.DeleteFunc(events[i].Tags, ignored)
	}
	slices.SortStableFunc(events, orders[cmp.Or(s.Sort, "rank")])
	return events
}

// judgedShare returns the part of a period that lies among a region's posts, and in none of its gaps and unjudged spans.
func (r *Result) judgedShare(region string, p Period, first, last time.Time) float64 {
	type span struct{ from, to int64 }
	blind := []span{{math.MinInt64, first.Unix()}, {last.Unix() + 1, math.MaxInt64}}
	for _, gap := range r.Gaps {
		if gap.Region == region && gap.Source == "" {
			blind = append(blind, span{gap.Start.Unix(), gap.End.Unix()})
		}
	}
	for _, u := range r.Unjudged {
		if u.Region == region {
			blind = append(blind, span{u.Start.Unix(), u.End.Unix()})
		}
	}
	slices.SortFunc(blind, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	judged, at, end := int64(0), p.Start.Unix(), p.End.Unix()
	for _, b := range blind {
		if b.from > at && at < end {
			judged += min(b.from, end) - at
		}
		at = max(at, b.to)
	}
	return float64(judged) / float64(max(end-p.Start.Unix(), 1))
}

// JudgedEnough reports whether, in every region, enough of the chosen time could be judged for a lack of events to mean something.
func (r *Result) JudgedEnough() bool {
	return !slices.ContainsFunc(r.Regions, func(region RegionInfo) bool { return region.Period != nil && !region.Period.Enough })
}
