package throng

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Selection chooses and orders the events of a result. The zero value keeps all, in rank order.
type Selection struct {
	// Since and Until keep what overlaps the time from one up to the other. Each is empty, or a local date or
	// time. Since may also be a length such as "24h" or "7d", counted back from Until or the end of the posts.
	// With no Until, the question is of the present, and the result says if the feed has stopped. See [Period].
	Since, Until string
	// Now is the time of asking. If it is zero, the clock is read.
	Now time.Time
	// Kinds keeps the events of these kinds, and Scope those of one scope.
	Kinds []event.Kind
	Scope event.Scope
	// Novelties keeps the events that have one of these.
	Novelties []event.Novelty
	// IgnoreTags drops the events that one of these tags leads, and takes the tags off the others.
	IgnoreTags []string
	// Sort is one of [Orders].
	Sort string
}

// UntilEnd is a [Selection.Until] that asks about the time up to the last post, however long ago that was.
const UntilEnd = "end"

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
	if err := event.CheckNovelties(s.Novelties); err != nil {
		return err
	}
	if s.Sort != "" && orders[s.Sort] == nil {
		return fmt.Errorf("there is no order %q; choose from %s", s.Sort, strings.Join(Orders(), ", "))
	}
	_, err := s.period(time.Unix(0, 0).UTC(), time.Unix(1<<32, 0).UTC())
	return err
}

// choose applies a valid selection to a result that has its periods.
func (r *Result) choose(s Selection) {
	periods := map[string]*Period{}
	for i, region := range r.Regions {
		periods[region.Name] = region.Period
		if s.Since+s.Until != "" {
			r.Regions[i].Timeline = during(region.Timeline, *region.Period)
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
		return otherKind || otherScope || !e.Novelty.Among(s.Novelties) || len(terms) > 0 && ignored(terms[0])
	})
	for i := range events {
		events[i].Tags = slices.DeleteFunc(events[i].Tags, ignored)
	}
	slices.SortStableFunc(events, orders[cmp.Or(s.Sort, "rank")])
	return events
}

// during returns the steps of a timeline that overlap a period.
func during(timeline *Curve, p Period) *Curve {
	if timeline == nil {
		return nil
	}
	part, step := *timeline, time.Duration(timeline.StepMinutes)*time.Minute
	slack := time.Duration(0)
	if step > time.Hour { // daylight saving moves the midnights
		slack = time.Hour
	}
	to := min(max(int((p.End.Sub(part.Start)+step-slack-1)/step), 0), len(part.Observed))
	from := min(max(int((p.Start.Sub(part.Start)+slack)/step), 0), to)
	part.Start, part.Observed, part.Expected = part.Start.Add(time.Duration(from)*step), part.Observed[from:to], part.Expected[from:to]
	if step > time.Hour {
		part.Start = timeline.Start.AddDate(0, 0, from)
	}
	return &part
}
