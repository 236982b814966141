package calendar

import (
	"strings"
	"testing"
	"time"
)

// file makes a calendar of events, each written as its lines between spaces.
func file(events ...string) string {
	text := "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n"
	for _, e := range events {
		text += "BEGIN:VEVENT\r\n" + strings.NewReplacer(" ", "\r\n", "~", " ").Replace(e) + "\r\nEND:VEVENT\r\n"
	}
	return text + "END:VCALENDAR\r\n"
}

// march is a month in New York, where the clocks go forward on the 10th.
func march() Window {
	zone, _ := time.LoadLocation("America/New_York")
	return Window{Zone: zone, From: time.Date(2024, 3, 1, 0, 0, 0, 0, zone), To: time.Date(2024, 4, 1, 0, 0, 0, 0, zone)}
}

func brief(text string) string {
	entries, err := Read([]byte(text), march())
	if err != nil {
		return err.Error()
	}
	var list []string
	for _, e := range entries {
		line := e.Start.Format("2 15:04")
		if !e.End.IsZero() {
			line += e.End.Format("-2 15:04")
		}
		list = append(list, strings.TrimSpace(line+" "+e.Summary+" "+e.Location))
	}
	return strings.Join(list, "; ")
}

const (
	fridays = "UID:a DTSTART;TZID=America/New_York:20240301T190000 RRULE:FREQ=WEEKLY"
	own     = "BEGIN:VTIMEZONE\r\nTZID:Custom\r\nBEGIN:STANDARD\r\nTZOFFSETTO:-0500\r\nEND:STANDARD\r\n" +
		"BEGIN:DAYLIGHT\r\nTZOFFSETTO:-0400\r\nEND:DAYLIGHT\r\nEND:VTIMEZONE\r\n"
)

func TestEntries(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"floating":         {file("DTSTART:20240302T190000 DTEND:20240302T220000"), "2 19:00-2 22:00"},
		"UTC":              {file("DTSTART:20240303T000000Z DURATION:PT2H30M"), "2 19:00-2 21:30"},
		"no end":           {file("DTSTART:20240302T190000", "DTSTART:20240303T190000 DTEND:20240303T190000"), "2 19:00; 3 19:00"},
		"a short day":      {file("DTSTART;VALUE=DATE:20240310"), "10 00:00-11 00:00"},
		"the end excluded": {file("DTSTART;VALUE=DATE:20240309 DTEND;VALUE=DATE:20240311"), "9 00:00-11 00:00"},
		"a day's duration": {file("DTSTART:20240309T120000 DURATION:P1DT1H"), "9 12:00-10 13:00"},
		"Windows":          {file("DTSTART;TZID=Pacific~Standard~Time:20240302T160000"), "2 19:00"},
		"a vendor's zone":  {file("DTSTART;TZID=/mozilla.org/20050126_1/Europe/Paris:20240302T190000"), "2 13:00"},
		"its own zone":     {strings.Replace(file("DTSTART;TZID=Custom:20240302T190000"), "BEGIN:VEVENT", own+"BEGIN:VEVENT", 1), "2 19:00"},
		"folded, escaped":  {file(`DTSTART:20240302T190000 SUMMARY:Ga ~la LOCATION:Hall\,~NY`), "2 19:00 Gala Hall, NY"},
		"before the posts": {file("DTSTART:20200102T190000"), "2 19:00"},

		"endless":        {file("DTSTART:20200103T190000 RRULE:FREQ=WEEKLY;INTERVAL=2"), "8 19:00; 22 19:00"},
		"repeats in UTC": {file("DTSTART:20240308T190000Z RRULE:FREQ=WEEKLY;COUNT=2"), "8 14:00; 15 15:00"},
		"until a time":   {file(fridays + ";UNTIL=20240315T225959Z"), "1 19:00; 8 19:00"},
		"until a date":   {file(fridays + ";UNTIL=20240315"), "1 19:00; 8 19:00; 15 19:00"},
		"last Sunday":    {file("DTSTART;VALUE=DATE:20240128 RRULE:FREQ=MONTHLY;BYDAY=-1SU"), "31 00:00-1 00:00"},
		"exceptions":     {file(fridays + " EXDATE:20240309T000000Z,20240315T230000Z EXDATE;VALUE=DATE:20240329"), "1 19:00; 22 19:00"},
		"excepting rule": {file(fridays + " EXRULE:FREQ=WEEKLY;INTERVAL=2"), "8 19:00; 22 19:00"},
		"extra dates":    {file("DTSTART:20240301T190000 RDATE;VALUE=DATE:20240312 RDATE;VALUE=PERIOD:20240313T100000/PT1H,20240314T100000/20240314T120000"), "1 19:00; 12 19:00; 13 10:00-13 11:00; 14 10:00-14 12:00"},

		"cancelled":        {file("DTSTART:20240302T190000 STATUS:CANCELLED", "DTSTART:20240303T190000 STATUS:TENTATIVE"), "3 19:00"},
		"one cancelled":    {file(fridays+";COUNT=3", "UID:a RECURRENCE-ID:20240309T000000Z STATUS:CANCELLED"), "1 19:00; 15 19:00"},
		"one moved":        {file("UID:a RECURRENCE-ID:20240308T190000 DTSTART:20240309T120000", fridays+";COUNT=2 SUMMARY:Gig LOCATION:Hall"), "1 19:00 Gig Hall; 9 12:00 Gig Hall"},
		"all later moved":  {file(fridays+";COUNT=3", "UID:a RECURRENCE-ID;RANGE=THISANDFUTURE:20240308T190000 DTSTART:20240310T200000 SUMMARY:B"), "1 19:00; 10 20:00 B; 17 20:00 B"},
		"series cancelled": {file(fridays+" STATUS:CANCELLED", "UID:a RECURRENCE-ID:20240308T190000 DTSTART:20240309T120000"), ""},
		"revised":          {file("UID:a SEQUENCE:2 DTSTART:20240305T190000", "UID:a SEQUENCE:1 DTSTART:20240304T190000"), "5 19:00"},
		"one id for all":   {file("UID:a DTSTART:20240305T190000", "UID:a DTSTART:20240304T190000"), "4 19:00; 5 19:00"},
		"joined exports":   {file(fridays+";COUNT=1") + file(fridays+";COUNT=1"), "1 19:00"},
		"a cancellation":   {file(fridays) + strings.Replace(file("UID:a SEQUENCE:1"), "VERSION", "METHOD:CANCEL\r\nVERSION", 1), ""},
	} {
		if got := brief(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const hourly = "DTSTART:19500101T000000 RRULE:FREQ=DAILY;BYHOUR=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23"
	for want, text := range map[string]string{
		"truncated":                         strings.TrimSuffix(file(fridays), "END:VCALENDAR\r\n"),
		"damaged":                           strings.Replace(file(fridays), "END:VEVENT", "END:VTODO", 1),
		`the entry "Gala": it has no start`: file("SUMMARY:Gala"),
		"ends before it starts":             file("DTSTART:20240302T190000 DTEND:20240302T180000"),
		`"20240230" is not a time`:          file("DTSTART:20240230"),
		`the time zone "Custom"`:            file("DTSTART;TZID=Custom:20240302T190000"),
		"is not a duration":                 file("DTSTART:20240302T190000 DURATION:-PT1H"),
		"at most 24 a day":                  file("DTSTART:20240302T190000 RRULE:FREQ=SECONDLY"),
		"no date meets it":                  file("DTSTART:20240302T190000 RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30"),
		"at most 200,000":                   file(hourly, hourly, hourly, hourly),
	} {
		if got := brief(text); !strings.Contains(got, want) {
			t.Errorf("got %.200q, want %q", got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(file(fridays+";BYDAY=FR,SA;UNTIL=20240315 DURATION:PT1H EXDATE:20240309T000000Z GEO:1;2", "UID:a RECURRENCE-ID;RANGE=THISANDFUTURE:20240308T190000"))
	f.Add(file("DTSTART;VALUE=DATE:20240128 RRULE:FREQ=MONTHLY;BYDAY=-1SU,53MO;BYSETPOS=1 RDATE:20240313T100000/PT1H"))
	f.Add(file("DTSTART:20240128 RRULE:FREQ=YEARLY;BYDAY=53MO;BYMONTH=12"))
	window := march()
	f.Fuzz(func(t *testing.T, text string) {
		entries, _ := Read([]byte(text), window)
		for _, e := range entries {
			if !e.End.IsZero() && !e.End.After(e.Start) {
				t.Errorf("read %+v", e)
			}
		}
	})
}
