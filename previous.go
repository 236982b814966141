package throng

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
)

// ReadResult reads the JSON of a detection, for [DetectOptions.Previous].
func ReadResult(r io.Reader) (*Result, error) {
	var result Result
	if err := json.NewDecoder(r).Decode(&result); err != nil {
		return nil, fmt.Errorf("this is not the JSON of a detection: %w", err)
	}
	if result.Schema != Schema || result.Events == nil {
		return nil, fmt.Errorf("this is not the JSON of a detection, in schema %d", Schema)
	}
	return &result, nil
}

// remembered returns the events that a result has told of, or has kept from those before it.
func (r *Result) remembered() []Event {
	if r == nil {
		return nil
	}
	return slices.Concat(r.Events, r.Earlier)
}

// remember keeps the earlier events that the result lacks, for as long as a later run may ask about their time.
func (r *Result) remember(earlier []Event) {
	const beyondPeriod = 35 * 24 * time.Hour
	told := map[[2]string]bool{}
	for _, e := range r.Events {
		told[[2]string{e.Region, e.ID}] = true
	}
	oldest := slices.MinFunc(r.Regions, func(a, b RegionInfo) int { return a.Period.Start.Compare(b.Period.Start) }).Period.Start
	for _, e := range earlier {
		if !told[[2]string{e.Region, e.ID}] && oldest.Sub(e.End) < beyondPeriod {
			e.Curve, e.Footprint, e.Samples, e.Evidence, e.Status = nil, nil, nil, []event.Evidence{}, ""
			r.Earlier = append(r.Earlier, e)
		}
	}
}

// keepIDs gives each event the id of the earlier one that tells of the same happening, and a status.
// The pairs that agree best are made first, and no id is given twice.
func keepIDs(events, earlier []Event) {
	type pair struct {
		now, then int
		likeness  float64
	}
	var pairs []pair
	for i := range events {
		for j := range earlier {
			if events[i].Start.Before(earlier[j].End) && earlier[j].Start.Before(events[i].End) && events[i].SameAs(earlier[j]) {
				pairs = append(pairs, pair{i, j, likeness(&events[i], &earlier[j])})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	ids, taken := make([]string, len(events)), map[string]bool{}
	for _, p := range pairs {
		if then := &earlier[p.then]; ids[p.now] == "" && !taken[then.ID] {
			ids[p.now], taken[then.ID], events[p.now].Status = then.ID, true, statusOf(&events[p.now], then)
		}
	}
	renamed := map[string]string{}
	for i := range events {
		e := &events[i]
		if ids[i] == "" {
			ids[i], e.Status = e.ID, event.New
			for taken[ids[i]] {
				ids[i] = fmt.Sprintf("%016x", xxh3.HashString(ids[i]))
			}
		}
		renamed[e.Region+e.ID], e.ID = ids[i], ids[i]
	}
	for i := range events {
		events[i].Story = cmp.Or(renamed[events[i].Region+events[i].Story], events[i].Story)
		events[i].Site = cmp.Or(renamed[events[i].Region+events[i].Site], events[i].Site)
	}
}

// likeness is the share of their time that two events have in common, less for their distance, and more for an equal id or kind.
func likeness(a, b *Event) float64 {
	shared := min(a.End.Unix(), b.End.Unix()) - max(a.Start.Unix(), b.Start.Unix())
	whole := max(a.End.Unix(), b.End.Unix()) - min(a.Start.Unix(), b.Start.Unix())
	apart := geo.Distance(Point{Lat: a.Lat, Lon: a.Lon}, Point{Lat: b.Lat, Lon: b.Lon}) / (a.RadiusM + b.RadiusM + 1)
	likeness := float64(shared)/float64(whole) - min(apart, 1)/2
	for _, equal := range []bool{a.ID == b.ID, a.Kind == b.Kind} {
		if equal {
			likeness++
		}
	}
	return likeness
}

// statusOf overlooks the little by which every new day of history moves an old event.
func statusOf(now, then *Event) event.Status {
	const sizeShare, spanShare = 0.2, 0.25
	moved := now.Start.Sub(then.Start).Abs() + now.End.Sub(then.End).Abs()
	grown := math.Abs(float64(now.Observed-then.Observed)) > sizeShare*float64(max(now.Observed, then.Observed, 1))
	if now.Kind != then.Kind || grown || moved > max(2*Slot, time.Duration(spanShare*float64(then.End.Sub(then.Start)))) {
		return event.Changed
	}
	return event.Same
}
