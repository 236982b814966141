package read

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
)

// part is what became of one piece of a file.
type part struct {
	post.Posts
	swapDays []int16
	marks    []lineMark
	raws     []string // the text of the rows that were kept, if skips are to be shown

	skipped  [post.Reasons]int
	skips    []skip // all of them if they are to be shown, else the first for each reason
	seen     timeEvidence
	lines    int   // how many the piece has
	progress int64 // how much of all the input had been taken with it
	err      error
}

// lineMark says that a row is on a line, and those after it on the lines that follow.
type lineMark struct {
	row  int32
	line uint32
}

type skip struct {
	line       int
	reason     post.Reason
	value, raw string
}

func (p *part) reset() {
	*p = part{
		Posts: post.Posts{
			Time: p.Time[:0], Lat: p.Lat[:0], Lon: p.Lon[:0], Flags: p.Flags[:0], Weight: p.Weight[:0],
			ID: p.ID[:0], Author: p.Author[:0], Source: p.Source[:0],
			Tags: post.Lists[int32]{Starts: p.Tags.Starts[:0], Items: p.Tags.Items[:0]},
			Text: post.Lists[byte]{Starts: p.Text.Starts[:0], Items: p.Text.Items[:0]},
		},
		swapDays: p.swapDays[:0], marks: p.marks[:0], raws: p.raws[:0], skips: p.skips[:0],
	}
}

// converter turns batches of cells into posts, a column at a time.
type converter struct {
	batch
	plan     *plan
	load     Load
	keepRaw  bool
	part     *part
	parser   timeParser
	tags     speller
	sources  speller
	kept     []int // the rows of the batch that have no fault
	words    [][]byte
	wordEnds []int
}

// flush appends the batch to the part, and empties it.
func (c *converter) flush() error {
	p, n := c.part, len(c.rows)
	start := p.Len()
	p.Time, p.Lat, p.Lon = extended(p.Time, n), extended(p.Lat, n), extended(p.Lon, n)
	p.Flags, p.swapDays = extended(p.Flags, n), extended(p.swapDays, n)

	c.filter()
	c.readTimes(p.Time[start:], p.Flags[start:], p.swapDays[start:])
	c.readPlaces(p.Lat[start:], p.Lon[start:], p.Flags[start:])
	if c.plan.has(fieldCount) {
		p.Weight = extended(p.Weight, n)
		c.readCounts(p.Weight[start:])
	}
	c.sift(start)
	c.readIdentities()
	err := c.readWords()
	c.rows, c.cells = c.rows[:0], c.cells[:0]
	return err
}

func (c *converter) filter() {
	for _, filter := range c.plan.where {
		for i := range c.rows {
			if c.rows[i].fault == 0 && !slices.Contains(filter.values, string(bytes.TrimSpace(c.cell(i, filter.column)))) {
				c.rows[i].fault = post.NotMatched
			}
		}
	}
}

func (c *converter) readTimes(times []int64, flags []post.Flag, swapDays []int16) {
	column, clockColumn := c.plan.column[fieldTime], c.plan.column[fieldClock]
	for i := range c.rows {
		r := &c.rows[i]
		var s stamp
		switch {
		case r.fault != 0:
			continue
		case c.times == nil:
			s, r.fault = c.parser.parse(c.cell(i, column))
		case c.times[i] == noValue:
			r.fault = post.NoTime
		default:
			s.unix, s.flags, r.fault = c.times[i], c.timeFlags, timeFault(c.times[i])
		}
		if clockColumn != absent && r.fault == 0 {
			s, r.fault = addClock(s, c.cell(i, clockColumn), c.plan.clockUnit)
		}
		times[i], flags[i], swapDays[i] = s.unix, s.flags, s.swapDays
	}
	if c.times != nil {
		c.parser.seen.counts[layoutTyped] += len(c.rows)
	}
}

func (c *converter) readPlaces(lats, lons []geo.E7, flags []post.Flag) {
	latColumn, lonColumn := c.plan.column[fieldLat], c.plan.column[fieldLon]
	for i := range c.rows {
		r := &c.rows[i]
		if r.fault != 0 {
			continue
		}
		latFault, lonFault := post.NoPlace, post.NoPlace
		if c.lat != nil {
			lats[i], latFault = toAngle(c.lat[i])
			lons[i], lonFault = toAngle(c.lon[i])
		} else if latColumn != absent {
			lats[i], latFault = parseDegrees(c.cell(i, latColumn))
			lons[i], lonFault = parseDegrees(c.cell(i, lonColumn))
		}
		if r.fault = placeFault(lats[i], lons[i], max(latFault, lonFault)); r.fault != 0 {
			c.readOtherPlace(i, &lats[i], &lons[i], &flags[i])
		}
	}
	if column := c.plan.column[fieldCoarse]; column != absent {
		for i := range c.rows {
			if value := bare(c.cell(i, column)); string(value) == "1" || bytes.EqualFold(value, []byte("true")) {
				flags[i] |= post.Coarse
			}
		}
	}
}

// readOtherPlace falls back on a row's point, and then on its box.
func (c *converter) readOtherPlace(i int, lat, lon *geo.E7, flags *post.Flag) {
	fault := &c.rows[i].fault
	use := func(point geo.Point, unread post.Reason) {
		if unread == 0 {
			*lat, *lon, *fault = toAngles(point)
		} else {
			*fault = max(*fault, unread)
		}
	}
	if column := c.plan.column[fieldPoint]; column != absent && *fault <= post.ZeroPlace {
		use(parsePoint(c.cell(i, column), c.plan.order))
	}
	if column := c.plan.column[fieldBox]; column != absent && *fault != 0 && *fault <= post.ZeroPlace {
		centre, coarse, unread := parseBox(c.cell(i, column))
		if use(centre, unread); coarse {
			*flags |= post.Coarse
		}
	}
}

func (c *converter) readCounts(weights []uint32) {
	for i := range c.rows {
		cell := c.cell(i, c.plan.column[fieldCount])
		if n, ok := wholeNumber(cell); ok && n > 0 && n <= MaxCount {
			weights[i] = uint32(n)
		} else if !c.plan.countChosen && isMissing(cell) {
			weights[i] = 1
		} else if c.rows[i].fault == 0 {
			weights[i], c.rows[i].fault = parseCount(cell, c.plan.decimalMark)
		}
	}
}

// sift accounts for the faulty rows, and closes the gaps that they leave in the part.
func (c *converter) sift(start int) {
	p := c.part
	c.kept = c.kept[:0]
	nextLine := int32(-1)
	for i, r := range c.rows {
		if r.fault != 0 {
			c.skip(i)
			continue
		}
		if r.line != nextLine {
			p.marks = append(p.marks, lineMark{row: int32(start + len(c.kept)), line: uint32(r.line)})
		}
		if nextLine = r.line + 1; c.keepRaw {
			p.raws = append(p.raws, string(c.text(r.raw)))
		}
		c.kept = append(c.kept, i)
	}
	if len(c.kept) < len(c.rows) {
		p.Time, p.Lat, p.Lon = packed(p.Time, start, c.kept), packed(p.Lat, start, c.kept), packed(p.Lon, start, c.kept)
		p.Flags, p.Weight, p.swapDays = packed(p.Flags, start, c.kept), packed(p.Weight, start, c.kept), packed(p.swapDays, start, c.kept)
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

func (c *converter) skip(i int) {
	r := c.rows[i]
	if c.part.skipped[r.fault]++; c.part.skipped[r.fault] == 1 || c.keepRaw {
		s := skip{line: int(r.line), reason: r.fault, value: c.describe(c.plan, i)}
		if c.keepRaw {
			s.raw = string(c.text(r.raw))
		}
		c.part.skips = append(c.part.skips, s)
	}
}

func (c *converter) readIdentities() {
	p := c.part
	if column := c.plan.column[fieldID]; column != absent {
		p.ID = extended(p.ID, len(c.kept))
		ids := p.ID[len(p.ID)-len(c.kept):]
		for to, i := range c.kept {
			if c.ids == nil {
				ids[to] = hashID(c.cell(i, column))
			} else {
				ids[to] = hashInteger(c.ids[i])
			}
		}
	}
	if column := c.plan.column[fieldUser]; column != absent {
		p.Author = extended(p.Author, len(c.kept))
		authors := p.Author[len(p.Author)-len(c.kept):]
		for to, i := range c.kept {
			if c.authors == nil {
				authors[to] = hashAuthor(c.cell(i, column))
			} else {
				authors[to] = c.authors[i]
			}
		}
	}
	if column := c.plan.column[fieldIncident]; column != absent {
		p.Author = extended(p.Author, len(c.kept))
		for to, i := range c.kept {
			at := p.Len() - len(c.kept) + to
			p.Author[at] = hashAuthor(c.cell(i, column))
			p.Flags[at] |= post.Incident
		}
	}
	if column := c.plan.column[fieldSource]; column != absent {
		c.words = c.words[:0]
		for _, i := range c.kept {
			c.words = append(c.words, bytes.TrimSpace(c.cell(i, column)))
		}
		for _, id := range c.sources.lookUp(c.words) {
			p.Source = append(p.Source, uint16(min(id, MaxSources+1)))
		}
	}
}

func (c *converter) readWords() error {
	textColumn := c.plan.column[fieldText]
	if c.load&(LoadTags|LoadUntaggedText) != 0 && (textColumn != absent || c.plan.has(fieldTags) || c.plan.has(fieldCategory)) {
		if err := c.readTags(); err != nil {
			return err
		}
	}
	if c.load&(LoadText|LoadUntaggedText) != 0 && textColumn != absent {
		start := c.part.Len() - len(c.kept)
		for to, i := range c.kept {
			text := c.cell(i, textColumn)
			if c.load&LoadText == 0 && len(c.part.Tags.At(start+to)) > 0 || isMissing(text) {
				text = nil
			}
			c.part.Text.Add(text...)
		}
	}
	return nil
}

func (c *converter) readTags() error {
	c.words, c.wordEnds = c.words[:0], c.wordEnds[:0]
	tagsColumn, textColumn := c.plan.column[fieldTags], c.plan.column[fieldText]
	for _, i := range c.kept {
		start := len(c.words)
		if tagsColumn != absent {
			c.words = appendListedTags(c.words, c.cell(i, tagsColumn))
		}
		if column := c.plan.column[fieldCategory]; column != absent {
			c.words = appendCategory(c.words, c.cell(i, column))
		}
		listed := len(c.words)
		if textColumn != absent {
			c.words = appendHashtags(c.words, c.cell(i, textColumn))
		}
		if max(listed-start, len(c.words)-listed) > MaxTagsPerPost {
			return &lineError{int(c.rows[i].line), fmt.Errorf("a post has more than %d tags, the limit", MaxTagsPerPost)}
		}
		c.wordEnds = append(c.wordEnds, len(c.words))
	}
	ids, start := c.tags.lookUp(c.words), 0
	for _, end := range c.wordEnds {
		addDistinct(&c.part.Tags, ids[start:end])
		start = end
	}
	return nil
}

// addDistinct adds a row of tags, each once.
func addDistinct(tags *post.Lists[int32], ids []int32) {
	if len(tags.Starts) == 0 {
		tags.Starts = append(tags.Starts, 0)
	}
	items, start, seen := tags.Items, len(tags.Items), uint64(0)
	for _, id := range ids {
		bit := uint64(1) << (id & 63)
		if id != noName && (seen&bit == 0 || !slices.Contains(items[start:], id)) {
			items, seen = append(items, id), seen|bit
		}
	}
	tags.Items, tags.Starts = items, append(tags.Starts, uint32(len(items)))
}
