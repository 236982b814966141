package known

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/known/calendar"
	"github.com/throng/throng/internal/known/sheet"
	"github.com/throng/throng/read"
)

// Setting is what a list of planned happenings is read against.
type Setting struct {
	Zone   *time.Location
	Places []geo.Place
	// From and To bound the repeats of a calendar, which may have no end.
	From, To time.Time
}

// ReadPlanned reads an iCalendar file or delimited text. It leaves out the entries that it cannot
// place, and names them in the notes. If that leaves none, it fails.
func ReadPlanned(r io.Reader, setting Setting) (planned []event.Known, notes []string, err error) {
	text, err := sheet.Text(r, maxBytes)
	if err != nil {
		return nil, nil, err
	}
	s := schedule{gazetteer: newGazetteer(setting.Places)}
	if calendar.Matches(text) {
		err = s.addCalendar(text, setting)
	} else {
		err = s.addTable(text, setting.Zone)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, remark := range s.remarks {
		notes = append(notes, remark.String())
	}
	if len(s.planned) == 0 && len(notes) > 0 {
		return nil, nil, errors.New("no entry could be placed: " + strings.Join(notes, "; "))
	} else if len(s.planned) == 0 {
		notes = []string{"it has no entry for the time of the posts"}
	}
	return s.planned, notes, nil
}

// schedule gathers the entries, and what must be said of them.
type schedule struct {
	*gazetteer
	planned []event.Known
	remarks []*remark
}

func (s *schedule) addTable(text []byte, zone *time.Location) error {
	rows, events, err := readTable(text, zone)
	for i, k := range events {
		if err := s.addRow(rows[i], k); err != nil {
			return fmt.Errorf("line %d: %w", rows[i].line, err)
		}
	}
	return err
}

func (s *schedule) addRow(r row, k event.Known) (err error) {
	if _, readable := r.size(); !readable {
		s.remark("a size that is no number is not used", k.Name)
	}
	location := strings.Trim(r.cells[fieldVenue]+","+r.cells[fieldPlace]+","+r.cells[fieldLocation], ",")
	if location == "" && s.has(k.Name) {
		location = k.Name
	}
	switch {
	case k.Centre != nil:
	case location == "":
		s.remark(noPlaceSoCitywide, k.Name)
	case !s.locate(&k, location):
		return nil
	case k.Centre != nil && r.cells[fieldRadius] != "":
		k.RadiusM, err = radius(r.cells[fieldRadius])
	}
	s.planned = append(s.planned, k)
	return err
}

const noPlaceSoCitywide = "taken as citywide, for want of a place"

func (s *schedule) addCalendar(text []byte, setting Setting) error {
	entries, err := calendar.Read(text, calendar.Window{Zone: setting.Zone, From: setting.From, To: setting.To})
	// A calendar of holidays or school terms has only whole days, and no place at all.
	ofDays := !slices.ContainsFunc(entries, func(e calendar.Entry) bool { return !e.WholeDays || e.Location != "" || e.Point != nil })
	for _, e := range entries {
		k := event.Known{Name: cmp.Or(e.Summary, e.Start.Format(time.DateOnly)), Start: e.Start, End: e.End, Tags: read.Hashtags(e.Summary)}
		if e.End.IsZero() {
			k.End, k.OpenEnded = e.Start.Add(event.OpenEndedLength), true
		}
		if e.Location == "" && s.has(e.Calendar) { // a venue's own calendar
			e.Location = e.Calendar
		}
		switch {
		case e.Point != nil:
			k.Centre, k.RadiusM = e.Point, defaultRadiusM
			if place, err := s.find(e.Location); err == nil && place.Gap(*e.Point) <= sameVenueM {
				setPlace(&k, place)
			}
		case e.Location == "" && ofDays:
			s.remark(noPlaceSoCitywide, k.Name)
		case e.Location == "":
			s.remark(`left out, for want of a location (it may be "citywide")`, k.Name)
			continue
		case !s.locate(&k, e.Location):
			continue
		}
		s.planned = append(s.planned, k)
	}
	return err
}

// locate gives an entry the place that a text names, or remarks that it cannot.
func (s *schedule) locate(k *event.Known, location string) bool {
	if isCitywide(location) {
		return true
	}
	place, err := s.find(location)
	if err != nil {
		s.remark("left out, since "+err.Error(), k.Name, location)
		return false
	}
	setPlace(k, place)
	return true
}

func setPlace(k *event.Known, place geo.Place) {
	k.Place, k.Centre, k.RadiusM = place.Name, &place.Centre, place.RadiusM
}

// remark is one thing to say of some entries.
type remark struct {
	cause   string
	entries int
	// named has an entry of each location, or of each name if there is none.
	named []string
	seen  map[string]bool
}

// remark takes an entry's name, and perhaps its location.
func (s *schedule) remark(cause string, entry ...string) {
	at := slices.IndexFunc(s.remarks, func(r *remark) bool { return r.cause == cause })
	if at < 0 {
		at, s.remarks = len(s.remarks), append(s.remarks, &remark{cause: cause, seen: map[string]bool{}})
	}
	r, key := s.remarks[at], entry[len(entry)-1]
	r.entries++
	if !r.seen[key] {
		for i, text := range entry {
			entry[i] = fmt.Sprintf("%.60q", text)
		}
		r.seen[key], r.named = true, append(r.named, strings.Join(entry, " at "))
	}
}

func (r *remark) String() string {
	const mostNamed = 20
	text := r.cause + ": " + strings.Join(r.named[:min(len(r.named), mostNamed)], ", ")
	if r.entries > min(len(r.named), mostNamed) {
		text += " (" + words.Count(r.entries) + " entries in all)"
	}
	return text
}
