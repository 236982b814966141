package timeparse

import (
	"testing"
	"time"
)

func written(unix int64) string { return time.Unix(unix, 0).UTC().Format("01-02 15:04") }

func TestTheColumnSettlesTheUnit(t *testing.T) {
	for _, c := range []struct {
		numbers []int32
		oneDay  bool
		want    ClockUnit
	}{
		{[]int32{0, 5, 23}, false, Hours},
		{[]int32{1, 2, 3, 4, 5, 6, 7, 8, 24, 99}, false, Hours},
		{[]int32{5, 302, 2359}, false, HHMM},
		{[]int32{5, 75, 1439}, false, Minutes},
		{[]int32{5, 30200, 235959}, false, HHMMSS},
		{[]int32{5, 7575, 86399}, false, Seconds},
		{[]int32{1, 30, 48}, false, Unsettled},
		{[]int32{1, 30, 48}, true, HHMM},
		{[]int32{1875, 2290, 5400}, false, Unsettled},
	} {
		if got := UnitOf(c.numbers, c.oneDay); got != c.want {
			t.Errorf("%v: got %q, want %q", c.numbers, got, c.want)
		}
	}
}

func TestTimesOfDay(t *testing.T) {
	for _, c := range []struct {
		cell       string
		unit       ClockUnit
		half, want string
	}{
		{"24", Hours, "", "05-14 00:00"},
		{"14.25", Hours, "", "05-13 14:15"},
		{"14.5", Dotted, "", "05-13 14:50"},
		{"0005", HHMM, "", "05-13 00:05"},
		{"1,405", HHMM, "", "05-13 14:05"},
		{"08:00-09:00", Unsettled, "", "05-13 08:00"},
		{"08:00:00-04:00", Unsettled, "", "05-13 12:00"},
		{"08:00 Europe/Paris", Unsettled, "", "05-13 06:00"},
		{"12:02", Unsettled, "AM", "05-13 00:02"},
		{"12:02", Unsettled, "p.m.", "05-13 12:02"},
		{"123", HHMM, "P", "05-13 13:23"},
		{"14:05", Unsettled, "AM", "05-13 14:05"},
	} {
		var p Parser
		date, _ := p.Parse([]byte("2023-05-13T00:00:00+13:00"))
		s, fault := p.AddClock(date, []byte(c.cell), c.unit)
		if c.half != "" {
			s, fault = AddHalfDay(s, []byte(c.half))
		}
		if fault != 0 || written(s.Unix) != c.want {
			t.Errorf("%+v: got %s, %v", c, written(s.Unix), fault)
		}
	}
}

func TestAZoneNamedAfterTheTime(t *testing.T) {
	for text, want := range map[string]string{
		"2023-05-13 00:39:00 America/Los_Angeles": "05-13 07:39", "2023-01-13 00:39:00 America/Los_Angeles": "01-13 08:39",
		"5/13/2023 2:05 PM US/Eastern": "05-13 18:05", "2023-05-13T14:05[Europe/Paris]": "05-13 12:05",
		"2023-05-13 14:05 Pacific Daylight Time": "05-13 14:05 unknown", "13.05.2023 14:05 (MESZ)": "05-13 14:05 unknown",
		"2023-05-13 14:05 Mars/Olympus": "", "2023-05-13 2:05 da tarde": "", "2023-05-13 2:05 EM": "",
	} {
		var p Parser
		got := ""
		if s, fault := p.Parse([]byte(text)); fault == 0 {
			got = written(s.Unix)
		}
		if p.Seen.UnknownZone() {
			got += " unknown"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	s, _ := new(Parser).Parse([]byte("05/01/2023 10:00 Europe/Paris"))
	if may, january := written(s.Unix), written(s.Unix+int64(s.Swap)); may != "05-01 08:00" || january != "01-05 09:00" {
		t.Errorf("each order of day and month has its own offset: got %s and %s", may, january)
	}
}
