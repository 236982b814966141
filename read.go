package throng

import (
	"archive/zip"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/throng/throng/internal/geo"
	"github.com/throng/throng/internal/read"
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
)

// The optional columns. Work for a column that is not asked for is skipped.
const (
	LoadAuthors      = read.LoadAuthors
	LoadTags         = read.LoadTags
	LoadText         = read.LoadText
	LoadUntaggedText = read.LoadUntaggedText // the text of only those posts that have no tag
	LoadIDs          = read.LoadIDs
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
	// Area, if not nil, keeps only the posts inside it.
	Area Area
	// From and To keep the posts from one time up to, but not including, another. Each is
	// empty, a date such as "2016-01-23", or a time; one with no offset is local to the city.
	From, To string
	Where    []Condition

	Columns Columns
	// TimeFormat is "day-first", "month-first", "unix", "unix-ms", "spreadsheet", or a
	// pattern such as "%d/%m/%Y %H:%M". If empty, it is found from the values.
	TimeFormat string
	// Encoding names the character set of text with no byte-order mark. If empty, it is UTF-8.
	Encoding string
	Load     Load

	// Strict makes the first faulty row an error. Rows that Area, From, To and Where leave out are not faulty.
	Strict bool
	// Rejects, if not nil, is sent the faulty rows with their reasons, as CSV.
	Rejects  io.Writer
	Progress Progress
}

// DefaultReadOptions finds everything from the files and keeps every column.
func DefaultReadOptions() ReadOptions { return ReadOptions{Load: LoadAll} }

// Read reads files of posts; "-" is standard input.
func Read(ctx context.Context, paths []string, options ReadOptions) (*Data, error) {
	var all []Post
	hashtag := regexp.MustCompile(`#[\p{L}\p{M}\p{N}_]+`)
	for _, path := range paths {
		in, err := open(path)
		if err != nil {
			return nil, err
		}
		records := csv.NewReader(in)
		header, err := records.Read()
		if err != nil {
			return nil, err
		}
		column := map[string]int{}
		for i, name := range header {
			column[strings.TrimPrefix(strings.ToLower(name), "date/")] = i + 1
		}
		for ctx.Err() == nil {
			record, err := records.Read()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, err
			}
			record = append([]string{""}, record...)
			p := Post{Author: record[column["user"]], Text: record[column["text"]], Tags: strings.Fields(record[column["tags"]])}
			if p.Time, err = time.Parse(time.RFC3339, record[column["time"]]); err != nil {
				if p.Time, err = time.Parse("1/2/2006 15:04:05", record[column["time"]]); err != nil {
					return nil, err
				}
				p.local = true
			}
			p.Lat, _ = strconv.ParseFloat(record[column["lat"]], 64)
			p.Lon, _ = strconv.ParseFloat(record[column["lon"]], 64)
			if options.Load&LoadTags != 0 {
				p.Tags = append(p.Tags, hashtag.FindAllString(p.Text, -1)...)
			}
			all = append(all, p)
		}
	}
	return NewData(NewPosts(all), options)
}

func open(path string) (io.Reader, error) {
	if path == "-" {
		return os.Stdin, nil
	}
	if filepath.Ext(path) == ".zip" {
		archive, err := zip.OpenReader(path)
		if err != nil {
			return nil, err
		}
		return archive.File[0].Open()
	}
	file, err := os.Open(path)
	switch {
	case err != nil:
		return nil, err
	case filepath.Ext(path) == ".gz":
		return gzip.NewReader(file)
	case filepath.Ext(path) == ".zst":
		return zstd.NewReader(file)
	}
	return file, nil
}
