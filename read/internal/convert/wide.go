package convert

import (
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
)

// melter turns a table with a column for each station into one with a row for each station and time.
type melter struct {
	shared   []int        // the columns that all the stations of a row have in common
	headings []table.Span // the stations' names, in the batch's data
	long     table.Batch
}

// flushWide passes a wide batch through flush as long ones.
func (c *Converter) flushWide() error {
	m, wide, stations := &c.melter, c.Batch, c.job.Plan.Wide
	c.Batch = table.Batch{Data: wide.Data, Width: len(m.shared) + 2, Cells: m.long.Cells, Rows: m.long.Rows, TimeFlags: wide.TimeFlags}
	m.headings = m.headings[:0]
	for _, station := range stations {
		from := len(c.Data)
		c.Data = append(c.Data, station.Name...)
		m.headings = append(m.headings, c.Since(from))
	}
	for i, row := range wide.Rows {
		cells := wide.Cells[i*wide.Width:]
		for s, station := range stations {
			if row.Fault == 0 && isNoReading(wide.Text(cells[station.Column])) {
				continue
			}
			long := c.AddRow(row)
			for to, from := range m.shared {
				long[to] = cells[from]
			}
			long[c.plan.Column[columns.Station]], long[c.plan.Column[columns.Count]] = m.headings[s], cells[station.Column]
			if wide.Times != nil {
				c.Times = append(c.Times, wide.Times[i])
			}
			if row.Fault == post.Malformed { // which stations it has is not known, so it counts once
				break
			}
			if c.job.WithRaw { // a copy of the wide row for each would grow with the square of the stations
				c.JoinCells(len(c.Rows) - 1)
			}
		}
		if c.Full() || i == len(wide.Rows)-1 {
			if err := c.flush(); err != nil {
				return err
			}
			c.Times = c.Times[:0]
		}
	}
	m.long, c.Batch = c.Batch, wide
	c.Data, c.Rows, c.Cells = m.long.Data[:len(wide.Data)], c.Rows[:0], c.Cells[:0]
	return nil
}

// isNoReading recognises an empty cell, and the negative numbers that stand for one.
func isNoReading(cell []byte) bool {
	if len(cell) > 0 && scalar.IsDigit(cell[0]) {
		return false
	}
	cell = scalar.Bare(cell)
	number, _ := scalar.Number(cell)
	return number < 0 || scalar.IsMissing(cell)
}
