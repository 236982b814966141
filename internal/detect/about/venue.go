package about

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/throng/throng/event"
	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/base/words"
	"github.com/throng/throng/internal/detect/scan"
	"github.com/throng/throng/internal/detect/witness"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
)

// Venue returns the name of the spot that a happening is at, as its posts name their venue or by a tag that marks the spot, or "".
func (s *Subject) Venue(centre geo.XY, radiusM float64) string {
	venues, tags, everyone := map[string]*witness.Crowd{}, map[string]*witness.Crowd{}, s.Posts.NewCrowd()
	add := func(to map[string]*witness.Crowd, name string, r witness.Row) {
		if to[name] == nil {
			to[name] = s.Posts.NewCrowd()
		}
		to[name].Add(r)
	}
	for _, r := range s.Rows {
		everyone.Add(r)
		if venue := r.VenueOf(r.I); venue != "" {
			add(venues, venue, r)
		}
		for _, tag := range r.Tags.At(r.I) {
			add(tags, s.Posts.View.Tags.Names[tag], r)
		}
	}
	if leading := s.leaders(venues, everyone); len(leading) > 0 {
		return leading[0]
	}
	for _, tag := range s.leaders(tags, everyone) {
		if s.marks(tag, centre, radiusM) && !s.Posts.View.HasCategories() {
			return tagAsName(tag)
		}
	}
	return ""
}

// leaders returns the names that a good part of a crowd gives, the commonest first.
func (s *Subject) leaders(named map[string]*witness.Crowd, everyone *witness.Crowd) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(named)), func(name string) bool {
		return float64(named[name].Size) < max(post.MinAuthors, s.Params.NameShare*float64(everyone.Size))
	})
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(named[b].Size-named[a].Size, cmp.Compare(a, b)) })
	return names
}

// marks reports whether a tag is the name of a spot and not of a happening: it is used in other
// weeks, and lately hardly anywhere else.
func (s *Subject) marks(tag string, centre geo.XY, radiusM float64) bool {
	view, days := s.Posts.View, map[clock.Slot]bool{}
	id, _ := view.Tags.Find(tag)
	for _, use := range view.Tags.Counts[id].Read(nil, view.Days) {
		if s.Span.Widen(scan.MaxSpan).Overlap(use.Slot.Span()) == 0 {
			days[use.Slot/clock.SlotsPerDay] = true
		}
	}
	if len(days) < post.MinAuthors {
		return false
	}
	var here, all float64
	for r := range s.Posts.Using(clock.Span{From: s.Span.From - scan.MaxSpan, To: s.Span.To}, nil, tag) {
		all++
		if s.Posts.Plane.Project(r.Point(r.I)).To(centre) <= max(event.KnownSlackM, radiusM) {
			here++
		}
	}
	return here >= s.Params.Marking*all
}

// tagAsName turns "radio_city" into "Radio City". A tag of one word may be several, so it keeps its mark.
func tagAsName(tag string) string {
	if !strings.Contains(tag, "_") {
		return "#" + tag
	}
	parts := strings.Split(tag, "_")
	for i, part := range parts {
		parts[i] = words.Capital(part)
		if part == "s" && i > 0 { // what is left of an apostrophe
			parts[i-1], parts[i] = parts[i-1]+"'s", ""
		}
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
