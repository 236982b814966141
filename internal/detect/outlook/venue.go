package outlook

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/detect/counts"
	"github.com/throng/throng/internal/locale/clock"
)

// entry is a line of the schedule.
type entry struct {
	*event.Known
	// span is its own time, and window that in which its people come and go.
	span, window clock.Span
	ofDay        clock.Slot
	weekend      bool
}

// venue is the entries of one place or, with no place, of one name.
type venue struct {
	centre geo.Point
	// catchment is where its people are counted. It has no radius if that is the whole region.
	catchment geo.Place
	lull      bool
	entries   []entry // in time order
	// past is how many of them have ended, and size the mean of those that give one.
	past int
	size float64
	// learned is what its own past says that it brings to its catchment, and draw that with what it borrows. Either is nil for nobody.
	learned, draw func() *draw
}

// findVenues groups the entries that are not over before the past begins.
func (r *Region) findVenues(calendar *clock.Calendar) (venues []*venue) {
	type key struct {
		centre geo.Point
		name   string
		lull   bool
	}
	byKey := map[key]*venue{}
	for i := range r.Planned {
		known := &r.Planned[i]
		e := r.newEntry(calendar, known)
		if e.span.From < r.past.From {
			continue
		}
		k := key{name: known.Name, lull: known.Kind == event.Lull}
		if known.Centre != nil {
			k.centre, k.name = *known.Centre, ""
		}
		if byKey[k] == nil {
			byKey[k] = r.venueOf(&venues, known)
		}
		byKey[k].entries = append(byKey[k].entries, e)
	}
	for _, v := range venues {
		slices.SortStableFunc(v.entries, func(a, b entry) int { return cmp.Compare(a.span.From, b.span.From) })
		sized := 0.0
		for _, e := range v.entries {
			if e.span.To <= r.Now {
				v.past++
			}
			if e.Size > 0 {
				sized++
				v.size += (e.Size - v.size) / sized
			}
		}
	}
	return venues
}

func (r *Region) newEntry(calendar *clock.Calendar, known *event.Known) entry {
	e := entry{Known: known, span: spanOf(known)}
	length := max(r.view.Step, clock.SlotsPerHour)
	floor := func(slot clock.Slot) clock.Slot { return slot - calendar.OfDay(slot)%length }
	e.window = e.span.Widen(r.Params.Schedule.Margin)
	if length > r.Params.Schedule.Margin { // the feed cannot tell when in its step an entry starts
		e.span.From = floor(e.span.From)
		e.window = e.span
	}
	e.window = clock.Span{From: floor(e.window.From), To: calendar.Ceil(e.window.To, length)}
	weekday := calendar.Date(e.span.From).Weekday()
	e.ofDay, e.weekend = calendar.OfDay(e.span.From), r.Model.Priors.Kinds.IsOff(int(weekday+daysPerWeek-time.Monday)%daysPerWeek)
	return e
}

// venueOf returns the venue that an entry is at, which it adds if it is new.
func (r *Region) venueOf(venues *[]*venue, known *event.Known) *venue {
	const sameMetres = 50
	v := &venue{lull: known.Kind == event.Lull}
	if known.Centre != nil {
		v.centre, v.catchment = *known.Centre, Catchment(known)
		for _, other := range *venues {
			if other.lull == v.lull && math.Abs(other.centre.Lat-v.centre.Lat)*geo.MetresPerDegree <= sameMetres && geo.Distance(other.centre, v.centre) <= sameMetres {
				return other
			}
		}
	}
	v.learned = sync.OnceValue(func() *draw {
		selection := r.Count(v.catchment)
		if v.past == 0 || r.evidence(v, selection) == 0 {
			return nil
		}
		return r.newPlace(selection, []*venue{v}).learn(v, nil, false)
	})
	v.draw = sync.OnceValue(func() *draw {
		if r.borrows(v) {
			return r.newPlace(r.Count(v.catchment), []*venue{v}).learn(v, nil, true)
		}
		return v.learned()
	})
	*venues = append(*venues, v)
	return v
}

// Catchment returns where an entry's people are counted, with room for positions that are not exact. It has no radius if that is everywhere.
func Catchment(known *event.Known) geo.Place {
	if known.Centre == nil {
		return geo.Place{}
	}
	return geo.Place{Centre: *known.Centre, RadiusM: max(known.RadiusM, event.KnownSlackM)}
}

// venuesOf returns the venues whose draw a place must learn for itself, and those that are small parts of it.
func (r *Region) venuesOf(place geo.Place, selection counts.Selection) (near, inside []*venue) {
	const walkMetres = 1000
	for _, v := range r.venues {
		isAtHand := v.catchment.RadiusM == 0 || place.RadiusM == 0 || geo.Distance(place.Centre, v.centre) <= place.RadiusM+v.catchment.RadiusM+walkMetres
		switch {
		case !isAtHand:
		case v.catchment.RadiusM > 0 && (place.RadiusM == 0 || place.RadiusM > 2*v.catchment.RadiusM && place.Contains(v.centre)):
			if v.entries[len(v.entries)-1].window.To > r.Now { // one with nothing ahead is a part of what is usual
				inside = append(inside, v)
			}
		case place.Contains(v.centre) && r.borrows(v):
			near = append(near, v)
		case r.evidence(v, selection) > 0 && (v.catchment.RadiusM == 0 || place.Contains(v.centre) || v.learned() != nil): // people spill over only from a crowd
			near = append(near, v)
		}
	}
	return near, inside
}

// evidence returns how far it is believed that a venue's entries change a count, from 0 to 1. It sets each against the same hours
// on the nearest days that have nothing on. If there are none, it cannot be ruled out.
func (r *Region) evidence(v *venue, selection counts.Selection) float64 {
	calendar := r.calendar()
	var excess, variance, squares, n float64
	for _, e := range v.entries[:v.past] {
		var usual, days float64
		for _, later := range [...]int{-7, 7, -14, 14, -1, 1, -21, 21, -2, 2} {
			if other := calendar.Shift(e.span, later); days < 4 && r.isWhole(other, selection) && !v.isOn(other) {
				usual, days = usual+selection.Sum(other), days+1
			}
		}
		if days > 0 && r.isWhole(e.span, selection) {
			count, mean := selection.Sum(e.span), usual/days
			pooled := (count + usual) / (days + 1)
			inflation := r.Model.Priors.Dispersions[selection.Class].At(e.span.Len()).Inflation(mean)
			excess, variance = excess+count-mean, variance+(pooled+1/(days+1))*inflation*(1+1/days)
			squares, n = squares+square(count-mean), n+1
		}
	}
	if variance == 0 {
		return float64(min(v.past, 1))
	}
	variance = max(variance, (n*squares-square(excess))/max(n-1, 1)) // one odd day is no habit
	return max(0, 1-square(square(r.Params.Schedule.Sure)*variance/square(excess)))
}

func (r *Region) isWhole(span clock.Span, selection counts.Selection) bool {
	return span.Within(r.past) == span && r.Coverage.Complete(span) && r.view.Roster.Reporting(selection, span) == 1
}

// isOn reports whether any of its entries overlaps a span.
func (v *venue) isOn(span clock.Span) bool {
	return slices.ContainsFunc(v.entries, func(e entry) bool { return e.span.Overlap(span) > 0 })
}

func (r *Region) borrows(v *venue) bool {
	return v.past < r.Params.Schedule.Few && v.catchment.RadiusM > 0 && len(r.lenders(v)) > 0
}

// lenders returns the venues of the same sort that have had the most entries.
func (r *Region) lenders(borrower *venue) []*venue {
	const most = 8
	lenders := slices.DeleteFunc(slices.Clone(r.venues), func(v *venue) bool {
		return v == borrower || v.past == 0 || v.lull != borrower.lull || v.catchment.RadiusM == 0
	})
	slices.SortStableFunc(lenders, func(a, b *venue) int { return cmp.Compare(b.past, a.past) })
	return lenders[:min(len(lenders), most)]
}
