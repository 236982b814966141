package columns

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/coords"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

// MissingError says that a table lacks a column that is needed or was named.
type MissingError struct {
	advice.Questions
	// NoPosts says that nothing in it looks like both times and places.
	NoPosts bool
}

func (e *MissingError) Unwrap() error { return e.Questions }

// finder works out a plan.
type finder struct {
	*Plan
	sample  Sample
	choices *Choices
	names   []name
	// side is the end of a trip to read, and otherEnd the settings that would read the other.
	side     side
	otherEnd []advice.Setting
	// onlyDate says that the date was found by its values, and that no other columns could hold one.
	onlyDate bool
	// stuck says that a question has no likely answer.
	stuck bool
}

// Find takes the user's choices, and finds the other columns by their names and values.
func Find(sample Sample, choices *Choices) (*Plan, error) {
	values := sample.Values
	sample.Values = trimmed(values)
	f := newFinder(sample, choices)
	if choices.ListsStations {
		return f.findList()
	}
	f.findTime()
	if sample.Lengthen != nil && !choices.Small && f.needsMoreRows() {
		sample.Lengthen()
		sample.Values, sample.Lengthen = values, nil
		return Find(sample, choices)
	}
	f.findPlace()
	f.completeTime()
	f.settleClock()
	f.findOptional()
	f.findCounts()
	f.findFullerPlace()
	f.findFilters()
	f.finishStations()
	if sample.Headerless && (f.ByValues || f.stuck) {
		f.Questions = advice.Questions{advice.Notef("there is no header").With(
			fmt.Sprintf("name the columns by position, from 1 to %d, as in", len(sample.Names)), f.Questions.Answers()...)}
	}
	if f.stuck {
		unaided := newFinder(sample, &Choices{TimeFormat: choices.TimeFormat, CRS: choices.CRS, Stations: choices.Stations})
		unaided.findTime()
		unaided.findPlace()
		return nil, &MissingError{Questions: f.Questions, NoPosts: !unaided.Has(Time) || !unaided.hasPlace()}
	}
	if len(f.otherEnd) > 0 && f.side == atStart {
		f.note(advice.Notef("each row has a start and an end, and was read at its start").With("for the end, give", f.otherEnd...))
	}
	for to := range Fields {
		if f.Has(to) {
			f.Chosen[to.String()] = f.nameOf(to)
		}
		if choices.Unwanted[to] {
			f.Column[to] = Absent
		}
	}
	return f.Plan, nil
}

// trimmed takes the space from around values that are text, and remembers them.
func trimmed(values func(column int) [][]byte) func(column int) [][]byte {
	known := map[int][][]byte{}
	return func(column int) [][]byte {
		if _, done := known[column]; !done {
			known[column] = slices.Clone(values(column))
			for i, value := range known[column] {
				if len(value) > 0 && value[0] > 1 { // WKB starts with 0 or 1
					known[column][i] = bytes.TrimSpace(value)
				}
			}
		}
		return known[column]
	}
}

func newFinder(sample Sample, choices *Choices) *finder {
	f := &finder{sample: sample, choices: choices, side: atStart, Plan: &Plan{
		Chosen: map[string]string{}, TimeFormat: choices.TimeFormat, IgnoreOffsets: choices.IgnoreOffsets, DecimalMark: '.',
	}}
	for to := range Fields {
		f.Column[to] = Absent
	}
	for _, text := range sample.Names {
		f.names = append(f.names, parseName(text))
	}
	for _, to := range []Field{Time, Lat, Lon} {
		if choices.Named[to] != "" && f.sideOf(choices.Named[to]) == atEnd {
			f.side = atEnd
		}
	}
	return f
}

// sideOf returns the end of a trip that a choice is about. A stop is one only beside a start: buses and the police make others.
func (f *finder) sideOf(choice string) side {
	stop := parseName(f.split(choice)[0]).joined
	start := strings.Replace(stop, "stop", "start", 1)
	if start != stop && slices.ContainsFunc(f.names, func(n name) bool { return n.joined == start }) {
		return atEnd
	}
	return parseName(choice).side()
}

func (f *finder) nameOf(to Field) string { return f.sample.Names[f.Column[to]] }

func (f *finder) note(note advice.Note) { f.Notes = append(f.Notes, note) }

func (f *finder) ask(question advice.Note) { f.Questions = append(f.Questions, question) }

// giveUp asks a question that the reading cannot go on without.
func (f *finder) giveUp(question advice.Note) {
	f.ask(question)
	f.stuck = true
}

// lookUp returns the column that the user means by a name or a position, or Absent.
func (f *finder) lookUp(choice string) int {
	names := f.sample.Names
	if column := slices.Index(names, choice); column >= 0 {
		return column
	}
	if position, err := strconv.Atoi(choice); err == nil && position >= 1 && position <= len(names) {
		return position - 1
	}
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, choice) })
}

// require is lookUp for a column that must be there.
func (f *finder) require(option advice.Option, choice string) int {
	column := f.lookUp(choice)
	if column == Absent {
		f.giveUp(advice.Notef("there is no column %s among %s", scalar.Quote(choice), scalar.QuoteAll(f.sample.Names)).With("name another with", option.Is("")))
	}
	return column
}

func (f *finder) takePreset(wanted ...Field) (taken bool) {
	for _, to := range wanted {
		if column, ok := f.sample.Preset[to]; ok {
			f.Column[to], taken = column, true
		}
	}
	return taken
}

func (f *finder) isUsed(column int) bool { return slices.Contains(f.Column[:], column) }

// best returns the unused columns that share the highest score above 0.
func (f *finder) best(score func(column int) int) (columns []int, highest int) {
	for column := range f.names {
		if f.isUsed(column) {
			continue
		}
		if s := score(column); s > highest {
			columns, highest = append(columns[:0], column), s
		} else if s == highest && s > 0 {
			columns = append(columns, column)
		}
	}
	return columns, highest
}

// choose returns the index of one of some equally likely answers for an option: that on the
// wanted side of a trip, or else the first that the most rows have, with a question.
func (f *finder) choose(what string, option advice.Option, answers []string) int {
	var wanted, neutral, other []string
	for _, answer := range answers {
		switch f.sideOf(answer) {
		case f.side:
			wanted = append(wanted, answer)
		case -f.side:
			other = append(other, answer)
		default:
			neutral = append(neutral, answer)
		}
	}
	left := slices.Concat(wanted, neutral)
	if len(left) == 0 {
		left = other
	} else if len(other) > 0 {
		f.otherEnd = append(f.otherEnd, option.Is(other[0]))
	}
	chosen := left[0]
	if len(left) > 1 {
		chosen = slices.MaxFunc(left, func(a, b string) int { return f.filledBy(a) - f.filledBy(b) })
		f.ask(advice.Notef("the %s could be in any of %s", what, scalar.QuoteAll(left)).With("choose one, as in", option.Is(chosen)))
	}
	return slices.Index(answers, chosen)
}

// HoldsPost tells a row of data from a header: it has two numbers or a point, and they
// are not just the numbers of the columns.
func HoldsPost(cells []string) bool {
	numbers, timed := 0, false
	for column, cell := range cells {
		if parseName(cell).score(Lat) > scoreWord {
			return false
		}
		if _, fault := coords.Degrees([]byte(cell)); fault == 0 || fault == post.PlaceOutOfRange {
			if n, err := strconv.Atoi(cell); err != nil || n != column && n != column+1 {
				numbers++
			}
		} else if _, fault := coords.ParsePoint([]byte(cell), coords.ByBrackets); fault == 0 {
			numbers += 2
		}
		_, fault := new(timeparse.Parser).Parse([]byte(cell))
		timed = timed || fault == 0
	}
	return numbers >= 2 || timed && len(cells) > 2
}
