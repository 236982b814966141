// Package calendar lists the happenings in an iCalendar file (RFC 5545): each repeat by itself, as
// it was last changed, and none that was cancelled.
package calendar

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/throng/throng/geo"
)

// MaxEntries bounds a calendar with its repeats.
const MaxEntries = 200_000

// Entry is one happening.
type Entry struct {
	Summary, Location string
	Calendar          string     // the name of the calendar that it is in
	Point             *geo.Point // may be nil
	Start, End        time.Time  // the end is zero if none was given
	WholeDays         bool
}

// Window is the zone of times that have none, and the span in which repeats are wanted.
type Window struct {
	Zone     *time.Location
	From, To time.Time
}

const begin, end = "BEGIN:VCALENDAR", "END:VCALENDAR"

// Matches reports whether a text is an iCalendar file.
func Matches(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte(begin)) }

// Read returns the entries in the order of their starts, with times in the window's zone.
func Read(text []byte, window Window) (entries []Entry, err error) {
	events, err := parse(string(text), window.Zone)
	if err != nil {
		return nil, err
	}
	x := expander{Window: window}
	for _, series := range group(events) {
		found, err := x.entriesOf(series)
		if err != nil {
			return nil, err
		}
		entries = append(entries, found...)
		if len(entries) > MaxEntries {
			return nil, errTooMany
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Location, b.Location))
	})
	return slices.CompactFunc(entries, func(a, b Entry) bool { // as when two exports are joined
		samePoint := a.Point == b.Point || a.Point != nil && b.Point != nil && *a.Point == *b.Point
		return a.Start.Equal(b.Start) && a.End.Equal(b.End) && a.Summary == b.Summary && a.Location == b.Location && samePoint
	}), nil
}

// parse reads the events of one calendar, or of several in a row.
func parse(text string, zone *time.Location) (events []*vevent, err error) {
	if !strings.HasSuffix(strings.TrimSpace(text), end) {
		return nil, errors.New("the calendar is truncated: it does not end with " + end)
	}
	for part := range strings.SplitAfterSeq(strings.TrimSpace(text), "\n"+end) {
		file, err := ics.ParseCalendarWithOptions(strings.NewReader(strings.TrimSpace(part)), ics.WithUnknownPropertyHandler(ics.AcceptUnknownPropertyHandler))
		if err != nil {
			return nil, fmt.Errorf("the calendar is damaged: %.200w", err)
		}
		properties, zones := map[string]string{}, newZones(file, zone)
		for _, property := range file.CalendarProperties {
			properties[property.IANAToken] = property.Value
		}
		for _, component := range file.Events() {
			e, err := readEvent(component, zones, strings.EqualFold(properties["METHOD"], "CANCEL"))
			if err != nil {
				return nil, e.fault(err)
			}
			e.Calendar = cmp.Or(properties["NAME"], properties["X-WR-CALNAME"])
			events = append(events, e)
		}
	}
	return events, nil
}

// series is the events that share an id: as a rule one, and the changes to some of its repeats.
type series struct{ masters, changes []*vevent }

// group keeps the latest revision of each event. Careless programs give one id to many events, so all of the latest are kept.
func group(events []*vevent) (all []*series) {
	type key struct {
		uid      string
		replaces int64
	}
	latest, byID := map[key]int{}, map[string]*series{}
	for _, e := range events {
		k := key{e.uid, e.replaces.Unix()}
		latest[k] = max(latest[k], e.sequence)
	}
	for _, e := range events {
		if e.uid != "" && e.sequence < latest[key{e.uid, e.replaces.Unix()}] {
			continue
		}
		s := byID[e.uid]
		if s == nil || e.uid == "" {
			s = new(series)
			byID[e.uid], all = s, append(all, s)
		}
		if e.replaces.IsZero() {
			s.masters = append(s.masters, e)
		} else {
			s.changes = append(s.changes, e)
		}
	}
	return all
}
