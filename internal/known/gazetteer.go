package known

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/throng/throng/geo"
)

// sameVenueM is how far apart a stadium, its gates and its station may be mapped.
const sameVenueM = 1000

var (
	errNoPlaces  = errors.New("no places were given to find the location among")
	errNotListed = errors.New("the location is not among the places")
	errAmbiguous = errors.New("several places far apart have the location's name")
)

// gazetteer finds places by the way that people write them.
type gazetteer struct{ byName map[string][]geo.Place }

func newGazetteer(places []geo.Place) *gazetteer {
	g := &gazetteer{byName: map[string][]geo.Place{}}
	for _, place := range places {
		if name := plainName(place.Name); name != "" {
			g.byName[name] = append(g.byName[name], place)
		}
	}
	return g
}

func (g *gazetteer) has(name string) bool { return len(g.byName[plainName(name)]) > 0 }

var (
	addressBreak = regexp.MustCompile(`[,;|@()\n]| [-–—/] `)
	houseNumber  = regexp.MustCompile(` \d+ \S+ \S`)
)

// find takes the first part of an address that is a place's whole name. A name within a longer one
// is no match: Madison Square is not Madison Square Garden.
func (g *gazetteer) find(location string) (geo.Place, error) {
	if area, err := geo.ParseArea(location + ",250m"); err == nil {
		if circle, ok := area.(geo.Circle); ok {
			return geo.Place{Centre: circle.Centre, RadiusM: defaultRadiusM}, nil
		}
	}
	if len(g.byName) == 0 {
		return geo.Place{}, errNoPlaces
	}
	for i, part := range append([]string{location}, addressBreak.Split(location, -1)...) {
		name := plainName(part)
		if street := houseNumber.FindStringIndex(name); street != nil && g.byName[name] == nil {
			name = name[:street[0]]
		}
		// A district after a venue's name is only its address.
		found := slices.DeleteFunc(slices.Clone(g.byName[name]), func(p geo.Place) bool { return p.District && i > 1 })
		if len(found) == 0 {
			continue
		}
		largest := slices.MaxFunc(found, func(a, b geo.Place) int { return cmp.Compare(a.RadiusM, b.RadiusM) })
		if slices.ContainsFunc(found, func(p geo.Place) bool { return largest.Gap(p.Centre) > sameVenueM }) {
			return geo.Place{}, errAmbiguous
		}
		return largest, nil
	}
	return geo.Place{}, errNotListed
}

func isCitywide(location string) bool {
	return strings.ReplaceAll(plainName(location), " ", "") == "citywide"
}

// plainName drops case, accents, punctuation and a leading "the".
func plainName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f, r == '\'', r == '’', r == '.': // other scripts' marks are their vowels
			return -1
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return r
		}
		return ' '
	}, norm.NFKD.String(cases.Fold().String(strings.ReplaceAll(name, "&", " and "))))
	return strings.TrimPrefix(strings.Join(strings.Fields(name), " "), "the ")
}
