package paper

import (
	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// Proposal is a method's claim that something happened. It becomes an event only
// if the judge agrees, and is evidence for any event that it overlaps.
type Proposal struct {
	Evidence   event.Evidence
	Kind       event.Kind // empty if the method cannot tell more from fewer
	Start, End int64      // Unix seconds; End is exclusive
	Centre     geo.Point
	RadiusM    float64  // 0 if the claim is about the whole region
	Tags       []string // the leading tags of a topic
}
