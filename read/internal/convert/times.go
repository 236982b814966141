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
	rows := c.Rows
	times, flags, swaps = times[:len(rows)], flags[:len(rows)], swaps[:len(rows)]
	if c.Times != nil {
		c.copyTimes(times, flags)
		clear(swaps)
	}
	cells := c.Column(plan.Column[columns.Time])
	for i := 0; i < len(rows) && (c.Times == nil || !plain); i++ {
		r := &rows[i]
		var s timeparse.Stamp
		switch {
		case r.Fault != 0:
			continue
		case c.Times != nil:
			s.Unix, s.Flags = times[i], flags[i]
		case plain || !plan.Has(columns.Month):
			s, r.Fault = c.parser.Parse(cells.At(i))
		default:
			s, r.Fault = c.parser.Date(cells.At(i), c.cell(i, columns.Month), c.cell(i, columns.Day))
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

// copyTimes takes times that are stored as numbers.
func (c *Converter) copyTimes(times []int64, flags []post.Flag) {
	c.parser.Seen.AddTyped(len(times))
	copy(times, c.Times)
	stored := c.TimeFlags
	for i, unix := range times {
		flags[i] = stored
		if fault := timeparse.Fault(unix); fault != 0 && c.Rows[i].Fault == 0 {
			c.Rows[i].Fault = fault
			if unix == scalar.NoValue {
				c.Rows[i].Fault = post.NoTime
			}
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
