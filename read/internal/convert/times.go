package convert

import (
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

func (c *Converter) readTimes(times []int64, flags []post.Flag, swaps []int32) {
	plan := c.plan
	plain := !plan.Has(columns.Month) && !plan.Has(columns.Clock) && !plan.Has(columns.HalfDay) && !plan.InUTC && !plan.IgnoreOffsets
	if c.Times != nil {
		c.parser.Seen.AddTyped(len(c.Rows))
	}
	column := plan.Column[columns.Time]
	for i := range c.Rows {
		r := &c.Rows[i]
		var s timeparse.Stamp
		switch {
		case r.Fault != 0:
			continue
		case c.Times != nil && c.Times[i] == scalar.NoValue:
			r.Fault = post.NoTime
		case c.Times != nil:
			s.Unix, s.Flags, r.Fault = c.Times[i], c.TimeFlags, timeparse.Fault(c.Times[i])
		case plain || !plan.Has(columns.Month):
			s, r.Fault = c.parser.Parse(c.Cell(i, column))
		default:
			s, r.Fault = c.parser.Date(c.Cell(i, column), c.cell(i, columns.Month), c.cell(i, columns.Day))
		}
		if !plain && r.Fault == 0 {
			s, r.Fault = c.finishTime(s, i)
		}
		times[i], flags[i], swaps[i] = s.Unix, s.Flags, s.Swap
	}
	if plan.HasClockNumbers() {
		for i := range c.Rows {
			c.part.ClockNumbers = append(c.part.ClockNumbers, timeparse.ClockNumber(c.cell(i, columns.Clock)))
		}
	}
}

// finishTime adds the time of day from other columns, and applies what is known of the zone.
func (c *Converter) finishTime(s timeparse.Stamp, i int) (timeparse.Stamp, post.Reason) {
	s, fault := c.plan.AddTimeOfDay(&c.parser, s, func(f columns.Field) []byte { return c.cell(i, f) })
	switch {
	case c.plan.IgnoreOffsets && s.Flags&post.WallClock == 0:
		s = s.AsWritten()
		c.part.Offsets++
	case c.plan.InUTC && s.Flags&post.DateOnly == 0:
		s.Flags &^= post.WallClock
	}
	return s, fault
}
