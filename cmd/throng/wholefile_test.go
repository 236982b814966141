package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		ctx     context.Context
		failure error
		want    string
	}{
		"done":        {t.Context(), nil, "new"},
		"failed":      {t.Context(), errors.New("no space left"), "old"},
		"interrupted": {cancelled, nil, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "report.html")
			if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
				t.Fatal(err)
			}
			err := writeWhole(c.ctx, path, 0o666, func(w io.Writer) error {
				_, err := io.WriteString(w, "new")
				return errors.Join(err, c.failure)
			})
			got, _ := os.ReadFile(path)
			files, _ := os.ReadDir(filepath.Dir(path))
			if string(got) != c.want || (err == nil) != (c.want == "new") || len(files) != 1 {
				t.Errorf("got %q and error %v, with %d files", got, err, len(files))
			}
			if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("a private file now has mode %v", info.Mode())
			}
		})
	}
}
