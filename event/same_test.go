package event

import (
	"testing"
	"time"
)

func TestSameAs(t *testing.T) {
	noon := time.Date(2025, time.May, 1, 12, 0, 0, 0, time.UTC)
	crowd := Event{Kind: Surge, Scope: Local, Start: noon, End: noon.Add(2 * time.Hour), Lat: 50, RadiusM: 150, Tags: []string{"derby"}}
	for name, c := range map[string]struct {
		change func(*Event)
		want   bool
	}{
		"longer, and a street away": {func(e *Event) { e.End, e.Lat = noon.Add(5*time.Hour), 50.002 }, true},
		"a kilometre away":          {func(e *Event) { e.Lat = 50.01 }, false},
		"just after":                {func(e *Event) { e.Start, e.End = e.End, noon.Add(5*time.Hour) }, false},
		"a lull":                    {func(e *Event) { e.Kind = Lull }, false},
		"the whole city":            {func(e *Event) { e.Scope = Citywide }, false},
		"talk of it":                {func(e *Event) { e.Kind, e.Scope = Topic, Citywide }, true},
		"other talk":                {func(e *Event) { e.Kind, e.Scope, e.Tags = Topic, Citywide, []string{"rain"} }, false},
	} {
		other := crowd
		c.change(&other)
		if crowd.SameAs(other) != c.want || other.SameAs(crowd) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
