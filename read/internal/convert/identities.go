package convert

import (
	"bytes"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

// fill appends a value to a column for each row that was kept.
func fill[T any](column []T, kept []int, value func(row int) T) []T {
	column = table.Extended(column, len(kept))
	added := column[len(column)-len(kept):]
	for to, row := range kept {
		added[to] = value(row)
	}
	return column
}

func (c *Converter) readIdentities() {
	p, plan := c.part, c.plan
	switch column := plan.Column[columns.ID]; {
	case column == columns.Absent:
	case c.IDs != nil:
		p.ID = fill(p.ID, c.kept, func(row int) uint64 { return scalar.HashInteger(c.IDs[row]) })
	default:
		p.ID = fill(p.ID, c.kept, func(row int) uint64 { return scalar.HashID(c.Cell(row, column)) })
	}
	switch column := max(plan.Column[columns.User], plan.Column[columns.Incident]); {
	case column == columns.Absent:
	case c.Authors != nil:
		p.Author = fill(p.Author, c.kept, func(row int) uint64 { return c.Authors[row] })
	default:
		p.Author = fill(p.Author, c.kept, func(row int) uint64 { return scalar.HashName(c.Cell(row, column)) })
	}
	if plan.Has(columns.Incident) {
		for at := p.Len() - len(c.kept); at < p.Len(); at++ {
			p.Flags[at] |= post.Incident
		}
	}
	if plan.Has(columns.Source) {
		for _, id := range c.numbered(columns.Source, &c.sources) {
			p.Source = append(p.Source, uint16(min(id, MaxSources+1)))
		}
	}
}

// numbered returns the number of each kept row's name in a field.
func (c *Converter) numbered(f columns.Field, names *speller) []int32 {
	c.words = c.words[:0]
	for _, i := range c.kept {
		c.words = append(c.words, bytes.TrimSpace(c.cell(i, f)))
	}
	return names.lookUp(c.words)
}
