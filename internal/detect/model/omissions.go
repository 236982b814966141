package model

import (
	"slices"

	"github.com/throng/throng/internal/locale/clock"
)

// omissions are the spans that one baseline does not learn from.
type omissions struct {
	spans []ticks // in order and apart
	// firstOn has, for each day, the first span that ends after it begins.
	firstOn []int32
}

func newOmissions(spans []ticks, days int) (o omissions) {
	slices.SortFunc(spans, func(a, b ticks) int { return a.from - b.from })
	for _, span := range spans {
		if last := len(o.spans) - 1; last >= 0 && span.from <= o.spans[last].to {
			o.spans[last].to = max(o.spans[last].to, span.to)
		} else if span.len() > 0 {
			o.spans = append(o.spans, span)
		}
	}
	if len(o.spans) == 0 {
		return o
	}
	o.firstOn = make([]int32, days+1)
	first := 0
	for day := range o.firstOn {
		for first < len(o.spans) && o.spans[first].to <= day*clock.SlotsPerDay {
			first++
		}
		o.firstOn[day] = int32(first)
	}
	return o
}

// from returns the spans that end after a tick.
func (o *omissions) from(tick int) []ticks {
	if len(o.spans) == 0 {
		return nil
	}
	spans := o.spans[o.firstOn[tick/clock.SlotsPerDay]:]
	for len(spans) > 0 && spans[0].to <= tick {
		spans = spans[1:]
	}
	return spans
}
