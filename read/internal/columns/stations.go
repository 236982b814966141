package columns

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/stations"
	"github.com/throng/throng/read/internal/timeparse"
)

// This file plans the tables whose places are in a list of stations, and those lists themselves.

// OrStations is the way out for rows with times and no coordinates.
var OrStations = advice.Note{}.With("if they name stations, zones or stops, give a file of their places with", advice.Stations.Is(""))

// findList plans a list of stations: a place, and any other column as a key.
func (f *finder) findList() (*Plan, error) {
	probe := newFinder(f.sample, f.choices)
	probe.findTime()
	f.IsList, f.Dated = true, probe.Has(Time) && !probe.ByValues
	f.findPlace()
	if f.stuck {
		return nil, &MissingError{Questions: f.Questions, NoPosts: true}
	}
	for to := range Fields {
		if f.Has(to) {
			f.Chosen[to.String()] = f.nameOf(to)
		}
	}
	for column, name := range f.sample.Names {
		if !slices.Contains(f.Column[:], column) {
			f.Keys = append(f.Keys, Heading{column, name})
		}
	}
	return f.Plan, nil
}

// findStations reports whether it has settled the places: by a column that names stations, by a
// column for each station, or by a question.
func (f *finder) findStations() bool {
	if f.choices.Stations == nil || !f.Has(Time) || f.isFalseHeader() {
		return false
	}
	keys := f.choices.Stations()
	if len(keys) == 0 {
		return false
	}
	if venue := f.choices.Named[Venue]; f.side == atStart && parseName(venue).side() == atEnd { // the time follows
		*f = *newFinder(f.sample, f.choices)
		f.side = atEnd
		f.findTime()
	}
	wide, long := f.matchHeader(keys), f.matchColumns(keys)
	switch {
	case len(wide) > 0 && (wide[0].distinct > 1 || len(long) == 0):
		f.takeWide(wide)
	case len(long) > 0:
		f.takeLong(long)
	case keys[0].Trust == stations.Given && len(f.names) > 1 && len(f.sample.Values(f.Column[Time])) == 0: // an empty file among others
		f.Column[Station], f.Key = f.Column[Time], keys[0]
	case keys[0].Trust == stations.Given:
		f.giveUp(advice.Notef("neither the names nor the first values of %s are stations of %s, which has such as %s",
			scalar.QuoteAll(f.sample.Names), keys[0].File, scalar.QuoteAll(keys[0].Stations[0].Cells)).With("if a column does name them, give it with", advice.Venue.Is("")))
	default:
		return false
	}
	return true
}

// isFalseHeader recognises a row of data that is being tried as the header, or a title, below which the times start with a name.
func (f *finder) isFalseHeader() bool {
	parser := timeparse.Parser{Format: f.TimeFormat}
	if _, fault := parser.Parse([]byte(f.nameOf(Time))); fault == 0 {
		return true
	}
	values := f.sample.Values(f.Column[Time])
	first := slices.IndexFunc(values, func(value []byte) bool { return len(value) > 0 })
	if first < 0 || f.names[f.Column[Time]].score(Time) > scoreWord || f.Has(Month) {
		return false
	}
	_, fault := parser.Parse(values[first])
	return fault != 0
}

// takeLong takes the likeliest column on the wanted side of a trip, and asks if another names other stations.
func (f *finder) takeLong(columns [][]pairing) {
	var answers []string
	var distinct [][]pairing
	for _, pairings := range columns {
		p, best := pairings[0], columns[0][0]
		isTwin := slices.ContainsFunc(distinct, func(known []pairing) bool { return f.sameSide(p, known[0]) && p.agrees(known[0]) })
		if p.evidence() == best.evidence() && 2*p.rows >= best.rows && !isTwin {
			answers, distinct = append(answers, f.sample.Names[p.column]), append(distinct, pairings)
		}
	}
	chosen := f.settleKey(distinct[f.choose("station", advice.Venue, answers)])
	f.Column[Station], f.Key = chosen.column, chosen.key
}

func (f *finder) sameSide(a, b pairing) bool {
	return f.names[a.column].side() == f.names[b.column].side()
}

// takeWide plans the table anew without the stations' columns, whose names and counts could pass for anything.
func (f *finder) takeWide(pairings []pairing) {
	found, rest, values := pairings[0].found, f.sample, f.sample.Values
	blank := make([][]byte, len(values(f.Column[Time])))
	rest.Complete = true
	rest.Values = func(column int) [][]byte {
		if found[column].Station != nil {
			return blank
		}
		return values(column)
	}
	*f = *newFinder(rest, f.choices)
	for column, heading := range rest.Names {
		if found[column].Station != nil {
			f.Wide, f.names[column] = append(f.Wide, Heading{column, heading}), parseName("")
		}
	}
	f.findTime()
	if f.ByValues && f.Column[Time] == 0 { // the corner of such a table often says what the columns are
		f.ByValues, f.Questions = false, nil
	}
	f.Key = f.settleKey(pairings).key
}

// finishStations tells of the columns of a wide table that play no part.
func (f *finder) finishStations() {
	if f.Key == nil {
		return
	}
	f.CountChosen = true // a station with no count has not counted 1
	if f.Wide == nil {
		return
	}
	used := make([]bool, len(f.names))
	for column := range f.uses() {
		used[*column] = true
	}
	var unused []string
	for column, name := range f.sample.Names {
		if !used[column] && (name != "" || f.mostly(column, isSmallCount)) {
			unused = append(unused, cmp.Or(name, fmt.Sprint("column ", column+1)))
		}
	}
	if len(unused) > 0 {
		f.note(advice.Notef("columns that were not read, since they are no stations of %s: %s", f.Key.File, scalar.QuoteAll(unused)))
	}
	f.Chosen[Count.String()] = "a column for each station"
}

func isSmallCount(value []byte) bool {
	number, ok := scalar.Number(value)
	return ok && number == math.Trunc(number) && number < 50_000
}

// HeadsCounts recognises a header whose stations are numbers: words that name a time come before any digit.
func HeadsCounts(cells []string) bool {
	for column, cell := range cells {
		if slices.ContainsFunc([]byte(cell), scalar.IsDigit) {
			return column > 0 && !slices.ContainsFunc(cells[column:], isNoStationNumber)
		}
		if parseName(cell).score(Time) > scoreWord {
			return true
		}
	}
	return false
}

func isNoStationNumber(cell string) bool {
	_, whole := scalar.Whole([]byte(cell))
	_, fault := new(timeparse.Parser).Parse([]byte(cell))
	return !whole && slices.ContainsFunc([]byte(cell), scalar.IsDigit) || fault == 0 && len(cell) >= len("1000000000")
}
