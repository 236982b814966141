package columns

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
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
	anyValue := func(test func(value []byte) bool) bool { return slices.ContainsFunc(f.sample.Values(column), test) }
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

// suitsCount takes a column for counts if the rows are not each one person's post. A name that could
// mean other things must also come with times that are on a grid, as totals are.
func (f *finder) suitsCount(column int) bool {
	name := f.sample.Names[column]
	isCount := func(value []byte) bool {
		_, fault := scalar.Count(value, ',')
		_, other := scalar.Count(value, '.')
		return min(fault, other) == 0
	}
	certain := f.names[column].joined == "count"
	switch {
	case certain && f.usesAllBut(column):
		return true
	case !f.mostly(column, isCount), !certain && !f.timesAreOnGrid():
		return false
	case !f.mayCount(column):
		f.note(advice.Notef("each row counts as one post").With("if "+scalar.Quote(name)+" says how many it stands for, give", advice.Count.Is(name)))
		return false
	}
	f.note(advice.Notef("each row stands for as many posts as its %s says", scalar.Quote(name)).With("to count rows, give", advice.Count.Is(None)))
	return true
}

func (f *finder) mayCount(column int) bool {
	return !f.Has(User) && !f.Has(Text) || f.usesAllBut(column)
}

func (f *finder) usesAllBut(column int) bool {
	for other, n := range f.names {
		if other != column && n.joined != "" && !slices.Contains(f.Column[:], other) {
			return false
		}
	}
	return true
}

func (f *finder) timesAreOnGrid() bool {
	const step = 5 * 60
	if !f.Has(Time) || f.Has(Minute) || f.Has(Clock) && f.ClockUnit != timeparse.Hours {
		return false
	}
	parser := timeparse.Parser{Format: f.TimeFormat}
	return !slices.ContainsFunc(f.sample.Values(f.Column[Time]), func(value []byte) bool {
		s, fault := parser.Parse(value)
		return fault == 0 && s.Unix%step != 0
	})
}
