package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/throng/throng/geo"
)

// vevent is an event as the file has it. Its start is in its own zone, whose clock its repeats follow.
type vevent struct {
	Entry
	uid       string
	sequence  int
	cancelled bool
	length    length

	rules, exceptRules []string
	extra, except      []moment
	// replaces is the repeat that this event changes, and onwards says that it changes the later ones too.
	replaces moment
	onwards  bool
}

func (e *vevent) fault(err error) error {
	return fmt.Errorf("the entry %.60q: %w", cmp.Or(e.Summary, e.uid), err)
}

// readEvent returns an event even with an error, so that it can be named.
func readEvent(component *ics.VEvent, zones *zones, cancelled bool) (*vevent, error) {
	text := func(name ics.ComponentProperty) string {
		if property := component.GetProperty(name); property != nil {
			return strings.TrimSpace(strings.ToValidUTF8(property.Value, "\ufffd"))
		}
		return ""
	}
	e := &vevent{uid: text("UID"), cancelled: cancelled || strings.EqualFold(text("STATUS"), "CANCELLED")}
	e.Summary, e.Location = text("SUMMARY"), text("LOCATION")
	e.Point = pointOf(cmp.Or(text("GEO"), strings.TrimPrefix(text("X-APPLE-STRUCTURED-LOCATION"), "geo:")))
	e.sequence, _ = strconv.Atoi(text("SEQUENCE"))
	for _, rule := range component.GetProperties("RRULE") {
		e.rules = append(e.rules, rule.Value)
	}
	for _, rule := range component.GetProperties("EXRULE") {
		e.exceptRules = append(e.exceptRules, rule.Value)
	}
	if id := component.GetProperty("RECURRENCE-ID"); id != nil {
		e.onwards = strings.EqualFold(parameter(id, "RANGE"), "THISANDFUTURE")
	}
	if err := e.readTimes(component, zones); err != nil {
		return e, err
	}
	if duration := text("DURATION"); duration != "" && e.length == (length{}) {
		var err error
		e.length, err = parseLength(duration)
		return e, err
	}
	return e, nil
}

func (e *vevent) readTimes(component *ics.VEvent, zones *zones) error {
	times, floating := map[ics.ComponentProperty][]moment{}, zones.city
	for _, name := range []ics.ComponentProperty{"DTSTART", "DTEND", "RECURRENCE-ID", "RDATE", "EXDATE"} {
		for _, property := range component.GetProperties(name) {
			found, err := zones.moments(property, floating)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			times[name] = append(times[name], found...)
		}
		if starts := times["DTSTART"]; len(starts) > 0 {
			floating = starts[0].Location()
		}
	}
	first := func(name ics.ComponentProperty) moment { return append(times[name], moment{})[0] }
	e.replaces, e.extra, e.except = first("RECURRENCE-ID"), times["RDATE"], times["EXDATE"]
	start, end := cmp.Or(first("DTSTART"), e.replaces), first("DTEND")
	e.Start, e.WholeDays = start.Time, start.dateOnly
	switch {
	case start.IsZero() && !e.cancelled:
		return errors.New("it has no start")
	case end.IsZero():
	case end.Before(start.Time):
		return errors.New("it ends before it starts")
	case e.WholeDays && end.dateOnly:
		e.length.days = int(math.Round(end.Sub(start.Time).Hours() / 24))
	default:
		e.length.exact = end.Sub(start.Time)
	}
	return nil
}

// at returns the entry for a repeat.
func (e *vevent) at(start moment, zone *time.Location) Entry {
	entry := e.Entry
	entry.Start = start.In(zone)
	if long := cmp.Or(start.length, e.length); long != (length{}) {
		entry.End = long.after(start.Time).In(zone)
	} else if e.WholeDays {
		entry.End = length{days: 1}.after(start.Time).In(zone)
	}
	return entry
}

func parameter(property *ics.IANAProperty, name string) string {
	return strings.Join(property.ICalParameters[name], ",")
}

// pointOf returns nil for what is no point, such as the 0;0 that stands for none.
func pointOf(text string) *geo.Point {
	var p geo.Point
	_, err := fmt.Sscanf(strings.NewReplacer(`\`, "", ";", " ", ",", " ").Replace(text), "%f %f", &p.Lat, &p.Lon)
	if err != nil || p == (geo.Point{}) || !(math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180) {
		return nil
	}
	return &p
}
