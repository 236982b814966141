package read

import (
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/columns"
	"github.com/throng/throng/read/internal/convert"
	"github.com/throng/throng/read/internal/crs"
	"github.com/throng/throng/read/internal/hashtag"
	"github.com/throng/throng/read/internal/jsonrows"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/table"
	"github.com/throng/throng/read/internal/timeparse"
)

// Load is a set of the optional columns to keep. Sources, weights and flags are always kept.
type Load uint8

// The optional columns.
const (
	LoadAuthors Load = 1 << iota
	LoadTags
	LoadText
	LoadUntaggedText // the text of only those posts that have no tag
	LoadIDs
	LoadVenues
	// LoadWords is LoadText without the hashtags of posts that have authors. It takes half the memory, and gives a detection all but its samples.
	LoadWords
	// LoadRows keeps the text of every row, for [Result.Original]. That takes as much memory as the files have text.
	LoadRows

	LoadAll = LoadAuthors | LoadTags | LoadText | LoadIDs | LoadVenues
)

// Columns chooses columns by name, by position from 1, or by a dotted path into
// nested JSON. An empty choice is found from the names, and "none" leaves it out.
type Columns struct {
	// Time may join several columns by '+': a date, or a year, a month and a day; then a time of
	// day, or an hour, a minute and a second.
	Time string
	// Lat and Lon may name one column that holds both.
	Lat, Lon                            string
	User, Text, Tags, ID, Source, Count string
	// Venue holds the name of a station, a hall or the like.
	Venue string
}

// Condition keeps the rows in which a column has a value or, with Not, any other. Wanted values of
// one column are alternatives; all else must hold together. A column of tags has a value if it is one of them.
type Condition struct {
	Column, Value string
	Not           bool
}

// Options says how to read. The zero value finds everything from the input, and
// keeps none of the optional columns.
type Options struct {
	Columns    Columns
	Where      []Condition
	TimeFormat string // a word such as "day-first", or a pattern such as "%d/%m/%Y"
	// IgnoreOffsets takes each time as the clock reading that is written, whatever Z or offset follows it.
	IgnoreOffsets bool
	// KeepWallClock leaves times with no offset as clock readings, even if their column is said to be in UTC.
	KeepWallClock bool
	Encoding      string // of text with no byte-order mark; empty is UTF-8
	CRS           string // of the coordinates, such as "EPSG:32610"; empty is the file's own, or WGS 84
	// Stations is the path of a table with the places of the stations, zones or stops that rows with no coordinates
	// name. If it is empty, one is looked for beside such rows. StationKey names its column that they match.
	Stations, StationKey string
	Load                 Load

	// Strict makes the first faulty row an error.
	Strict bool
	// OnSkip, if not nil, is told of each skipped row, one call at a time. An error ends the reading.
	OnSkip func(Skip) error
	// Progress, if not nil, is told how many bytes have been read. The total is 0 if it is not known.
	Progress func(stage string, done, total int64)
}

// Limits on input, each far above what real files need.
const (
	MaxRowBytes    = table.MaxRowBytes // a line, a quoted record, or one JSON record or page
	MaxColumns     = table.MaxColumns
	MaxDepth       = jsonrows.MaxDepth // of nested JSON
	MaxTagsPerPost = hashtag.MaxPerPost
	MaxSources     = convert.MaxSources
	MaxCount       = scalar.MaxCount
	MaxRows        = 2_000_000_000
	MaxStations    = 500_000

	// MaxExpansion is how many times its own size compressed input may grow to, once past 64 MiB.
	MaxExpansion = table.MaxExpansion
	// MaxWrappings is how many archives and compressions may lie one inside another.
	MaxWrappings = 3
	// MaxHeldBytes bounds what must be held whole: a workbook, or a zip or Parquet file that arrives as a stream.
	MaxHeldBytes = table.MaxHeldBytes
)

// Check reports a mistake in the options themselves.
func (o Options) Check() error {
	_, _, err := o.parse()
	return err
}

// parse returns what to ask of each format, and the character set, which is nil for checked UTF-8.
func (o Options) parse() (request table.Request, charset encoding.Encoding, err error) {
	c := o.Columns
	request.KeepRaw = o.OnSkip != nil || o.Load&LoadRows != 0
	request.Choices = columns.Choices{
		Named: [columns.Fields]string{
			columns.Time: c.Time, columns.Lat: c.Lat, columns.Lon: c.Lon, columns.ID: c.ID, columns.User: c.User,
			columns.Text: c.Text, columns.Tags: c.Tags, columns.Source: c.Source, columns.Count: c.Count, columns.Venue: c.Venue,
		},
		Unwanted: [columns.Fields]bool{
			columns.User: o.Load&LoadAuthors == 0, columns.Incident: o.Load&LoadAuthors == 0,
			columns.Tags: o.Load&(LoadTags|LoadUntaggedText) == 0, columns.Category: o.Load&(LoadTags|LoadUntaggedText) == 0,
			columns.Text: o.Load&(LoadTags|LoadUntaggedText|LoadText|LoadWords) == 0, columns.Venue: o.Load&LoadVenues == 0,
		},
		CRS: o.CRS, KeepWallClock: o.KeepWallClock, IgnoreOffsets: o.IgnoreOffsets,
	}
	for _, condition := range o.Where {
		request.Where = append(request.Where, columns.Condition(condition))
	}
	request.TimeFormat, err = timeparse.ParseFormat(o.TimeFormat)
	if err != nil {
		return request, nil, mistake(advice.TimeFormat, err)
	}
	if _, err := crs.Parse(o.CRS); err != nil {
		return request, nil, mistake(advice.CRS, err)
	}
	if o.Encoding == "" {
		return request, nil, nil
	}
	charset, err = htmlindex.Get(o.Encoding)
	if err != nil {
		return request, nil, mistake(advice.Encoding, fmt.Errorf("%q is not a character set such as windows-1252, latin1, shift_jis, gbk or utf-16le", o.Encoding))
	}
	return request, charset, nil
}

func mistake(option advice.Option, err error) error {
	return &advice.OptionError{Option: option, Err: err}
}
