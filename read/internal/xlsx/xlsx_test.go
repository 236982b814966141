package xlsx

import (
	"bytes"
	"fmt"
	"io"
	"testing"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"

	"github.com/throng/throng/read/internal/table"
)

func TestASheetIsATable(t *testing.T) {
	file := excelize.NewFile()
	for i, row := range [][]any{{"A title"}, {"when", "lat", "lon"}, {"2016-01-23 14:05", 1.5, 2.5}} {
		if err := file.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := file.WriteToBuffer()
	whole := io.NewSectionReader(bytes.NewReader(data.Bytes()), 0, int64(data.Len()))
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil || !Matches(archive) {
		t.Fatal("it is not taken for a workbook:", err)
	}
	book, err := Open(t.Context(), &table.Source{Whole: whole, Unpacked: func(r io.Reader) *table.Stream { return table.NewStream(r, 64, nil) }}, archive)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	if sheet, err := book.Table(book.Sheets()[0], table.Request{}); err != nil || sheet.LinesBefore != 2 || sheet.Plan.Chosen["time"] != "when" {
		t.Errorf("got %+v, %v", sheet, err)
	}
}
