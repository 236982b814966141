package convert

import (
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/timeparse"
)

func (c *Converter) readTimes(times []int64, flags []post.Flag, swapDays []int16) {
	plan := c.plan
	plain := !plan.Has(columns.Month) && !plan.Has(columns.Clock) && !plan.InUTC && !plan.IgnoreOffsets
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
		times[i], flags[i], swapDays[i] = s.Unix, s.Flags, s.SwapDays
	}
}

// finishTime adds the time of day from other columns, and applies what is known of the zone.
func (c *Converter) finishTime(s timeparse.Stamp, i int) (timeparse.Stamp, post.Reason) {
	var fault post.Reason
	if c.plan.Has(columns.Clock) {
		s, fault = timeparse.AddClock(s, c.cell(i, columns.Clock), c.plan.ClockUnit)
	}
	if c.plan.Has(columns.Minute) && fault == 0 {
		s, fault = timeparse.AddSixtieths(s, c.cell(i, columns.Minute), 60)
	}
	if c.plan.Has(columns.Second) && fault == 0 {
		s, fault = timeparse.AddSixtieths(s, c.cell(i, columns.Second), 1)
	}
	switch {
	case c.plan.IgnoreOffsets && s.Flags&post.WallClock == 0:
		s = s.AsWritten()
		c.part.Offsets++
	case c.plan.InUTC && s.Flags&post.DateOnly == 0:
		s.Flags &^= post.WallClock
	}
	return s, fault
}
