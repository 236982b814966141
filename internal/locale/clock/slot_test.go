package clock

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Lord Howe moves its clocks by half an hour, São Paulo moved them at midnight, and Kathmandu is 45 minutes off.
var zones = []string{"America/New_York", "Australia/Lord_Howe", "America/Sao_Paulo", "Asia/Kathmandu", "UTC"}

func TestCalendarAgreesWithTheTimePackage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone, err := time.LoadLocation(rapid.SampledFrom(zones).Draw(t, "zone"))
		if err != nil {
			t.Fatal(err)
		}
		calendar, first := NewCalendar(zone), Slot(rapid.Int32Range(1_400_000, 1_700_000).Draw(t, "slot"))
		for slot := first; slot < first+365*SlotsPerDay; slot += 53 {
			local, date := time.Unix(slot.Unix(), 0).In(zone), calendar.Date(slot)
			if date.String() != local.Format(time.DateOnly) || date.Weekday() != local.Weekday() || calendar.Hour(slot) != local.Hour() {
				t.Fatalf("%v is %v, hour %d", local, date, calendar.Hour(slot))
			}
			if calendar.Day(date).Overlap(slot.Span()) != 1 {
				t.Fatalf("%v is outside its own day", local)
			}
			// Near a change of the clocks, a reading may be missing or doubled.
			if shifted := calendar.Time(calendar.Shift(slot.Span(), -28).From); local.Hour() > 4 && local.Hour() < 22 && !shifted.Equal(local.AddDate(0, 0, -28)) {
				t.Fatalf("four weeks before %v is %v", local, shifted)
			}
		}
	})
}

func TestDaysOf23And25Hours(t *testing.T) {
	zone, _ := time.LoadLocation("America/New_York")
	for text, hours := range map[string]int{"2024-03-10": 23, "2024-11-03": 25, "2024-11-04": 24} {
		var date Date
		if err := date.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		if got := NewCalendar(zone).Day(date).Len(); got != hours*SlotsPerHour {
			t.Errorf("%s has %d slots, want %d hours", text, got, hours)
		}
	}
}

func TestStepsCountFromTheLocalMidnight(t *testing.T) {
	for _, c := range []struct {
		zone, from string
		step       Slot
		want       string
	}{
		{"Asia/Kathmandu", "2025-03-01 07:15", 4, "2025-03-01 08:00"},
		{"Europe/Berlin", "2025-03-01 09:00", 12, "2025-03-01 09:00"},
		{"Europe/Berlin", "2025-03-30 00:15", 12, "2025-03-30 03:00"},
		{"Europe/Berlin", "2025-10-26 00:15", 96, "2025-10-27 00:00"},
	} {
		const layout = "2006-01-02 15:04"
		zone, _ := time.LoadLocation(c.zone)
		from, _ := time.ParseInLocation(layout, c.from, zone)
		calendar := NewCalendar(zone)
		if got := calendar.Time(calendar.Ceil(SlotOf(from.Unix()), c.step)).Format(layout); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
