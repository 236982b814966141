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
