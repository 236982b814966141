// Package convert turns batches of cells into posts, as a plan says, and accounts for the rows that are none.
package convert

import (
	"bytes"
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
	"github.com/throng/throng/read/internal/timeparse"
)

// MaxSources is the most feeds that the posts may come from.
const MaxSources = 1000

// Job is what all the converters of one table share.
type Job struct {
	Plan                  *columns.Plan
	Tags, Sources, Venues *Vocabulary
	// WithTags, WithText and WithUntaggedText say what to keep of the words, and WithRaw that rows keep their text.
	WithTags, WithText, WithoutHashtags, WithUntaggedText, WithRaw bool
	WithVenues                                                     bool
}

// Converter turns batches of cells into posts, a column at a time. It belongs to one goroutine.
type Converter struct {
	table.Worker
	job     Job
	plan    *columns.Plan
	part    *Part
	parser  timeparse.Parser
	tags    speller
	sources speller
	venues  speller

	kept     []int // the rows of the batch that have no fault
	words    [][]byte
	wordEnds []int
	bare     []byte

	melter    melter
	sites     map[string]site // by the values that have been met in this table
	rowVenues []int32
}

// Convert runs work, which passes batches through the converter's worker, and puts their posts in part.
func (c *Converter) Convert(ctx context.Context, job Job, part *Part, work func() error) error {
	part.reset()
	if c.job.Plan != job.Plan {
		c.sites = nil
	}
	c.job, c.plan, c.part, c.parser = job, job.Plan, part, timeparse.Parser{Format: job.Plan.TimeFormat}
	c.tags.use(job.Tags)
	c.sources.use(job.Sources)
	c.venues.use(job.Venues)
	c.Lines, c.InvalidLine = 0, 0
	c.Flush = func() error { return cmp.Or(c.flush(), ctx.Err()) }
	if job.Plan.Wide != nil {
		c.plan, c.melter.shared = job.Plan.Long()
		c.Flush = func() error { return cmp.Or(c.flushWide(), ctx.Err()) }
	}
	err := work()
	part.Seen = c.parser.Seen
	return err
}

// flush appends the batch to the part, and empties it.
func (c *Converter) flush() error {
	p, n := c.part, len(c.Rows)
	start := p.Len()
	if c.job.WithRaw && start == 0 {
		p.Raws.Items = make([]byte, 0, len(c.Data))
	}
	p.Time, p.Lat, p.Lon = table.Extended(p.Time, n), table.Extended(p.Lat, n), table.Extended(p.Lon, n)
	p.Flags, p.Swaps = table.Extended(p.Flags, n), table.Extended(p.Swaps, n)

	c.filter()
	if !c.plan.IsList {
		c.readTimes(p.Time[start:], p.Flags[start:], p.Swaps[start:])
	}
	if c.plan.Key == nil {
		c.readPlaces(p.Lat[start:], p.Lon[start:], p.Flags[start:])
	} else if err := c.readStations(p.Lat[start:], p.Lon[start:]); err != nil {
		return err
	}
	c.readFlag(columns.Coarse, post.Coarse, p.Flags[start:])
	c.readFlag(columns.Undercounted, post.Undercounted, p.Flags[start:])
	if c.plan.Has(columns.Count) {
		p.Weight = table.Extended(p.Weight, n)
		c.readCounts(p.Weight[start:])
	}
	c.sift(start)
	c.readIdentities()
	c.readEnclosures()
	if c.plan.IsList {
		c.readKeys()
	} else if c.plan.Key != nil && c.job.WithVenues {
		c.nameStations()
	}
	err := c.readWords()
	c.Rows, c.Cells = c.Rows[:0], c.Cells[:0]
	return err
}

// cell returns a row's cell for a field that the plan has.
func (c *Converter) cell(row int, f columns.Field) []byte { return c.Cell(row, c.plan.Column[f]) }

func (c *Converter) filter() {
	for _, filter := range c.plan.Where {
		for i := range c.Rows {
			if c.Rows[i].Fault == 0 && !filter.Keeps(c.Cell(i, filter.Column)) {
				c.Rows[i].Fault = post.NotMatched
			}
		}
	}
}

// readFlag sets a flag where its column, if there is one, says true or 1.
func (c *Converter) readFlag(f columns.Field, flag post.Flag, flags []post.Flag) {
	if !c.plan.Has(f) {
		return
	}
	for i := range c.Rows {
		if value := scalar.Bare(c.cell(i, f)); string(value) == "1" || bytes.EqualFold(value, []byte("true")) {
			flags[i] |= flag
		}
	}
}

func (c *Converter) readCounts(weights []uint32) {
	for i := range c.Rows {
		cell := c.cell(i, columns.Count)
		if n, ok := scalar.Whole(cell); ok && n > 0 && n <= scalar.MaxCount {
			weights[i] = uint32(n)
		} else if !c.plan.CountChosen && scalar.IsMissing(cell) {
			weights[i] = 1
		} else if c.Rows[i].Fault == 0 {
			weights[i], c.Rows[i].Fault = scalar.Count(cell, c.plan.DecimalMark)
		}
	}
}

// sift accounts for the faulty rows, and closes the gaps that they leave in the part.
func (c *Converter) sift(start int) {
	p, kept := c.part, c.kept[:0]
	nextLine, step := int32(-1), int32(1)
	if c.job.Plan.Wide != nil {
		step = 0
	}
	rows, withRaw := c.Rows, c.job.WithRaw
	for i := range rows {
		r := &rows[i]
		if r.Fault != 0 {
			c.skip(i)
			continue
		}
		if r.Line != nextLine {
			p.Marks = append(p.Marks, LineMark{Row: int32(start + len(kept)), Line: uint32(r.Line)})
		}
		if withRaw {
			p.Raws.Add(c.Text(r.Raw)...)
		}
		kept, nextLine = append(kept, i), r.Line+step
	}
	c.kept = kept
	if len(kept) < len(c.Rows) {
		p.Time, p.Lat, p.Lon = packed(p.Time, start, kept), packed(p.Lat, start, kept), packed(p.Lon, start, kept)
		p.Flags, p.Weight, p.Swaps = packed(p.Flags, start, kept), packed(p.Weight, start, kept), packed(p.Swaps, start, kept)
		p.ClockNumbers = packed(p.ClockNumbers, start, kept)
	}
}

func packed[T any](column []T, start int, kept []int) []T {
	if len(column) == 0 {
		return column
	}
	for to, from := range kept {
		column[start+to] = column[start+from]
	}
	return column[:start+len(kept)]
}

func (c *Converter) skip(i int) {
	r := c.Rows[i]
	c.part.Skipped[r.Fault]++
	if c.part.Skipped[r.Fault] > 1 && !c.job.WithRaw {
		return
	}
	s := Skip{Line: int(r.Line), Reason: r.Fault, Value: c.faultyCells(i)}
	if c.job.WithRaw {
		s.Raw = string(c.Text(r.Raw))
	}
	c.part.Skips = append(c.part.Skips, s)
}

func (c *Converter) faultyCells(i int) string {
	var from, to columns.Field
	switch c.Rows[i].Fault {
	case post.NoTime, post.BadTime, post.StrayYear:
		if c.Times != nil && c.Times[i] != scalar.NoValue {
			return time.Unix(c.Times[i], 0).UTC().Format(time.DateTime)
		} else if c.Times != nil {
			return ""
		}
		from, to = columns.Time, columns.Lat
	case post.NoPlace, post.ZeroPlace, post.BadPlace, post.PlaceOutOfRange:
		if c.Lat != nil {
			return spell(geo.Point{Lat: c.Lat[i], Lon: c.Lon[i]})
		}
		from, to = columns.Lat, columns.Box
	case post.UnknownStation:
		from, to = columns.Station, columns.Station+1
	case post.BadCount:
		from, to = columns.Count, columns.Count+1
	}
	var cells []string
	for f := from; f < to; f++ {
		if !c.plan.Has(f) {
			continue
		}
		text := string(c.cell(i, f))
		if point, fault := c.plan.ParsePoint([]byte(text), c.plan.Order); f == columns.Point && fault == 0 {
			text = spell(point) // it may be binary
		}
		cells = append(cells, text)
	}
	return strings.TrimSpace(strings.Join(cells, " "))
}

func spell(p geo.Point) string {
	return strconv.FormatFloat(p.Lat, 'f', -1, 64) + " " + strconv.FormatFloat(p.Lon, 'f', -1, 64)
}
