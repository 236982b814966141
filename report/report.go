// Package report writes results as a terminal table, JSON, CSV, GeoJSON or a self-contained web page.
//
// Each kind of result has a function that makes a [Document] of it, which [Document.Write] writes. Those
// functions take the data, for the page's map, and how many rows the table shows, where 0 is all.
package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Format is a form of output.
type Format string

// The forms of output.
const (
	FormatTable   Format = "table"
	FormatJSON    Format = "json"
	FormatCSV     Format = "csv"
	FormatGeoJSON Format = "geojson"
	FormatHTML    Format = "html"
	// FormatText is the table's name in a brief, and only a brief has FormatMarkdown.
	FormatText     Format = "text"
	FormatMarkdown Format = "markdown"
)

// Formats returns those of a detection.
func Formats() []Format {
	return []Format{FormatTable, FormatJSON, FormatCSV, FormatGeoJSON, FormatHTML}
}

// FormatOf returns the format that a file's extension stands for, or "" if none.
func FormatOf(path string) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".txt":
		return FormatTable
	case ".md", ".markdown":
		return FormatMarkdown
	case ".json":
		return FormatJSON
	case ".csv":
		return FormatCSV
	case ".geojson":
		return FormatGeoJSON
	case ".html", ".htm":
		return FormatHTML
	}
	return ""
}

// Document is a result in each form that it offers. Only the form that is written is worked out.
type Document struct {
	table    func(*terminal)
	json     any
	series   []tidyTable // the first is the default
	features func() []feature
	page     *webPage
	prose    map[Format]func(io.Writer) error // the forms of a brief
}

// Options choose the form of a document.
type Options struct {
	Format Format // by default the table
	Series string // the name of the series for CSV; empty means the first
	Indent bool   // lay JSON out for a person to read
	// Basemap is a style or tile URL that the page loads as it opens. Without
	// one the page makes no request until its reader asks for streets.
	Basemap string
	// Title heads a table or a page, and names a GeoJSON layer.
	Title string
	// Geometry is one of [Geometries], or empty for each feature's own.
	Geometry string
	// Unfolded has a table list the events in the result's order. Otherwise it leads with the surprises, and folds the rest by place.
	Unfolded bool
	// Spell writes a setting as the reader of a table would give it, such as "top" and "0". Without it, a table suggests none.
	Spell func(option, value string) string
}

// Write writes the document in one form.
func (d Document) Write(w io.Writer, options Options) error {
	buffered := bufio.NewWriterSize(w, 1<<16)
	if err := d.write(buffered, options); err != nil {
		return err
	}
	return buffered.Flush()
}

// write may leave a failure of w unreported, since w keeps it for Flush.
func (d Document) write(w *bufio.Writer, options Options) error {
	switch format := cmp.Or(options.Format, FormatTable); {
	case d.prose[format] != nil:
		return d.prose[format](w)
	case format == FormatTable && d.table != nil:
		text := &terminal{w: w, unfolded: options.Unfolded, spell: options.Spell}
		if options.Title != "" {
			text.Linef("%s", options.Title)
		}
		d.table(text)
		return nil
	case format == FormatJSON && d.json != nil:
		encoder := json.NewEncoder(w)
		if options.Indent {
			encoder.SetIndent("", " ")
		}
		return encoder.Encode(d.json)
	case format == FormatCSV && len(d.series) > 0:
		return writeCSV(w, d.series, options.Series)
	case format == FormatGeoJSON && d.features != nil:
		return writeGeoJSON(w, d.features(), options)
	case format == FormatHTML && d.page != nil:
		return d.page.write(w, options)
	}
	return fmt.Errorf("this result has no %s form", options.Format)
}
