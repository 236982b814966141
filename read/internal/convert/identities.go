package convert

import (
	"bytes"

	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

// added makes room in a column for the rows that were kept, and returns that room.
func (c *Converter) added(column *[]uint64) []uint64 {
	*column = table.Extended(*column, len(c.kept))
	return (*column)[len(*column)-len(c.kept):]
}

func (c *Converter) readIdentities() {
	p, plan := c.part, c.plan
	if column := plan.Column[columns.ID]; column != columns.Absent {
		c.readIDs(c.added(&p.ID), c.Column(column))
	}
	if column := max(plan.Column[columns.User], plan.Column[columns.Incident]); column != columns.Absent {
		c.readAuthors(c.added(&p.Author), c.Column(column))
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
	if plan.Has(columns.Venue) {
		p.Venue = append(p.Venue, c.numbered(columns.Venue, &c.venues)...)
	}
}

func (c *Converter) readIDs(ids []uint64, cells table.Column) {
	if stored := c.IDs; stored != nil {
		for to, row := range c.kept {
			ids[to] = scalar.HashInteger(stored[row])
		}
		return
	}
	for to, row := range c.kept {
		ids[to] = scalar.HashID(cells.At(row))
	}
}

func (c *Converter) readAuthors(authors []uint64, cells table.Column) {
	if stored := c.Authors; stored != nil {
		for to, row := range c.kept {
			authors[to] = stored[row]
		}
		return
	}
	for to, row := range c.kept {
		authors[to] = scalar.HashName(cells.At(row))
	}
}

// numbered returns the number of each kept row's name in a field.
func (c *Converter) numbered(f columns.Field, names *speller) []int32 {
	c.words = c.words[:0]
	for _, i := range c.kept {
		name := bytes.TrimSpace(c.cell(i, f))
		if f == columns.Venue && (scalar.IsMissing(name) || len(name) > post.MaxTagBytes) {
			name = nil
		}
		c.words = append(c.words, name)
	}
	return names.lookUp(c.words)
}
