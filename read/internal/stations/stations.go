// Package stations looks up the places of stations, zones and stops by their ids or names.
package stations

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/read/internal/scalar"
)

// samePlaceM allows for coordinates that were rounded differently.
const samePlaceM = 15

// Station is a row of a list.
type Station struct {
	Lat, Lon geo.E7
	Line     int
	Cells    []string
}

// Apart reports whether two stations are at different places.
func (s *Station) Apart(other *Station) bool {
	return s != other && geo.Distance(s.point(), other.point()) > samePlaceM
}

func (s *Station) point() geo.Point { return geo.Point{Lat: s.Lat.Degrees(), Lon: s.Lon.Degrees()} }

// Trust says how sure it is that a table is the list that the rows refer to.
type Trust int

// The degrees of trust.
const (
	Nearby Trust = iota // it only lies beside the rows
	Hinted              // and its file is named as such lists are
	Given               // the user named it
)

// List is a table of stations.
type List struct {
	File     string
	Trust    Trust
	Columns  []string
	Stations []Station
}

// Key is a column of a list, by whose values rows may name the stations.
type Key struct {
	*List
	Name string

	column, label int // the latter has the readable names, or is -1
	exact, loose  map[string]Match
}

// Match is the station with some value, if any, and Twin another that has it at another place.
type Match struct{ Station, Twin *Station }

// Sole reports whether the value leads to one place.
func (m Match) Sole() bool { return m.Station != nil && m.Twin == nil }

func (m Match) with(s *Station) Match {
	if m.Station == nil {
		m.Station = s
	} else if m.Twin == nil && s.Apart(m.Station) {
		m.Twin = s
	}
	return m
}

// Keys returns a key for each column.
func (l *List) Keys() (keys []*Key) {
	label := l.labelColumn()
	for column, name := range l.Columns {
		k := &Key{List: l, Name: name, column: column, label: label, exact: map[string]Match{}, loose: map[string]Match{}}
		for i := range l.Stations {
			if s := &l.Stations[i]; s.Cells[column] != "" {
				value, folded := s.Cells[column], fold(s.Cells[column])
				k.exact[value], k.loose[folded] = k.exact[value].with(s), k.loose[folded].with(s)
			}
		}
		if len(k.exact) > 0 {
			keys = append(keys, k)
		}
	}
	return keys
}

// Find looks for a value as it is written, and failing that, for any spelling of it.
func (k *Key) Find(value []byte) Match {
	value = scalar.Bare(value)
	if match, found := k.exact[string(value)]; found || scalar.IsMissing(value) {
		return match
	}
	return k.loose[fold(string(value))]
}

// fold drops what programs change in an id or a name: case, spaces, and the zeros around a number.
func fold(value string) string {
	value = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(value))
	if strings.Contains(value, "e+") { // R writes 100000 so; a spreadsheet only longer ids, and rounds them
		if number, ok := scalar.Number([]byte(value)); ok && number < 1e11 {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	whole, fraction, _ := strings.Cut(value, ".")
	if whole == "" || strings.Trim(whole+fraction, "0123456789") != "" {
		return value
	}
	return strings.TrimLeft(whole, "0") + "." + strings.TrimRight(fraction, "0")
}

// Value returns what a station has in the key's column.
func (k *Key) Value(s *Station) string { return s.Cells[k.column] }

// Label returns a station's readable name, or "" if the list has none for it.
func (k *Key) Label(s *Station) string {
	if k.label < 0 {
		return ""
	}
	return s.Cells[k.label]
}

// Contradicts reports whether some value leads to one place by this key and to another by the other.
func (k *Key) Contradicts(other *Key) bool {
	for value, mine := range k.loose {
		if theirs := other.loose[value]; mine.Sole() && theirs.Sole() && mine.Station.Apart(theirs.Station) {
			return true
		}
	}
	return false
}

// Clash returns the error for a value that leads to two places.
func (k *Key) Clash(value []byte, m Match) error {
	return fmt.Errorf("%s could be either of two stations, %.0f m apart, on lines %d and %d of %s; keep one, or give each its own %s",
		scalar.Quote(string(value)), geo.Distance(m.Station.point(), m.Twin.point()), m.Station.Line, m.Twin.Line, k.File, scalar.Quote(k.Name))
}

var (
	stationWords = regexp.MustCompile(`(?i)sta[tz]ion|estaci|estaç|stop|zon[ea]|site|sensor|counter|compteur|detector|locat|standort|stelle`)
	nameWords    = regexp.MustCompile(`(?i)name|descr|label|title|nom|naam|bezeichn`)
)

// Hints reports whether the name of a file or a column speaks of stations.
func Hints(name string) bool { return stationWords.MatchString(name) }

// labelColumn returns the column that tells most stations apart in words, or -1. Its name counts too.
func (l *List) labelColumn() int {
	best, highest := -1, len(l.Stations)/2
	for column, name := range l.Columns {
		distinct := map[string]bool{}
		for _, s := range l.Stations {
			if isReadable(s.Cells[column]) {
				distinct[s.Cells[column]] = true
			}
		}
		score := len(distinct)
		if nameWords.MatchString(name) {
			score *= 3
		} else if Hints(name) {
			score *= 2
		}
		if score > highest {
			best, highest = column, score
		}
	}
	return best
}

// isReadable tells "5th Avenue" and "Alexanderplatz" from codes, links and lists.
func isReadable(value string) bool {
	isCode := !strings.Contains(value, " ") && strings.ContainsAny(value, "0123456789_:")
	return strings.ContainsFunc(value, unicode.IsLetter) && !isCode && !strings.ContainsAny(value[:1], "[{")
}
