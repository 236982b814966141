// Package xlsx reads the sheets of a workbook.
package xlsx

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"

	"github.com/throng/throng/internal/base/parallel"
	"github.com/throng/throng/read/internal/delimited"
	"github.com/throng/throng/read/internal/table"
)

// Matches reports whether an archive is a workbook.
func Matches(archive *zip.Reader) bool {
	return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" })
}

// Book is an open workbook.
type Book struct {
	file   *excelize.File
	source *table.Source
}

// Open checks a workbook against the limits, and opens it.
func Open(ctx context.Context, source *table.Source, archive *zip.Reader) (*Book, error) {
	if err := checkWorkbook(ctx, archive, source.Whole.Size()); err != nil {
		return nil, err
	}
	// Raw values, since a cell's format may hide its seconds or its decimals. Nothing is unpacked to disk.
	file, err := excelize.OpenReader(io.NewSectionReader(source.Whole, 0, source.Whole.Size()),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: table.MaxHeldBytes, UnzipXMLSizeLimit: table.MaxHeldBytes})
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	return &Book{file, source}, nil
}

// Close frees the workbook.
func (b *Book) Close() error { return b.file.Close() }

// Sheets returns the names of the sheets.
func (b *Book) Sheets() []string { return b.file.GetSheetList() }

// Table reads a sheet as the CSV that it would be saved as, so that titles, headers and
// blank rows are found in the same way.
func (b *Book) Table(sheet string, request table.Request) (*table.Table, error) {
	rows, err := b.file.Rows(sheet)
	if err != nil {
		return nil, err
	}
	if properties, err := b.file.GetWorkbookProps(); err == nil && properties.Date1904 != nil {
		request.TimeFormat.From1904 = *properties.Date1904
	}
	text := b.source.Unpacked(&sheetText{rows: rows})
	t, err := delimited.OpenWith(text, &request, ",")
	if err != nil {
		return nil, cmp.Or(text.Failure(), err)
	}
	t.Format, t.Binary = "xlsx", true
	return t, nil
}

func damagedWorkbook(cause error) error {
	return table.Errorf(table.ErrDamaged, "the workbook is truncated or damaged (%v)", cause)
}

// checkWorkbook applies the limits, and reads the cells' XML through once, since
// the library takes damage in it for the end of the sheet.
func checkWorkbook(ctx context.Context, archive *zip.Reader, packed int64) error {
	size := 0.0
	for _, member := range archive.File {
		size += float64(member.UncompressedSize64)
		if table.IsBomb(float64(member.UncompressedSize64), float64(member.CompressedSize64)) || table.IsBomb(size, float64(packed)) {
			return table.ErrBomb
		}
	}
	if size > table.MaxHeldBytes {
		return table.Errorf(table.ErrLimit, "the workbook unpacks to more than %d GiB, the limit; save it as CSV", table.MaxHeldBytes>>30)
	}
	return parallel.For(ctx, len(archive.File), func(_, i int) error {
		name := strings.ToLower(archive.File[i].Name)
		if path.Ext(name) != ".xml" || !strings.Contains(name, "worksheets") && !strings.Contains(name, "sharedstrings") {
			return nil
		}
		return checkXML(ctx, archive.File[i])
	})
}

func checkXML(ctx context.Context, member *zip.File) error {
	content, err := member.Open()
	if err != nil {
		return damagedWorkbook(err)
	}
	defer content.Close()
	limited := &io.LimitedReader{R: content}
	for decoder := xml.NewDecoder(limited); ctx.Err() == nil; {
		limited.N = table.MaxRowBytes // for each token
		switch _, err := decoder.Token(); {
		case limited.N == 0:
			return table.ErrLongRow
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return damagedWorkbook(err)
		}
	}
	return ctx.Err()
}

// sheetText reads a sheet as CSV, with a line for each row.
type sheetText struct {
	rows   *excelize.Rows
	buffer bytes.Buffer
	writer *csv.Writer
}

func (s *sheetText) Read(p []byte) (int, error) {
	if s.writer == nil {
		s.writer = csv.NewWriter(&s.buffer)
	}
	for s.buffer.Len() < len(p) && s.rows.Next() {
		cells, err := s.rows.Columns()
		if err != nil {
			return 0, err
		}
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(cell, "\n", " ")
		}
		if err := s.writer.Write(cells); err != nil {
			return 0, err
		}
		s.writer.Flush()
	}
	if err := s.rows.Error(); err != nil {
		return 0, err
	}
	return s.buffer.Read(p)
}
