package calendar

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/read"
)

// moment is a time as it was written. Only a period has a length.
type moment struct {
	time.Time
	dateOnly bool
	length   length
}

// length keeps days apart, since one may have 23 or 25 hours.
type length struct {
	days  int
	exact time.Duration
}

func (l length) after(start time.Time) time.Time {
	if l.days != 0 {
		start = onClock(wallOf(start).AddDate(0, 0, l.days), start.Location())
	}
	return start.Add(l.exact)
}

// wallOf returns what the clock shows, as a time in UTC, where every day has 24 hours.
func wallOf(t time.Time) time.Time { return time.Unix(clock.New(t.Location()).Wall(t.Unix()), 0).UTC() }

// onClock undoes wallOf.
func onClock(wall time.Time, zone *time.Location) time.Time {
	first, _ := clock.New(zone).Instants(wall.Unix())
	return time.Unix(first, 0).In(zone)
}

var durationPattern = regexp.MustCompile(`^\+?P(?:(\d{1,4})W)?(?:(\d{1,5})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,7})M)?(?:(\d{1,8})S)?)?$`)

func parseLength(text string) (length, error) {
	parts := durationPattern.FindStringSubmatch(text)
	if parts == nil {
		return length{}, fmt.Errorf("%.40q is not a duration such as PT2H30M", text)
	}
	var n [6]int
	for i, part := range parts {
		n[i], _ = strconv.Atoi(part) // one that is left out is 0
	}
	return length{7*n[1] + n[2], time.Duration(n[3])*time.Hour + time.Duration(n[4])*time.Minute + time.Duration(n[5])*time.Second}, nil
}

func parseMoment(text string, zone *time.Location) (m moment, err error) {
	if strings.HasSuffix(text, "Z") {
		zone = time.UTC
	}
	m.Time, m.dateOnly, err = read.ParseTime(text, zone)
	return m, err
}

// zones finds the zones that one calendar names.
type zones struct {
	city    *time.Location
	found   map[string]*time.Location
	offsets map[string][]string // that the calendar defines for each
}

func newZones(file *ics.Calendar, city *time.Location) *zones {
	z := &zones{city: city, found: map[string]*time.Location{}, offsets: map[string][]string{}}
	for _, zone := range file.Timezones() {
		id := zone.GetProperty("TZID")
		for _, part := range zone.Components {
			for _, property := range part.UnknownPropertiesIANAProperties() {
				if id != nil && property.IANAToken == "TZOFFSETTO" {
					z.offsets[id.Value] = append(z.offsets[id.Value], property.Value)
				}
			}
		}
	}
	return z
}

// moments reads a property's list of dates, times or periods.
func (z *zones) moments(property *ics.IANAProperty, floating *time.Location) (list []moment, err error) {
	for text := range strings.SplitSeq(property.Value, ",") {
		text, until, isPeriod := strings.Cut(strings.TrimSpace(text), "/")
		m, err := parseMoment(text, floating)
		if id := parameter(property, "TZID"); err == nil && id != "" && !m.dateOnly && !strings.HasSuffix(text, "Z") {
			zone, known := z.named(id, m.Year())
			if !known {
				return nil, fmt.Errorf("the time zone %.60q is not known; replace it with a name such as Europe/Paris", id)
			}
			m, err = parseMoment(text, zone)
		}
		if err == nil && isPeriod {
			m.length, err = lengthUntil(m, until)
		}
		if err != nil {
			return nil, err
		}
		list = append(list, m)
	}
	return list, nil
}

func lengthUntil(start moment, until string) (length, error) {
	if strings.Contains(until, "P") {
		return parseLength(until)
	}
	end, err := parseMoment(until, start.Location())
	return length{exact: max(0, end.Sub(start.Time))}, err
}

// named knows the names of IANA, also after a vendor's prefix, and of Windows. A zone
// of the calendar's own making is the city's, if it has the city's offsets.
func (z *zones) named(id string, year int) (*time.Location, bool) {
	if z.found[id] == nil {
		z.found[id] = ics.WindowsTimezoneToIANA(id)
	}
	for name := id; z.found[id] == nil && name != "" && name != "Local"; _, name, _ = strings.Cut(name, "/") {
		z.found[id], _ = time.LoadLocation(name)
	}
	if z.found[id] != nil {
		return z.found[id], true
	}
	offsetIn := func(month time.Month) string { return time.Date(year, month, 1, 0, 0, 0, 0, z.city).Format("-0700") }
	defined, city := slices.Sorted(slices.Values(z.offsets[id])), []string{offsetIn(time.January), offsetIn(time.July)}
	slices.Sort(city)
	return z.city, slices.Equal(slices.Compact(defined), slices.Compact(city))
}
