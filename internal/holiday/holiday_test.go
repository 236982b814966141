package holiday

import (
	"fmt"
	"testing"

	"github.com/throng/throng/internal/clock"
)

func TestBetween(t *testing.T) {
	date := func(text string) (d clock.Date) {
		if err := d.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		return d
	}
	// New Year's Day 2022 was a Saturday, and federal offices closed on the eve.
	got := fmt.Sprint(Between("US", date("2021-12-27"), date("2022-01-17")))
	if want := "map[2021-12-31:New Year's Day 2022-01-01:New Year's Day 2022-01-17:Martin Luther King Jr. Day]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for country := range national {
		Between(country, date("1900-01-02"), date("2099-12-31")) // some are from tables of years
	}
	if got := Between("AQ", 0, 400); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}
