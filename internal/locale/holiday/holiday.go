// Package holiday knows the public holidays of 250 countries and territories, and of their parts, from 1990 to 2060.
// README.md has the source, and the calendars that cover fewer years.
//
// A code names a calendar, in any case: a country as in ISO 3166, "DE", or a part of one, "DE-BY".
package holiday

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/internal/locale/place"
)

// None is the code of the calendar without holidays.
const None = "none"

// Validate returns an error unless the code is a calendar's, None or "".
func Validate(code string) error {
	if code == "" || strings.EqualFold(code, None) {
		return nil
	}
	_, _, err := lookUp(code)
	return err
}

// At returns the code for a place: its part of a country if that can be told, else its country or, far from any town, "".
func At(point geo.Point) string {
	town, _ := place.Town(point)
	c, _, err := lookUp(town.Country)
	if err != nil {
		return ""
	}
	if part := cmp.Or(c.parts[locality{town.Province, town.Name}], c.parts[locality{province: town.Province}]); part != "" {
		return town.Country + "-" + part
	}
	return town.Country
}

// Between returns the names of the holidays from one date to another, both included. The working day
// that is given for a holiday at the weekend is one too. None, "" and a code that is not valid have no holidays.
func Between(code string, first, last clock.Date) map[clock.Date]string {
	c, part, err := lookUp(code)
	if err != nil {
		return nil
	}
	names := map[clock.Date]string{}
	for _, days := range []map[clock.Date]string{c.days[""], c.days[part]} {
		for date, name := range days {
			if first <= date && date <= last {
				names[date] = name
			}
		}
	}
	maps.DeleteFunc(names, func(_ clock.Date, name string) bool { return name == "" })
	return names
}

func lookUp(code string) (c country, part string, err error) {
	countryCode, part, hasPart := strings.Cut(strings.ToUpper(code), "-")
	unpack := countries()[countryCode]
	if unpack == nil {
		return country{}, "", fmt.Errorf("no holidays are known for %q: give a country such as DE, a part of one such as DE-BY, or %s", code, None)
	}
	c = unpack()
	if !hasPart || part != "" && c.days[part] != nil {
		return c, part, nil
	}
	parts := slices.Sorted(maps.Keys(c.days))[1:] // the first is the whole country
	if len(parts) == 0 {
		return country{}, "", fmt.Errorf("no holidays are known for %q: %s has one calendar, so give %[2]s alone", code, countryCode)
	}
	return country{}, "", fmt.Errorf("no holidays are known for %q: the parts of %s are %s", code, countryCode, strings.Join(parts, ", "))
}
