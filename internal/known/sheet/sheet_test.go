package sheet

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
)

func packed(text string) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return file.Bytes()
}

func TestAPackedFileIsReadWithinTheLimit(t *testing.T) {
	file := packed("\ufeff# a comment\na;b\n\n1,5;\"x; y\"\n")
	text, err := Text(bytes.NewReader(file), 1<<20)
	if lines, _ := Split(text); err != nil || fmt.Sprint(lines) != "[{2 [a b]} {4 [1,5 x; y]}]" {
		t.Errorf("got %v, %v", lines, err)
	}
	for want, file := range map[string][]byte{"truncated": file[:len(file)-12], "at most 1 MB": packed(strings.Repeat("a", 2<<20))} {
		if _, err := Text(bytes.NewReader(file), 1<<20); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
