package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/clock"
	"github.com/throng/throng/internal/place"
	"github.com/throng/throng/post"
)

// nameOfSpot names a local event's place: as its posts name their venue, by a tag that marks the spot, or else by the gazetteer.
func (s *Scene) nameOfSpot(h *happening, e *event.Event) string {
	const widestM = 1000
	centre := geo.Point{Lat: e.Lat, Lon: e.Lon}
	if e.RadiusM > widestM {
		return place.Near(centre)
	}
	venues, tags, everyone := map[string]*crowd{}, map[string]*crowd{}, s.newCrowd()
	add := func(to map[string]*crowd, name string, r row) {
		if to[name] == nil {
			to[name] = s.newCrowd()
		}
		to[name].add(r)
	}
	for r := range s.witnessesOf(h) {
		everyone.add(r)
		if venue := r.VenueOf(r.i); venue != "" {
			add(venues, venue, r)
		}
		for _, tag := range r.Tags.At(r.i) {
			add(tags, s.Model.View.Tags.Names[tag], r)
		}
	}
	if leading := leaders(venues, everyone); len(leading) > 0 {
		return leading[0]
	}
	for _, tag := range leaders(tags, everyone) {
		if s.marks(tag, h.span, s.Plane.Project(centre), e.RadiusM) {
			return tagAsName(tag)
		}
	}
	return place.Near(centre)
}

// leaders returns the names that a good part of a crowd gives, the commonest first.
func leaders(named map[string]*crowd, everyone *crowd) []string {
	const goodPart = 4 // one in so many
	names := slices.DeleteFunc(slices.Collect(maps.Keys(named)), func(name string) bool {
		return named[name].size < post.MinAuthors || goodPart*named[name].size < everyone.size
	})
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(named[b].size-named[a].size, cmp.Compare(a, b)) })
	return names
}

// marks reports whether a tag is the name of a spot and not of a happening: it is used in other
// weeks, and lately hardly anywhere else.
func (s *Scene) marks(tag string, span clock.Span, centre geo.XY, radiusM float64) bool {
	const otherDays, nearlyAll, leastRadiusM, lately = 3, 0.85, 250, 3 * clock.SlotsPerDay
	id, days := s.tagIDs(tag)[0], map[clock.Date]bool{}
	for _, use := range s.Model.View.Tags.Counts[id].Read(nil, s.Model.View.Days) {
		if span.Widen(lately).Overlap(use.Slot.Span()) == 0 {
			days[s.Calendar.Date(use.Slot)] = true
		}
	}
	if len(days) < otherDays {
		return false
	}
	var here, all float64
	for r := range s.tagged(clock.Span{From: span.From - lately, To: span.To}, nil, id) {
		all++
		if s.Plane.Project(r.Point(r.i)).To(centre) <= max(leastRadiusM, radiusM) {
			here++
		}
	}
	return here >= nearlyAll*all
}

// tagAsName turns "radio_city" into "Radio City". A tag of one word may be several, so it keeps its mark.
func tagAsName(tag string) string {
	if !strings.Contains(tag, "_") {
		return "#" + tag
	}
	words := strings.Split(tag, "_")
	for i, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		words[i] = strings.ToTitle(word[:size]) + word[size:]
		if first == 's' && len(word) == 1 && i > 0 { // what is left of an apostrophe
			words[i-1], words[i] = words[i-1]+"'s", ""
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}
