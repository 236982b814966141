// Package novelty says whether an event is news, against all else that is known: the schedule,
// holidays, the weather, the other events of its place, topic or city, and its story so far.
package novelty

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/detect/story"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Params say what is no surprise.
type Params struct {
	// An event is like another that has at least a Ratio-th of its excess.
	Ratio float64
	// It is routine if it is like Often others, and like the share Share of all that its place has had, or else like 1/Share of them.
	Often int
	Share float64
	// A crowd is routine too if its district, within DistrictMetres, has one at least as large every DistrictDays.
	DistrictMetres, DistrictDays float64
	// After FirstDays of a record with none like it, it is news, whatever follows. So is what the whole city has less often than that.
	FirstDays float64
}

// DefaultParams were chosen on made-up towns, and on the games in five real cities.
func DefaultParams() Params {
	return Params{Ratio: 2, Often: 2, Share: 0.1, DistrictMetres: 1600, DistrictDays: 7, FirstDays: 21}
}

// Precedent is what is kept of an event to set others against.
type Precedent struct {
	ID, Story  string
	Start, End time.Time
	Kind       event.Kind
	Local      bool
	// Explained is true of what a holiday, the weather or the city's lag brought, which says nothing of other days.
	Explained bool
	Planned   bool
	Place     story.Place
	// Term is what a topic was of.
	Term string
	// Size is its excess, for each day if it lasted several.
	Size float64
}

// PrecedentOf reduces an event that has its story.
func PrecedentOf(e *event.Event) Precedent {
	p := Precedent{
		ID: e.ID, Story: e.Story, Start: e.Start, End: e.End, Kind: e.Kind, Local: e.Scope == event.Local, Explained: e.Novelty == event.Explained, Planned: e.Planned != "", Place: story.PlaceOf(e),
		Size: math.Abs(float64(e.Observed)-e.Expected) / max(1, e.End.Sub(e.Start).Hours()/24),
	}
	if terms := slices.Concat(e.Tags, e.Words); e.Kind == event.Topic && len(terms) > 0 {
		p.Term = terms[0]
	}
	return p
}

// Knowledge is what events are set against.
type Knowledge struct {
	Params *Params
	Story  *story.Params
	// Others are the region's events, in any order. They may include the one in question.
	Others []Precedent
	// Since is when the record begins, and Until when it ends.
	Since, Until time.Time
	Holidays     map[clock.Date]string
	// Weather, if not nil, returns that which accounts for an event, or nothing.
	Weather func(*event.Event) string
}

// ClassifyAll classifies the events of an archive, each against all the others.
func (k *Knowledge) ClassifyAll(events []event.Event) {
	k.Others = nil
	others := make([]Precedent, len(events))
	for i := range events {
		k.Classify(&events[i]) // which finds those that are explained
		others[i] = PrecedentOf(&events[i])
	}
	k.Others = others
	for i := range events {
		k.Classify(&events[i])
	}
}

// Classify gives an event that has its story a novelty, and says why.
func (k *Knowledge) Classify(e *event.Event) {
	own, local := PrecedentOf(e), clock.New(e.Start.Location())
	middle := k.Holidays[local.Date((e.Start.Unix()+e.End.Unix())/2)]
	e.Holiday = cmp.Or(middle, k.Holidays[local.Date(e.Start.Unix())])
	like, all, stories := k.precedents(&own)
	began := k.storySoFar(&own)
	weather := ""
	if k.Weather != nil {
		weather = k.Weather(e)
	}
	switch outdone := k.outdone(&own); {
	case outdone > 0:
		e.Novelty, e.Because = event.Surprise, fmt.Sprintf("%s, far larger than the %d others planned here", e.Planned, outdone)
	case e.Planned != "":
		e.Novelty, e.Because = event.Planned, e.Planned
	case middle != "" && k.comesWithHoliday(e), e.Holiday != "" && e.Kind == event.Lull: // people also take the day after off
		e.Novelty, e.Because = event.Explained, e.Holiday
		return
	case weather != "":
		e.Novelty, e.Because = event.Explained, weather
	case e.LagHours != 0:
		e.Novelty, e.Because = event.Explained, lateness(e.LagHours)
	case k.isOften(&own, stories) && k.isCommon(like, all): // the days of one storm are one precedent
		e.Novelty, e.Because = event.Routine, fmt.Sprintf("like %d others%s", like, where(&own))
	case !began.IsZero():
		e.Novelty, e.Because = event.Continuing, "since "+began.In(e.Start.Location()).Format("Mon 2 Jan")
	case k.isDistrictsHabit(&own):
		e.Novelty, e.Because = event.Routine, "the district often has larger crowds"
	case all >= k.Params.Often && 2*like < all:
		e.Novelty, e.Because = event.Surprise, fmt.Sprintf("far larger than most of the %d others%s", all, where(&own))
	default:
		e.Novelty, e.Because = event.Surprise, ""
	}
	if e.Holiday != "" {
		e.Because = strings.TrimPrefix(e.Because+", on "+e.Holiday, ", ")
	}
}

func lateness(hours int) string {
	way := "late"
	if hours < 0 {
		hours, way = -hours, "early"
	}
	return fmt.Sprintf("the whole city ran about %s %s", words.Plural(hours, "hour"), way)
}

func where(p *Precedent) string {
	switch {
	case p.Local:
		return " here"
	case p.Kind == event.Topic:
		return " on this topic"
	}
	return " in the city"
}

// comesWithHoliday reports whether an event is what any holiday may bring: empty places, other hours, and talk of the day. A crowd is not.
func (k *Knowledge) comesWithHoliday(e *event.Event) bool {
	switch e.Kind {
	case event.Lull:
		return true
	case event.Topic:
		name, _, _ := strings.Cut(e.Holiday, " (")
		name = strings.TrimSuffix(strings.TrimSuffix(name, " Day"), "'s")
		name = post.NormalTag(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
		return slices.ContainsFunc(e.Tags, func(tag string) bool { return strings.Contains(tag, name) })
	}
	return k.Story.IsWide(e) && float64(e.Observed) <= k.Params.Ratio*e.Expected
}

// precedents counts the events of other stories at the same place, or of the same topic or of the whole city, those of them that are large enough to be like one, and the stories of those.
func (k *Knowledge) precedents(own *Precedent) (like, all, stories int) {
	earlier, told := false, map[string]bool{}
	for i := range k.Others {
		other := &k.Others[i]
		if other.Explained || other.Story == own.Story || !k.sameSubject(own, other) || !own.Local && other.End.Before(k.Since) {
			continue
		}
		if other.Size >= k.Params.Share*own.Size { // trifles say nothing of how rare it is
			all++
		}
		earlier = earlier || other.Start.Before(own.Start)
		if k.Params.Ratio*other.Size >= own.Size {
			like, told[other.Story] = like+1, true
		}
	}
	if k.isFirst(own, earlier) {
		return 0, 0, 0
	}
	return like, all, len(told)
}

// outdone returns how many other planned events a planned one's place has had, if they are enough to say that it is far larger.
func (k *Knowledge) outdone(own *Precedent) (all int) {
	like := 0
	for i := 0; i < len(k.Others) && own.Planned && own.Local; i++ {
		if other := &k.Others[i]; other.Planned && other.ID != own.ID && k.sameSubject(own, other) {
			all++
			if k.Params.Ratio*other.Size >= own.Size {
				like++
			}
		}
	}
	if all <= k.Params.Often || k.isCommon(like, all) {
		return 0
	}
	return all
}

// isCommon reports whether enough of a place's events are like one.
func (k *Knowledge) isCommon(like, all int) bool {
	return float64(like) >= min(k.Params.Share*float64(all), 1/k.Params.Share)
}

// sameSubject reports whether two events moved the same place, topic or city the same way.
func (k *Knowledge) sameSubject(own, other *Precedent) bool {
	switch {
	case other.Local != own.Local, other.Kind.Sign() != own.Kind.Sign(), own.Kind == event.Topic && other.Term != own.Term:
		return false
	case own.Local:
		return k.Story.SameSite(own.Place, other.Place)
	}
	return other.Kind == own.Kind
}

// isOften reports whether so many stories are a habit. A place may have its season, but a city's few worst storms of a year are each news.
func (k *Knowledge) isOften(own *Precedent, stories int) bool {
	return stories >= k.Params.Often && (own.Local || float64(stories)*k.Params.FirstDays >= k.days())
}

func (k *Knowledge) days() float64 { return k.Until.Sub(k.Since).Hours() / 24 }

// isFirst reports whether the record had run long enough, with no earlier event like one, for it to be news whatever followed.
func (k *Knowledge) isFirst(own *Precedent, hasEarlier bool) bool {
	return !hasEarlier && own.Start.Sub(k.Since).Hours() >= 24*k.Params.FirstDays
}

// isDistrictsHabit reports whether a crowd is a small one for a district that has many, such as that of the theatres.
func (k *Knowledge) isDistrictsHabit(own *Precedent) bool {
	if !own.Local || own.Kind != event.Surge {
		return false
	}
	larger, earlier := map[string]bool{}, false
	for i := range k.Others {
		other := &k.Others[i]
		if other.Local && other.Kind == event.Surge && other.Size >= own.Size && other.Story != own.Story && !other.Start.Before(k.Since) &&
			geo.Distance(own.Place.Centre, other.Place.Centre) <= k.Params.DistrictMetres {
			larger[other.Story], earlier = true, earlier || other.Start.Before(own.Start)
		}
	}
	return !k.isFirst(own, earlier) && float64(len(larger)) >= max(k.days(), k.Params.FirstDays)/k.Params.DistrictDays
}

// storySoFar returns when an event's story began, if an earlier part was large enough to be like it. A story of its
// place counts too if it has paused for less than it ran, as the closing of a school does over a weekend.
func (k *Knowledge) storySoFar(own *Precedent) (began time.Time) {
	type run struct {
		from, to time.Time
		largest  float64
	}
	runs := map[string]run{}
	for i := range k.Others {
		other := &k.Others[i]
		// Of two that start together, the larger is the news.
		earlier := other.ID != own.ID && cmp.Or(other.Start.Compare(own.Start), cmp.Compare(own.Size, other.Size), cmp.Compare(other.ID, own.ID)) < 0
		if !earlier || other.Story != own.Story && (!own.Local || !k.sameSubject(own, other)) {
			continue
		}
		r, met := runs[other.Story]
		if !met || other.Start.Before(r.from) {
			r.from = other.Start
		}
		if other.End.After(r.to) {
			r.to = other.End
		}
		r.largest = max(r.largest, other.Size)
		runs[other.Story] = r
	}
	for story, r := range runs {
		goesOn := story == own.Story || own.Start.Sub(r.to) < r.to.Sub(r.from)
		if goesOn && k.Params.Ratio*r.largest >= own.Size && (began.IsZero() || r.from.Before(began)) {
			began = r.from
		}
	}
	return began
}
