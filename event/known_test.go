package event

import (
	"testing"
	"time"

	"github.com/throng/throng/geo"
)

func TestMatches(t *testing.T) {
	at := func(hour int64) time.Time { return time.Unix(hour*3600, 0) }
	type (
		found = *Event
		known = *Known
	)
	for name, c := range map[string]struct {
		change func(found, known)
		want   bool
	}{
		"the same":          {func(found, known) {}, true},
		"only touching":     {func(e found, _ known) { e.Start, e.End = at(12), at(13) }, false},
		"within the slack":  {func(e found, _ known) { e.Lat = 349 / geo.MetresPerDegree }, true},
		"beyond it":         {func(e found, _ known) { e.Lat = 351 / geo.MetresPerDegree }, false},
		"over two weeks":    {func(e found, _ known) { e.End = at(347) }, false},
		"over its limit":    {func(_ found, k known) { k.LongestHours = 1.5 }, false},
		"a lull":            {func(e found, _ known) { e.Kind = Lull }, false},
		"a known lull":      {func(e found, k known) { e.Kind, k.Kind = Lull, Lull }, true},
		"citywide":          {func(e found, _ known) { e.Scope = Citywide }, false},
		"no place":          {func(_ found, k known) { k.Centre = nil }, false},
		"no place, a topic": {func(e found, k known) { e.Kind, k.Centre = Topic, nil }, true},
	} {
		e := Event{Kind: Surge, Scope: Local, Start: at(10), End: at(12)}
		k := Known{Start: at(10), End: at(12), Centre: &geo.Point{}, RadiusM: 100}
		c.change(&e, &k)
		if k.Matches(e) != c.want {
			t.Errorf("%s: got %v", name, !c.want)
		}
	}
}
