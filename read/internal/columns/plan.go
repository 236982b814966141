// Package columns works out which column of a table plays which part, from names, values and choices.
package columns

import (
	"iter"
	"slices"
	"strings"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/coords"
	"github.com/throng/throng/read/internal/crs"
	"github.com/throng/throng/read/internal/stations"
	"github.com/throng/throng/read/internal/timeparse"
)

// Absent is the column of a field that a table does not have.
const Absent = -1

// Field is a part that a column can play.
type Field int

// The fields. A row must reach all those before Box.
const (
	Time  Field = iota // a whole time, a date, or the year
	Month              // where Time has only the year
	Day
	Clock // the time of day or the hour, where Time has none
	Minute
	Second
	HalfDay // AM or PM
	Lat
	Lon
	Point         // both coordinates in one cell
	Station       // an id or a name, whose place is in a list
	Box           // the box of a place, for posts with no point
	Coarse        // true where the place is only a district or a city
	Undercounted  // true where other rows of the time may be missing
	Enclosure     // a named place, whose corner a scraper gave to posts with no point
	EnclosureKind // "poi" where that place is a venue
	ID
	User
	Text
	Tags
	Source
	Venue
	Category // one tag, whatever spaces it has
	Incident // shared by the rows of one incident
	Count

	Fields
)

func (f Field) String() string { return namings[f].label }

// Sample is the start of a table, whatever its format.
type Sample struct {
	Names []string
	// Values returns the first cells of a column.
	Values func(column int) [][]byte
	// Lengthen, if not nil, makes Values return more rows.
	Lengthen func()
	// Preset holds the columns that the format itself settles, and Order the order of its points.
	Preset map[Field]int
	Order  coords.Order
	// CRS is the coordinate system that the file declares, if any.
	CRS string
	// UsuallyUTC holds the columns whose times have no offset, but by custom are in UTC.
	UsuallyUTC []int
	// Complete says that the format has no columns to look for beyond the presets.
	Complete   bool
	Headerless bool
}

// None is the choice of no column for an optional field.
const None = "none"

// Choices are what the user has said about every table.
type Choices struct {
	// Named holds a name or a position for some fields. That for Time may join several by '+'.
	Named [Fields]string
	// Unwanted marks the fields that are to be found, but not read.
	Unwanted   [Fields]bool
	Where      []Condition
	TimeFormat timeparse.Format
	CRS        string
	// KeepWallClock says that the user knows the zone of times with no offset.
	KeepWallClock bool
	IgnoreOffsets bool
	// Stations, if not nil, returns what rows with no coordinates may be placed by.
	Stations func() []*stations.Key
	// ListsStations says that the table is itself a list of stations.
	ListsStations bool
	// Small says that the input is one batch of many, to be planned from few rows.
	Small bool
}

// Mentioned returns all that may be the name of a column.
func (c *Choices) Mentioned() []string {
	names := append(strings.Split(c.Named[Time], "+"), c.Named[:]...)
	for _, condition := range c.Where {
		names = append(names, condition.Column)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Plan says which column plays which part, and how its cells are written.
type Plan struct {
	Column [Fields]int
	// Chosen names the column of each field by the field's label, whether it is read or not.
	Chosen map[string]string
	Where  []Filter

	TimeFormat timeparse.Format
	ClockUnit  timeparse.ClockUnit
	// InUTC says that times with no offset are in UTC, and IgnoreOffsets that all are local.
	InUTC, IgnoreOffsets bool

	Order       coords.Order
	Project     crs.Projection // nil if the coordinates are degrees
	DecimalMark byte
	// CountChosen says that every row must have a count; otherwise a missing one is 1.
	CountChosen bool
	// MayCount says that a column called "count" would say how many posts a row stands for.
	MayCount bool

	// Key, if not nil, has the places: of the values of Station, or of the columns of counts in Wide.
	Key  *stations.Key
	Wide []Heading
	// IsList says that the table lists stations by its Keys, and Dated that it has times too.
	IsList, Dated bool
	Keys          []Heading

	Leads Leads
	Notes []advice.Note
	// Questions are open. The plan takes the likeliest answers, so that reading on can raise the others.
	Questions advice.Questions
	// ByValues says that a time or a place was guessed with no name to go by.
	ByValues bool
}

// Heading is a column with its name.
type Heading struct {
	Column int
	Name   string
}

// ParsePoint reads a cell of Point. Only a list of stations may have outlines there.
func (p *Plan) ParsePoint(cell []byte, order coords.Order) (geo.Point, post.Reason) {
	if p.IsList {
		return coords.ParseZone(cell, order)
	}
	return coords.ParsePoint(cell, order)
}

// Long returns the plan of a wide table's rows once each has one station and its count, and the
// columns that come before those two.
func (p *Plan) Long() (long *Plan, shared []int) {
	long = new(*p)
	long.Wide, long.Where, long.Column[Count] = nil, slices.Clone(p.Where), Absent
	shared = long.Narrow()
	long.Column[Station], long.Column[Count] = len(shared), len(shared)+1
	return long, shared
}

// LongHeader names the columns of a plan that [Plan.Long] returned.
func (p *Plan) LongHeader() []string {
	header := make([]string, p.Column[Count]+1)
	for _, filter := range p.Where {
		header[filter.Column] = "filter"
	}
	for to := range Fields {
		if p.Has(to) {
			header[p.Column[to]] = to.String()
		}
	}
	return header
}

// Leads are what the first rows suggest, and only all the rows can settle.
type Leads struct {
	// NamedHours says that the column of times of day is named for hours.
	NamedHours bool
	// Counts names the unread columns that could be counts, the likeliest first.
	Counts []string
	// FullerTime and FullerPlace choose other columns, which more rows have. They may be nil.
	FullerTime, FullerPlace []advice.Setting
}

// HasClockNumbers reports whether whole numbers among the times of day are left for later.
func (p *Plan) HasClockNumbers() bool { return p.Has(Clock) && p.ClockUnit == timeparse.Unsettled }

// AddTimeOfDay joins a date to those of a row's cells that hold the rest of its time.
func (p *Plan) AddTimeOfDay(parser *timeparse.Parser, s timeparse.Stamp, cell func(Field) []byte) (_ timeparse.Stamp, fault post.Reason) {
	if p.Has(Clock) {
		s, fault = parser.AddClock(s, cell(Clock), p.ClockUnit)
	}
	if p.Has(Minute) && fault == 0 {
		s, fault = timeparse.AddSixtieths(s, cell(Minute), 60)
	}
	if p.Has(Second) && fault == 0 {
		s, fault = timeparse.AddSixtieths(s, cell(Second), 1)
	}
	if p.Has(HalfDay) && fault == 0 {
		s, fault = timeparse.AddHalfDay(s, cell(HalfDay))
	}
	return s, fault
}

// Has reports whether a field is read.
func (p *Plan) Has(f Field) bool { return p.Column[f] != Absent }

// HasAlone reports whether a field is read from a column that serves no other purpose.
func (p *Plan) HasAlone(f Field) bool {
	uses := 0
	for column := range p.uses() {
		if *column == p.Column[f] {
			uses++
		}
	}
	return uses == 1
}

// LastNeeded returns the last column that holds a part of the time or the place.
func (p *Plan) LastNeeded() int { return slices.Max(p.Column[:Box]) }

// Narrow numbers the columns in use from 0, for formats that can skip the others.
// It returns their former numbers.
func (p *Plan) Narrow() (used []int) {
	for column := range p.uses() {
		if !slices.Contains(used, *column) {
			used = append(used, *column)
		}
		*column = slices.Index(used, *column)
	}
	return used
}

func (p *Plan) uses() iter.Seq[*int] {
	return func(yield func(*int) bool) {
		for to := range Fields {
			if p.Has(to) && !yield(&p.Column[to]) {
				return
			}
		}
		for i := range p.Where {
			if !yield(&p.Where[i].Column) {
				return
			}
		}
		for _, headings := range [][]Heading{p.Wide, p.Keys} {
			for i := range headings {
				if !yield(&headings[i].Column) {
					return
				}
			}
		}
	}
}
