package throng

import (
	"context"
	"errors"
	"io"
	"math"
	"time"

	"github.com/throng/throng/geo"
	"github.com/throng/throng/internal/locale/region"
	"github.com/throng/throng/read"
	"github.com/throng/throng/read/advice"
)

type (
	// Load is a set of the optional columns to keep.
	Load = read.Load
	// Columns chooses the columns of a file.
	Columns = read.Columns
	// Condition keeps the rows in which a column has a value.
	Condition = read.Condition
	// Area is a part of the Earth. See [ParseArea].
	Area = geo.Area
	// Skip is a row that did not become a post.
	Skip = read.Skip
	// Post is one post, for [NewPosts].
	Post = read.Post
)

// The optional columns. Work for a column that is not asked for is skipped.
const (
	LoadAuthors      = read.LoadAuthors
	LoadTags         = read.LoadTags
	LoadText         = read.LoadText
	LoadUntaggedText = read.LoadUntaggedText // the text of only those posts that have no tag
	LoadWords        = read.LoadWords        // the text without its hashtags, which is all that Detect reads of it unless it gives samples
	LoadIDs          = read.LoadIDs
	LoadVenues       = read.LoadVenues
	LoadRows         = read.LoadRows // the text of every row, for [Data.Members]
	LoadAll          = read.LoadAll
)

// ParseArea reads a circle as "LAT,LON,RADIUS" (the radius in m, km or mi), a box
// as "WEST,SOUTH,EAST,NORTH", or the text of a GeoJSON document with polygons.
func ParseArea(text string) (Area, error) { return geo.ParseArea(text) }

// ReadOptions says how to read posts and which to keep. Start from [DefaultReadOptions].
type ReadOptions struct {
	// Zone is the city's time zone. If nil, each region's is found from its coordinates.
	Zone *time.Location
	// InputZone is the zone of times that have no offset. If nil, they are local to the city.
	InputZone *time.Location
	// Area, if not nil, keeps only the posts inside it, as one region.
	Area Area
	// From and To keep the posts from one time up to, but not including, another. Each is
	// empty, a date such as "2016-01-23", or a time; one with no offset is local to the city.
	From, To string
	Where    []Condition

	Columns Columns
	// TimeFormat is "day-first", "month-first", "year-first", "unix", "unix-ms", "spreadsheet", or a
	// pattern such as "%d/%m/%Y %H:%M". If empty, it is found from the values.
	TimeFormat string
	// Encoding names the character set of text with no byte-order mark. If empty, it is UTF-8.
	Encoding string
	// IgnoreOffsets takes each time as the clock reading that is written, whatever Z or offset follows it.
	IgnoreOffsets bool
	// CRS is the system of the coordinates, such as "EPSG:32610". If empty, it is the file's own, or WGS 84.
	CRS string
	// Stations is the path of a table with the places of stations, zones or stops, for rows that name only those and
	// for tables with a column for each. If it is empty, one is looked for beside such rows. See docs/stations.md.
	Stations string
	// StationKey names the column of that table which the rows match. If empty, it is found from the values.
	StationKey string
	Load       Load

	// Strict makes the first faulty row an error. Rows that Area, From, To and Where leave out are not faulty.
	Strict bool
	// OnSkip, if not nil, is told of each skipped row, one call at a time. An error ends the
	// reading. The text of every row is then held in memory until the reading is done.
	OnSkip   func(Skip) error
	Progress Progress
	// Spell writes the options that notes point to. If nil, they are written as these fields.
	Spell advice.Speller
}

// DefaultReadOptions finds everything from the files and keeps every column.
func DefaultReadOptions() ReadOptions { return ReadOptions{Load: LoadAll} }

// Check reports a mistake in the options themselves, as opposed to one in the data.
func (o ReadOptions) Check() error {
	if _, _, err := o.period(time.UTC); err != nil {
		return err
	}
	return o.forReader().Check()
}

// Read reads files and folders of posts, in any of the formats of docs/input.md;
// "-" is standard input. It fails if no post is left, and with [advice.Questions] if options must settle
// how the input is to be read.
func Read(ctx context.Context, paths []string, options ReadOptions) (*Data, error) {
	data, _, err := readFiles(ctx, paths, options)
	return data, err
}

// ReadFrom is [Read] for the bytes of one file. Its name is used only in messages.
func ReadFrom(ctx context.Context, name string, input io.Reader, options ReadOptions) (*Data, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	result, err := read.From(ctx, name, input, options.forReader())
	if err != nil {
		return nil, err
	}
	return options.divide(ctx, result, options.forRegions())
}

// NewPosts turns posts into columns.
func NewPosts(list []Post) *Posts {
	var builder read.Builder
	for _, p := range list {
		builder.Add(p)
	}
	return builder.Posts()
}

// NewData makes Data of a copy of posts in memory, as [Read] does of the rows of a
// file. Of the options, those about columns and their text do not apply.
func NewData(posts *Posts, options ReadOptions) (*Data, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	result, err := read.FromPosts(posts, options.forReader())
	if err != nil {
		return nil, err
	}
	regionOptions := options.forRegions()
	regionOptions.TrustPlaces = true
	return options.divide(context.Background(), result, regionOptions)
}

func readFiles(ctx context.Context, paths []string, options ReadOptions) (*Data, *read.Result, error) {
	if err := options.Check(); err != nil {
		return nil, nil, err
	}
	result, err := read.Files(ctx, paths, options.forReader())
	if err != nil {
		return nil, nil, err
	}
	data, err := options.divide(ctx, result, options.forRegions())
	return data, result, err
}

func (o ReadOptions) divide(ctx context.Context, result *read.Result, options region.Options) (*Data, error) {
	division, err := region.Divide(ctx, result.Sieve, options)
	if err != nil {
		return nil, err
	}
	if err := result.Account(division.Sieves...); err != nil {
		return nil, err
	}
	if len(division.Regions) == 0 {
		return nil, result.NothingLeft()
	}
	data := &Data{Input: Input{Rows: result.Rows, Skipped: result.Skipped}}
	if o.Load&LoadRows != 0 {
		data.reading = result
	}
	for _, note := range append(result.Notes, division.Notes...) {
		data.Notes = append(data.Notes, note.Phrase(o.Spell))
	}
	for _, r := range division.Regions {
		region := Region{Name: r.Name, Zone: r.Zone, Posts: r.Posts, Extent: r.Extent}
		if o.To != "" {
			_, to, _ := o.period(r.Zone) // checked already
			region.Until = time.Unix(to, 0).In(r.Zone)
		}
		data.Regions = append(data.Regions, region)
		data.Input.Posts += r.Posts.Len()
	}
	return data, nil
}

func (o ReadOptions) forReader() read.Options {
	return read.Options{
		Columns: o.Columns, Where: o.Where, TimeFormat: o.TimeFormat, Encoding: o.Encoding, Load: o.Load,
		IgnoreOffsets: o.IgnoreOffsets, KeepWallClock: o.InputZone != nil, CRS: o.CRS, Strict: o.Strict, OnSkip: o.OnSkip, Progress: o.Progress,
		Stations: o.Stations, StationKey: o.StationKey,
	}
}

func (o ReadOptions) forRegions() region.Options {
	options := region.Options{Zone: o.Zone, InputZone: o.InputZone, Area: o.Area, TrustPlaces: o.Zone != nil || o.Area != nil}
	if o.From != "" || o.To != "" {
		options.Period = func(zone *time.Location) (from, to int64) {
			from, to, _ = o.period(zone) // checked already
			return from, to
		}
	}
	return options
}

// period returns From and To as Unix times.
func (o ReadOptions) period(zone *time.Location) (from, to int64, err error) {
	bound := func(option advice.Option, text string, open int64) int64 {
		if text == "" {
			return open
		}
		t, _, parseErr := read.ParseTime(text, zone)
		if parseErr != nil {
			err = &advice.OptionError{Option: option, Err: parseErr}
		}
		return t.Unix()
	}
	from, to = bound(advice.From, o.From, math.MinInt64), bound(advice.To, o.To, math.MaxInt64)
	if err == nil && from >= to {
		err = &advice.OptionError{Option: advice.To, Err: errors.New("it is the first moment that is left out, so it must be later than the start")}
	}
	return from, to, err
}
