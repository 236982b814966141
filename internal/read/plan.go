package read

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const absent = -1

// sample is the start of a table, whatever its format.
type sample struct {
	names []string
	// values returns the first cells of a column.
	values func(column int) [][]byte
	// preset holds the columns that the format itself settles.
	preset map[field]int
	// complete says that the format has no columns to look for beyond those.
	complete bool
}

// plan says which column plays which part, and how its cells are written.
type plan struct {
	names  []string
	column [fields]int
	where  []filter

	format      timeFormat
	epochDays   float64
	clockUnit   clockUnit
	order       pairOrder
	decimalMark byte
	// countChosen says that every row must have a count; otherwise a missing one is 1.
	countChosen bool
	notes       []string
}

type filter struct {
	column int
	values []string
}

func (p *plan) has(f field) bool { return p.column[f] != absent }

// finder works out a plan.
type finder struct {
	sample
	*plan
	split []columnName
	// noTags and noUser say that the user wants none, from any column.
	noTags, noUser bool
}

// missingColumnError says that the table lacks a column, so it may be no table of posts at all.
type missingColumnError struct{ error }

// findPlan takes the user's choices, and finds the other columns by their names and values.
func findPlan(s sample, options *Options) (*plan, error) {
	f := finder{sample: s, plan: &plan{names: s.names, epochDays: epochDays1900, decimalMark: '.'}}
	f.format, _ = parseTimeFormat(options.TimeFormat) // checked already
	for i := range f.column {
		f.column[i] = absent
	}
	for _, name := range s.names {
		f.split = append(f.split, splitName(name))
	}
	chosen := options.Columns
	if err := f.findTime(chosen.Time); err != nil {
		return nil, err
	}
	if err := f.findPlace(chosen.Lat, chosen.Lon); err != nil {
		return nil, err
	}
	if err := f.findOptional(chosen); err != nil {
		return nil, err
	}
	f.countChosen = chosen.Count != ""
	return f.plan, f.findFilters(options.Where)
}

// lookUp returns the column that the user means by a name or a position.
func (f *finder) lookUp(flag, choice string) (int, error) {
	names := f.sample.names
	if column := slices.Index(names, choice); column >= 0 {
		return column, nil
	}
	if position, err := strconv.Atoi(choice); err == nil && position >= 1 && position <= len(names) {
		return position - 1, nil
	}
	if column := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, choice) }); column >= 0 {
		return column, nil
	}
	return absent, missingColumnError{fmt.Errorf("--%s: there is no column %s; the columns are %s", flag, quote(choice), quoteAll(names))}
}

// best returns the columns that share the highest score above 0.
func (f *finder) best(score func(column int) int) (columns []int, highest int) {
	for column := range f.split {
		if slices.Contains(f.column[:], column) {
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

// take gives a field the one candidate, and refuses to choose among several.
func (f *finder) take(to field, candidates []int, flag string) error {
	if len(candidates) > 1 {
		names := make([]string, len(candidates))
		for i, column := range candidates {
			names[i] = f.sample.names[column]
		}
		return fmt.Errorf("the %s could be in any of %s; choose with %s", to, quoteAll(names), flag)
	}
	if len(candidates) == 1 {
		f.column[to] = candidates[0]
	}
	return nil
}

func (f *finder) missing(what, flags string) error {
	return missingColumnError{fmt.Errorf("found no column of %s among %s; name it with %s, by position if there is no header",
		what, quoteAll(f.sample.names), flags)}
}

// mostly reports whether most of the column's first values, not counting missing ones, pass a test.
func (f *finder) mostly(column int, test func(value []byte) bool) bool {
	const enough = 20
	passed, tried := 0, 0
	for _, value := range f.values(column) {
		if !isMissing(bare(value)) {
			if tried++; test(value) {
				passed++
			}
			if tried == enough {
				break
			}
		}
	}
	return 2*passed > tried
}

func (f *finder) isPoint(column int) bool {
	return f.mostly(column, func(value []byte) bool {
		_, number := parseNumber(bare(value)) // 40,71 is one number
		_, fault := parsePoint(value, byBrackets)
		return fault == 0 && !number
	})
}

func (f *finder) findPlace(lat, lon string) (err error) {
	for to, choice := range [...]string{fieldLat: lat, fieldLon: lon} {
		if choice != "" {
			if f.column[to], err = f.lookUp(field(to).String(), choice); err != nil {
				return err
			}
		}
	}
	switch one := max(f.column[fieldLat], f.column[fieldLon]); {
	case one == absent && f.takePreset(fieldLat, fieldLon, fieldPoint, fieldBox):
		return nil
	case one == absent:
	case f.column[fieldLat] == f.column[fieldLon]:
		f.takePoint(one, f.split[one].pairOrder())
		return nil
	case lon == "" && f.isPoint(one):
		f.takePoint(one, latFirst)
		return nil
	case lat == "" && f.isPoint(one):
		f.takePoint(one, lonFirst)
		return nil
	}
	return f.guessPlace(lat != "" || lon != "")
}

func (f *finder) takePoint(column int, order pairOrder) {
	f.column[fieldLat], f.column[fieldLon], f.column[fieldPoint], f.order = absent, absent, column, order
}

func (f *finder) takePreset(wanted ...field) (taken bool) {
	for _, to := range wanted {
		if column, ok := f.preset[to]; ok {
			f.column[to], taken = column, true
		}
	}
	return taken
}

func (f *finder) guessPlace(partlyChosen bool) error {
	byName := func(to field) func(int) int {
		return func(column int) int {
			score := f.split[column].score(to)
			if score == scoreBeside || score > 0 && f.isPoint(column) != (to == fieldPoint) {
				return 0
			}
			return score
		}
	}
	lats, latScore := f.best(byName(fieldLat))
	lons, lonScore := f.best(byName(fieldLon))
	points, pointScore := f.best(byName(fieldPoint))
	if !partlyChosen && min(latScore, lonScore) <= scoreLetter && pointScore > 0 {
		if err := f.take(fieldPoint, points, "--lat and --lon"); err != nil {
			return err
		}
		f.order = f.split[points[0]].pairOrder()
		return nil
	}
	for to, candidates := range [...][]int{fieldLat: lats, fieldLon: lons} {
		if len(candidates) > 0 && !f.has(field(to)) {
			if err := f.take(field(to), candidates, "--lat and --lon"); err != nil {
				return err
			}
		}
	}
	if !f.has(fieldLat) || !f.has(fieldLon) || f.column[fieldLat] == f.column[fieldLon] {
		return f.missing("coordinates", "--lat and --lon")
	}
	return nil
}

func (f *finder) findOptional(chosen Columns) (err error) {
	choices := chosen.optional()
	f.noTags, f.noUser = chosen.Tags == "none", chosen.User == "none"
	for to, choice := range choices {
		if choice != "" && choice != "none" {
			if f.column[to], err = f.lookUp(field(to).String(), choice); err != nil {
				return err
			}
		}
	}
	for to := fieldBox; to < fields; to++ {
		if choices[to] != "" || f.has(to) || f.takePreset(to) || f.complete {
			continue
		}
		if columns, _ := f.best(func(column int) int { return f.split[column].score(to) }); len(columns) > 0 && f.suits(to, columns[0]) {
			f.column[to] = columns[0]
		}
	}
	return nil
}

// suits checks a column that was found by its name alone.
func (f *finder) suits(to field, column int) bool {
	switch to {
	case fieldSource: // in tweets it names the author's app, not a feed
		return !slices.ContainsFunc(f.values(column), func(value []byte) bool {
			return bytes.HasPrefix(value, []byte("<a ")) || bytes.HasPrefix(value, []byte("Twitter for "))
		})
	case fieldCategory: // beside a text, "type" says what kind of post it is
		return !f.has(fieldTags) && !f.noTags && (!f.has(fieldText) || f.split[column].joined != "type") &&
			slices.ContainsFunc(f.values(column), func(value []byte) bool {
				return bytes.ContainsFunc(value, unicode.IsLetter) && string(value) != "Feature"
			})
	case fieldIncident:
		return !f.has(fieldUser) && !f.noUser
	case fieldCount: // among other columns it could count anything
		for other := range f.split {
			if other != column && f.split[other].joined != "" && !slices.Contains(f.column[:], other) {
				f.notes = append(f.notes, fmt.Sprintf("each row counts as one post; if the column %s says how many it stands for, give --count %s",
					quote(f.sample.names[column]), f.sample.names[column]))
				return false
			}
		}
	}
	return true
}

func (f *finder) findFilters(conditions []Condition) error {
	for _, condition := range conditions {
		column, err := f.lookUp("where", condition.Column)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(f.where, func(known filter) bool { return known.column == column })
		if at < 0 {
			at, f.where = len(f.where), append(f.where, filter{column: column})
		}
		f.where[at].values = append(f.where[at].values, condition.Value)
	}
	return nil
}

// chosen returns the name of the column in each part.
func (p *plan) chosen() map[string]string {
	columns := map[string]string{}
	for to, column := range p.column {
		if column != absent {
			columns[field(to).String()] = p.names[column]
		}
	}
	return columns
}

// only forgets the columns that load makes needless.
func (p *plan) only(load Load) {
	if load&LoadAuthors == 0 {
		p.column[fieldUser], p.column[fieldIncident] = absent, absent
	}
	if load&(LoadTags|LoadUntaggedText) == 0 {
		p.column[fieldTags], p.column[fieldCategory] = absent, absent
	}
	if load&(LoadTags|LoadUntaggedText|LoadText) == 0 {
		p.column[fieldText] = absent
	}
}

// narrow numbers the columns in use from 0, for formats that can skip the others.
// It returns their former numbers.
func (p *plan) narrow() (used []int) {
	var names []string
	renumber := func(column *int) {
		if *column == absent {
			return
		}
		if !slices.Contains(used, *column) {
			used, names = append(used, *column), append(names, p.names[*column])
		}
		*column = slices.Index(used, *column)
	}
	for to := range p.column {
		renumber(&p.column[to])
	}
	for i := range p.where {
		renumber(&p.where[i].column)
	}
	p.names = names
	return used
}

// quote makes a value from a file short and safe to print.
func quote(text string) string {
	const longest = 60
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strconv.Quote(text)
}

func quoteAll(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
