package read

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"

	"github.com/throng/throng/internal/parallel"
)

// readWorkbook reads each sheet that has the columns of posts.
func (r *reader) readWorkbook(ctx context.Context, s source, archive *zip.Reader) error {
	if err := checkWorkbook(ctx, archive, s.whole.Size()); err != nil {
		return inFile(s.name, err)
	}
	// Raw values, since a cell's format may hide its seconds or its decimals. Nothing is unpacked to disk.
	book, err := excelize.OpenReader(io.NewSectionReader(s.whole, 0, s.whole.Size()),
		excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxHeldBytes, UnzipXMLSizeLimit: MaxHeldBytes})
	if err != nil {
		return inFile(s.name, damagedWorkbook(err))
	}
	defer book.Close()

	var firstErr error
	var passedOver []string
	sheets, found := book.GetSheetList(), false
	for _, sheet := range sheets {
		name := s.name
		if len(sheets) > 1 {
			name += ", sheet " + quote(sheet)
		}
		err := r.readSheet(ctx, name, book, sheet)
		switch {
		case errors.Is(err, errEmpty):
		case errors.As(err, new(missingColumnError)):
			if firstErr == nil {
				firstErr = err
			}
			passedOver = append(passedOver, sheet)
		case err != nil:
			return err
		default:
			found = true
		}
	}
	switch {
	case !found && firstErr != nil:
		return firstErr
	case !found:
		return inFile(s.name, errEmpty)
	case len(passedOver) > 0:
		r.note("%s: sheets with no columns of times and places were not read: %s", s.name, quoteAll(passedOver))
	}
	return nil
}

func damagedWorkbook(cause error) error {
	return fmt.Errorf("the workbook is truncated or damaged (%w)", cause)
}

// checkWorkbook applies the limits, and reads the cells' XML through once, since
// the library takes damage in it for the end of the sheet.
func checkWorkbook(ctx context.Context, archive *zip.Reader, packed int64) error {
	size := 0.0
	for _, member := range archive.File {
		size += float64(member.UncompressedSize64)
		if isBomb(float64(member.UncompressedSize64), float64(member.CompressedSize64)) || isBomb(size, float64(packed)) {
			return errBomb
		}
	}
	if size > MaxHeldBytes {
		return fmt.Errorf("the workbook unpacks to more than %d GiB, the limit; save it as CSV", MaxHeldBytes>>30)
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
		limited.N = MaxRowBytes // for each token
		switch _, err := decoder.Token(); {
		case limited.N == 0:
			return errLongRow
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return damagedWorkbook(err)
		}
	}
	return ctx.Err()
}

// readSheet reads a sheet as the CSV that it would be saved as, so that titles,
// headers and blank rows are found in the same way.
func (r *reader) readSheet(ctx context.Context, name string, book *excelize.File, sheet string) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return inFile(name, err)
	}
	defer rows.Close()
	text := newStream(expandingReader{&sheetText{rows: rows}, &r.meter})
	t, err := openDelimited(text, r.options, ",")
	if failure := text.failure(); failure != nil {
		return inFile(name, failure)
	} else if err != nil {
		return inFile(name, err)
	}
	if properties, err := book.GetWorkbookProps(); err == nil && properties.Date1904 != nil && *properties.Date1904 {
		t.plan.epochDays = epochDays1904
	}
	t.format = "xlsx"
	return r.readTable(ctx, name, t)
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
