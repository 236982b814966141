package read

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/valyala/fastjson"
)

var errNoRows = errors.New("there are no rows")

// jsonSample treats each path to a value in the first records as a column.
type jsonSample struct {
	sample
	columns []jsonColumn
	keys    map[int]string // of the columns at the top level
	records []*fastjson.Value
	known   map[string]bool
}

func sampleJSON(head []byte, rows []span) (*jsonSample, error) {
	s := &jsonSample{known: map[string]bool{}, keys: map[int]string{}}
	for _, row := range rows {
		record, err := parseRecord(new(fastjson.Parser), head[row.from:row.to])
		if err != nil {
			return nil, &lineError{bytes.Count(head[:row.from], []byte("\n")), err}
		}
		if record != nil && record.Type() == fastjson.TypeObject {
			s.records = append(s.records, record)
			s.addPaths(record, nil, make([]byte, 0, 64))
		}
		if row.to-rows[0].from > 8*pieceBytes {
			break
		}
	}
	switch {
	case len(rows) == 0:
		return nil, errNoRows
	case len(s.records) == 0:
		return nil, &lineError{bytes.Count(head[:rows[0].from], []byte("\n")), errors.New("the records are not valid JSON objects")}
	}
	s.values = func(column int) [][]byte { return s.cells(s.columns[column]) }
	return s, nil
}

func (s *jsonSample) cells(column jsonColumn) [][]byte {
	var values [][]byte
	for _, record := range s.records {
		if value := column(nil, record, new(page)); len(value) > 0 {
			values = append(values, value)
		}
	}
	return values
}

func (s *jsonSample) addPaths(object *fastjson.Value, path []string, name []byte) {
	const deepest = 6
	object.GetObject().Visit(func(key []byte, value *fastjson.Value) {
		name := append(name, key...)
		if value.Type() == fastjson.TypeObject && len(path) < deepest {
			s.addPaths(value, append(path, string(key)), append(name, '.'))
		} else if !s.known[string(name)] && value.Type() != fastjson.TypeNull && len(s.names) < MaxColumns {
			s.addPath(append(slices.Clone(path), string(key))...)
		}
	})
}

func (s *jsonSample) addPath(path ...string) int {
	column := s.add(strings.Join(path, "."), at(path))
	if len(path) == 1 {
		s.keys[column] = path[0]
	}
	return column
}

func (s *jsonSample) add(name string, column jsonColumn) int {
	s.known[name] = true
	s.names, s.columns = append(s.names, name), append(s.columns, column)
	return len(s.names) - 1
}

// addChosen adds the paths that the user names and the records have, such as "position.0".
func (s *jsonSample) addChosen(options *Options) {
	c := options.Columns
	choices := append(strings.Split(c.Time, "+"), c.Lat, c.Lon, c.User, c.Text, c.Tags, c.ID, c.Source, c.Count)
	for _, condition := range options.Where {
		choices = append(choices, condition.Column)
	}
	for _, choice := range choices {
		if choice != "" && !slices.Contains(s.names, choice) && len(s.cells(dotted(choice))) > 0 {
			s.add(choice, dotted(choice))
		}
	}
}

// addLatecomers looks for the optional fields under their own names in later records,
// since JSON leaves out what a record does not have.
func (s *jsonSample) addLatecomers(p *plan, chosen Columns) {
	choices := chosen.optional()
	allUsed := !slices.ContainsFunc(s.names, func(name string) bool { return !slices.Contains(p.column[:], slices.Index(s.names, name)) })
	for to := fieldCoarse; to <= fieldCount && !s.complete; to++ {
		name := to.String()
		seen := slices.ContainsFunc(s.names, func(known string) bool { return known == name || strings.HasPrefix(known, name+".") })
		if !p.has(to) && choices[to] == "" && !seen && (to != fieldCount || allUsed) {
			p.column[to] = s.addPath(name)
		}
	}
	p.names = s.names
}
