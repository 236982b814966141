// Package read turns files and request bodies into posts, and accounts for every row.
package read

import (
	"github.com/valyala/fastjson"

	"github.com/throng/throng/internal/progress"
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

	LoadAll = LoadAuthors | LoadTags | LoadText | LoadIDs
)

// Columns chooses columns by name, by position from 1, or by a dotted path into
// nested JSON. An empty choice is found from the names, and "none" leaves it out.
type Columns struct {
	// Time may name two columns, a date and a time of day, joined by '+'.
	Time string
	// Lat and Lon may name one column that holds both.
	Lat, Lon                            string
	User, Text, Tags, ID, Source, Count string
}

// optional returns the choices for the fields that a table need not have.
func (c Columns) optional() [fields]string {
	return [fields]string{
		fieldID: c.ID, fieldUser: c.User, fieldText: c.Text, fieldTags: c.Tags, fieldSource: c.Source, fieldCount: c.Count,
	}
}

// Condition keeps the rows in which a column has a value. Conditions on the
// same column are alternatives; those on different columns must all hold.
type Condition struct{ Column, Value string }

// Options says how to read. The zero value finds everything from the input, and
// keeps none of the optional columns.
type Options struct {
	Columns    Columns
	Where      []Condition
	TimeFormat string // a word such as "day-first", or a pattern such as "%d/%m/%Y"
	Encoding   string // of text with no byte-order mark; empty is UTF-8
	Load       Load

	// Strict makes the first faulty row an error.
	Strict bool
	// OnSkip, if not nil, is told of each skipped row, one call at a time. An error ends the reading.
	OnSkip   func(Skip) error
	Progress progress.Func
}

// Limits on input, each far above what real files need.
const (
	MaxRowBytes    = 16 << 20 // a line, a quoted record, or one JSON record or page
	MaxColumns     = 16384
	MaxDepth       = fastjson.MaxDepth // of nested JSON
	MaxTagsPerPost = 1000
	MaxSources     = 1000
	MaxCount       = 1_000_000_000
	MaxRows        = 2_000_000_000

	// MaxExpansion is how many times its own size compressed input may grow to, past freeExpansion bytes.
	MaxExpansion  = 200
	freeExpansion = 64 << 20
	// MaxWrappings is how many archives and compressions may lie one inside another.
	MaxWrappings = 3
	// MaxHeldBytes bounds what must be held whole: a workbook, or a zip or Parquet file that arrives as a stream.
	MaxHeldBytes = 2 << 30
)

// Check reports a mistake in the options themselves.
func (o Options) Check() error {
	if _, err := parseTimeFormat(o.TimeFormat); err != nil {
		return err
	}
	_, err := decoderFor(o.Encoding)
	return err
}
