package read

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/delimited"
	"github.com/throng/throng/read/internal/errorpage"
	"github.com/throng/throng/read/internal/jsonrows"
	"github.com/throng/throng/read/internal/parquetrows"
	"github.com/throng/throng/read/internal/table"
)

// magicBytes is how much of a file's start tells its format.
const magicBytes = 512

// format is a kind of file that holds one table.
type format struct {
	matches func(head []byte) bool
	open    func(*table.Source, *table.Request) (*table.Table, error)
}

// The formats, tried in order. Those of text see it after it has been decoded.
// To add one, write its Open in a package of its own, and list it here.
var (
	binaryFormats = []format{{magic(0, "PAR1"), parquetrows.Open}}
	textFormats   = []format{{jsonrows.Matches, jsonrows.Open}, {func([]byte) bool { return true }, delimited.Open}}
)

// dataFiles are the names of the files that are read from a folder or an archive.
var dataFiles = strings.Fields(`*.csv *.tsv *.tab *.txt *.psv *.json *.jsonl *.ndjson *.geojson *.geojsonl tweet*.js
	*.parquet *.geoparquet *.xlsx *.gz *.zst *.bz2 *.xz *.zip *.shp *.gpkg`)

// compression is a wrapping around one file of any format.
type compression struct {
	matches func(head []byte) bool
	open    func(io.Reader) (io.ReadCloser, error)
}

var compressions = []compression{
	{magic(0, "\x1f\x8b"), func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }},
	{magic(0, "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"), func(r io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(128<<20))
		return decoder.IOReadCloser(), err
	}},
	{magic(4, "1AY&SY"), func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }},
	{magic(0, "\xfd7zXZ"), func(r io.Reader) (io.ReadCloser, error) {
		decoder, err := xz.NewReader(bufio.NewReader(r))
		return io.NopCloser(decoder), err
	}},
}

var isZip = magic(0, "PK\x03\x04", "PK\x05\x06")

const (
	convertWithGDAL = "convert it with GDAL: ogr2ogr -t_srs EPSG:4326 posts.geojson FILE"
	saveAsTable     = "save it as CSV or Parquet"
)

// refusal is a format that is not read, and the way round.
type refusal struct {
	matches      func(head []byte) bool
	name, remedy string
}

var refusals = []refusal{
	{magic(68, "GPKG", "GP10", "GP11"), "a GeoPackage", convertWithGDAL},
	{magic(0, "\x00\x00\x27\x0a"), "a shapefile", convertWithGDAL},
	{magic(0, "fgb\x03"), "FlatGeobuf", convertWithGDAL},
	{magic(0, "SQLite format 3"), "an SQLite database", "save its table as CSV: sqlite3 -header -csv FILE 'SELECT * FROM posts'"},
	{magic(0, "\xd0\xcf\x11\xe0"), "an .xls workbook, or one with a password", "save it as .xlsx or CSV"},
	{magic(30, "mimetypeapplication/vnd.oasis"), "an OpenDocument file", "save it as .xlsx or CSV"},
	{magic(0, "7z\xbc\xaf", "Rar!"), "a 7z or rar archive", "unpack it first"},
	{magic(257, "ustar"), "a tar archive", "unpack it first"},
	{magic(0, "ARROW1", "FEA1"), "an Arrow or Feather file", saveAsTable},
	{magic(0, "Obj\x01"), "an Avro file", saveAsTable},
	{magic(0, "X\n\x00\x00", "RDX2", "RDX3"), "R's own format", saveAsTable},
	{magic(0, "<stata_dta>", "$FL2", "$FL3"), "a Stata or SPSS file", saveAsTable},
	{magic(0, "%PDF"), "a PDF", "ask its publisher for the table"},
	{magic(0, "<?xml", "<kml", "<gpx"), "XML, such as KML or GPX", convertWithGDAL},
}

// magic returns the test for any of some signatures at an offset.
func magic(offset int, signatures ...string) func(head []byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(signatures, func(s string) bool { return bytes.HasPrefix(head[min(offset, len(head)):], []byte(s)) })
	}
}

// source is a file, or what has been unpacked from one.
type source struct {
	table.Source
	wrappings int
}

func (r *reader) newSource(name string, input io.Reader) source {
	if r.head == nil {
		r.head = make([]byte, 0, table.PieceBytes)
	}
	return source{Source: table.Source{Name: name, Stream: table.NewStream(input, table.PieceBytes, r.head), Unpacked: r.unpacked}}
}

func (r *reader) unpacked(input io.Reader) *table.Stream {
	return table.NewStream(expandingReader{input, &r.meter}, table.PieceBytes, nil)
}

// inside returns the source of what comes out of a wrapping.
func (s source) inside(name string, unpacked io.Reader) source {
	return source{table.Source{Name: name, Stream: s.Unpacked(unpacked), Unpacked: s.Unpacked}, s.wrappings + 1}
}

// readSource tells the format from the first bytes, whatever the file is called.
func (r *reader) readSource(ctx context.Context, s source) error {
	if s.wrappings > MaxWrappings {
		return inFile(s.Name, 0, table.Errorf(ErrLimit, "archives are nested more than %d deep, the limit", MaxWrappings))
	}
	head := s.Peek(magicBytes)
	for _, c := range compressions {
		if c.matches(head) {
			unpacked, err := c.open(s.Stream)
			if err != nil {
				return inFile(s.Name, 0, err)
			}
			defer unpacked.Close()
			return r.readSource(ctx, s.inside(s.Name, unpacked))
		}
	}
	if bytes.IndexByte(head[:min(len(head), magicBytes)], '<') >= 0 {
		if err := errorpage.InMarkup(s.Peek(errorpage.HeadBytes)); err != nil {
			return inFile(s.Name, 0, err)
		}
		head = s.Peek(magicBytes)
	}
	for _, refused := range refusals {
		if refused.matches(head) {
			return inFile(s.Name, 0, table.Errorf(ErrFormat, "this is %s, which is not read; %s", refused.name, refused.remedy))
		}
	}
	for _, f := range binaryFormats {
		if f.matches(head) {
			return r.readFormat(ctx, s, f)
		}
	}
	if isZip(head) {
		return inFile(s.Name, 0, r.readZip(ctx, s))
	}
	return r.readText(ctx, s)
}

func (r *reader) readText(ctx context.Context, s source) error {
	s.Stream = s.Decoded(r.charset)
	head := s.Peek(magicBytes)
	switch zeros := bytes.Count(head[:min(len(head), 64)], []byte{0}); {
	case zeros > 0 && zeros == min(len(head), 64)/2:
		guess := map[bool]string{false: "utf-16le", true: "utf-16be"}[head[0] == 0]
		return advice.Questions{advice.Note{File: s.Name, Cause: "this looks like UTF-16 text with no byte-order mark"}.With("give", advice.Encoding.Is(guess))}
	case zeros > 0:
		return inFile(s.Name, 0, table.Errorf(ErrFormat, "this is not CSV, JSON, Parquet or xlsx"))
	}
	return r.readFormat(ctx, s, textFormats[slices.IndexFunc(textFormats, func(f format) bool { return f.matches(head) })])
}

func (r *reader) readFormat(ctx context.Context, s source, f format) error {
	t, err := f.open(&s.Source, &r.request)
	switch {
	case err == nil:
		if s.wrappings == 0 {
			r.meter.share = t.Share
		}
		return r.readTable(ctx, s.Name, t)
	case s.Failure() != nil:
		err = table.After(s.Peek(0), s.Failure())
	case errorpage.InJSON(s.Peek(0)) != nil:
		err = errorpage.InJSON(s.Peek(0))
	case errors.Is(err, ErrNoRows): // an empty page among others
		r.Files = append(r.Files, &File{Name: s.Name, Format: "JSON", start: r.Posts.Len(), end: r.Posts.Len()})
		return nil
	}
	return inFile(s.Name, 0, err)
}
