package columns

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/coords"
	"github.com/throng/throng/read/internal/scalar"
)

func (f *finder) findOptional() {
	named := &f.choices.Named
	for to := Box; to < Fields; to++ {
		if named[to] != "" && named[to] != None {
			f.Column[to] = f.require(namings[to].option, named[to])
		}
	}
	f.CountChosen = named[Count] != ""
	f.enterRecord()
	for to := Box; to < Fields; to++ {
		if named[to] != "" || f.takePreset(to) || f.sample.Complete {
			continue
		}
		columns, _ := f.best(func(column int) int {
			return scoreIf(to != Venue || f.names[column].side() != -f.side, f.names[column].score(to))
		})
		if len(columns) > 0 && f.suits(to, columns[0]) {
			f.Column[to] = columns[0]
		}
	}
	if f.Has(Enclosure) && !f.Has(EnclosureKind) {
		f.Column[EnclosureKind] = f.Column[Enclosure]
	}
	f.MayCount = f.mayCount(Absent)
	if f.Has(Incident) && !f.choices.Unwanted[Incident] {
		f.note(advice.Notef("rows that share their %s count as one incident", scalar.Quote(f.nameOf(Incident))).With("to count every row, give", advice.User.Is(None)))
	}
}

// enterRecord takes the object that holds the time for the record, so that the columns beside
// the time are found by their own names.
func (f *finder) enterRecord() {
	if !f.Has(Time) {
		return
	}
	path := f.names[f.Column[Time]].path
	record := path[:len(path)-1]
	for i := range f.names {
		if n := &f.names[i]; len(n.path) > len(record) && slices.Equal(n.path[:len(record)], record) {
			n.outside = max(n.outside, len(record))
		}
	}
}

// suits checks a column that was found by its name alone.
func (f *finder) suits(to Field, column int) bool {
	anyValue := func(test func(value []byte) bool) bool { return f.anyValue(column, test) }
	if (to == User || to == ID || to == Incident) && f.repeatsCoordinate(column) {
		f.note(advice.Notef("%s only repeats a coordinate, so it was not taken for the %s", scalar.Quote(f.sample.Names[column]), to))
		return false
	}
	switch to {
	case Enclosure: // only snscrape writes "fullName"
		return strings.HasSuffix(f.sample.Names[column], "fullName") || anyValue(func(value []byte) bool { return bytes.Contains(value, []byte("fullName")) })
	case EnclosureKind:
		return f.Has(Enclosure)
	case Source: // in tweets it names the author's app, not a feed
		return !anyValue(func(value []byte) bool {
			return bytes.HasPrefix(value, []byte("<a ")) || bytes.HasPrefix(value, []byte("Twitter for "))
		})
	case Category:
		// Beside a text, "type" says what kind of post it is; "_type" is a store's own.
		kindOfPost := f.Has(Text) && strings.HasSuffix(f.names[column].joined, "type") && f.names[column].score(Category) <= parseName("type").score(Category)
		if f.Has(Tags) || f.choices.Named[Tags] == None || kindOfPost || f.sample.Names[column] == "_type" {
			return false
		}
		return anyValue(func(value []byte) bool {
			return bytes.ContainsFunc(value, unicode.IsLetter) && string(value) != "Feature"
		})
	case Venue: // names, of which the first rows may have none, and not numbers
		isName := func(value []byte) bool { return bytes.ContainsFunc(value, unicode.IsLetter) }
		return anyValue(isName) || !anyValue(func(value []byte) bool { return !scalar.IsMissing(value) })
	case Incident:
		return !f.Has(User) && f.choices.Named[User] != None
	case Count:
		return f.suitsCount(column)
	}
	return true
}

// repeatsCoordinate reports whether a column of numbers has the digits of the latitude or the longitude.
func (f *finder) repeatsCoordinate(column int) bool {
	const enough, shortest, precision = 20, 5, 2e-5 // either may be rounded
	digits := func(number float64) float64 {
		return math.Abs(number) / math.Pow(10, math.Floor(math.Log10(math.Abs(number))))
	}
	return slices.ContainsFunc(f.Column[Lat:Box], func(coordinate int) bool {
		if coordinate == Absent {
			return false
		}
		values, same := f.sample.Values(column), 0
		values = values[:min(len(values), enough)]
		for row, value := range values {
			number, ok := scalar.Number(scalar.Bare(value))
			if !ok || len(value) < shortest {
				continue
			}
			place := f.sample.Values(coordinate)[row]
			point, _ := coords.ParsePoint(place, coords.LatFirst)
			degrees, _ := scalar.Number(place)
			same += scoreIf(slices.ContainsFunc([]float64{degrees, point.Lat, point.Lon}, func(d float64) bool {
				return math.Abs(digits(d)/digits(number)-1) < precision
			}), 1)
		}
		return 2*same > len(values)
	})
}
