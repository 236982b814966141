package jsonrows

import (
	"bytes"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/table"
)

// sample treats each path to a value in the first records as a column.
type sample struct {
	columns.Sample
	getters []getter
	keys    map[int]string // of the columns at the top level
	records []*fastjson.Value
	known   map[string]bool
}

func sampleOf(head []byte, rows []table.Span) (*sample, error) {
	s := &sample{known: map[string]bool{}, keys: map[int]string{}}
	for _, row := range rows {
		record, err := parseRecord(new(fastjson.Parser), head[row.From:row.To])
		if err != nil {
			return nil, table.OnLine(bytes.Count(head[:row.From], []byte("\n")), err)
		}
		if record != nil && record.Type() == fastjson.TypeObject {
			s.records = append(s.records, record)
			s.addPaths(record, nil, make([]byte, 0, 64))
		}
		if row.To-rows[0].From > 8*table.PieceBytes {
			break
		}
	}
	switch {
	case len(rows) == 0:
		return nil, table.ErrNoRows
	case len(s.records) == 0:
		return nil, table.OnLine(bytes.Count(head[:rows[0].From], []byte("\n")), table.Errorf(table.ErrFormat, "the records are not valid JSON objects"))
	}
	s.Values = func(column int) [][]byte { return s.cells(s.getters[column]) }
	return s, nil
}

func (s *sample) cells(get getter) [][]byte {
	values := make([][]byte, len(s.records))
	for i, record := range s.records {
		values[i] = get(nil, record, new(page))
	}
	return values
}

func (s *sample) addPaths(object *fastjson.Value, path []string, name []byte) {
	const deepest = 6
	object.GetObject().Visit(func(key []byte, value *fastjson.Value) {
		name := append(name, key...)
		if value.Type() == fastjson.TypeObject && len(path) < deepest {
			s.addPaths(value, append(path, string(key)), append(name, '.'))
		} else if !s.known[string(name)] && value.Type() != fastjson.TypeNull && len(s.Names) < table.MaxColumns {
			s.addPath(append(slices.Clone(path), string(key))...)
		}
	})
}

func (s *sample) addPath(path ...string) int {
	column := s.add(strings.Join(path, "."), at(path))
	if len(path) == 1 {
		s.keys[column] = path[0]
	}
	return column
}

func (s *sample) add(name string, column getter) int {
	s.known[name] = true
	s.Names, s.getters = append(s.Names, name), append(s.getters, column)
	return len(s.Names) - 1
}

// addChosen adds the paths that the user names and the records have, such as "position.0".
func (s *sample) addChosen(choices *columns.Choices) {
	for _, name := range choices.Mentioned() {
		if !slices.Contains(s.Names, name) && len(slices.Concat(s.cells(dotted(name))...)) > 0 {
			s.add(name, dotted(name))
		}
	}
}

// addLatecomers looks for the optional fields under their own names in later records,
// since JSON leaves out what a record does not have.
func (s *sample) addLatecomers(p *columns.Plan, choices *columns.Choices) {
	for _, to := range []columns.Field{columns.Coarse, columns.Undercounted, columns.ID, columns.User, columns.Text, columns.Tags, columns.Source, columns.Venue, columns.Count} {
		name := to.String()
		seen := slices.ContainsFunc(s.Names, func(known string) bool { return known == name || strings.HasPrefix(known, name+".") })
		open := p.Chosen[name] == "" && choices.Named[to] == "" && !choices.Unwanted[to]
		if open && !seen && (to != columns.Count || p.MayCount) {
			p.Column[to] = s.addPath(name)
		}
	}
}

// plan takes the records as pages if their lists hold posts, and otherwise as posts.
func (j *decoder) plan(head []byte, records []table.Span, limit int, choices *columns.Choices) (*table.Table, error) {
	records = records[:min(len(records), limit)]
	var rows []table.Span
	for _, record := range records {
		if len(rows) < limit {
			rows = rowsOf(rows, head, record)
		}
	}
	paged := *j
	paged.paged = len(rows) == 0 || !slices.Equal(rows, records[:min(len(rows), len(records))])
	t, err := paged.planRows(head, rows[:min(len(rows), limit)], choices)
	if paged.paged && (err != nil || t.Plan.ByValues) {
		if plain, plainErr := j.planRows(head, records, choices); plainErr == nil && !plain.Plan.ByValues {
			return plain, nil
		}
	}
	*j = paged
	return t, err
}

func (j *decoder) planRows(head []byte, rows []table.Span, choices *columns.Choices) (*table.Table, error) {
	s, err := sampleOf(head, rows)
	if err != nil {
		return nil, err
	}
	t := &table.Table{Format: "JSON", Header: []string{"record"}, Split: func(raw []byte) []string { return []string{string(raw)} }}
	if j.lines {
		t.Format = "JSON Lines"
	}
	if at := slices.IndexFunc(platforms, func(p platform) bool { return p.matches(s) }); at >= 0 {
		t.Format, t.Sparse = platforms[at].name, platforms[at].complete
		s.adopt(platforms[at], head)
	}
	if choices.ListsStations {
		s.adoptList(head)
	}
	s.addChosen(choices)
	t.Plan, err = columns.Find(s.Sample, choices)
	if err != nil {
		return nil, err
	}
	if t.Plan.Wide != nil {
		s.addLateStations(t.Plan)
	} else if !s.Complete && !t.Plan.IsList {
		s.addLatecomers(t.Plan, choices)
	}
	for _, column := range t.Plan.Narrow() {
		j.getters, j.keys = append(j.getters, s.getters[column]), append(j.keys, s.keys[column])
	}
	if slices.Contains(j.keys, "") {
		j.keys = nil
	}
	return t, nil
}
